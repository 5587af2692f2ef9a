name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Plain stages, on lavapipe
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The stage `compatibility` builds the last release.
          fetch-depth: 0
      - run: .ci/run
      - run: .ci/run engines

  suite:
    name: The suite, on ${{ matrix.adapter }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { adapter: Metal, runner: macos-15, backend: metal }
          - { adapter: WARP, runner: windows-2025, backend: dx12 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 180
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
      # Shaders are optimised, as in a release build.
      WGPU_DEBUG: "0"
      RUST_LIB_BACKTRACE: "0"
    steps:
      # The tests match text in shaders and in the manual, so lines must end as they were committed.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: cargo test --locked --test suite
      - name: The slower tests
        if: ${{ !cancelled() }}
        shell: bash
        run: scripts/test rest
      - name: Every primitive, with the tiles of real GPUs
        if: ${{ !cancelled() }}
        run: cargo test --locked --test suite -- --ignored ::gpu_tiles
