//! Runs MSBuild through `dotnet`, and explains why it failed.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use walkdir::WalkDir;
use xamine_base::{Progress, prelude::*};

use crate::{ProcessId, process::program_name, terminate};

const ERRORS_SHOWN: usize = 20;
pub(crate) const LOG_FILE: &str = "build.log";

pub(crate) struct Builder<'a> {
    pub project: &'a Path,
    /// The folder for the output and the log.
    pub folder: PathBuf,
    pub environment: &'a std::collections::BTreeMap<String, String>,
    pub progress: &'a Progress,
}

pub(crate) fn host() -> Result<PathBuf> {
    let found = which::which("dotnet").map_err(|_| {
        error!(LaunchFailed, "dotnet is not on the PATH").hint("install the .NET SDK")
    })?;
    dunce::canonicalize(&found).cannot("resolve", &found)
}

impl Builder<'_> {
    /// `arguments` ask for properties or items, which come back as `T`.
    pub fn msbuild<T: serde::de::DeserializeOwned>(&self, arguments: &[String]) -> Result<T> {
        let (log_path, result_path) = (self.folder.join(LOG_FILE), self.folder.join("result.json"));
        let log = File::create(&log_path).cannot("write", &log_path)?;
        _ = fs::remove_file(&result_path);
        let host = host()?;
        let mut child = Command::new(&host)
            .args(arguments)
            // The project is given by name, because MSBuild reads a comma or a semicolon in a path as a separator.
            .arg(Path::new(".").join(self.project.file_name().unwrap_or_default()))
            .current_dir(self.project.parent().unwrap_or(Path::new(".")))
            .args(["-nologo", "-nodeReuse:false", "-terminalLogger:off", "-verbosity:minimal"])
            .arg(format!("-getResultOutputFile:\"{}\"", result_path.display()))
            .arg(property("EnableWindowsTargeting", "true"))
            .arg(property("ArtifactsPath", &self.folder.to_string_lossy()))
            .envs(self.environment)
            .env("DOTNET_CLI_UI_LANGUAGE", "en")
            .env("DOTNET_NOLOGO", "1")
            .stdin(Stdio::null())
            .stdout(log.try_clone().cannot("write", &log_path)?)
            .stderr(log)
            .spawn()
            .cannot("run", &host)?;

        let mut reader = BufReader::new(File::open(&log_path).cannot("read", &log_path)?);
        let mut line = Vec::new();
        let finished = self.progress.wait_for(Duration::MAX, || {
            while reader.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
                if let Some(project) = built_project(&String::from_utf8_lossy(&line)) {
                    self.progress.report(&format!("built {project}"));
                }
                line.clear();
            }
            child.try_wait().cannot("wait for", &host)
        });
        if finished.is_err() {
            let family =
                ProcessId::of(child.id()).map(|build| [build.descendants(), vec![build]].concat());
            terminate(&family.unwrap_or_default());
            _ = child.wait();
        }
        if finished?.is_some_and(|status| status.success())
            && let Some(evaluation) = files::read_json_lossy(&result_path)
        {
            return Ok(evaluation);
        }
        Err(self.failure(&log_path))
    }

    fn failure(&self, log_path: &Path) -> Error {
        let log = files::read_text_lossy(log_path).unwrap_or_default();
        if log.contains(": Avalonia error ") {
            // The next build would take the assembly for finished, and succeed with no XAML in it.
            for file in WalkDir::new(self.folder.join("obj")).max_depth(3).into_iter().flatten() {
                if paths::has_extension(file.path(), &["dll"]) {
                    _ = fs::remove_file(file.path());
                }
            }
        }
        let mut lines = compiler_errors(&log);
        if lines.len() > ERRORS_SHOWN {
            let more = lines.split_off(ERRORS_SHOWN).len();
            lines.push(format!("... {more} more"));
        }
        if lines.is_empty() {
            let written = log.lines().filter(|line| !line.trim().is_empty());
            lines.extend(written.take(ERRORS_SHOWN).map(str::to_owned));
        }
        let here = std::env::current_dir()
            .map(|here| here.join("").display().to_string())
            .unwrap_or_default();
        let relative = |line: String| match line.strip_prefix(&here) {
            Some(rest) if here.len() > 1 => rest.to_owned(),
            _ => line,
        };
        let message = format!("{} does not build", program_name(self.project));
        let mut error = match missing_sdk(&lines) {
            Some(why) => error!(BuildFailed, "{message}: {why}")
                .hint("install that SDK, or allow another with rollForward in that file"),
            None => Error::new(ErrorCode::BuildFailed, message)
                .lines(lines.into_iter().map(relative))
                .hint(format!("the whole log is {}", log_path.display())),
        };
        error.details.log_path = Some(log_path.to_owned());
        error
    }
}

/// Reads a line such as `Orders -> /out/Orders.dll`. NuGet's errors join packages with the same arrow.
fn built_project(line: &str) -> Option<&str> {
    let (project, output) = line.trim().split_once(" -> ")?;
    let is_assembly = paths::has_extension(Path::new(output), &["dll", "exe"]);
    (is_assembly && !project.contains(": ") && !output.contains(" -> ")).then_some(project)
}

/// `dotnet` reports a missing SDK in a dozen lines, most of them about other causes.
fn missing_sdk(lines: &[String]) -> Option<String> {
    let after = |label| lines.iter().find_map(|line| line.trim().strip_prefix(label));
    let (file, version) = (after("global.json file: ")?, after("Requested SDK version: ")?);
    Some(format!("{file} asks for SDK {version}, which is not installed"))
}

/// MSBuild splits a value at separators and expands its own syntax in it, unless they are escaped.
pub(crate) fn property(name: &str, value: &str) -> String {
    let escaped = value.chars().map(|c| {
        if "%$@';,?*\"".contains(c) { format!("%{:02X}", c as u8) } else { c.to_string() }
    });
    format!("-property:{name}={}", escaped.collect::<String>())
}

/// MSBuild prints each error twice, with the project after it.
fn compiler_errors(log: &str) -> Vec<String> {
    let is_error = |line: &&str| line.contains(": error ") || line.contains(": Avalonia error ");
    let errors = log.lines().map(str::trim).filter(is_error);
    let without_project = errors.map(|line| match line.rsplit_once(" [") {
        Some((error, _)) if line.ends_with(']') => error,
        _ => line,
    });
    without_project.unique().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_finished_project_is_progress() {
        assert_eq!(built_project("  My App -> /out/My App.dll\r\n"), Some("My App"));
        for line in [
            "/a/App.csproj : error NU1605:  App -> Avalonia.Desktop 12.1.6 -> Avalonia (>= 12.1.6) ",
            "/a/App.csproj : warning NU1605:  App -> Native.dll",
            " App -> Avalonia (>= 11.3.23)",
        ] {
            assert_eq!(built_project(line), None, "{line}");
        }
    }

    #[test]
    fn errors_are_listed_once_without_their_project() {
        let error = "A.cs(1,2): error CS0103: The name 'x[0]' does not exist";
        let log = format!(
            "  Lib -> Lib.dll\nB.cs(1,1): warning CS1: w [a.csproj]\n{error} [a.csproj]\n\n    {error} [a.csproj]\n    1 Error(s)"
        );
        assert_eq!(compiler_errors(&log), [error]);
    }

    proptest! {
        #[test]
        fn a_property_value_holds_no_separator(value in "\\PC{0,20}") {
            prop_assert!(!property("A", &value).contains([';', ',', '$', '"']));
        }
    }
}
