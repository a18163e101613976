//! The manual's examples, as they are printed.
//!
//! A block with a title is a file. In `sh` and `console` blocks each command runs, and the lines under it must be
//! in its output, but for their numbers. Those of `./x` are the checks themselves.

use std::{env, fs, path::Path, process::Command};

use crate::harness::{Setup, Text, User, root};

crate::list! {
    OnLinux: the_examples_run;
}

const SAMPLE: &str = "samples/Orders.Avalonia";

/// Each block's first line, and the others.
pub fn blocks(page: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(page).unwrap();
    let inside = text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    inside.map(|(head, body)| (head.to_owned(), body.to_owned())).collect()
}

/// A line number stays, since it is the point of an example.
fn without_numbers(line: &str) -> String {
    let word = |word: &str| {
        if word.contains("axaml:") {
            word.to_owned()
        } else {
            word.replace(|c: char| c.is_ascii_digit(), "")
        }
    };
    line.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn the_examples_run(_: Setup) {
    let (user, mut count) = (User::new(), 0);
    let own = crate::harness::binary().with_file_name("");
    let path = env::join_paths(
        [own.to_owned()].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap())),
    )
    .unwrap();
    let docs =
        fs::read_dir(root().join("docs")).unwrap().map(|entry| (entry.unwrap().path(), SAMPLE));
    // The reference is the help's own text.
    let pages = docs
        .filter(|(page, _)| page.extension().unwrap() == "md" && !page.ends_with("commands.md"));
    for (page, folder) in pages.chain([(root().join("README.md"), "")]) {
        user.copy_sample("Orders.Avalonia");
        for (head, body) in blocks(&page) {
            if let Some((_, title)) = head.split_once("title=") {
                user.write(&format!("{folder}/{}", title.trim_matches('"')), &body);
            }
            let examples: Vec<_> = match head.as_str() {
                "sh" => body.lines().filter(|line| !line.starts_with("./x")).collect(),
                "console" => body.trim_start_matches("$ ").split("\n$ ").collect(),
                _ => continue,
            };
            for example in examples {
                let (line, printed) = example.split_once('\n').unwrap_or((example, ""));
                let mut shell = Command::new("sh");
                shell
                    .args(["-c", line])
                    .current_dir(user.path(folder))
                    .env("PATH", &path)
                    .env_remove("DISPLAY");
                let output =
                    shell.env("XAMINE_SESSION_DIR", user.path("sessions")).output().unwrap();
                assert_eq!(
                    output.status.success(),
                    !printed.contains("FAILED"),
                    "{}: {line}\n{}",
                    page.display(),
                    Text::of(&output).0
                );
                let got = Text(
                    Text::of(&output).lines().map(|line| without_numbers(line) + "\n").collect(),
                );
                printed
                    .lines()
                    .filter(|line| !["", "..."].contains(&line.trim()))
                    .for_each(|line| _ = got.has(&without_numbers(line)));
                count += 1;
            }
        }
        user.ok("close --all");
    }
    assert!(count >= 30, "only {count} examples were found");
}
