#!/usr/bin/env bash
# Imports a million rows into a development node, and then destroys the trie.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

readonly ROWS=1000000

# Runs the client, and says on standard error how long that took.
timed() {
    local started=$SECONDS
    assay --json --url "$NODE_URL" "$@" || return
    echo "$((SECONDS - started)) s: assay $*" >&2
}

expect() {
    [[ $2 == "$3" ]] || { echo "FAILED: $1 is $2, not $3" >&2; exit 1; }
}

build
start_node --state-pruning 256
cd "$SCRATCH"
awk -v rows=$ROWS 'BEGIN {
    print "key,value,weight"
    for (i = 0; i < rows; i++) printf "key-%d,value-%d,%d\n", i, i, i % 1000 + 1
}' >rows.csv

root=$(timed trie build rows.csv | jq -er .root)
expect "the number of proofs" "$(timed trie prove --file rows.csv --all | wc -l)" $ROWS

id=$(timed trie create | jq -er .id)
timed trie import "$id" rows.csv --dry-run
timed trie import "$id" rows.csv
expect "the root on chain" "$(timed trie root "$id" | jq -er .root)" "$root"
expect "the rows sent again" "$(timed trie import "$id" rows.csv | jq -er .changed)" 0
timed trie prove --id "$id" --key key-7 >proof.json
timed trie verify proof.json --root "$root" --key key-7 --value value-7 --weight 8
timed trie destroy "$id"
expect "the trie's state" "$(timed trie root "$id" | jq -er .error.code)" UnknownTrie

echo "The node's blocks, with the time to make each and its extrinsics:"
grep -oP 'proposing at \K\d+ \(\d+ ms\)|extrinsics_count: \K\d+' node.log | paste -d ' ' - - | paste -s -d ','
