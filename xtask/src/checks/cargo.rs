//! Compiles and runs the Rust tests.

use std::{
    io::{self, BufRead, BufReader},
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexSet;
use serde::Deserialize;
use xshell::{Cmd, Shell, cmd};

use crate::xamine::WITH_CLIPPY;

pub struct TestBuild {
    /// The `xamine` that the tests run.
    pub binary: PathBuf,
    warnings: IndexSet<String>,
}

/// A line of cargo's JSON output.
#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum CargoOutput {
    CompilerMessage {
        message: Diagnostic,
    },
    CompilerArtifact {
        target: Target,
        profile: Profile,
        executable: Option<PathBuf>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Diagnostic {
    rendered: String,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

fn cargo_test(shell: &Shell) -> Cmd<'_> {
    cmd!(shell, "cargo test --locked --workspace").envs([WITH_CLIPPY])
}

/// Compiles every test, and collects the warnings of rustc and Clippy. Cargo repeats them for crates that are fresh.
pub fn build_tests(shell: &Shell) -> Result<TestBuild> {
    let command = cargo_test(shell).args(["--no-run", "--message-format=json"]);
    let output = Command::from(command).stderr(Stdio::inherit()).output()?;
    let (mut binary, mut diagnostics) = (None, IndexSet::new());
    for line in String::from_utf8(output.stdout)?.lines() {
        match serde_json::from_str(line)? {
            CargoOutput::CompilerMessage { message } => _ = diagnostics.insert(message.rendered),
            CargoOutput::CompilerArtifact { target, profile, executable: Some(path) }
                if target.name == "xamine" && !profile.test =>
            {
                binary = Some(path);
            }
            _ => {}
        }
    }
    ensure!(output.status.success(), "the build failed\n{}", String::from_iter(diagnostics));
    Ok(TestBuild { binary: binary.context("cargo did not build xamine")?, warnings: diagnostics })
}

impl TestBuild {
    pub fn check_lints(&self) -> Result<()> {
        let warnings: String = self.warnings.iter().map(String::as_str).collect();
        ensure!(warnings.is_empty(), "there are warnings\n{warnings}");
        Ok(())
    }
}

/// Prints the tests' output as it comes. The error names the failed tests, and has the start of their messages.
pub fn test(shell: &Shell, arguments: &[&str]) -> Result<()> {
    const LINES_OF_A_PANIC: usize = 7;
    let (output, input) = io::pipe()?;
    let mut cargo = Command::from(cargo_test(shell).arg("--no-fail-fast").args(arguments))
        .stdout(input.try_clone()?)
        .stderr(input)
        .spawn()?;
    let (mut excerpts, mut names, mut lines_wanted) = (Vec::new(), IndexSet::new(), 0);
    for line in BufReader::new(output).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        println!("{line}");
        if line.contains("panicked at") {
            lines_wanted = LINES_OF_A_PANIC;
        } else if line.starts_with("stack backtrace") {
            lines_wanted = 0;
        }
        if line.starts_with("FAILED ") || line.ends_with("... FAILED") {
            names.insert(line);
        } else if lines_wanted > 0 {
            lines_wanted -= 1;
            excerpts.push(line.chars().take(200).collect::<String>());
        }
    }
    if !cargo.wait()?.success() {
        excerpts.truncate(4 * LINES_OF_A_PANIC);
        excerpts.extend(names.into_iter().take(12));
        bail!("cargo test failed\n{}", excerpts.join("\n"));
    }
    Ok(())
}
