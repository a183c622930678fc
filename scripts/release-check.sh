#!/usr/bin/env bash
# The checks that need builds of their own, or are too long for CI. Takes their names, or runs them all.
# Those that go through a git URL see the last commit, and not the working tree.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

scripts/setup.sh
readonly CHECKOUT=$PWD URL=file://$PWD
# Outside the checkout, the builds still share its target folder and its compiler.
export CARGO_TARGET_DIR=$TARGET
RUSTUP_TOOLCHAIN=$(basename "$(rustc --print sysroot)")
export RUSTUP_TOOLCHAIN
readonly EXAMPLE=$CARGO_TARGET_DIR/wasm32v1-none/release/example_runtime.wasm

imports_of() {
    node -e 'const code = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
        for (const { name } of WebAssembly.Module.imports(code)) console.log(name)' "$1"
}

# CI checks the benchmarks' counts. This also finds a call whose work has changed outside its benchmark.
check_audit() {
    build
    cp -r benchmarking/results/. "$OUTSIDE"
    assay-node benchmark audit --output "$OUTSIDE" >/dev/null
}

check_runtime() {
    command -v node >/dev/null || scripts/setup.sh nodejs
    cd examples/runtime
    cargo build --quiet --release --locked
    imports_of "$EXAMPLE" >"$OUTSIDE/imports"
    grep -q ext_hashing_sha2_256 "$OUTSIDE/imports"
    # Any import from outside these interfaces of `sp-io` and Cumulus is a custom one.
    local stock='allocator|crypto|default_child_storage|hashing|logging|misc|offchain|panic_handler|storage|trie'
    diff /dev/null <(grep -Ev "^ext_($stock)_" "$OUTSIDE/imports")

    cargo clippy --quiet --release --locked --features runtime-benchmarks,try-runtime -- -D warnings
    cargo test --quiet --locked --features std --target host-tuple -- --format pretty | tee "$OUTSIDE/tests"
    grep -q 'runtime_integrity_tests ... ok' "$OUTSIDE/tests"
}

# Follows the section on weights of docs/embedding.md, in a copy. It times blocks, so the machine must be idle.
check_calibration() {
    build
    git archive HEAD:examples/runtime | tar -xC "$OUTSIDE"
    cd "$OUTSIDE"
    sed -Ei "s|path = \"../../pallets/[a-z-]+\"|git = \"$URL\"|" Cargo.toml
    local ours=(--runtime "$EXAMPLE" --output results --pallet 'gate,payout,airdrop,overhead')
    cargo build --quiet --release --features runtime-benchmarks
    assay-node benchmark calibrate --check "${ours[@]}"
    assay-node benchmark calibrate --all "${ours[@]}" --weights src/weights

    cargo build --quiet --release
    assay-node benchmark audit --runtime "$EXAMPLE" --cases cases.toml --output results
    jq -e '[.calls[].cases[]] | length > 0 and all(.ratio <= 0.9 and .validation.pov_bytes > 0
        and .validation.heap_bytes <= 64 * 1024 * 1024)' results/audit.json >/dev/null
}

check_parachain() { scripts/parachain.sh; }

# It builds Zebra if that is not on the path, and runs it in a network with loopback alone.
check_zebra() {
    local tools=${XDG_CACHE_HOME:-$HOME/.cache}/assay/tools
    export PATH=$PATH:$tools/bin
    scripts/setup.sh iproute2 clang libclang-dev
    command -v zebrad >/dev/null || cargo install --locked --debug --no-default-features \
        --root "$tools" --target-dir "$tools/target" zebrad@7.0.0
    build
    cargo test --quiet --release --workspace --locked --test end_to_end --no-run
    unshare --user --map-root-user --net sh -ec 'ip link set lo up
        cargo test --quiet --release --workspace --frozen --test end_to_end -- --ignored relays::zebra'
}

check_benchmarks() {
    cargo test --quiet --release --locked --package 'pallet-*' --features runtime-benchmarks --lib bench_
}

check_features() {
    SKIP_WASM_BUILD=1 cargo clippy --quiet --release --locked --workspace \
        --features assay-node/runtime-benchmarks,assay-node/try-runtime -- -D warnings
    RUSTFLAGS='--cfg substrate_runtime -Clink-arg=--export-table' cargo build --quiet --release --locked \
        --target wasm32v1-none -p assay-runtime --no-default-features --features runtime-benchmarks,try-runtime
}

