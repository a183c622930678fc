#!/usr/bin/env bash
# Fuzzes each parser for FUZZ_SECONDS (180), two at a time. It stops at a finding, and names its file.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# Each run, as NAME:TARGET. Gob has a run of its own, or JSON would crowd it out.
readonly RUNS=(zcash:zcash monero:monero chain_proof:chain_proof json:proof_file gob:proof_file trie_file:trie_file
    relay_bytes:relay_bytes relay_file:relay_file witness:witness receipt:receipt payment:payment stratum:stratum)
readonly WORK=$TARGET/fuzz CHECKOUT=$PWD

from_hex() { printf '%s' "$@" | tr a-f A-F | basenc --base16 -d; }
zeros() { printf "%0$(($1 * 2))d" 0; }

sow() {
    cp "$CHECKOUT"/primitives/{equihash,zcash}/samples/* zcash/
    { cat zcash/header.bin && from_hex 01 01000000 01 "$(zeros 32)" ffffffff "$(zeros 20)"; } >zcash/block
    from_hex 101001 "$(zeros 68)" 01 >monero/blob
    from_hex 101001 "$(zeros 36)" 023c01ff01 010103 "$(zeros 33)" 0000 01 "$(zeros 32)" >monero/block
    from_hex 00 "$(zeros 48)" 01 "$(zeros 32)" 0200 0440 c0 01 "$(zeros 47)" 00 >chain_proof/absence

    cp zcash/header.bin monero/blob relay_bytes/
    cp "$CHECKOUT"/examples/relay/* relay_file/
    from_hex "$(head -n 1 relay_file/headers.txt)" >relay_bytes/regtest-header
    from_hex "$(jq -r .transaction.whole relay_file/payment.json)" >relay_bytes/v4
    from_hex 06000080 98b684d8 "$(zeros 12)" 0001 "$(zeros 9)" 01 "$(zeros 96)" 00 "$(zeros 360)" 0000 >relay_bytes/v6
    from_hex 020001ff01 010103 "$(zeros 33)" 0000 >relay_bytes/coinbase
    printf 'OutProofV2%s' "$(zeros 66 | tr 0 1)" >payment/wallet-proof
    jq -nc --arg four "$(zeros 4)" --arg hash "$(zeros 32)" --arg blob "4173736179$(zeros 71)" --arg solution "24$(zeros 36)" '
        {id: 1, method: "login", params: {login: "rig", algo: ["rx/0"]}, error: {equihash: [48, 5]}},
        {id: 2, method: "submit", params: {job_id: $four, nonce: $four, result: $hash, commitment: $hash}},
        {id: 3, method: "mining.submit", params: ["rig", $four, $four, $four, $solution]},
        {method: "mining.set_target", params: ["ff" * 32]},
        {method: "mining.notify", params: [$four, "04000000", $hash, $hash, $hash, $four, $four, true]},
        {method: "job", params: {job_id: $four, blob: $blob, target: ("ff" * 8), seed_hash: $hash, algo: "rx/2"}}' >stratum/lines

    printf 'key,value,weight\nalice,savings,250\n"b,ob",checking,7\ncarol,,0\n' >trie_file/rows.csv
    printf '{"key":"00","value":"ff","weight":"12"}\n' >trie_file/rows.jsonl
    iconv -t UTF-16 trie_file/rows.csv >trie_file/wide.csv
    assay hash-chain run --start "$(zeros 32)" --iterations 5 --every 2 >json/chain
    rm -rf snapshot
    assay snapshot build trie_file/rows.csv --out snapshot --salt-file salt >/dev/null
    head -n 1 snapshot/receipts.jsonl >receipt/receipt
    assay snapshot sample snapshot --count 2 --seed 00 >receipt/sample
    local format question form
    for format in json gob; do
        for question in --key=alice --key=dave --at-weight=3 "--closest=$(zeros 32)"; do
            for form in "" --compact; do
                assay trie prove --file trie_file/rows.csv --format $format "$question" $form >"$format/seed$question$form"
            done
        done
    done
}

fuzz() {
    local name=${1%:*} program=$WORK/$HOST/debug/${1#*:}
    "$program" "$name" -max_total_time="${FUZZ_SECONDS:-180}" -timeout=10 -artifact_prefix="$PWD/$name-" 2>"$name.log" ||
        { tail -n 30 "$name.log" >&2 && return 1; }
    grep -H DONE "$name.log"
}

build
HOST=$(rustc --print host-tuple)
# The workspace's lock file fixes the versions of all but the fuzzer.
cp Cargo.lock fuzz/
(cd fuzz && cargo build --quiet --target-dir "$WORK")
for run in "${RUNS[@]}"; do mkdir -p "$WORK/corpus/${run%:*}"; done
cd "$WORK/corpus"
sow
for ((index = 0; index < ${#RUNS[@]}; index += 2)); do
    fuzz "${RUNS[index]}" &
    status=0
    fuzz "${RUNS[index + 1]}" || status=1
    wait $! && [[ $status -eq 0 ]] || exit 1
done
