//! The manual's examples, as they are printed.
//!
//! A block with a title is a file. In `sh` and `console` blocks each command runs, and the lines under it must be
//! in its output, with every number but refs and process ids. Commands of `./x` are left out.

use std::{env, fs, path::Path, process::Command, sync::LazyLock};

use regex::bytes::{Regex, RegexBuilder};

use crate::harness::{Setup, Text, User, quick_dotnet_settings, root};

crate::list! {
    OnLinux: the_examples_run;
}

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
                    .envs(quick_dotnet_settings())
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
                let got =
                    Text(Text::of(&output).lines().map(|line| normalize(line) + "\n").collect());
                printed
                    .lines()
                    .filter(|line| !["", "..."].contains(&line.trim()))
                    .for_each(|line| _ = got.has(&normalize(line)));
                count += 1;
            }
        }
        user.ok("close --all");
        // Each page numbers its sessions from 1.
        _ = fs::remove_dir_all(user.path("sessions"));
    }
    assert!(count >= 30, "only {count} examples were found");
}
