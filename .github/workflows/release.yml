name: release

on:
  push:
    tags: ["v*"]
  # A run by hand makes the files, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # The oldest image, so that the binary needs no new glibc.
          - { runtime: linux-x64, os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runtime: linux-arm64, os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runtime: win-x64, os: windows-latest, target: x86_64-pc-windows-msvc }
          - { runtime: osx-arm64, os: macos-latest, target: aarch64-apple-darwin }
          - { runtime: osx-x64, os: macos-latest, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 10.0.x
      - run: rustup target add ${{ matrix.target }}
      - run: cargo build --locked --release --package xamine --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runtime }}
          path: target/${{ matrix.target }}/release/xamine${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error

  publish:
    needs: [build, test]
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
          cargo xtask dist "${binaries[@]}"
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
        run: |
          version="${GITHUB_REF_NAME#v}"
          test -f "target/dist/Xamine.$version.nupkg"
          gh release create "$GITHUB_REF_NAME" target/dist/* --generate-notes
          [ -n "$NUGET_API_KEY" ] || exit 0
          # The tool's own package goes last, since it points to the others.
          for package in target/dist/Xamine.[A-Za-z]*.nupkg "target/dist/Xamine.$version.nupkg"; do
            dotnet nuget push "$package" --source nuget.org --api-key "$NUGET_API_KEY" --skip-duplicate
          done
