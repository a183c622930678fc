#!/usr/bin/env bash
# Checks that each crate passes its features on, that tests add none, and that each dependency's licence is in deny.toml.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

readonly TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/assay/tools
export PATH="$TOOLS/bin:$TOOLS/conda/bin:$PATH"

# Unoptimised, a tool builds faster, and still runs in seconds.
build_tool() {
    CARGO_TARGET_DIR=$TOOLS/target cargo install --quiet --locked --debug --root "$TOOLS" "$1"
}

command -v zepter >/dev/null || build_tool zepter@1.88.2
if ! command -v cargo-deny >/dev/null; then
    # Building this one takes minutes.
    micromamba create -qy -p "$TOOLS/conda" -c conda-forge cargo-deny=0.19.0 ||
        build_tool cargo-deny@0.19.0
fi

for feature in std runtime-benchmarks try-runtime; do
    zepter lint propagate-feature --feature "$feature" --workspace --locked \
        --left-side-feature-missing=ignore --left-side-outside-workspace=ignore \
        --dep-kinds=normal:check,dev:ignore,build:ignore
done

# A feature that only tests switch on has them compile both programs again.
features() {
    cargo tree --locked --workspace --edges "$1" --prefix none --format '{p} {f}' | sed 's/ (\*)$//' | sort -u
}
for_programs=$(features normal,build)
for_tests=$(features normal,build,dev)
diff /dev/null <(comm -23 <(echo "$for_programs") <(echo "$for_tests"))

cargo deny --locked --log-level error check licenses
