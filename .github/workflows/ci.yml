name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    # xterm's pixel baselines were made with this release's xterm and fonts.
    container:
      image: rust:1.100-bookworm
      options: --init --privileged
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && rustup component add clippy rustfmt
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: snapshot-failures
          path: |
            tests/**/*.actual.*
            tests/**/*.diff.png

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask lint
      - run: cargo test -p ttydrive-term -p ttydrive-core -p ttydrive-render --lib
      - run: cargo xtask snapshots
      - run: cargo run -- run examples/tour.tty
