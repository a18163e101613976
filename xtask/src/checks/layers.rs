//! Checks that the pure crates and their tests build with no .NET SDK.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const PURE_CRATES: [&str; 8] =
    ["base", "protocol", "trace", "tree", "image", "xaml", "report", "document"];

/// The crate whose build script runs `dotnet`.
const NEEDS_DOTNET: &str = "xamine-session";

pub fn check(shell: &Shell) -> Result<()> {
    for name in PURE_CRATES {
        let tree =
            cmd!(shell, "cargo tree --locked --package xamine-{name} --prefix none").read()?;
        ensure!(
            !tree.lines().any(|line| line.split(' ').next() == Some(NEEDS_DOTNET)),
            "xamine-{name} depends on {NEEDS_DOTNET}; see `cargo tree -p xamine-{name} -i {NEEDS_DOTNET}`"
        );
    }
    Ok(())
}
