//! Every check. A failure does not stop the rest, so that one run shows all that is wrong.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{
    demo::{self, Framework},
    windows, xamine,
};

const LOADER: [&str; 2] = ["--manifest-path", "probe/loader/Cargo.toml"];

type Check = fn(&Shell) -> Result<()>;

const CHECKS: [(&str, Check); 7] = [
    ("formatting", |shell| format(shell, true)),
    ("clippy", clippy),
    ("Rust tests and the suite on real apps", |shell| {
        Ok(cmd!(shell, "cargo test --locked --workspace --no-fail-fast").run()?)
    }),
    ("probe tests", probe_tests),
    ("MCP through the TypeScript SDK", mcp_tests),
    ("Avalonia demo", |shell| demo::run(shell, Framework::Avalonia)),
    (
        "WPF demo",
        |shell| if cfg!(target_os = "macos") { Ok(()) } else { demo::run(shell, Framework::Wpf) },
    ),
];

pub fn run(shell: &Shell) -> Result<()> {
    let results = CHECKS.map(|(name, check)| {
        println!("\n=== {name}");
        let started = std::time::Instant::now();
        let passed = check(shell).inspect_err(|error| eprintln!("{error}")).is_ok();
        (name, passed, started.elapsed().as_secs())
    });
    println!();
    for (name, passed, seconds) in results {
        println!("{} {name} ({seconds} s)", if passed { "passed" } else { "FAILED" });
    }
    ensure!(results.iter().all(|(_, passed, _)| *passed), "some checks failed");
    Ok(())
}

pub fn format(shell: &Shell, only_checks: bool) -> Result<()> {
    let (rust_flag, dotnet_flag) =
        (only_checks.then_some("--check"), only_checks.then_some("--verify-no-changes"));
    cmd!(shell, "cargo fmt --all {rust_flag...}").run()?;
    cmd!(shell, "cargo fmt {LOADER...} {rust_flag...}").run()?;
    // The code that XAML generates exists only after a build. The build is the nullable check too.
    cmd!(shell, "dotnet build Xamine.slnx --disable-build-servers --verbosity quiet").run()?;
    Ok(cmd!(shell, "dotnet format Xamine.slnx --no-restore {dotnet_flag...}").run()?)
}

fn clippy(shell: &Shell) -> Result<()> {
    let deny = ["--", "--deny", "warnings"];
    cmd!(shell, "cargo clippy --locked --workspace --all-targets {deny...}").run()?;
    if cfg!(target_os = "linux") {
        windows::cargo(shell, "clippy", &[&["--workspace", "--all-targets"][..], &deny].concat())?;
        windows::cargo(shell, "clippy", &[&LOADER[..], &deny].concat())?;
    }
    Ok(())
}

fn probe_tests(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "dotnet test probe/Xamine.Probe.Tests --disable-build-servers").run()?)
}

fn mcp_tests(shell: &Shell) -> Result<()> {
    let binary = xamine::build(shell, false)?;
    let _inside = shell.push_dir("tests/mcp");
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    cmd!(shell, "{npm} ci --no-audit --no-fund").run()?;
    Ok(cmd!(shell, "node --test task.test.mjs").env("XAMINE", binary).run()?)
}
