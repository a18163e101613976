#!/bin/sh
# Installs what is missing, and hands over to `cargo xtask`. Usage: ./x demo | test [FILTER] | bench
set -eu
cd "$(dirname "$0")"

has() { command -v "$1" >/dev/null 2>&1; }
has cargo || { echo "x: install Rust, from https://rustup.rs" >&2; exit 1; }
has dotnet || { echo "x: install the .NET 10 SDK, from https://dot.net" >&2; exit 1; }

packages="xvfb libx11-6 libice6 libsm6 libfontconfig1 libxrandr2 libxi6 libxcursor1 libxext6 fonts-dejavu-core"
has cc || packages="$packages gcc libc6-dev"
if [ "${1:-}" = test ]; then
    has npm || packages="$packages nodejs npm"
    if has rustup && ! { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1; then
        rustup component add clippy rustfmt
    fi
fi

if has apt-get; then
    missing=
    for package in $packages; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    as_root=
    [ "$(id -u)" = 0 ] || as_root="sudo -n"
    if [ -n "$missing" ]; then
        $as_root true 2>/dev/null || { echo "x: run sudo apt-get install$missing" >&2; exit 1; }
        $as_root apt-get update -qq
        # shellcheck disable=SC2086
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null
    fi
elif [ "$(uname)" = Linux ] && ! has Xvfb; then
    echo "x: install your distribution's equivalents of: $packages" >&2
    exit 1
fi

if [ -x ../shared/crates/enable ]; then ../shared/crates/enable >/dev/null; fi
exec cargo xtask "$@"
