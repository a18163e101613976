//! Takes out of a transcript what differs between runs and machines: refs, times, paths, ids and versions.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::{User, binary, root};

const RULES: &[(&str, &str)] = &[
    // Paths.
    (r#"file://[^\s"]*/xamine%20%C3%A9\w{6}"#, "file://<dir>"),
    (r#"[^\s"]*/app/Awkward\b"#, "<app>"),
    (r#"/[^\s"]*/\.cache/xamine\b"#, "<cache>"),
    // Times.
    (r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.\d]*Z?", "<time>"),
    (r#"([uU]nixMillis": ?)\d+"#, "$1<ms>"),
    (
        r#"("(waited|effective|effectiveDuration|started|duration|elapsed|actual)Ms": ?)\d+"#,
        "$1<ms>",
    ),
    (r"( for | ms \(at )\d+( ms|\))", "$1<ms>$2"),
    (r" \(waited [\d.]+ s\)", ""),
    // A busy machine stalls the app now and then.
    (r"; the UI was blocked for [\d.]+ s(: xamine profile ('.*?'|with this command's line))?", ""),
    (r"(?m:^)the UI was blocked for [\d.]+ s.*\n", ""),
    (r#"\s*"blockedMs": ?\d+,"#, ""),
    (r#"( in |## | time="|(?:passed|failed|skipped) \| )\d+\.\d+( s\b|"| \|)"#, "$1<s>$2"),
    // Ids.
    (r#"("(pid|processId)": ?|\bpid )\d{1,8}\b"#, "$1<pid>"),
    (r"\d{8}-\d{6}-[0-9a-f]{8}", "<run>"),
    (r"\b(_output/|_runs/)[0-9a-f]{8,}", "$1<random>"),
    (r#""\d{13}\.[\w-]+""#, r#""<cursor>""#),
    // What depends on the machine.
    (r#"(\.NET |\.NET SDK |WPF |wine-|"dotnetVersion":")(\d+)\.[\d.]+"#, "$1$2.x"),
    (r#"("system": ?")[^"]*"#, "$1<system>"),
    (r#""culture":"(invariant|en-US)""#, r#""culture":"<default>""#),
    (r#""processes":\[[^\]]*\]"#, r#""processes":<other apps>"#),
    (r#""bytes":\d+"#, r#""bytes":<size>"#),
    (r#"("data":")iVBOR[\w+/=]+"#, "$1<png>"),
];

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().unwrap()
}

pub fn normalize(text: &str, user: &User) -> String {
    static COMPILED: LazyLock<Vec<Regex>> =
        LazyLock::new(|| RULES.iter().map(|(pattern, _)| compile(pattern)).collect());
    let folder = user.path("").display().to_string();
    let mut bytes = text
        .replace(folder.trim_end_matches('/'), "<dir>")
        .replace(&binary().display().to_string(), "<xamine>")
        .replace(&format!("{:?}", binary().parent().unwrap()), "\"<bin>\"")
        .replace(&root().display().to_string(), "<repo>")
        .replace(&user.path("").with_file_name("").display().to_string(), "<dir>/../")
        .into_bytes();
    for (pattern, (_, replacement)) in COMPILED.iter().zip(RULES) {
        bytes = pattern.replace_all(&bytes, replacement.as_bytes()).into_owned();
    }
    String::from_utf8(renumber_refs(&bytes)).unwrap()
}

/// Each output counts its refs from 1, so it still shows which of them are the same element.
fn renumber_refs(text: &[u8]) -> Vec<u8> {
    static REF: LazyLock<Regex> =
        LazyLock::new(|| compile(r#"(\be|\b(?:visual|logical|topLevel):|["\s]0:)(\d{1,5})\b"#));
    let mut seen = Vec::new();
    let renumbered = REF.replace_all(text, |found: &Captures| {
        let number = found[2].to_vec();
        let index = seen.iter().position(|known| *known == number).unwrap_or(seen.len());
        if index == seen.len() {
            seen.push(number);
        }
        format!("{}<{}>", String::from_utf8_lossy(&found[1]), index + 1)
    });
    renumbered.into_owned()
}
