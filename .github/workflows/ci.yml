# Runs .ci/run, which holds every check and installs what it needs.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-24.04
    # A run without a cache builds the whole SDK.
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # The first two folders are where .ci/run keeps its builds and the tools that it installs.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/assay/target
            ~/.cache/assay/tools
            ~/.cargo/registry/cache
            ~/.cargo/registry/index
          key: ci-${{ runner.arch }}-${{ hashFiles('rust-toolchain.toml') }}-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
          restore-keys: ci-${{ runner.arch }}-${{ hashFiles('rust-toolchain.toml') }}-

      # Ubuntu restricts these by default, and the tests that need them would be skipped.
      - name: Allow user namespaces
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      - run: .ci/run
