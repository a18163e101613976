//! Builds a project with source positions, into a folder of Xamine's own.

use std::{
    fs::{self, File, TryLockError},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use indexmap::IndexSet;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;
use xamine_protocol::{Error, ErrorCode, IoContext, Result};

use crate::{
    ProcessId, Watch, files,
    process::{program_name, terminate},
    projects::ProjectFacts,
};

const ERRORS_SHOWN: usize = 20;

/// A finished build. No other build of the project starts while this exists.
pub(crate) struct Build {
    assembly: PathBuf,
    pub started_unix_millis: u64,
    _lock: File,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Evaluation {
    properties: Properties,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Properties {
    target_path: PathBuf,
    target_frameworks: String,
    output_type: String,
}

struct Builder<'a> {
    project: &'a Path,
    configuration: &'a str,
    folder: PathBuf,
    watch: &'a Watch,
}

pub(crate) fn host() -> Result<PathBuf> {
    let found = which::which("dotnet").map_err(|_| {
        Error::new(ErrorCode::LaunchFailed, "dotnet is not on the PATH")
            .hint("install the .NET SDK")
    })?;
    dunce::canonicalize(&found).cannot("resolve", &found)
}

pub(crate) fn build(
    project: &Path,
    configuration: &str,
    framework: Option<&str>,
    watch: &Watch,
) -> Result<Build> {
    let key = hex::encode(&Sha256::digest(project.as_os_str().as_encoded_bytes())[..6]);
    let folder = files::cache_folder()?.join("builds").join(key);
    files::create_private_folders(&folder)?;
    let builder = Builder { project, configuration, folder, watch };
    let lock = builder.lock()?;
    watch.progress(&format!("building {}", program_name(project)));

    let started_unix_millis = files::now_millis();
    // Building for every framework would fail on those whose workload is not installed.
    let asks_first = framework.is_none() && ProjectFacts::read(project).has_several_frameworks;
    let mut properties = builder.run(!asks_first, framework)?;
    if asks_first || properties.target_path.as_os_str().is_empty() {
        properties = builder.run(true, desktop_framework(&properties.target_frameworks))?;
    }
    if !properties.output_type.to_lowercase().ends_with("exe") {
        let message = format!("{} is a library, not an app", project.display());
        return Err(Error::new(ErrorCode::LaunchFailed, message)
            .hint("launch the project that has the Main method, or the solution"));
    }
    Ok(Build { assembly: properties.target_path, started_unix_millis, _lock: lock })
}

impl Builder<'_> {
    fn lock(&self) -> Result<File> {
        let path = self.folder.join("lock");
        let file = File::create(&path).cannot("create", &path)?;
        let try_lock = || match file.try_lock() {
            Ok(()) => Ok(Some(())),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause).cannot("lock", &path),
        };
        if try_lock()?.is_none() {
            self.watch.progress("waiting for another build of the project");
            self.watch.wait_for(Duration::MAX, try_lock)?;
        }
        Ok(file)
    }

    fn run(&self, compiles: bool, framework: Option<&str>) -> Result<Properties> {
        let (log_path, result_path) =
            (self.folder.join("build.log"), self.folder.join("result.json"));
        let log = File::create(&log_path).cannot("write", &log_path)?;
        _ = fs::remove_file(&result_path);
        let host = host()?;
        let mut command = Command::new(&host);
        command.args(if compiles { &["build", "-target:Build"][..] } else { &["msbuild"] });
        command
            // By name, because MSBuild reads a comma or a semicolon in a path as a separator.
            .arg(Path::new(".").join(self.project.file_name().unwrap_or_default()))
            .current_dir(self.project.parent().unwrap_or(Path::new(".")))
            .args(["-nologo", "-nodeReuse:false", "-terminalLogger:off", "-verbosity:minimal"])
            .arg("-getProperty:TargetPath,TargetFrameworks,OutputType")
            .arg(format!("-getResultOutputFile:\"{}\"", result_path.display()))
            .arg(property("Configuration", self.configuration))
            .arg(property("ArtifactsPath", &self.folder.to_string_lossy()))
            .arg(property("AvaloniaXamlCreateSourceInfo", "true"))
            .args(framework.map(|framework| property("TargetFramework", framework)))
            .env("DOTNET_CLI_UI_LANGUAGE", "en")
            .env("DOTNET_NOLOGO", "1")
            .stdin(Stdio::null())
            .stdout(log.try_clone().cannot("write", &log_path)?)
            .stderr(log);
        let mut child = command.spawn().cannot("run", &host)?;

        let mut reader = BufReader::new(File::open(&log_path).cannot("read", &log_path)?);
        let mut line = Vec::new();
        let finished = self.watch.wait_for(Duration::MAX, || {
            while reader.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
                if let Some((built, _)) = String::from_utf8_lossy(&line).split_once(" -> ") {
                    self.watch.progress(&format!("built {}", built.trim()));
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
        let succeeded = finished?.is_some_and(|status| status.success());
        let evaluation = files::read_text(&result_path)
            .ok()
            .and_then(|text| serde_json::from_str::<Evaluation>(&text).ok());
        evaluation
            .filter(|_| succeeded)
            .map(|evaluation| evaluation.properties)
            .ok_or_else(|| self.failure(&log_path))
    }

    fn failure(&self, log_path: &Path) -> Error {
        let log = files::read_text(log_path).unwrap_or_default();
        let mut lines = compiler_errors(&log);
        if lines.len() > ERRORS_SHOWN {
            let more = lines.split_off(ERRORS_SHOWN).len();
            lines.push(format!("... {more} more"));
        }
        if lines.is_empty() {
            lines.extend(
                log.lines()
                    .filter(|line| !line.trim().is_empty())
                    .take(ERRORS_SHOWN)
                    .map(str::to_owned),
            );
        }
        let here = std::env::current_dir()
            .map(|here| here.join("").display().to_string())
            .unwrap_or_default();
        let relative = |line: String| {
            line.strip_prefix(&here).filter(|_| here.len() > 1).map_or(line.clone(), str::to_owned)
        };
        Error::new(ErrorCode::BuildFailed, format!("{} does not build", program_name(self.project)))
            .lines(lines.into_iter().map(relative))
            .hint(format!("the whole log is {}", log_path.display()))
    }
}

/// MSBuild splits a value at separators and expands its own syntax in it, unless they are escaped.
fn property(name: &str, value: &str) -> String {
    let escaped = value.chars().map(|c| {
        if "%$@';,?*\"".contains(c) { format!("%{:02X}", c as u8) } else { c.to_string() }
    });
    format!("-property:{name}={}", escaped.collect::<String>())
}

/// MSBuild prints each error twice, with the project after it.
fn compiler_errors(log: &str) -> Vec<String> {
    let errors = log
        .lines()
        .map(str::trim)
        .filter(|line| line.contains(": error ") || line.contains(": Avalonia error "));
    let without_project = errors.map(|line| {
        line.rsplit_once(" [").filter(|_| line.ends_with(']')).map_or(line, |(error, _)| error)
    });
    without_project.collect::<IndexSet<_>>().into_iter().map(str::to_owned).collect()
}

/// The newest framework that runs on this desktop.
fn desktop_framework(frameworks: &str) -> Option<&str> {
    let rank = |framework: &str| {
        let (version, platform) =
            framework.strip_prefix("net")?.split_once('-').unwrap_or((&framework[3..], ""));
        let major: u32 = version.split_once('.')?.0.parse().ok()?;
        (platform.is_empty()
            || platform == "desktop"
            || (cfg!(windows) && platform.starts_with("windows")))
        .then_some(major)
    };
    frameworks
        .split(';')
        .map(str::trim)
        .filter(|framework| !framework.is_empty())
        .rev()
        .max_by_key(|framework| rank(framework))
}

impl Build {
    /// The app runs from a copy, so that the next build cannot change the files under it.
    pub fn copy_to(self, folder: &Path) -> Result<PathBuf> {
        let output = self.assembly.parent().unwrap_or(Path::new("."));
        for entry in WalkDir::new(output).follow_links(true) {
            let entry = entry.map_err(std::io::Error::from).cannot("read", output)?;
            let relative = entry.path().strip_prefix(output).map_err(Error::internal)?;
            let copy = folder.join(relative);
            if entry.file_type().is_dir() {
                fs::create_dir_all(&copy).cannot("create", &copy)?;
            // Native libraries for every platform are most of the bytes, and no edit changes them.
            } else if !(relative.starts_with("runtimes")
                && fs::hard_link(entry.path(), &copy).is_ok())
            {
                fs::copy(entry.path(), &copy).cannot("write", &copy)?;
            }
        }
        Ok(folder.join(self.assembly.file_name().unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn errors_are_listed_once_without_their_project() {
        let error = "A.cs(1,2): error CS0103: The name 'x[0]' does not exist";
        let log = format!(
            "  Lib -> Lib.dll\nB.cs(1,1): warning CS1: w [a.csproj]\n{error} [a.csproj]\n\n    {error} [a.csproj]\n    1 Error(s)"
        );
        assert_eq!(compiler_errors(&log), [error]);
    }

    #[test]
    fn the_newest_desktop_framework_is_chosen() {
        assert_eq!(
            desktop_framework("net48;net10.0-android; net8.0 ;net10.0;netstandard2.0;"),
            Some("net10.0")
        );
        assert_eq!(desktop_framework("net48;net472"), Some("net48"));
        assert_eq!(desktop_framework(""), None);
    }

    proptest! {
        #[test]
        fn a_property_value_holds_no_separator(value in "\\PC{0,20}") {
            prop_assert!(!property("A", &value).contains([';', ',', '$', '"']));
        }

        #[test]
        fn the_chosen_framework_is_one_of_those_listed(frameworks in "(net|[0-9.;é-]|ios){0,12}") {
            prop_assert!(desktop_framework(&frameworks).is_none_or(|chosen| frameworks.split(';').any(|listed| listed == chosen)));
        }
    }
}
