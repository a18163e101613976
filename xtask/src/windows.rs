//! Builds xamine.exe on Linux, for the tests to run under Wine.

use std::{env, path::PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use crate::xamine::{WITH_CLIPPY, target_folder};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// The build has a folder of its own, because RUSTC_BOOTSTRAP would make cargo rebuild the macros in the usual one.
fn folder() -> PathBuf {
    target_folder().join("windows")
}

/// A build for Windows, with the standard library built from source if it is not installed.
fn cargo_build(shell: &Shell) -> Result<Cmd<'_>> {
    let mut command = cmd!(shell, "cargo build --locked --target {TARGET} --package xamine")
        .env("CARGO_TARGET_DIR", folder());
    let sysroot = PathBuf::from(cmd!(shell, "rustc --print sysroot").read()?);
    if !sysroot.join("lib/rustlib").join(TARGET).exists() {
        let version = cmd!(shell, "rustc --version").read()?;
        let cache = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .or(env::home_dir().map(|home| home.join(".cache")))
            .unwrap_or_default();
        let cached = cache
            .join(format!("xamine/rust-src-{}", version.split(' ').nth(1).unwrap_or_default()));
        let source = [sysroot, cached]
            .map(|root| root.join("lib/rustlib/src/rust/library"))
            .into_iter()
            .find(|folder| folder.exists());
        let source = source
            .with_context(|| format!("run `rustup target add {TARGET}`, or `./x test-extended`"))?;
        command = command
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", source)
            .env("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind");
    }
    Ok(command)
}

pub fn build(shell: &Shell, optimized: bool) -> Result<PathBuf> {
    let (profile, subfolder) = if optimized { ("release", "release") } else { ("dev", "debug") };
    cargo_build(shell)?.args(["--profile", profile]).run()?;
    Ok(binary(subfolder))
}

/// Makes the debug build, and fails on any warning. The loader's build inherits that.
pub fn build_with_lints(shell: &Shell) -> Result<()> {
    let settings = [WITH_CLIPPY, ("CLIPPY_ARGS", "--deny=warnings"), ("CARGO_INCREMENTAL", "0")];
    Ok(cargo_build(shell)?.envs(settings).run()?)
}

/// The path of the binary in `debug` or `release`.
pub fn binary(subfolder: &str) -> PathBuf {
    folder().join(TARGET).join(subfolder).join("xamine.exe")
}
