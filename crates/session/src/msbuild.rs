//! Runs MSBuild on a project.

mod failure;
pub(crate) mod visual_studio;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufRead, BufReader, Seek, SeekFrom},
    process::{Command, Stdio},
};

use xamine_base::{Progress, prelude::*};

use crate::{ProcessId, terminate};

pub(crate) const LOG_FILE: &str = "build.log";

pub(crate) struct MsBuild<'a> {
    /// This is `dotnet`, or Visual Studio's `MSBuild.exe`.
    pub program: &'a Path,
    pub project: &'a Path,
    /// The folder for the log, which each run adds to.
    pub folder: &'a Path,
    pub environment: &'a BTreeMap<String, String>,
    pub progress: &'a Progress,
}

impl MsBuild<'_> {
    pub fn clear_log(&self) -> Result<()> {
        files::write_atomically(&self.folder.join(LOG_FILE), b"")
    }

    pub fn run(&self, arguments: &[String]) -> Result<()> {
        let log_path = self.folder.join(LOG_FILE);
        let log = File::options().create(true).append(true).open(&log_path);
        let log = log.cannot("write", &log_path)?;
        let mut reader = BufReader::new(File::open(&log_path).cannot("read", &log_path)?);
        reader.seek(SeekFrom::End(0)).cannot("read", &log_path)?;
        let mut child = Command::new(self.program)
            .args(arguments)
            // The project is given by name, because MSBuild reads a comma or a semicolon in a path as a separator.
            .arg(Path::new(".").join(self.project.file_name().unwrap_or_default()))
            .current_dir(self.project.parent().unwrap_or(Path::new(".")))
            .args(["-nologo", "-nodeReuse:false", "-verbosity:minimal"])
            .arg(property("EnableWindowsTargeting", "true"))
            .envs(self.environment)
            .env("DOTNET_CLI_UI_LANGUAGE", "en")
            .env("DOTNET_NOLOGO", "1")
            .env("MSBUILDTERMINALLOGGER", "off")
            .stdin(Stdio::null())
            .stdout(log.try_clone().cannot("write", &log_path)?)
            .stderr(log)
            .spawn()
            .cannot("run", self.program)?;

        let mut line = Vec::new();
        let finished = self.progress.wait_for(Duration::MAX, || {
            let status = child.try_wait().cannot("wait for", self.program);
            while reader.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
                if let Some(project) = built_project(&String::from_utf8_lossy(&line)) {
                    self.progress.report(&format!("built {project}"));
                }
                line.clear();
            }
            status
        });
        if finished.is_err() {
            let family =
                ProcessId::of(child.id()).map(|build| [build.descendants(), vec![build]].concat());
            terminate(&family.unwrap_or_default());
            _ = child.wait();
        }
        if finished?.is_some_and(|status| status.success()) {
            return Ok(());
        }
        Err(failure::explain(self.project, &log_path))
    }
}

/// Reads a line such as `Orders -> /out/Orders.dll`. NuGet's errors join packages with the same arrow.
fn built_project(line: &str) -> Option<&str> {
    let (project, output) = line.trim().split_once(" -> ")?;
    let is_assembly = paths::has_extension(Path::new(output), &["dll", "exe"]);
    (is_assembly && !project.contains(": ") && !output.contains(" -> ")).then_some(project)
}

/// MSBuild splits a value at separators and expands its own syntax in it, unless they are escaped.
pub(crate) fn property(name: &str, value: &str) -> String {
    users_property(name, &escape(value, "%$@'?*"))
}

/// Keeps MSBuild's own escapes, such as `%3B`, which users write for `dotnet build`.
pub(crate) fn users_property(name: &str, value: &str) -> String {
    // An argument with no spaces needs no quotes, which MSBuild.exe reads in a way of its own.
    format!("-property:{name}={}", escape(value, ";,\" "))
}

fn escape(value: &str, special: &str) -> String {
    let escaped =
        |c| if special.contains(c) { format!("%{:02X}", c as u8) } else { String::from(c) };
    value.chars().map(escaped).collect()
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
    fn a_list_is_one_value_however_it_is_written() {
        assert_eq!(users_property("A", "X;Y"), users_property("A", "X%3BY"));
    }

    proptest! {
        #[test]
        fn a_property_value_holds_no_separator(value in "\\PC{0,20}") {
            prop_assert!(!property("A", &value).contains([';', ',', '$', '"', ' ']));
        }
    }
}
