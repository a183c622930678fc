# shellcheck shell=bash
# Sourced by the other scripts: moves to the checkout, and builds and runs the programs.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

TARGET=$(realpath -m "${CARGO_TARGET_DIR:-target}")
# ASSAY_PROGRAMS names a folder of installed programs, which are then used and not built.
PROGRAMS=$(realpath -m "${ASSAY_PROGRAMS:-$TARGET/release}")
readonly TARGET PROGRAMS
export PATH="$PROGRAMS:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"

# Always the whole workspace in one profile: anything else compiles the SDK again.
build() {
    [[ -z ${ASSAY_PROGRAMS:-} ]] || return 0
    scripts/setup.sh
    [[ -x $PROGRAMS/assay-node ]] || echo "The first build takes 25 to 50 minutes on two cores." >&2
    cargo build --release --workspace --locked
}

# For the Go library, which is the peer of the trie. It needs Go 1.24, which Go 1.21 or later fetches.
install_go() {
    command -v go >/dev/null || scripts/setup.sh golang-go
}

# Starts a development node on loopback that lasts as long as the script, with any further flags.
# Sets NODE_URL, and SCRATCH to a folder that goes with the node.
start_node() {
    SCRATCH=$(mktemp -d)
    touch "$SCRATCH/node.log"
    assay-node --dev --base-path "$SCRATCH/chain" --rpc-port 0 --no-telemetry --no-mdns \
        --no-prometheus --listen-addr /ip4/127.0.0.1/tcp/0 "$@" 2>"$SCRATCH/node.log" &
    NODE_PID=$!
    trap 'kill "$NODE_PID" 2>/dev/null && wait "$NODE_PID" || true; rm -rf "$SCRATCH"' EXIT

    local address
    until address=$(grep -oPm1 'JSON-RPC server: addr=\K127\.0\.0\.1:\d+' "$SCRATCH/node.log"); do
        if ! kill -0 "$NODE_PID" 2>/dev/null; then
            cat "$SCRATCH/node.log" >&2
            exit 1
        fi
        sleep 0.2
    done
    export NODE_URL=ws://$address
}
