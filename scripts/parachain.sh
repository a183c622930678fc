#!/usr/bin/env bash
# Has the SDK's stock tools and Chopsticks run the example parachain, in a network with loopback alone.
# It installs those that are not on the path.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

readonly CHECKOUT=$PWD TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/assay/tools
export CARGO_TARGET_DIR=$TARGET
export PATH="$PATH:$TOOLS/bin:$TOOLS/node_modules/.bin"
readonly BLOB=$CARGO_TARGET_DIR/wasm32v1-none/release/example_runtime.wasm

install_tools() {
    scripts/setup.sh iproute2 clang libclang-dev
    local tool
    for tool in polkadot-omni-node@0.24.0 frame-omni-bencher@0.28.0; do
        # Neither needs the relay chains' own blobs.
        type -P "${tool%@*}" >/dev/null || SKIP_WASM_BUILD=1 OPENSSL_NO_VENDOR=1 \
            cargo install --locked --root "$TOOLS" --target-dir "$TOOLS/target" "$tool"
    done
    command -v chopsticks >/dev/null || npm install --silent --prefix "$TOOLS" @acala-network/chopsticks@1.5.1
}

build_example() { (cd "$CHECKOUT/examples/runtime" && cargo build --quiet --release --locked "$@"); }

# The walkthrough's commands call this.
polkadot-omni-node() {
    [[ $1 != --* ]] || exec polkadot-omni-node "$@" --no-telemetry --no-mdns --no-prometheus \
        --no-hardware-benchmarks --listen-addr /ip4/127.0.0.1/tcp/0
    command polkadot-omni-node "$@"
}

fails_with() {
    local reply
    reply=$(assay "${@:2}" --json) && return 1
    [[ $(jq -r .error.code <<<"$reply") == "$1" ]]
}

# shellcheck disable=SC2154 # The walkthrough sets the variables.
pay_airdrop() {
    eval "$(sed -n '/^## Pay an airdrop/,$p' "$CHECKOUT/docs/walkthroughs.md" | sed '1,/^```sh/d; /^```/,$d')"
    [[ $(assay account balance "$ada" --json | jq -r .free) == 2500000000000 ]]
    fails_with AlreadyClaimed call "Airdrop.claim { id: 0, address: \"$ada\", $claim }"
}

send_proofs_of_work() {
    assay solve --input 00 --nonces 2 --json >solved.json
    assay submit equihash --input "$(jq -r '.solutions[0].input' solved.json)" \
        --solution "$(jq -r '.solutions[0].solution' solved.json)"
    assay submit zcash "$CHECKOUT/primitives/zcash/samples/header.bin" --network testnet
    assay hash-chain run --start "$(printf '%064d' 0)" --iterations 10000 --every 1000 >chain.json
    assay submit hash-chain chain.json
    fails_with NoCollision call "Gate.enter { salt: 0, solution: 0x$(assay solve --params 96,5 --input 00 \
        --nonces 2 --json | jq -r '.solutions[0].solution') }"
}

keep_tries() {
    (echo key,weight && seq -f 'user-%g,7' 3000) >table.csv
    local root
    root=$(assay trie build table.csv --json | jq -r .root)
    assay trie create
    assay trie import 0 table.csv
    assay trie set 0 carol savings 5
    assay trie remove 0 carol
    assay trie seal 0 --root "$root"
    assay trie prove --id 0 --key user-1 >proof.json
    assay trie verify proof.json --root "$root" --key user-1 --value '' --weight 7 --submit
    assay trie destroy 0

    assay trie create --witnessed
    assay trie import 1 table.csv --store store
    [[ $(assay trie sync 1 --store copy --json | jq -r .root) == "$root" ]]
}

publish_snapshot() {
    assay snapshot build table.csv --out today --salt-file salt
    assay snapshot publish today
    assay snapshot check <(head -n 1 today/receipts.jsonl) --series 0 --key user-1 --submit
}

confirm_payment() {
    local files=$CHECKOUT/examples/relay
    assay relay start zcash --headers "$files/checkpoint.txt" --network regtest --height 111
    assay relay submit zcash "$files/headers.txt"
    assay relay check zcash "$files/payment.json" --network regtest --confirmations 6 --max-age 1000000000 --submit
}

run_bencher() {
    frame-omni-bencher v1 benchmark pallet --runtime "$1" --pallet '*' --extrinsic '*' \
        --steps 2 --repeat 1 --min-duration 0 --quiet --json-file benchmarks.json
    jq -e 'map(.pallet) | unique | length == 9' benchmarks.json
}

run_chopsticks() {
    polkadot-omni-node chain-spec-builder --chain-spec-path raw.json convert-to-raw chain_spec.json
    chopsticks --genesis raw.json --port 8000 >chopsticks.log &
    local url=--url=ws://127.0.0.1:8000
    until assay account balance "$url" &>/dev/null; do kill -0 $!; sleep 1; done
    assay trie create "$url"
    assay trie set 0 carol savings 5 "$url"
    [[ $(assay trie root 0 "$url" --json | jq -r .sum) == 5 ]]
}

if [[ $# -eq 0 ]]; then
    build
    install_tools
    SCRATCH=$(mktemp -d)
    trap 'rm -rf "$SCRATCH"' EXIT
    build_example --features runtime-benchmarks
    cp "$BLOB" "$SCRATCH/with_benchmarks.wasm"
    build_example
    ln -s "$CARGO_TARGET_DIR" "$SCRATCH/target"
    unshare --user --map-root-user --net timeout 1800 scripts/parachain.sh "$SCRATCH"
    exit
fi

ip link set lo up
cd "$1"
trap 'jobs -p | xargs -r kill; wait' EXIT
pay_airdrop
assay account transfer //Bob 1.5
send_proofs_of_work
keep_tries
publish_snapshot
confirm_payment
run_bencher with_benchmarks.wasm
run_chopsticks
