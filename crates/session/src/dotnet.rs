//! Builds a project with source positions, into a folder of Xamine's own.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use indexmap::IndexSet;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;
use xamine_base::{Error, ErrorCode, IoContext, Progress, Result, clock, files, paths};

use crate::{
    BuildRequest, ProcessId,
    process::{program_name, terminate},
    projects::ProjectFacts,
    storage,
};

const ERRORS_SHOWN: usize = 20;
pub(crate) const LOG_FILE: &str = "build.log";

/// A finished build. No other build of the project starts while this exists.
pub(crate) struct Build {
    pub assembly: PathBuf,
    pub started_unix_millis: u64,
    pub _lock: File,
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
    #[serde(rename = "UseWPF")]
    use_wpf: String,
}

pub(crate) struct Builder<'a> {
    pub project: &'a Path,
    /// For the output and the log.
    pub folder: PathBuf,
    pub environment: &'a std::collections::BTreeMap<String, String>,
    pub progress: &'a Progress,
}

pub(crate) fn host() -> Result<PathBuf> {
    let found = which::which("dotnet").map_err(|_| {
        Error::new(ErrorCode::LaunchFailed, "dotnet is not on the PATH")
            .hint("install the .NET SDK")
    })?;
    dunce::canonicalize(&found).cannot("resolve", &found)
}

pub(crate) fn folder_for(project: &Path) -> Result<PathBuf> {
    let key = hex::encode(&Sha256::digest(project.as_os_str().as_encoded_bytes())[..6]);
    Ok(storage::cache_folder()?.join("builds").join(key))
}

pub(crate) fn lock(project: &Path, progress: &Progress) -> Result<File> {
    let folder = folder_for(project)?;
    crate::os::create_private_folders(&folder)?;
    files::lock(&folder.join("lock"), "waiting for another build of the project", progress)
}

pub(crate) fn build(request: &BuildRequest, progress: &Progress) -> Result<Build> {
    let BuildRequest { project, configuration, environment, .. } = request;
    let framework = request.framework.as_deref();
    let lock = lock(project, progress)?;
    let folder = request.output_folder()?;
    fs::create_dir_all(&folder).cannot("create", &folder)?;
    let builder = Builder { project, folder, environment, progress };
    // The user's own restore is in the project's obj folder, which this build does not use.
    let skips_restore = request.no_restore && builder.folder.join("obj").is_dir();
    progress.report(&format!("building {}", program_name(project)));

    let started_unix_millis = clock::now_millis();
    let facts = ProjectFacts::read(project);
    let run = |compiles: bool, framework: Option<&str>, uses_wpf: bool| {
        let verb: &[&str] = if compiles { &["build", "-target:Build"] } else { &["msbuild"] };
        let mut arguments: Vec<_> = verb
            .iter()
            .chain(&["-getProperty:TargetPath,TargetFrameworks,OutputType,UseWPF"])
            .map(|word| word.to_string())
            .collect();
        arguments.extend(
            [
                ("Configuration", configuration.as_str()),
                ("AvaloniaXamlCreateSourceInfo", "true"),
                ("XamlDebuggingInformation", "true"),
                // PublishTrimmed and PublishAot turn it off, even in a build that is not published.
                ("StartupHookSupport", "true"),
            ]
            .map(|(name, value)| property(name, value)),
        );
        arguments.extend(framework.map(|framework| property("TargetFramework", framework)));
        if uses_wpf && cfg!(unix) {
            arguments.extend(["--runtime", "win-x64", "--no-self-contained"].map(str::to_owned));
        }
        arguments.extend((compiles && skips_restore).then(|| "--no-restore".to_owned()));
        arguments.extend(request.arguments.iter().filter(|_| compiles).cloned());
        builder.msbuild::<Evaluation>(&arguments).map(|evaluation| evaluation.properties)
    };
    // Building for every framework would fail on those whose workload is not installed.
    let asks_first = framework.is_none() && facts.has_several_frameworks;
    let mut properties = run(!asks_first, framework, facts.uses_wpf && !asks_first)?;
    let uses_wpf = facts.uses_wpf || properties.use_wpf.eq_ignore_ascii_case("true");
    if asks_first
        || properties.target_path.as_os_str().is_empty()
        || (uses_wpf && !facts.uses_wpf && cfg!(unix))
    {
        properties = run(
            true,
            framework
                .or(desktop_framework(&properties.target_frameworks, uses_wpf || cfg!(windows))),
            uses_wpf,
        )?;
    }
    if !request.allows_library && !properties.output_type.to_lowercase().ends_with("exe") {
        let message = format!("{} is a library, not an app", project.display());
        return Err(Error::new(ErrorCode::LaunchFailed, message)
            .hint("launch the project that has the Main method, or the solution"));
    }
    Ok(Build { assembly: properties.target_path, started_unix_millis, _lock: lock })
}

