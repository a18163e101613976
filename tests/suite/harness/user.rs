//! Someone at a command line, with a folder and a set of sessions of their own.

use std::{
    env, fs,
    ops::Deref,
    path::PathBuf,
    process::{Command, Output, Stdio},
    thread,
};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Flavor, quick_dotnet_settings, root, source_files};

pub struct User {
    folder: TempDir,
}

/// A command's output.
#[derive(Debug, PartialEq)]
pub struct Text(pub String);

impl User {
    pub fn new() -> Self {
        Self { folder: tempfile::Builder::new().prefix("xamine é").tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Text {
        Text(fs::read_to_string(self.path(name)).unwrap())
    }

    /// The files under a folder. Links are not followed.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        WalkDir::new(self.path(folder))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.into_path())
            .collect()
    }

    /// Runs a workflow, and gives its result whether it passed or not.
    #[track_caller]
    pub fn workflow(&self, request: &Value) -> Value {
        self.write("flow.json", request.to_string());
        let output = self.run(&with_timeout("--json run flow.json"));
        let mut envelope: Value = serde_json::from_slice(&output.stdout).unwrap();
        let run = envelope["value"]["runs"][0].take();
        let exit = match run["status"].as_str().unwrap_or_else(|| panic!("{envelope}")) {
            "failed" => 1,
            "validation_failed" => 2,
            _ => 0,
        };
        assert_eq!(output.status.code(), Some(exit));
        run
    }

    #[track_caller]
    pub fn workflow_passes(&self, request: &Value) -> Value {
        let run = self.workflow(request);
        assert!(run["status"] == "passed", "{:#}", run["agentReview"]);
        run
    }

    /// Runs a workflow that must fail with a review that matches `pattern`. Gives the failed step, or else the run.
    #[track_caller]
    pub fn workflow_fails(&self, request: &Value, pattern: &str) -> Value {
        let run = self.workflow(request);
        let review =
            run["agentReview"].as_array().unwrap().iter().map(|line| line.as_str().unwrap());
        Text(review.collect::<Vec<_>>().join(" ")).has(pattern);
        assert_ne!(run["status"], "passed");
        run["steps"]
            .as_array()
            .unwrap()
            .iter()
            .find(|step| step["status"] == "failed")
            .unwrap_or(&run)
            .clone()
    }

    /// Copies a sample to `samples/PROJECT`, with all that it needs to build.
    pub fn copy_sample(&self, project: &str) {
        self.copy(&[&format!("samples/{project}"), "samples/Orders.ViewModels"]);
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    /// Copies folders of the repository, and the settings that they are built with.
    pub fn copy(&self, folders: &[&str]) {
        for part in folders.iter().chain(&["Directory.Build.props", "Directory.Packages.props"]) {
            for file in source_files(&root().join(part)) {
                let copy = self.folder.path().join(file.strip_prefix(root()).unwrap());
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                fs::copy(file, copy).unwrap();
            }
        }
    }

    /// Makes the copied projects build with the flavor's version of Avalonia.
    pub fn use_avalonia_of(&self, flavor: Flavor) {
        match flavor {
            Flavor::Avalonia11 => self.edit("Directory.Packages.props", "12.1.6", "11.3.23"),
            Flavor::OldestAvalonia => self.edit("Directory.Packages.props", "12.1.6", "11.2.0"),
            _ => {}
        }
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(super::binary());
        command
            .args(xamine_base::words::split(line).unwrap())
            .current_dir(self.folder.path())
            .env("XAMINE_SESSION_DIR", self.path("sessions"))
            .envs(quick_dotnet_settings())
            .env_remove("XAMINE_SESSION")
            .env_remove("DISPLAY")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // All tests share the real cache, and `clean` would count and delete the builds of others.
        if command.get_args().any(|word| word == "clean") {
            command.env("XAMINE_CACHE_DIR", self.path("cache"));
        }
        command
    }

    /// Tests share the cache and its locks, so the line that reports a wait for another test is left out.
    pub fn run(&self, line: &str) -> Output {
        let mut output = self.command(line).output().unwrap();
        let lines = output.stderr.split_inclusive(|&byte| byte == b'\n');
        let own_lines = lines.filter(|line| !line.starts_with(b"waiting for another "));
        output.stderr = own_lines.flatten().copied().collect();
        output
    }

    /// Runs a command that must succeed, and gives its stdout.
    #[track_caller]
    pub fn ok(&self, line: &str) -> Text {
        match self.attempt(line) {
            Ok(text) => text,
            Err(failure) => panic!("{failure}"),
        }
    }

    /// Runs a command, and gives its stdout or says how it failed.
    pub fn attempt(&self, line: &str) -> Result<Text, String> {
        let output = self.run(&with_timeout(line));
        match output.status.success() {
            true => Ok(Text(String::from_utf8(output.stdout).unwrap())),
            false => Err(format!("`{line}` failed:\n{}", Text::of(&output).0)),
        }
    }

    /// Runs a command that may cut a wait short with its own `--timeout`. A busy machine can keep the app from
    /// answering in that time, so such a command gets one more try with the usual timeout, unless it may have acted.
    pub fn run_with_retry(&self, line: &str) -> Output {
        let output = self.run(line);
        let text = Text::of(&output);
        let has_stalled = text.contains("DISPATCHER_BUSY") || text.contains("OPERATION_TIMED_OUT");
        let may_have_acted =
            line.starts_with("act ") || text.contains("delivered") || text.contains("\"unknown\"");
        let Some((before, after)) =
            line.split_once("--timeout ").filter(|_| has_stalled && !may_have_acted)
        else {
            return output;
        };
        let after = after.split_once(' ').map_or("", |(_seconds, rest)| rest);
        eprintln!("the app did not answer `{line}` in time, so it runs once more");
        self.run(&with_timeout(&format!("{before}{after}")))
    }

    /// Runs a command that must fail with an error code, and gives its stdout and then its stderr.
    #[track_caller]
    pub fn fails(&self, line: &str, code: &str) -> Text {
        let output =
            if code == "DISPATCHER_BUSY" { self.run(line) } else { self.run_with_retry(line) };
        let text = Text::of(&output);
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(&format!("error[{code}]")),
            "`{line}` should give {code}:\n{}",
            text.0
        );
        assert_eq!(output.status.code(), Some(if code.starts_with("INVALID") { 2 } else { 1 }));
        text
    }

    #[track_caller]
    pub fn value(&self, line: &str) -> Value {
        serde_json::from_str::<Value>(&self.ok(&format!("--json {line}"))).unwrap()["value"].take()
    }

    #[track_caller]
    pub fn error(&self, line: &str) -> Value {
        let mut envelope: Value =
            serde_json::from_slice(&self.run(&format!("--json {line}")).stdout).unwrap();
        assert_eq!(envelope["success"], false, "{envelope}");
        envelope["error"].take()
    }

    #[track_caller]
    pub fn ref_of(&self, selector: &str) -> String {
        self.value(&format!("inspect '{selector}'"))["ref"].as_str().unwrap().to_owned()
    }

    /// The element's value, or else its text.
    #[track_caller]
    pub fn shown(&self, selector: &str) -> String {
        let element = self.value(&format!("inspect '{selector}'"));
        element["value"].as_str().or(element["text"].as_str()).unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn status(&self) -> String {
        self.shown("#status")
    }
}

/// Gives a command 20 seconds, or those in `XAMINE_TEST_TIMEOUT`, unless it has a timeout of its own. The default
/// of 5 is too short while tests share each core. The `speed` case is what fails when commands become slow.
pub fn with_timeout(line: &str) -> String {
    if line.contains("--timeout") {
        return line.to_owned();
    }
    let seconds = env::var("XAMINE_TEST_TIMEOUT").unwrap_or("20".to_owned());
    format!("--timeout {seconds} {line}")
}

impl Drop for User {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!(
                "{}{}",
                Text::of(&self.run("snapshot --timeout 1")).0,
                Text::of(&self.run("logs --tail 8 --budget 3000")).0
            );
        }
        self.run("close --all");
    }
}

impl Text {
    pub fn of(output: &Output) -> Self {
        Self(String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned())
    }

    /// In `pattern`, `…` stands for any part of a line.
    pub fn has_line(&self, pattern: &str) -> bool {
        self.lines().any(|line| {
            pattern.split('…').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
        })
    }

    #[track_caller]
    pub fn has(&self, pattern: &str) -> &Self {
        assert!(self.has_line(pattern), "expected `{pattern}` in:\n{}", self.0);
        self
    }

    #[track_caller]
    pub fn lacks(&self, pattern: &str) -> &Self {
        assert!(!self.has_line(pattern), "did not expect `{pattern}` in:\n{}", self.0);
        self
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
