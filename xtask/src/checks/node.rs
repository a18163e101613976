//! The tests in tests/node, which use the MCP SDK for TypeScript and Chromium.

use std::{fs, path::Path};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::run_quietly;

pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub fn test(shell: &Shell, binary: &Path) -> Result<()> {
    let _inside = shell.push_dir("tests/node");
    let modified =
        |name| fs::metadata(shell.current_dir().join(name)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        run_quietly(cmd!(shell, "{NPM} ci --no-audit --no-fund"))?;
    }
    let files = ["mcp.test.mjs", "pages.test.mjs", "schemas.test.mjs"];
    run_quietly(cmd!(shell, "node --test {files...}").env("XAMINE", binary))
}
