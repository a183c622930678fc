#!/usr/bin/env bash
# Checks that each crate passes its features on, and that each dependency's licence is in deny.toml.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

readonly TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/assay/tools
export PATH="$TOOLS/bin:$PATH"
for tool in zepter@1.88.2 cargo-deny@0.19.0; do
    # Unoptimised, they build faster, and still run in seconds.
    CARGO_TARGET_DIR=$TOOLS/target cargo install --quiet --locked --debug --root "$TOOLS" "$tool"
done

for feature in std runtime-benchmarks try-runtime; do
    zepter lint propagate-feature --feature "$feature" --workspace --locked \
        --left-side-feature-missing=ignore --left-side-outside-workspace=ignore \
        --dep-kinds=normal:check,dev:ignore,build:ignore
done
cargo deny --locked --log-level error check licenses
