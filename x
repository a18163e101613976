#!/bin/sh
# Installs what is missing, and hands over to `cargo xtask`.
# Usage: ./x demo [wpf] | test [FILTER] | test-long | test-extended [FILTER] | bench | soak [wpf] | limits |
#        fuzz | dist | windows | windows-lints | windows-arm | macos
set -eu
cd "$(dirname "$0")"
cache="${XDG_CACHE_HOME:-$HOME/.cache}/xamine"

has() { command -v "$1" >/dev/null 2>&1; }
fail() { echo "x: $*" >&2; exit 1; }
as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; elif sudo -n true 2>/dev/null; then sudo "$@"; else fail "run: sudo $*"; fi
}

need_packages() {
    has apt-get || { echo "x: this needs your distribution's equivalents of: $*" >&2; return; }
    missing=
    for package in "$@"; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -z "$missing" ] || as_root sh -c "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends$missing >/dev/null"
}

# Where the distribution's Wine is too old for .NET, Debian 13's runs from a folder of its own.
need_wine() {
    if [ -n "${XAMINE_WINE:-}" ] || [ -x "$cache/wine/wine" ] || wine --version 2>/dev/null | grep -Eq '^wine-[1-9][0-9]'; then return; fi
    need_packages debootstrap debian-archive-keyring bubblewrap
    echo "x: setting up Wine 10 in $cache/wine" >&2
    mkdir -p "$cache/wine"
    as_root sh -c "rm -rf '$cache/wine/root' && debootstrap --variant=minbase --include=wine,wine64,fonts-liberation,fontconfig trixie '$cache/wine/root' >/dev/null"
    cat >"$cache/wine/wine" <<'SCRIPT'
#!/bin/sh
root="$(dirname "$0")/root"
exec bwrap --dev-bind / / --ro-bind "$root/usr" /usr --ro-bind "$root/etc" /etc /usr/lib/wine/wine64 "$@"
SCRIPT
    chmod +x "$cache/wine/wine"
}

# Rust's library for each of these targets, or else its source, from which the build makes one.
need_targets() {
    version=$(rustc --version | cut -d ' ' -f 2)
    for target in "$@"; do
        [ -d "$(rustc --print sysroot)/lib/rustlib/$target" ] || [ -d "$cache/rust-src-$version" ] ||
            rustup target add "$target" 2>/dev/null ||
            micromamba create --yes --quiet --no-deps --prefix "$cache/rust-src-$version" --channel conda-forge "rust-src=$version" ||
            fail "install Rust's $target target"
    done
}

# The 32-bit target is for the loader that goes into 32-bit apps.
need_windows_target() {
    need_packages gcc-mingw-w64-x86-64-win32 gcc-mingw-w64-i686-win32
    need_targets x86_64-pc-windows-gnu i686-pc-windows-gnu
}

# What the task needs in order to run, and not in order to compile.
need_tools() {
    need_packages xvfb libx11-6 libice6 libsm6 libfontconfig1 libxrandr2 libxi6 libxcursor1 libxext6 fonts-dejavu-core
    has git || need_packages git
    case "$*" in test*) need_packages libgtk-3-0 ;; esac
    case "$*" in test | format | bench | "bench view") has npm || need_packages nodejs npm ;; esac
    case "$*" in test | bench | "bench view") has chromium || has google-chrome || need_packages chromium ;; esac
    case "$*" in *wpf* | test* | soak | "soak --"* | bench | "bench commands" | "bench reloads"* | "bench tracing"* | "bench view") need_wine ;; esac
    case "$*" in soak*) need_packages bubblewrap ;; esac
    case "$*" in fuzz*) has c++ || need_packages g++ ;; esac
    case "$*" in dist | windows | test-extended*) need_windows_target ;; esac
    # Even a check runs MinGW's dlltool when it builds Rust's library from source.
    case "$*" in windows-lints) need_packages binutils-mingw-w64-x86-64; need_targets x86_64-pc-windows-gnu ;; esac
    case "$*" in macos) need_targets aarch64-apple-darwin ;; windows-arm) need_targets aarch64-pc-windows-msvc ;; esac
}

has cargo || fail "install Rust"
has dotnet || fail "install the .NET 10 SDK"
case "$*" in test*) { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1 || rustup component add clippy rustfmt ;; esac
if [ -x ../shared/crates/enable ]; then ../shared/crates/enable >/dev/null; fi

if [ "$(uname)" = Linux ]; then
    has cc || need_packages gcc libc6-dev
    # Installing mostly waits for the network, so the tests compile meanwhile. The task reports a failed build.
    need_tools "$@" &
    case "$*" in test*) cargo xtask build-tests || true ;; esac
    wait $!
fi
exec cargo xtask "$@"
