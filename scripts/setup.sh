#!/usr/bin/env bash
# Installs what the build needs and this machine lacks, saying so first.
# Arguments are further Debian packages to install.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly WASM_TARGET=wasm32v1-none
readonly PACKAGES=(build-essential ca-certificates cmake curl git jq libprotobuf-dev libssl-dev
    pkg-config protobuf-compiler "$@")
export PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"

say() { printf 'setup: %s\n' "$*" >&2; }

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian or Ubuntu; the build needs the equivalents of: ${PACKAGES[*]}"
        return
    fi
    local package missing=()
    for package in "${PACKAGES[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    say "installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

install_rust() {
    if ! command -v rustup >/dev/null; then
        say "installing rustup for this user"
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
            sh -s -- -y --default-toolchain none
    fi
    if ! RUSTUP_AUTO_INSTALL=0 rustc --version >/dev/null 2>&1; then
        say "installing the Rust toolchain that rust-toolchain.toml names"
        rustup toolchain install
    fi
}

install_wasm_target() {
    local sysroot
    sysroot=$(rustc --print sysroot)
    compgen -G "$sysroot/lib/rustlib/$WASM_TARGET/lib/libcore-*.rlib" >/dev/null && return
    say "installing the $WASM_TARGET target"
    if ! rustup target add "$WASM_TARGET" 2>/dev/null; then
        say "rustup cannot download it; building it from source"
        scripts/wasm-target.sh
    fi
}

install_packages
install_rust
install_wasm_target
