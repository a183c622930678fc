#!/usr/bin/env bash
# Audits the weights against real blocks, keeps the result, and writes the headers, the report and the chart again.
# Keep the machine idle meanwhile. It fails if a block takes longer than its weight.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build
result=$(mktemp)
trap 'rm "$result"' EXIT
status=0
assay-node benchmark audit --json >"$result" || status=$?
if [[ -s $result ]]; then
    assay-node benchmark calibrate --render --audit "$result" \
        --output benchmarking/results --weights runtime/src/weights >/dev/null
    assay-weights --render &>/dev/null
fi
[[ $status -ne 0 ]] || weighed_code_hash >benchmarking/results/audited-code.sha256
exit "$status"
