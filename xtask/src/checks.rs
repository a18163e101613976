//! `./x test` and its longer tiers. A failed check does not stop the rest, so one run shows all that is wrong.

mod cargo;
mod dotnet;
mod layers;
mod node;

use std::{path::Path, thread, time::Instant};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::{
    demo::{self, Framework},
    dist, windows, xamine,
};
pub use cargo::build_tests;
pub use node::{NPM, bench_view};

const LOADER: [&str; 2] = ["--manifest-path", "probe/loader/Cargo.toml"];
const LINES_OF_A_FAILURE: usize = 40;

/// A check's name, and the function that runs it.
type Check<'a> = (&'static str, &'a (dyn Fn(&Shell) -> Result<()> + Sync));

struct CheckResult {
    name: &'static str,
    seconds: u64,
    result: Result<()>,
}

/// Checks formatting and lints, and runs the unit tests and the quick tier of the suite.
pub fn quick(shell: &Shell) -> Result<()> {
    let build = build_tests(shell)?;
    report(run_side_by_side(
        &[("unit tests and the suite on real apps", &|shell| cargo::test(shell, &[]))],
        &[
            ("Rust formatting", &|shell| format_rust(shell, Some("--check"))),
            ("Rust lints", &|_| build.check_lints()),
            ("pure crates need no .NET", &layers::check),
            ("C# line width", &dotnet::check_line_width),
            ("C# formatting", &|shell| dotnet::format(shell, Some("--verify-no-changes"))),
            ("C# analysers", &dotnet::build_solution),
            ("probe tests", &dotnet::test_probe),
            ("the view's script", &node::check_view_script),
            ("MCP through the TypeScript SDK, and pages in Chromium", &|shell| {
                node::test(shell, &build.binary)
            }),
        ],
    ))
}

/// Runs the suite's tests whose names match a filter.
pub fn filtered(shell: &Shell, filter: &str) -> Result<()> {
    cargo::test(shell, &["--test", "suite", "--", filter])
}

/// Runs the long tier of the suite.
pub fn long(shell: &Shell) -> Result<()> {
    shell.set_var("XAMINE_LONG_TESTS", "1");
    cargo::test(shell, &["--test", "suite"])
}

/// Runs the extended tier of the suite, and the demos. With a filter, it runs only the matching tests.
pub fn extended(shell: &Shell, filter: Option<&str>) -> Result<()> {
    let binary = build_tests(shell)?.binary;
    let mut builds: Vec<Check> = Vec::new();
    if cfg!(target_os = "linux") {
        builds.push(("xamine.exe and its lints", &windows::build_with_lints));
    }
    let folder = xamine::target_folder().join("tmp/dist");
    let pack = |shell: &Shell| dist::pack_own(shell, &binary, &folder);
    let mut results = run_side_by_side(&builds, &[("packaging", &pack)]);

    let suite = |shell: &Shell| {
        shell.set_var("XAMINE_DIST", &folder);
        shell.set_var("XAMINE_WINDOWS_BINARY", windows::binary("debug"));
        cargo::test(shell, &[&["--test", "suite", "--", "--ignored"], filter.as_slice()].concat())
    };
    let demos = |_: &Shell| run_demos(&binary);
    let others: &[Check] = if filter.is_none() { &[("demos", &demos)] } else { &[] };
    results.extend(run_side_by_side(&[("the extended suite", &suite)], others));
    report(results)
}

pub fn format(shell: &Shell) -> Result<()> {
    format_rust(shell, None)?;
    node::format_view_script(shell)?;
    dotnet::format(shell, None)
}

fn format_rust(shell: &Shell, flag: Option<&str>) -> Result<()> {
    run_quietly(cmd!(shell, "cargo fmt --all {flag...}"))?;
    run_quietly(cmd!(shell, "cargo fmt {LOADER...} {flag...}"))
}

fn run_demos(binary: &Path) -> Result<()> {
    demo::play(binary, Framework::Avalonia, |_| {})?;
    if cfg!(target_os = "macos") {
        return Ok(());
    }
    demo::play(binary, Framework::Wpf, |_| {})
}

/// Runs two lists of checks at the same time, each in its own order. Only the first list should print.
fn run_side_by_side(first: &[Check], second: &[Check]) -> Vec<CheckResult> {
    let run_all = |checks: &[Check]| checks.iter().map(run_check).collect::<Vec<_>>();
    thread::scope(|scope| {
        let other = scope.spawn(|| run_all(second));
        let mut results = run_all(first);
        results.extend(other.join().expect("a check does not panic"));
        results
    })
}

fn run_check((name, check): &Check) -> CheckResult {
    let started = Instant::now();
    let result = crate::shell().and_then(|shell| check(&shell));
    CheckResult { name, seconds: started.elapsed().as_secs(), result }
}

fn report(results: Vec<CheckResult>) -> Result<()> {
    println!();
    let mut failures = Vec::new();
    for CheckResult { name, seconds, result } in results {
        println!("{} {name} ({seconds} s)", if result.is_ok() { "passed" } else { "FAILED" });
        if let Err(error) = result {
            failures.push(format!("{name}: {error:#}"));
        }
    }
    // The reasons come last, because some CI services show only the end of a log.
    ensure!(failures.is_empty(), "{}", failures.join("\n\n"));
    Ok(())
}

/// Runs a command without printing. If the command fails, the error has the end of its output.
fn run_quietly(command: Cmd<'_>) -> Result<()> {
    let line = command.to_string();
    let output = command.quiet().ignore_status().output()?;
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    let lines: Vec<_> = text.lines().collect();
    let end = &lines[lines.len().saturating_sub(LINES_OF_A_FAILURE)..];
    ensure!(output.status.success(), "`{line}` failed\n{}", end.join("\n"));
    Ok(())
}
