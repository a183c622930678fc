#!/usr/bin/env bash
# For machines where rustup cannot download: compiles the Wasm target's three libraries into the toolchain.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly WASM_TARGET=wasm32v1-none
sysroot=$(rustc --print sysroot)
version=$(rustc --version | cut -d ' ' -f 2)
export RUSTUP_TOOLCHAIN=${sysroot##*/}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

if [[ ! -d $sysroot/lib/rustlib/src/rust/library ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "The source of Rust $version is missing. Install micromamba, so that it can be fetched." >&2
        exit 1
    fi
    micromamba create -qy --no-deps -p "$scratch/source" -c conda-forge "rust-src=$version"
    cp -rL source/lib/rustlib/src "$sysroot/lib/rustlib/"
fi

cargo new -q --lib --vcs none empty
echo '#![no_std]' >empty/src/lib.rs
RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zforce-unstable-if-unmarked -Cembed-bitcode=yes' \
    cargo build -q --release --manifest-path empty/Cargo.toml --target-dir target \
    --target "$WASM_TARGET" -Zbuild-std=core,alloc -Zbuild-std-features=compiler-builtins-mem

mkdir -p "$sysroot/lib/rustlib/$WASM_TARGET/lib"
cp "target/$WASM_TARGET"/release/deps/lib{core,alloc,compiler_builtins}-*.{rlib,rmeta} \
    "$sysroot/lib/rustlib/$WASM_TARGET/lib/"
