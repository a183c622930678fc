#!/usr/bin/env bash
# Audits the weights against real blocks, keeps the result, and draws the report and the chart again.
# Keep the machine idle meanwhile. It fails if a block takes longer than its weight.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build
status=0
result=$(assay-node benchmark audit --json) || status=$?
if [[ -n $result ]]; then
    printf '%s\n' "$result" >benchmarking/results/audit.json
    # A test fails once the weights are no longer those that were audited.
    sha256sum runtime/src/weights/*.rs >benchmarking/results/audited.sha256
    assay-weights --render >/dev/null
fi
exit "$status"
