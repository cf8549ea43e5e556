name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: |
            .
            crates/topdown-ai
      # The pinned replay was recorded on Linux, so this also proves that a run is the same on each.
      - run: cargo test --locked
      - run: cargo test --locked --all-features
        working-directory: crates/topdown-ai

  library:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: .ci/library

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-unknown-unknown
      - uses: Swatinem/rust-cache@v2
      - run: web/build
      - run: npm install && npm test
        working-directory: web/test
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: web/dist
