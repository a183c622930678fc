#!/usr/bin/env bash
# Races Assay against its peers, and prints the tables in docs/performance.md.
# Takes the names of files in benchmarking/speed/benches, or runs all. Keep the machine idle meanwhile.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

scripts/setup.sh time
install_go
build
cargo build --quiet --profile peer --locked --package peer-solver
[[ $# -gt 0 ]] || set -- '*'
for name in "$@"; do
    cargo bench --quiet --profile release --workspace --locked --bench "$name"
done
