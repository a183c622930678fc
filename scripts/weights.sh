#!/usr/bin/env bash
# Benchmarks the runtime, calibrates the results to the reference machine, and writes the weight files.
# Keep the machine idle meanwhile. See --help, and docs/weights.md.
caller=$PWD
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# The program runs in the checkout, but a path is meant from where the user stands.
arguments=()
for argument in "$@"; do
    if [[ ${previous:-} =~ ^--(profile|output)$ && $argument != /* ]]; then
        argument=$caller/$argument
    elif [[ $argument =~ ^(--profile=|--output=)([^/].*) ]]; then
        argument=${BASH_REMATCH[1]}$caller/${BASH_REMATCH[2]}
    fi
    arguments+=("$argument")
    previous=$argument
done

build
assay-weights "${arguments[@]}"
