#!/usr/bin/env bash
# Benchmarks every pallet, or the one named, and writes the runtime's weight files.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build
assay-node benchmark pallet --cpu-cap avx2 --pallet "${1:-*}" --extrinsic '*' \
    --steps 20 --repeat 10 --min-duration 0 \
    --template benchmarking/weights.hbs --output runtime/src/weights
