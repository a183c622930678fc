#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to `cargo test`.
# With ASSAY_VECTORS set to a folder of outside test vectors, the tests that need them run too.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# Tests measure the solver's memory, and follow a real monerod over TLS in a network of its own.
scripts/setup.sh time iproute2 monero openssl
# The end-to-end tests run these programs.
build
# Many tests mostly wait for a block, so more of them run at once than there are cores.
export RUST_TEST_THREADS=${RUST_TEST_THREADS:-$(($(getconf _NPROCESSORS_ONLN) + 2))}
[[ $# -eq 0 ]] || exec cargo test --release --workspace --locked --no-fail-fast "$@"

# Together, these two leave out only the examples, which take long to compile and which the linter checks.
cargo test --release --workspace --locked --no-fail-fast --tests
cargo test --release --workspace --locked --no-fail-fast --doc

# This only unpacks the crate. As a dependency, its features would compile the SDK again.
cargo info --quiet --registry crates-io zebra-test@5.0.0 >/dev/null
blocks=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/zebra-test-5.0.0/src/vectors)
ASSAY_ZCASH_BLOCKS=${blocks[0]} cargo test --release --workspace --locked --test all -- --ignored real_blocks

if [[ $(uname) == Linux ]] && printf '6.3\n%s\n' "$(uname -r)" | sort -VC; then
    # Three tests mount file systems, in namespaces of their own.
    unshare --user --map-root-user --mount --net true 2>/dev/null || set -- --skip full_disk --skip cgroup
    cargo test --release --workspace --locked --test limits -- --ignored "$@"
fi

if unshare --user --map-root-user --net true 2>/dev/null; then
    # The second address stands for another host.
    unshare --user --map-root-user --net sh -ec '
        ip link set lo up
        ip address add 192.0.2.1 dev lo
        cargo test --release --workspace --frozen --test end_to_end -- --ignored relays::sources
        cargo test --release --workspace --frozen --test monerod -- --ignored'
fi
