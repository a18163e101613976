//! What runs under Node: the tests that use the MCP SDK for TypeScript or Chromium, and the checks of the view's script.

use std::{fs, path::Path};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::run_quietly;

pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const BIOME: &str = "tests/node/node_modules/@biomejs/biome/bin/biome";

pub fn test(shell: &Shell, binary: &Path) -> Result<()> {
    install(shell)?;
    let _inside = shell.push_dir("tests/node");
    let files = ["mcp.test.mjs", "pages.test.mjs", "schemas.test.mjs", "view.test.mjs"];
    run_quietly(cmd!(shell, "node --test {files...}").env("XAMINE", binary))
}

/// Checks the formatting, the lints and the types.
pub fn check_view_script(shell: &Shell) -> Result<()> {
    install(shell)?;
    run_quietly(cmd!(shell, "node {BIOME} check --error-on-warnings"))?;
    run_quietly(cmd!(shell, "node tests/node/node_modules/typescript/bin/tsc --project tests/node"))
}

pub fn format_view_script(shell: &Shell) -> Result<()> {
    install(shell)?;
    run_quietly(cmd!(shell, "node {BIOME} check --write"))
}

pub fn bench_view(shell: &Shell, binary: &Path) -> Result<()> {
    install(shell)?;
    Ok(cmd!(shell, "node tests/node/view.bench.mjs").env("XAMINE", binary).run()?)
}

fn install(shell: &Shell) -> Result<()> {
    let _inside = shell.push_dir("tests/node");
    let modified =
        |name| fs::metadata(shell.current_dir().join(name)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        run_quietly(cmd!(shell, "{NPM} ci --no-audit --no-fund"))?;
    }
    Ok(())
}
