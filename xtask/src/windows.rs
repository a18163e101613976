//! Builds xamine.exe on Linux, for the tests to run under Wine.

use std::{env, path::PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// A folder of its own: RUSTC_BOOTSTRAP makes cargo rebuild the macros, under the feet of a test run that shares them.
fn folder() -> PathBuf {
    crate::xamine::target_folder().join("windows")
}

/// Runs a cargo command for Windows, with the standard library built from source if it is not installed.
pub fn cargo(shell: &Shell, verb: &str, arguments: &[&str]) -> Result<()> {
    let mut command = cmd!(shell, "cargo {verb} --locked --target {TARGET} {arguments...}")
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
        let source =
            source.with_context(|| format!("run `rustup target add {TARGET}`, or `./x test`"))?;
        command = command
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", source)
            .env("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind");
    }
    Ok(command.run()?)
}

pub fn build(shell: &Shell, optimized: bool) -> Result<PathBuf> {
    let (profile, subfolder) = if optimized { ("release", "release") } else { ("dev", "debug") };
    cargo(shell, "build", &["--package", "xamine", "--profile", profile])?;
    Ok(folder().join(TARGET).join(subfolder).join("xamine.exe"))
}
