//! Whole outputs, compared with the files of tests/transcripts. `XAMINE_ACCEPT=1` rewrites a file that differs.
//!
//! A transcript is its own script. Its indented lines are output, and the others are:
//!
//! ```text
//! $ LINE            a command; `$app` is the test app
//! home LINE         a command, with a home folder of its own
//! first N LINE      a command, of whose output only N lines are kept
//! quiet LINE        a command that must succeed, and whose output is not kept
//! write FILE        a file, whose lines follow, each after `| `
//! read FILE         a file's text
//! list FOLDER       the names of a folder's files
//! mcp OPTIONS       a new MCP server, which `tools` and `call TOOL ARGUMENTS` then ask
//! # TEXT            a heading
//! ```

use std::{env, fs, process::Output};

use serde_json::{Value, json};
use similar::TextDiff;

use super::{Client, User, normalize::normalize, root, with_timeout};

const COLUMNS: usize = 140;

pub struct Transcript<'u> {
    user: &'u User,
    text: String,
}

impl<'u> Transcript<'u> {
    pub fn new(user: &'u User) -> Self {
        Self { user, text: String::new() }
    }

    /// Runs the script of that name, and compares what it prints with what the file holds.
    pub fn play(user: &'u User, name: &str, app: &str) {
        let script = fs::read_to_string(root().join(file_of(name))).unwrap();
        let mut lines =
            script.lines().filter(|line| !line.is_empty() && !line.starts_with(' ')).peekable();
        let mut transcript = Self::new(user);
        let mut servers = Vec::new();
        while let Some(line) = lines.next() {
            transcript.input(line);
            let filled = line.replace("$app", app);
            let (verb, rest) = filled.split_once(' ').unwrap_or((line, ""));
            match verb {
                "#" => {}
                "$" => transcript.process(&user.run_with_retry(&with_timeout_if_ours(rest))),
                "home" => {
                    let mut command = user.command(rest);
                    command.env("HOME", user.path("home")).env_remove("XDG_DATA_HOME");
                    transcript.process(&command.env_remove("XDG_BIN_HOME").output().unwrap());
                }
                "first" => {
                    let (count, line) = rest.split_once(' ').unwrap();
                    let text = user.ok(line);
                    let kept = text.split_inclusive('\n').take(count.parse().unwrap());
                    transcript.output(&kept.collect::<String>());
                }
                "quiet" => _ = user.ok(rest),
                "write" => {
                    let mut text = String::new();
                    while let Some(line) = lines.next_if(|line| line.starts_with("| ")) {
                        transcript.input(line);
                        text += &format!("{}\n", &line[2..]);
                    }
                    user.write(rest, text);
                }
                "read" => {
                    let text = fs::read_to_string(user.path(rest));
                    transcript.output(&text.unwrap_or_else(|error| format!("[{}]", error.kind())));
                }
                "list" => {
                    let mut files = user.files(rest);
                    files.sort();
                    for file in files {
                        let name = file.strip_prefix(user.path(rest)).unwrap();
                        transcript.output(&name.to_string_lossy());
                    }
                }
                // Earlier servers stay, because an app ends with the server that launched it.
                "mcp" => servers.push(Client::start(user, rest)),
                "tools" => {
                    transcript.output(&json!(servers.last_mut().unwrap().tools()).to_string());
                }
                "call" => {
                    let (tool, arguments) = rest.split_once(' ').unwrap();
                    let arguments: Value = serde_json::from_str(arguments).unwrap();
                    let result = servers.last_mut().unwrap().result(tool, arguments);
                    transcript.output(&result.to_string());
                }
                _ => panic!("a transcript has no verb {verb}"),
            }
        }
        transcript.check(name);
    }

    pub fn input(&mut self, line: &str) {
        if line.starts_with('#') && !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text += &format!("{line}\n");
    }

    pub fn output(&mut self, text: &str) {
        for line in normalize(text, self.user).lines() {
            if line.is_empty() {
                self.text.push('\n');
            } else {
                self.fold(line, 2);
            }
        }
    }

    pub fn process(&mut self, output: &Output) {
        for (label, bytes) in [("", &output.stdout), ("[stderr]", &output.stderr)] {
            if bytes.is_empty() {
                continue;
            }
            self.output(label);
            self.output(str::from_utf8(bytes).unwrap());
            if !bytes.ends_with(b"\n") {
                self.output("[no line end]");
            }
        }
        if !output.status.success() {
            self.output(&format!("[{}]", output.status));
        }
    }

    /// Breaks a long line of JSON between its members. Only white space is added, so the order of keys counts.
    fn fold(&mut self, line: &str, indent: usize) {
        let is_long = indent + line.len() > COLUMNS;
        let pieces = if is_long { split_json(line) } else { Vec::new() };
        let [opening, members @ .., closing] = &pieces[..] else {
            for part in line.split_inclusive(if is_long { "\\n" } else { "\n" }) {
                self.text += &format!("{:indent$}{part}\n", "");
            }
            return;
        };
        self.fold(opening, indent);
        let mut row = String::new();
        for member in members {
            if !row.is_empty() && indent + 2 + row.len() + member.len() > COLUMNS {
                self.fold(&row, indent + 2);
                row.clear();
            }
            row += member;
        }
        self.fold(&row, indent + 2);
        self.fold(closing, indent);
    }

    pub fn check(&self, name: &str) {
        let file = file_of(name);
        let stored = fs::read_to_string(root().join(&file)).unwrap_or_default();
        if stored == self.text {
            return;
        }
        if env::var_os("XAMINE_ACCEPT").is_some() {
            return fs::write(root().join(file), &self.text).unwrap();
        }
        let diff = TextDiff::from_lines(&stored, &self.text);
        panic!(
            "the transcript differs; if that is meant, run the test with XAMINE_ACCEPT=1\n{}",
            diff.unified_diff().header(&file, "this run")
        );
    }
}

fn file_of(name: &str) -> String {
    format!("tests/transcripts/{name}.txt")
}

/// The commands of Snoop and AvaScope have no `--timeout`.
fn with_timeout_if_ours(line: &str) -> String {
    if line.starts_with("avascope") || line.starts_with("snoop") {
        return line.to_owned();
    }
    with_timeout(line)
}

/// Cuts JSON text after its first bracket, after each member, and before the closing bracket.
/// Text that has no such members gives no pieces.
fn split_json(line: &str) -> Vec<&str> {
    if !line.trim_start_matches('[').starts_with(['{', '"']) {
        return Vec::new();
    }
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, character) in line.char_indices() {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '}' | ']' if depth == 1 => {
                pieces.extend([&line[start..at], &line[at..]]);
                return pieces;
            }
            '}' | ']' => depth -= 1,
            '{' | '[' | ',' => {
                depth += i32::from(character != ',');
                if depth == 1 {
                    pieces.push(&line[start..=at]);
                    start = at + 1;
                }
            }
            _ => {}
        }
    }
    Vec::new()
}
