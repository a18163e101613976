//! Compiles for other systems, with the standard library built from source if it is not installed.

use std::{env, path::PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use crate::xamine::{WITH_CLIPPY, target_folder};

/// The source of Rust's standard library.
pub struct StandardSource {
    pub folder: PathBuf,
}

impl StandardSource {
    /// Returns `None` if rustup has installed all the targets.
    pub fn unless_installed(shell: &Shell, targets: &[&str]) -> Result<Option<Self>> {
        let sysroot = PathBuf::from(cmd!(shell, "rustc --print sysroot").read()?);
        if targets.iter().all(|target| sysroot.join("lib/rustlib").join(target).exists()) {
            return Ok(None);
        }
        let version = cmd!(shell, "rustc --version").read()?;
        let cache = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .or(env::home_dir().map(|home| home.join(".cache")))
            .unwrap_or_default();
        let cached = cache
            .join(format!("xamine/rust-src-{}", version.split(' ').nth(1).unwrap_or_default()));
        let folder = [sysroot, cached]
            .map(|root| root.join("lib/rustlib/src/rust/library"))
            .into_iter()
            .find(|folder| folder.exists())
            .with_context(|| {
                format!("run `rustup target add {}`, or use `./x`", targets.join(" "))
            })?;
        Ok(Some(Self { folder }))
    }

    pub fn used_by<'a>(&self, cargo: Cmd<'a>) -> Cmd<'a> {
        cargo
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", &self.folder)
            .env("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind")
    }
}

/// Checks the workspace and its tests for a target that cannot be linked here.
pub fn check(shell: &Shell, target: &str) -> Result<()> {
    run(shell, cmd!(shell, "cargo check --locked --workspace --all-targets"), target)
}

/// Runs Clippy on the binary's code for Windows, which takes less time than building it.
pub fn lint_for_windows(shell: &Shell) -> Result<()> {
    let command = cmd!(shell, "cargo check --locked --package xamine");
    run(
        shell,
        command.envs([WITH_CLIPPY, ("CLIPPY_ARGS", "--deny=warnings")]),
        "x86_64-pc-windows-gnu",
    )
}

fn run(shell: &Shell, cargo: Cmd<'_>, target: &str) -> Result<()> {
    // The loaders would need that system's linker.
    let mut command = cargo
        .args(["--target", target])
        .env("XAMINE_LOADERS", "none")
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TARGET_DIR", target_folder().join("windows"));
    if let Some(source) = StandardSource::unless_installed(shell, &[target])? {
        command = source.used_by(command);
    }
    Ok(command.run()?)
}
