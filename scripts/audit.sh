#!/usr/bin/env bash
# `assay-node benchmark audit` of the calls that changed since the checkout's last audit, or with --all of every call.
# Keep the machine idle meanwhile. It fails if a block takes longer than its weight.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build
assay-node benchmark audit --output benchmarking/results "$@"
