name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc as new as its builder's, so the builder is an old one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          python -c 'from atlas_editor.display import *; print(*missing_packages())' |
            xargs sudo apt-get install -y -qq fonts-dejavu-core xvfb
      - name: Check
        if: runner.os == 'Linux'
        run: python dev.py check
      - name: Test
        run: python dev.py test
      - name: Build the bundle
        id: build
        if: ${{ !cancelled() }}
        run: python packaging/build.py
      - name: Test the bundle
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: python dev.py test tests/test_bundle.py
        env:
          ATLAS_EDITOR_BUNDLE: dist/atlas-editor
      - uses: actions/upload-artifact@v4
        with:
          name: atlas-editor-${{ matrix.os }}
          path: dist/atlas-editor-*
          if-no-files-found: error
