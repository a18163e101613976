//! The manual's examples, as they are printed.
//!
//! A block with a title is a file. In `sh` and `console` blocks each command runs, and the lines under it must be
//! in its output, with every number but refs and process ids. A command must fail if those lines have `FAILED` or an
//! error, and succeed if not. Commands of `./x` are left out.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use regex::bytes::{Regex, RegexBuilder};

use crate::harness::{Text, User, binary, quick_dotnet_settings, root};

const SAMPLE: &str = "samples/Orders.Avalonia";

/// Gives each code block's first line and its body.
pub fn blocks(page: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(page).unwrap();
    let inside = text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    inside.map(|(head, body)| (head.to_owned(), body.to_owned())).collect()
}

/// Replaces what differs between runs and machines: refs, process ids, a reload's time and the patch version of .NET.
fn normalize(line: &str) -> String {
    static VARYING: LazyLock<Regex> = LazyLock::new(|| {
        RegexBuilder::new(r"(\be|\bpid |[.]\w+ in |\.NET \d+\.\d+\.)\d+\b")
            .unicode(false)
            .build()
            .unwrap()
    });
    String::from_utf8(VARYING.replace_all(line.as_bytes(), b"${1}N").into_owned()).unwrap()
}

/// A block's commands, each with the lines that it must print.
fn examples<'b>(head: &str, body: &'b str) -> Vec<(&'b str, &'b str)> {
    let examples: Vec<_> = match head {
        "sh" => body.lines().filter(|line| !line.starts_with("./x")).collect(),
        "console" => body.trim_start_matches("$ ").split("\n$ ").collect(),
        _ => Vec::new(),
    };
    examples.into_iter().map(|example| example.split_once('\n').unwrap_or((example, ""))).collect()
}

/// The pages that have commands to run. Each is a test of its own.
pub fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    // The reference is the help's own text.
    let mut pages: Vec<_> = docs
        .filter(|page| page.extension().unwrap() == "md" && !page.ends_with("commands.md"))
        .chain([root().join("README.md")])
        .filter(|page| blocks(page).iter().any(|(head, body)| !examples(head, body).is_empty()))
        .collect();
    pages.sort();
    assert!(pages.len() >= 5, "only {} pages have examples", pages.len());
    pages
}

pub fn run_examples(page: &Path) {
    let user = User::new();
    user.copy_sample("Orders.Avalonia");
    let folder = if page.ends_with("README.md") { "." } else { SAMPLE };
    for (head, body) in blocks(page) {
        if let Some((_, title)) = head.split_once("title=") {
            user.write(&format!("{folder}/{}", title.trim_matches('"')), &body);
        }
        for (line, printed) in examples(&head, &body) {
            let output = shell(&user, folder).args(["-c", line]).output().unwrap();
            let text = Text::of(&output);
            let should_fail = printed.contains("FAILED")
                || printed.lines().any(|line| line.starts_with("error["));
            assert_eq!(output.status.success(), !should_fail, "{line}\n{}", text.0);
            let got = Text(text.lines().map(|line| normalize(line) + "\n").collect());
            for wanted in printed.lines().filter(|line| !["", "..."].contains(&line.trim())) {
                got.has(&normalize(wanted));
            }
        }
    }
}

fn shell(user: &User, folder: &str) -> Command {
    let path = env::var_os("PATH").unwrap();
    let folders = [binary().with_file_name("")].into_iter().chain(env::split_paths(&path));
    let mut shell = Command::new("sh");
    shell
        .current_dir(user.path(folder))
        .env("PATH", env::join_paths(folders).unwrap())
        .env("XAMINE_SESSION_DIR", user.path("sessions"))
        .envs(quick_dotnet_settings())
        .env_remove("DISPLAY");
    shell
}
