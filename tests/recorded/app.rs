//! The recorded app as a case sees it, and the transcript of the commands that the case runs.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use regex::Regex;
use tempfile::TempDir;
use xamine_session::Session;

use crate::{binary::xamine, recording::Recording, server::Server};

pub const RECORD_AGAIN: &str = "to record again: XAMINE_RECORD=1 cargo test --test recorded NAME";
const COLUMNS: usize = 140;

pub struct App {
    folder: TempDir,
    pub server: Arc<Server>,
    pub transcript: String,
}

impl App {
    pub fn new(recording: Recording, real_session: Option<Session>) -> Self {
        let folder = TempDir::new().unwrap();
        let server = Server::start(folder.path(), recording, real_session);
        Self { folder, server, transcript: String::new() }
    }

    /// Runs a command that must succeed, and adds its output to the transcript.
    #[track_caller]
    pub fn run(&mut self, line: &str) {
        self.transcribe(line, true);
    }

    /// Runs a command that must fail, and adds its output to the transcript.
    #[track_caller]
    pub fn fail(&mut self, line: &str) {
        self.transcribe(line, false);
    }

    /// The number in the ref of the first element that the selector matches.
    #[track_caller]
    pub fn id(&self, selector: &str) -> String {
        let output = self.output(&format!("--json find '{selector}'"), true);
        let (_, rest) = output.split_once(r#""ref":"e"#).expect(&output);
        rest.chars().take_while(char::is_ascii_digit).collect()
    }

    #[track_caller]
    fn transcribe(&mut self, line: &str, succeeds: bool) {
        let output = normalize(&self.output(line, succeeds), self.folder.path());
        self.transcript += &format!("$ {line}\n");
        for line in output.lines() {
            self.transcript += &wrap_json(line);
            self.transcript.push('\n');
        }
        self.transcript.push('\n');
    }

    #[track_caller]
    fn output(&self, line: &str, succeeds: bool) -> String {
        let output = xamine(self.folder.path(), line).output().unwrap();
        if let Some(request) = self.server.missing.lock().unwrap().first() {
            panic!(
                "`{line}` sent a request that is not in the recording: {request}\n{RECORD_AGAIN}"
            );
        }
        let mut text = String::from_utf8(output.stdout).unwrap();
        if !output.stderr.is_empty() {
            text += &format!("[stderr]\n{}", String::from_utf8(output.stderr).unwrap());
        }
        if !output.status.success() {
            text += &format!("[exit {}]\n", output.status.code().unwrap());
        }
        assert_eq!(output.status.success(), succeeds, "`{line}` printed:\n{text}");
        text
    }
}

/// Replaces the only things that differ between replays: times, which cursors hold too, and the temporary folder.
fn normalize(text: &str, folder: &Path) -> String {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[0-9-]{10}T[0-9:.]+Z|[0-9]{13}").unwrap());
    TIME.replace_all(text, "<time>").replace(folder.to_str().unwrap(), "<dir>")
}

/// Breaks a long line of JSON after commas, with each item of a list of objects on a new line.
fn wrap_json(line: &str) -> String {
    if !line.starts_with(['{', '[']) {
        return line.to_owned();
    }
    let (mut text, mut width) = (String::new(), 0);
    for piece in line.split_inclusive(',') {
        let is_member = piece.starts_with('"') && width + piece.len() > COLUMNS;
        if width > 0 && (is_member || piece.starts_with('{')) {
            text += "\n  ";
            width = 0;
        }
        text += piece;
        width += piece.len();
    }
    text
}
