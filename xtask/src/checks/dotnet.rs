//! The checks of the C# code.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::run_quietly;

const MOST_COLUMNS: usize = 120;

/// Fixes white space, or with `--verify-no-changes` checks it. The build checks the other rules of .editorconfig.
pub fn format(shell: &Shell, flag: Option<&str>) -> Result<()> {
    // Without its last slash, a folder would match no file.
    let folders = ["probe/", "samples/", "tests/apps/"];
    run_quietly(cmd!(shell, "dotnet format whitespace --folder --include {folders...} {flag...}"))
}

/// Builds every project with the analysers and the style rules on. A warning fails the build.
pub fn build_solution(shell: &Shell) -> Result<()> {
    // Without the links, each Avalonia app would copy 500 MB of native libraries.
    let properties =
        ["-p:EnforceCodeStyleInBuild=true", "-p:CreateHardLinksForCopyLocalIfPossible=true"];
    run_quietly(cmd!(
        shell,
        "dotnet build Xamine.slnx -nodeReuse:false -maxCpuCount:1 --verbosity quiet {properties...}"
    ))
}

/// Runs the tests that `build_solution` has built.
pub fn test_probe(shell: &Shell) -> Result<()> {
    run_quietly(cmd!(shell, "dotnet test probe/Xamine.Probe.Tests --no-build -nodeReuse:false"))
}

/// `dotnet format` does not wrap lines, so this checks the hand-written ones.
pub fn check_line_width(shell: &Shell) -> Result<()> {
    let patterns = ["*.cs", ":!*.g.cs"];
    let files =
        cmd!(shell, "git ls-files --cached --others --exclude-standard {patterns...}").read()?;
    let mut places = Vec::new();
    for file in files.lines().filter(|file| shell.path_exists(file)) {
        for number in wide_lines(&shell.read_file(file)?) {
            places.push(format!("{file}:{number}"));
        }
    }
    ensure!(places.is_empty(), "these lines pass {MOST_COLUMNS} columns\n{}", places.join("\n"));
    Ok(())
}

fn wide_lines(text: &str) -> Vec<usize> {
    let numbered = (1..).zip(text.lines());
    numbered
        .filter(|(_, line)| line.chars().count() > MOST_COLUMNS)
        .map(|(number, _)| number)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_counted_in_characters() {
        let text = format!("{}\r\n{}\n\n", "é".repeat(120), "a".repeat(121));
        assert_eq!(wide_lines(&text), [2]);
    }
}
