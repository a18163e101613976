//! The binary, built and ready to run with a set of sessions of its own.

use std::{
    env,
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Result, ensure};
use tempfile::TempDir;
use xshell::{Shell, cmd};

/// With this variable, Clippy compiles the workspace's crates in place of rustc. One pass then gives both the lints
/// and the binaries, where `cargo clippy` would go through every dependency again.
pub const WITH_CLIPPY: (&str, &str) = ("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");

pub fn target_folder() -> PathBuf {
    crate::root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn build(shell: &Shell, optimized: bool) -> Result<PathBuf> {
    let flag = optimized.then_some("--release");
    cmd!(shell, "cargo build --locked --workspace --bin xamine {flag...}").run()?;
    let profile = if optimized { "release" } else { "debug" };
    Ok(target_folder().join(profile).join(format!("xamine{}", env::consts::EXE_SUFFIX)))
}

pub struct Xamine {
    binary: PathBuf,
    sessions: TempDir,
}

impl Xamine {
    pub fn new(binary: PathBuf) -> Result<Self> {
        Ok(Self { binary, sessions: tempfile::tempdir()? })
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command
            .args(arguments)
            .current_dir(crate::root())
            .env("XAMINE_SESSION_DIR", self.sessions.path())
            .env_remove("XAMINE_SESSION");
        command
    }

    pub fn read(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command(arguments).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "xamine {} failed", arguments.join(" "));
        Ok(String::from_utf8(output.stdout)?)
    }
}

impl Drop for Xamine {
    fn drop(&mut self) {
        _ = self.command(&["close", "--all"]).output();
    }
}
