# Builds the binaries of a tag such as v0.1.0, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/glisk${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.100 --profile minimal --target "$TARGET"
      - run: cargo +1.100 build --release --locked -p glisk --target "$TARGET"
      - name: Render the golden pictures
        run: '"$BINARY" test examples/tests'
      - name: Pack
        run: |
          name="glisk-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name"
          cp "$BINARY" README.md CHANGELOG.md LICENSE-* "$name"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: glisk-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum glisk-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes glisk-*.tar.gz SHA256SUMS
