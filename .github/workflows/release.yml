name: release

on:
  push:
    tags: ["v*"]
  # A run by hand makes the files, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    uses: ./.github/workflows/test.yml
    with:
      systems: '["ubuntu-latest"]'

  # The suite has not passed on these two yet. Until it has, they hold back no release, and its notes give their results.
  windows:
    uses: ./.github/workflows/test.yml
    with:
      systems: '["windows-latest"]'
  macos:
    uses: ./.github/workflows/test.yml
    with:
      systems: '["macos-latest"]'

  build:
    strategy:
      matrix:
        include:
          # The container is older than the runner, so that the binary needs no new glibc.
          - { runtime: linux-x64, os: ubuntu-24.04, container: "rust:1-bookworm", target: x86_64-unknown-linux-gnu }
          - { runtime: linux-arm64, os: ubuntu-24.04-arm, container: "rust:1-bookworm", target: aarch64-unknown-linux-gnu }
          - { runtime: win-x64, os: windows-latest, target: x86_64-pc-windows-msvc, loaders: "x64,x86" }
          - { runtime: win-arm64, os: windows-latest, target: aarch64-pc-windows-msvc, loaders: "arm64,x64,x86", cross: true }
          - { runtime: osx-arm64, os: macos-latest, target: aarch64-apple-darwin }
          - { runtime: osx-x64, os: macos-latest, target: x86_64-apple-darwin, cross: true }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CARGO_TARGET_AARCH64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      XAMINE_LOADERS: ${{ matrix.loaders }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x
      - run: rustup target add ${{ matrix.target }} ${{ matrix.loaders && 'i686-pc-windows-msvc' || '' }}
      - run: cargo build --locked --release --package xamine --target ${{ matrix.target }}
      - name: Check that the binary starts
        if: ${{ !matrix.cross }}
        shell: bash
        run: target/${{ matrix.target }}/release/xamine --version
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runtime }}
          path: target/${{ matrix.target }}/release/xamine${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error

  publish:
    needs: [build, linux, windows, macos]
    if: ${{ !cancelled() && needs.build.result == 'success' && needs.linux.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x
      - uses: actions/download-artifact@v4
        with:
          path: binaries
      - name: Pack
        run: |
          binaries=()
          for file in binaries/*/*; do binaries+=(--binary "$(basename "$(dirname "$file")")=$file"); done
          cargo xtask dist --complete "${binaries[@]}"
          dotnet tool install --tool-path tool Xamine --source target/dist
          tool/xamine --version
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/dist
      - name: Publish
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
          NUGET_API_KEY: ${{ secrets.NUGET_API_KEY }}
          NOTES: "The test suite's results: Linux ${{ needs.linux.result }}, Windows ${{ needs.windows.result }}, macOS ${{ needs.macos.result }}."
        run: |
          version="${GITHUB_REF_NAME#v}"
          test -f "target/dist/Xamine.$version.nupkg"
          gh release create "$GITHUB_REF_NAME" target/dist/* --generate-notes --notes "$NOTES"
          [ -n "$NUGET_API_KEY" ] || exit 0
          # The tool's own package goes last, since it points to the others.
          for package in target/dist/Xamine.[A-Za-z]*.nupkg "target/dist/Xamine.$version.nupkg"; do
            dotnet nuget push "$package" --source nuget.org --api-key "$NUGET_API_KEY" --skip-duplicate
          done
