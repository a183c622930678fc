#!/usr/bin/env bash
# `assay-node benchmark calibrate` on the checkout's results and weight files. See docs/weights.md.
# It takes that command's flags, and a pallet's name without --pallet.
caller=$PWD
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

readonly RESULTS=benchmarking/results
flags=()
profile=
while [[ $# -gt 0 ]]; do
    case $1 in
    --profile) profile=$(cd "$caller" && realpath "${2:?--profile needs a file}") && shift ;;
    --profile=*) profile=$(cd "$caller" && realpath "${1#*=}") ;;
    pallet_* | frame_* | overhead | storage) flags+=(--pallet "$1") ;;
    --pallet) flags+=("$1" "${2:?--pallet needs a name}") && shift ;;
    *) flags+=("$1") ;;
    esac
    shift
done

# A profile that is to be measured need not exist yet.
[[ " ${flags[*]} " == *' --measure-profile '* ]] && measured=$profile || measured=
[[ -z $profile || (-n $measured && ! -e $profile) ]] || flags+=(--profile "$profile")

build
assay-node benchmark calibrate --output "$RESULTS" --weights runtime/src/weights --crates pallets "${flags[@]}"
[[ -z $measured ]] || cp "$RESULTS/profile.toml" "$measured"
