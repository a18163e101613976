//! Someone at a command line, with a folder and a set of sessions of their own.

use std::{
    fs,
    ops::Deref,
    path::PathBuf,
    process::{Command, Output, Stdio},
    thread,
};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::root;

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

    /// All under a folder, with no link followed.
    pub fn files(&self, folder: &str) -> Vec<PathBuf> {
        WalkDir::new(self.path(folder))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.into_path())
            .collect()
    }

    /// Gives the result of the one run, whether it passed or not.
    #[track_caller]
    pub fn workflow(&self, request: &Value) -> Value {
        self.write("flow.json", request.to_string());
        let output = self.run("--json --timeout 60 run flow.json");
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
    pub fn passes(&self, request: &Value) -> Value {
        let run = self.workflow(request);
        assert!(run["status"] == "passed", "{:#}", run["agentReview"]);
        run
    }

    /// Gives the step that failed, or else the run.
    #[track_caller]
    pub fn flunks(&self, request: &Value, said: &str) -> Value {
        let run = self.workflow(request);
        let review =
            run["agentReview"].as_array().unwrap().iter().map(|line| line.as_str().unwrap());
        Text(review.collect::<Vec<_>>().join(" ")).has(said);
        assert_ne!(run["status"], "passed");
        run["steps"]
            .as_array()
            .unwrap()
            .iter()
            .find(|step| step["status"] == "failed")
            .unwrap_or(&run)
            .clone()
    }

    /// To `samples/PROJECT`, with all that it needs to build.
    pub fn copy_sample(&self, project: &str) {
        self.copy(&[&format!("samples/{project}"), "samples/Orders.ViewModels"]);
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replacen(old, new, 1));
    }

    /// Folders of the repository, with the settings that they are built with.
    pub fn copy(&self, folders: &[&str]) {
        let is_source =
            |entry: &walkdir::DirEntry| !matches!(entry.file_name().to_str(), Some("bin" | "obj"));
        for part in folders.iter().chain(&["Directory.Build.props", "Directory.Packages.props"]) {
            for file in WalkDir::new(root().join(part))
                .into_iter()
                .filter_entry(is_source)
                .flatten()
                .filter(|entry| entry.file_type().is_file())
            {
                let copy = self.folder.path().join(file.path().strip_prefix(root()).unwrap());
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                fs::copy(file.path(), copy).unwrap();
            }
        }
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(super::binary());
        command
            .args(xamine_base::words::split(line).unwrap())
            .current_dir(self.folder.path())
            .env("XAMINE_SESSION_DIR", self.path("sessions"))
            .env_remove("XAMINE_SESSION")
            .env_remove("DISPLAY")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// It may wait long, because a busy machine must not fail a test.
    #[track_caller]
    pub fn ok(&self, line: &str) -> Text {
        let patience = if line.contains("--timeout") { "" } else { "--timeout 60 " };
        let output = self.run(&format!("{patience}{line}"));
        assert!(output.status.success(), "`{line}` failed:\n{}", Text::of(&output).0);
        Text(String::from_utf8(output.stdout).unwrap())
    }

    /// A short timeout is there to cut a wait short, so a machine that is too slow to answer in it is asked again.
    pub fn answered(&self, line: &str) -> Output {
        let is_stalled = |output: &Output| {
            let text = Text::of(output);
            let may_have_acted = line.starts_with("act ")
                || text.contains("delivered")
                || text.contains("\"unknown\"");
            !may_have_acted
                && (text.contains("DISPATCHER_BUSY") || text.contains("OPERATION_TIMED_OUT"))
        };
        (0..10)
            .map(|_| self.run(line))
            .find(|output| !is_stalled(output))
            .unwrap_or_else(|| self.run(line))
    }

    /// Gives stdout and then stderr.
    #[track_caller]
    pub fn fails(&self, line: &str, code: &str) -> Text {
        let output = if code == "DISPATCHER_BUSY" { self.run(line) } else { self.answered(line) };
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
    fn matches(&self, pattern: &str) -> bool {
        self.lines().any(|line| {
            pattern.split('…').try_fold(line, |rest, part| Some(rest.split_once(part)?.1)).is_some()
        })
    }

    #[track_caller]
    pub fn has(&self, pattern: &str) -> &Self {
        assert!(self.matches(pattern), "expected `{pattern}` in:\n{}", self.0);
        self
    }

    #[track_caller]
    pub fn lacks(&self, pattern: &str) -> &Self {
        assert!(!self.matches(pattern), "did not expect `{pattern}` in:\n{}", self.0);
        self
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
