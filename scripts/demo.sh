#!/usr/bin/env bash
# Installs what is missing, builds, and shows each part of Assay on a development node of its own.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

step() { printf '\n== %s\n' "$*"; }

# Shows a command and runs it. The command goes to standard error, so that results can be captured.
run() {
    local shown=() word
    for word in "$@"; do
        if [[ ${#word} -gt 40 ]]; then shown+=("${word:0:16}..."); else shown+=("$word"); fi
    done
    printf '$ assay %s\n' "${shown[*]}" >&2
    assay --url "$NODE_URL" "$@"
}

show_and_run() {
    printf '$ %s\n' "$*"
    "$@"
}

build
step "Starting a development node"
start_node --instant-seal
cp examples/relay/* "$SCRATCH"
cp -r benchmarking/results "$SCRATCH"
cd "$SCRATCH"
echo "It listens on $NODE_URL."

step "Mining an Equihash (200,9) solution, and having the chain verify it"
run solve --input 6173736179 --nonces 2 --memory 64MiB --json >solved.json
jq -er '.solutions[0].input' solved.json >input.hex
jq -er '.solutions[0].solution' solved.json >solution.hex
run submit equihash --input input.hex --solution solution.hex

step "Mining a RandomX proof, and having the chain verify it"
run randomx add-key 64656d6f
run randomx mine --key 64656d6f --input 6173736179 --difficulty 32 --json | jq -er .input >mined.hex
run submit randomx --key 64656d6f --input mined.hex --difficulty 32

step "Hashing a million times over, and having the chain verify it"
run hash-chain run --start "$(printf '%064d' 0)" --iterations 1000000 --every 10000 >chain.json
run submit hash-chain chain.json

step "Keeping balances in a sum trie"
id=$(run trie create --json | jq -er .id)
run trie set "$id" alice savings 250 >/dev/null
run trie set "$id" bob checking 750

step "Proving Alice's balance, and checking the proof against the root with no node"
root=$(run trie root "$id" --json | jq -er .root)
run trie prove --id "$id" --key alice >alice.json
run trie verify alice.json --root "$root" --key alice --value savings --weight 250

step "Opening a job of six shares, which Bob and Charlie mine and are paid for"
job=$(run job create --scheme equihash --difficulty 1 --reward 0.1 --budget 0.6 --max-workers 2 --json | jq -er .id)
run job mine "$job" --shares 4 --signer //Bob --json | jq -c '{accepted, earned, fees}'
run job mine "$job" --signer //Charlie --json | jq -c '{accepted, earned, fees}'
run job close "$job"

step "Proving Bob's part of that work against the sealed root"
root=$(run job show "$job" --json | jq -er .root)
run job prove "$job" --signer //Bob >bob.json
bob=$(jq -er .key bob.json)
run trie verify bob.json --root "$root" --hex --key "$bob" --value "$bob" --weight 4

step "Relaying a small Zcash test chain, and confirming a payment of 1.5 ZEC in it"
run relay start zcash --headers checkpoint.txt --network regtest --height 111 >/dev/null
run relay submit zcash headers.txt
run relay check zcash payment.json --network regtest --confirmations 6 --max-age 1000000000

step "Checking that no benchmark has changed since its weight was timed"
show_and_run assay-node benchmark calibrate --check --output results

step "Timing one pallet on this machine, and comparing its weights with the committed ones"
show_and_run assay-node benchmark calibrate --all --pallet pallet_snapshots --output results

step "Done. The demo's node stops here. To go on with one of your own:"
cat <<EOF
  export PATH="$PROGRAMS:\$PATH"
  assay-node --dev --instant-seal &
  assay trie create
  assay trie set 0 carol savings 100
  assay --help
EOF
