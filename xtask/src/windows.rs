//! Builds xamine.exe on Linux, for the tests to run under Wine.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::{
    cross::StandardSource,
    xamine::{WITH_CLIPPY, target_folder},
};

const TARGET: &str = "x86_64-pc-windows-gnu";
const LOADER_TARGET: &str = "i686-pc-windows-gnu";

/// The build has a folder of its own, because RUSTC_BOOTSTRAP would make cargo rebuild the macros in the usual one.
fn folder() -> PathBuf {
    target_folder().join("windows")
}

/// A build for Windows, with loaders for 64-bit and 32-bit apps.
fn cargo_build(shell: &Shell) -> Result<Cmd<'_>> {
    let mut command = cmd!(shell, "cargo build --locked --target {TARGET} --package xamine")
        .env("CARGO_TARGET_DIR", folder())
        .env("XAMINE_LOADERS", "x64,x86");
    if let Some(source) = StandardSource::unless_installed(shell, &[TARGET, LOADER_TARGET])? {
        let objects = build_startup_objects(shell, &source)?;
        command = source.used_by(command).env(
            "CARGO_TARGET_I686_PC_WINDOWS_GNU_RUSTFLAGS",
            format!("-Lnative={}", objects.display()),
        );
    }
    Ok(command)
}

/// The 32-bit target links two objects that come with an installed library, and that cargo does not build.
fn build_startup_objects(shell: &Shell, source: &StandardSource) -> Result<PathBuf> {
    let objects = shell.create_dir(folder().join("startup"))?;
    for name in ["rsbegin", "rsend"] {
        let file = source.folder.join(format!("rtstartup/{name}.rs"));
        cmd!(shell, "rustc --target {LOADER_TARGET} --emit obj -O --cap-lints allow --out-dir {objects} {file}")
            .env("RUSTC_BOOTSTRAP", "1")
            .quiet()
            .run()?;
    }
    Ok(objects)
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
