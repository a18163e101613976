name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
    inputs:
      systems:
        description: The runners, as a JSON list
        type: string
        required: true
  schedule:
    - cron: "0 3 * * 1"

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: ${{ fromJSON(inputs.systems || '["ubuntu-latest", "windows-latest", "macos-latest"]') }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: |
            6.0.x
            8.0.x
            10.0.x
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.nuget/packages
            target
          key: ${{ matrix.os }}-${{ hashFiles('Cargo.lock', 'Directory.Packages.props') }}
      - name: Allow the user namespace that Wine's folder is mounted in
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Once a week, run each case on every runtime by both routes
        if: github.event_name == 'schedule'
        shell: bash
        run: echo XAMINE_EVERY_SETUP=1 >> "$GITHUB_ENV"
      - if: runner.os != 'Windows'
        run: .ci/run
      - if: runner.os != 'Windows' && !cancelled()
        run: ./x test-extended
      - if: runner.os == 'Windows'
        run: rustup target add i686-pc-windows-msvc
      - if: runner.os == 'Windows'
        run: cargo xtask test
      - if: runner.os == 'Windows' && !cancelled()
        run: cargo xtask test-long
      - if: runner.os == 'Windows' && !cancelled()
        run: cargo xtask test-extended
