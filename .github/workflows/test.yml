name: Test

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # As root on Debian 12 the tests install their own packages. The options let them mount a small tmpfs.
    container:
      image: node:24-bookworm
      options: --init --shm-size 1g --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    steps:
      - uses: actions/checkout@v4
      - run: npm test
      - run: npm run test:install
        if: ${{ !cancelled() }}
      - run: npm run test:hosts
        if: ${{ !cancelled() }}
      - run: npm run check
        if: ${{ !cancelled() }}

  # Tests that need Linux are skipped here, and listed at the end of each step's log.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: npm test
      - name: Try the packaged app, and its standard input
        run: npm run test:install
        if: ${{ !cancelled() }}

  # Node 20 comes with npm 10, and leaves the work to Electron's own Node.
  first-run:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: |
          npm run demo -- --terminal | tee demo.log
          grep -q 'Every call left a receipt' demo.log

  # Not among the tests, because it would replace a contributor's own installation.
  windows-installer:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm run package -- --win nsis:x64
      - name: Install, and pipe into the command
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item release/countersign-*-x64.exe).FullName /S
          # Windows puts this folder on a user's PATH, which a runner's service account may lack.
          $env:Path += ";$env:LOCALAPPDATA\Microsoft\WindowsApps"
          $answer = '{"profile":"default","tool":"read_file"}' | countersign policy decide policies/starter.yaml
          if ("$answer" -notmatch '"allowed":true') { throw "countersign answered: $answer" }
