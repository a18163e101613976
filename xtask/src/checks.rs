//! Every check. A failure does not stop the rest, so that one run shows all that is wrong.

use std::{
    io::{self, BufRead, BufReader},
    process::Command,
};

use anyhow::{Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::{
    demo::{self, Framework},
    windows, xamine,
};

pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const LOADER: [&str; 2] = ["--manifest-path", "probe/loader/Cargo.toml"];

/// Much of the suite's time is .NET compiling code, in apps that live for seconds.
const CHEAPER_COMPILING: [(&str, &str); 2] =
    [("DOTNET_EnableWriteXorExecute", "0"), ("DOTNET_TC_CallCountThreshold", "2000")];

type Check = fn(&Shell) -> Result<()>;

const CHECKS: [(&str, Check); 7] = [
    ("formatting", |shell| format(shell, true)),
    ("clippy", clippy),
    ("Rust tests and the suite on real apps", rust_tests),
    ("probe tests", probe_tests),
    ("MCP through the TypeScript SDK, and pages in Chromium", node_tests),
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
        (name, check(shell).err(), started.elapsed().as_secs())
    });
    println!();
    for (name, failure, seconds) in &results {
        println!("{} {name} ({seconds} s)", if failure.is_none() { "passed" } else { "FAILED" });
    }
    // Last, because the end is all that some CI services show.
    let failures: Vec<_> =
        results.iter().filter_map(|(_, failure, _)| Some(failure.as_ref()?.to_string())).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// Its error has the start of each failed test's message.
fn rust_tests(shell: &Shell) -> Result<()> {
    const LINES_OF_A_FAILURE: usize = 7;
    let (output, input) = io::pipe()?;
    let mut cargo = Command::from(cmd!(shell, "cargo test --locked --workspace --no-fail-fast"))
        .envs(CHEAPER_COMPILING)
        .stdout(input.try_clone()?)
        .stderr(input)
        .spawn()?;
    let (mut excerpts, mut names, mut wanted) = (Vec::new(), Vec::new(), 0);
    for line in BufReader::new(output).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        println!("{line}");
        wanted = if line.contains("panicked at") {
            LINES_OF_A_FAILURE
        } else if line.starts_with("stack backtrace") {
            0
        } else {
            wanted
        };
        if line.ends_with("... FAILED") {
            names.push(line.split_whitespace().collect::<Vec<_>>().join(" "));
        } else if wanted > 0 {
            wanted -= 1;
            excerpts.push(line.chars().take(200).collect());
        }
    }
    if !cargo.wait()?.success() {
        excerpts.truncate(4 * LINES_OF_A_FAILURE);
        names.truncate(8);
        bail!("cargo test failed\n{}", [excerpts, names].concat().join("\n"));
    }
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

fn node_tests(shell: &Shell) -> Result<()> {
    let binary = xamine::build(shell, false)?;
    let _inside = shell.push_dir("tests/node");
    cmd!(shell, "{NPM} ci --no-audit --no-fund").run()?;
    Ok(cmd!(shell, "node --test mcp.test.mjs pages.test.mjs schemas.test.mjs")
        .env("XAMINE", binary)
        .run()?)
}