impl Builder<'_> {
    /// `arguments` ask for properties or items, which come back as `T`.
    pub fn msbuild<T: serde::de::DeserializeOwned>(&self, arguments: &[String]) -> Result<T> {
        let (log_path, result_path) = (self.folder.join(LOG_FILE), self.folder.join("result.json"));
        let log = File::create(&log_path).cannot("write", &log_path)?;
        _ = fs::remove_file(&result_path);
        let host = host()?;
        let mut command = Command::new(&host);
        command.args(arguments);
        command
            // By name, because MSBuild reads a comma or a semicolon in a path as a separator.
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
            .stderr(log);
        let mut child = command.spawn().cannot("run", &host)?;

        let mut reader = BufReader::new(File::open(&log_path).cannot("read", &log_path)?);
        let mut line = Vec::new();
        let finished = self.progress.wait_for(Duration::MAX, || {
            while reader.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
                if let Some((built, _)) = String::from_utf8_lossy(&line).split_once(" -> ") {
                    self.progress.report(&format!("built {}", built.trim()));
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
        let evaluation =
            storage::read_text(&result_path).ok().and_then(|text| serde_json::from_str(&text).ok());
        evaluation.filter(|_| succeeded).ok_or_else(|| self.failure(&log_path))
    }

    fn failure(&self, log_path: &Path) -> Error {
        let log = storage::read_text(log_path).unwrap_or_default();
        if log.contains(": Avalonia error ") {
            // The next build would take the assembly for finished, and succeed with no XAML in it.
            let compiled = WalkDir::new(self.folder.join("obj")).max_depth(3).into_iter().flatten();
            compiled
                .filter(|file| paths::has_extension(file.path(), &["dll"]))
                .for_each(|file| _ = fs::remove_file(file.path()));
        }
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
        let message = format!("{} does not build", program_name(self.project));
        let mut error = match missing_sdk(&lines) {
            Some(why) => Error::new(ErrorCode::BuildFailed, format!("{message}: {why}"))
                .hint("install that SDK, or allow another with rollForward in that file"),
            None => Error::new(ErrorCode::BuildFailed, message)
                .lines(lines.into_iter().map(relative))
                .hint(format!("the whole log is {}", log_path.display())),
        };
        error.details.log_path = Some(log_path.to_owned());
        error
    }
}

/// The host says this in a dozen lines, most of them about other causes.
fn missing_sdk(lines: &[String]) -> Option<String> {
    let after = |label| lines.iter().find_map(|line| line.trim().strip_prefix(label));
    Some(format!(
        "{} asks for SDK {}, which is not installed",
        after("global.json file: ")?,
        after("Requested SDK version: ")?
    ))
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
fn desktop_framework(frameworks: &str, has_windows: bool) -> Option<&str> {
    let rank = |framework: &str| {
        let (version, platform) =
            framework.strip_prefix("net")?.split_once('-').unwrap_or((&framework[3..], ""));
        let major: u32 = version.split_once('.')?.0.parse().ok()?;
        (platform.is_empty()
            || platform == "desktop"
            || (has_windows && platform.starts_with("windows")))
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
            desktop_framework("net48;net10.0-android; net8.0 ;net10.0;netstandard2.0;", false),
            Some("net10.0")
        );
        assert_eq!(desktop_framework("net48;net472", false), Some("net48"));
        assert_eq!(desktop_framework("", false), None);
    }

    proptest! {
        #[test]
        fn a_property_value_holds_no_separator(value in "\\PC{0,20}") {
            prop_assert!(!property("A", &value).contains([';', ',', '$', '"']));
        }

        #[test]
        fn the_chosen_framework_is_one_of_those_listed(frameworks in "(net|[0-9.;é-]|ios){0,12}") {
            prop_assert!(desktop_framework(&frameworks, false).is_none_or(|chosen| frameworks.split(';').any(|listed| listed == chosen)));
        }
    }
}
