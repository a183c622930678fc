#!/usr/bin/env bash
# Builds the runtime's blob for a release with the SDK's stock tools, and prints its path.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

scripts/setup.sh
stock=$TARGET/stock
rm -rf "$stock/source"
mkdir -p "$stock/source"
git ls-files -z | xargs -0 cp --parents --preserve=timestamps --target-directory "$stock/source"

# Without the stand-in, the Wasm builder takes the real `wasm-opt` crate, and compiles Binaryen.
cd "$stock/source"
rm -r runtime/wasm-opt
sed -i -e '/^\[patch.crates-io\]/,/^$/d' -e 's|"runtime/wasm-opt", ||' Cargo.toml
# The build script makes the blob, so nothing needs to be compiled natively.
CARGO_TARGET_DIR=$stock/target cargo check --release --package assay-runtime
echo "$stock/target/release/wbuild/assay-runtime/assay_runtime.compact.compressed.wasm"
