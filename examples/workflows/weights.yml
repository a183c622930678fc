# Fails a pull request that changes a benchmark's work without updating its weight.
# The check counts work and times nothing, so a shared runner gives the same answer as any other machine.
#
# To use it in your chain's repository:
# 1. Calibrate once and commit the results, as "Weights" in Assay's docs/embedding.md describes.
# 2. Pin your compiler and its Wasm target in rust-toolchain.toml, since the compiler affects the counts.
# 3. Set two repository variables. ASSAY_GIT_URL is the URL of Assay's git repository, and
#    ASSAY_COMMIT is the full hash of the commit whose assay-node wrote your results.
# 4. Copy this file to .github/workflows, and adapt the values under `env`.
name: Weights

on:
  pull_request:
  # Pull requests can share only a cache that was saved on their base branch.
  push:
    branches: [main]

permissions:
  contents: read

env:
  ASSAY_GIT_URL: ${{ vars.ASSAY_GIT_URL }}
  ASSAY_COMMIT: ${{ vars.ASSAY_COMMIT }}
  # These suit a copy of Assay's examples/runtime. In the SDK's parachain template, the profile is
  # `production` and the blob is target/production/wbuild/NAME/NAME.compact.compressed.wasm.
  BUILD_PROFILE: release
  RUNTIME_BLOB: target/wasm32v1-none/release/example_runtime.wasm
  PALLETS: gate,payout,airdrop,overhead
  RESULTS: results

jobs:
  check:
    runs-on: ubuntu-24.04
    # A run without a cache builds assay-node.
    timeout-minutes: 120
    defaults:
      run:
        # Naming the shell turns on pipefail, so that `tee` cannot hide a failed check.
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Fetch Assay, and install the packages that builds need
        run: |
          git init --quiet "$RUNNER_TEMP/assay"
          cd "$RUNNER_TEMP/assay"
          git fetch --depth 1 "${ASSAY_GIT_URL:?set this repository variable}" "${ASSAY_COMMIT:?set this repository variable}"
          git checkout --quiet FETCH_HEAD
          scripts/setup.sh

      - name: Restore assay-node
        id: node
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/assay-node
          key: assay-node-${{ runner.arch }}-${{ vars.ASSAY_COMMIT }}

      - name: Build assay-node
        if: steps.node.outputs.cache-hit != 'true'
        working-directory: ${{ runner.temp }}/assay
        run: cargo install --locked --path node

      # Saving it now keeps the build even if the check fails.
      - name: Save assay-node
        if: steps.node.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/assay-node
          key: ${{ steps.node.outputs.cache-primary-key }}

      - name: Build the runtime with its benchmarks
        run: |
          rustup toolchain install
          cargo build --locked --profile "$BUILD_PROFILE" --features runtime-benchmarks

      # The table of changed benchmarks appears in the run's summary.
      - name: Check the weights
        run: |
          assay-node benchmark calibrate --check --runtime "$RUNTIME_BLOB" --output "$RESULTS" --pallet "$PALLETS" |
            tee --append "$GITHUB_STEP_SUMMARY"