check_packages() {
    local names
    names=$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.publish != []) | "--package=\(.name)"')
    # Cargo unpacks a version only once for each path of the target folder, and would build an earlier run's source.
    mkdir -p "$TARGET"
    ln -s "$TARGET" "$OUTSIDE/target"
    xargs cargo package --quiet --locked --target-dir "$OUTSIDE/target" <<<"$names"
}

# Follows docs/client.md.
check_install() {
    cd "$OUTSIDE"
    cargo install --quiet --locked --root . --git "$URL" assay-client
    cargo tree --manifest-path "$CHECKOUT/client/Cargo.toml" -e normal,build --prefix none >needed
    grep -q ^subxt needed
    diff /dev/null <(grep -E '^(sc-|assay-(node|runtime))' needed)
    OPENSSL_NO_VENDOR=1 SKIP_FRAME_STORAGE_ACCESS_TEST_RUNTIME_WASM_BUILD=1 \
        cargo install --quiet --locked --root . --git "$URL" assay-node
    ASSAY_PROGRAMS=$OUTSIDE/bin "$CHECKOUT/scripts/demo.sh"
}

check_archive() {
    tar -xzf "$(scripts/archive.sh)" -C "$OUTSIDE" --strip-components 1
    grep -q 'complete -F' "$OUTSIDE/share/bash-completion/completions/assay"
    # A new chain starts with the very blob whose hash is published.
    "$OUTSIDE/bin/assay-node" export-chain-spec --chain dev | jq -r .genesis.runtimeGenesis.code |
        cmp - <(echo "0x$(basenc --base16 --wrap 0 "$OUTSIDE/share/assay/runtime.wasm" | tr A-F a-f)")
    ASSAY_PROGRAMS=$OUTSIDE/bin scripts/demo.sh
}

# Emulation shows that the results are right, and nothing of speed.
check_arm() {
    local target=aarch64-unknown-linux-gnu emulator='qemu-aarch64 -L /usr/aarch64-linux-gnu' name packages=()
    scripts/setup.sh g++-aarch64-linux-gnu qemu-user
    rustup target add "$target"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$emulator
    for name in client cpu equihash hash-chain header-chain job monero randomx{,-engine} sum-trie work zcash; do
        packages+=(--package "assay-$name")
    done

    # The client's tests start both programs by name. The node is this machine's own.
    build
    ln -s "$PROGRAMS/assay-node" "$OUTSIDE/"
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$CARGO_TARGET_DIR/$target/release/assay" >"$OUTSIDE/assay"
    chmod +x "$OUTSIDE/assay"
    # These would measure the emulator's memory, or take it hours.
    local skipped=(memory whole_process does_not_fit failed_allocation scratch_cache no_page dataset fast_mode
        every_hash_of_both_versions v2_hashes_and_commitments)
    ASSAY_PROGRAMS=$OUTSIDE cargo test --quiet --release --locked --no-fail-fast --target "$target" \
        --lib --tests "${packages[@]}" -- "${skipped[@]/#/--skip=}"
}

check_network() {
    build
    cargo test --quiet --release --workspace --locked --test end_to_end -- --ignored network:: --skip record_the
}

check_randomx() {
    cargo test --quiet --release --workspace --locked --test oracle -- --ignored --test-threads 1
}

check_solver() {
    cargo test --quiet --release --workspace --locked --test budgets -- --ignored --nocapture
}

check_fuzz() { scripts/fuzz.sh; }

check_import() { scripts/million-rows.sh; }

# The last two leave the target folder with another build in it.
[[ $# -gt 0 ]] || set -- audit archive arm benchmarks network randomx solver runtime calibration parachain zebra fuzz import packages features install
for name in "$@"; do
    declare -F "check_$name" >/dev/null || { echo "There is no check called $name." >&2 && exit 2; }
done
for name in "$@"; do
    started=$SECONDS
    OUTSIDE=$(mktemp -d)
    (
        trap 'rm -rf "$OUTSIDE"' EXIT
        "check_$name"
    )
    echo "PASSED: $name, in $((SECONDS - started)) s"
done
