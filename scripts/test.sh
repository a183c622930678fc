#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to `cargo test`.
# With ASSAY_VECTORS set to a folder of outside test vectors, the tests that need them run too.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# A test measures the solver's memory with it.
scripts/setup.sh time
# The end-to-end tests run these programs.
build
cargo test --release --workspace --locked --no-fail-fast "$@"

if [[ $# -eq 0 && $(uname) == Linux ]] && printf '6.3\n%s\n' "$(uname -r)" | sort -VC; then
    # Two tests mount file systems, in namespaces of their own.
    unshare --user --map-root-user --mount true 2>/dev/null || set -- --skip full_disk --skip cgroup
    cargo test --release --workspace --locked --test limits -- --ignored "$@"
fi
