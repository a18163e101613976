//! Recognises the folders of earlier releases, which have no mark, by their names and contents.

use walkdir::WalkDir;
use xamine_base::prelude::*;
use xamine_protocol::ProbeConfig;

use crate::Session;

const BUILD_ENTRIES: &[&str] = &["lock", "build.log", "result.json", "build-started", "bin", "obj"];
const PREVIEW_ENTRIES: &[&str] = &[
    "build.json",
    "Xamine.Preview.csproj",
    "Directory.Build.props",
    "Directory.Packages.props",
    "Program.cs",
];
const OUTPUT_EXTENSIONS: &[&str] = &["png", "txt", "html", "json", "diagnostics.json"];
const RUN_FILES: &[&str] = &["workflow-report.json", "suite-report.json", ".xamine-lock"];

#[derive(Deserialize)]
#[expect(dead_code, reason = "only the presence of the fields matters")]
struct PreviewRecord {
    key: serde::de::IgnoredAny,
    assembly: PathBuf,
}

pub(super) fn is_own(folder: &Path) -> bool {
    let name = paths::file_name(folder);
    let entries = files::entries(folder);
    let has_only = |names| entries.iter().all(|entry| paths::is_named(entry, names));
    match (folder.parent().map(paths::file_name).as_deref(), name.as_str()) {
        (Some("builds"), key) if is_hex(key, 12) => {
            has_only(BUILD_ENTRIES)
                && folder.join("lock").metadata().is_ok_and(|lock| lock.len() == 0)
        }
        (Some("previews"), key) if is_hex(key, 12) => {
            has_only(PREVIEW_ENTRIES)
                && (folder.join("Xamine.Preview.csproj").is_file()
                    || files::read_json_lossy::<PreviewRecord>(&folder.join("build.json"))
                        .is_some())
        }
        (Some("probe"), hash) if is_hex(hash, 16) => folder.join("Xamine.Probe.dll").is_file(),
        (_, "_output") => {
            // A name of eight digits may be a date.
            let has_letter =
                |file: &PathBuf| paths::file_name(file).chars().take(8).any(char::is_alphabetic);
            entries.iter().all(|entry| is_output(entry)) && entries.iter().any(has_letter)
        }
        (_, "_runs") => {
            let mut below = WalkDir::new(folder).max_depth(3).into_iter().flatten();
            entries.iter().all(|run| run.is_dir() && is_hex(&paths::file_name(run), 8))
                && below.any(|file| paths::is_named(file.path(), RUN_FILES))
        }
        _ => is_session(folder, &name, &entries),
    }
}

/// A copy that the user has made under another name is theirs.
fn is_session(folder: &Path, name: &str, entries: &[PathBuf]) -> bool {
    let has_probe_settings = |run: &PathBuf| {
        files::read_json_lossy::<ProbeConfig>(&run.join("probe.json"))
            .is_some_and(|config| is_hex(&config.token, 64))
    };
    name.rsplit_once('-').is_some_and(|(_, number)| number.parse::<u64>().is_ok())
        && (matches!(Session::open(folder), Ok(Some(_))) || entries.iter().any(has_probe_settings))
}

fn is_output(file: &Path) -> bool {
    let name = paths::file_name(file);
    let Some((stem, extension)) = name.split_once('.') else { return false };
    file.is_file()
        && (is_hex(stem, 8) || is_hex(stem, 64))
        && OUTPUT_EXTENSIONS.contains(&extension)
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_alone_proves_nothing() {
        let record = r#"{"version":1,"key":{},"assembly":"a.dll"}"#;
        for (folder, contents, expected) in [
            ("builds/0123456789ab", &["lock", "build.log", "obj/a"][..], true),
            ("builds/0123456789ab", &["build.log", "bin/a"], false),
            ("builds/0123456789ab", &["lock", "notes.txt"], false),
            ("builds/nightly", &["lock"], false),
            ("previews/0123456789ab", &["build.json"], true),
            ("previews/0123456789ab", &["Program.cs"], false),
            ("probe/0123456789abcdef", &["Xamine.Probe.dll"], true),
            ("probe/0123456789abcdef", &["readings.csv"], false),
            ("_output", &["12ab34cd.png", "12345678.diagnostics.json"], true),
            ("_output", &["20240101.png"], false),
            ("trial-1", &["session.json", "run-1/probe.json"], false),
            ("_output", &["12ab34cd.png", "logo.png"], false),
            ("_runs", &["12ab34cd/a/workflow-report.json", "12ab34ce/stdout.log"], true),
            ("_runs", &["12ab34cd/stdout.log"], false),
            ("_runs", &["12ab34cd/a/workflow-report.json", "monday/a"], false),
        ] {
            let root = tempfile::tempdir().unwrap();
            let folder = root.path().join(folder);
            for name in contents {
                files::save(&folder.join(name), if *name == "lock" { "" } else { record }).unwrap();
            }
            assert_eq!(is_own(&folder), expected, "{folder:?} with {contents:?}");
        }
    }
}
