//! Runs a part of `tests/trials` on the optimised binary.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{demo::Framework, xamine};

pub fn run(shell: &Shell, framework: Option<Framework>, part: &str) -> Result<()> {
    let framework = framework.map_or("", |own| match own {
        Framework::Avalonia => "avalonia",
        Framework::Wpf => "wpf",
    });
    let (binary, filter) = (xamine::build(shell, true)?, format!("{framework}::{part}"));
    Ok(cmd!(shell, "cargo test --locked --workspace --test trials -- {filter}")
        .env("XAMINE_RELEASE", binary)
        .run()?)
}
