//! Removes an earlier run's reports first, so that a run which writes none does not seem to have passed.

use std::{fs, io};

use xamine_base::prelude::*;
use xamine_commands::shard::Shard;

use crate::{
    evidence::{LOCK_FILE, check_no_links},
    plan::Paths,
    reports::{
        FAILURE_CONTEXT_FILE, JSON_FILE, JUNIT_FILE, MARKDOWN_FILE, TIMELINE_FILE, TRACE_FILE,
    },
    results::ReportPack,
    suite,
};

/// The evidence of a failure. The user may have other files in a folder of the same name.
const FAILURE_FILES: [&str; 6] = [
    "inspection.json",
    "selector-candidates.json",
    "visual-tree.json",
    "active-top-levels.json",
    "problems.json",
    "screenshot.png",
];

pub fn remove_of_suite(folder: &Path, shard: Option<Shard>) -> Result<()> {
    let ReportPack { json, markdown, junit } = suite::pack_in(folder, shard);
    [json, markdown, junit].iter().try_for_each(|file| remove(file))
}

/// Removes the reports of a run whose file names no other place for them.
pub fn remove_in(folder: PathBuf) -> Result<()> {
    let timeline = folder.join(TIMELINE_FILE);
    remove_of_run(&Paths { reports: folder.clone(), timeline, run: folder, ..Default::default() })
}

pub fn remove_of_run(paths: &Paths) -> Result<()> {
    let lock = paths.run.join(LOCK_FILE);
    // The run that holds the lock is about to write its own reports.
    if files::is_locked(&lock) {
        return Ok(());
    }
    let mut stale =
        [JSON_FILE, MARKDOWN_FILE, JUNIT_FILE].map(|name| paths.reports.join(name)).to_vec();
    if lock.exists() {
        stale.push(paths.run.join(TRACE_FILE));
        if paths.run.join(FAILURE_CONTEXT_FILE).exists() {
            let context = paths.run.join(FAILURE_CONTEXT_FILE);
            stale.extend(FAILURE_FILES.map(|name| context.with_file_name(name)));
            stale.push(context);
        }
    }
    if is_timeline(&paths.timeline) {
        stale.push(paths.timeline.clone());
    }
    stale.retain(|file| paths.root.as_ref().is_none_or(|root| check_no_links(root, file).is_ok()));
    stale.iter().try_for_each(|file| remove(file))
}

/// A file with mistakes may name anything as its timeline.
fn is_timeline(path: &Path) -> bool {
    let text = files::read_text_lossy(path).unwrap_or_default();
    let title = text.lines().next().unwrap_or_default();
    title.starts_with("# ") && (title.ends_with(": passed") || title.ends_with(": failed"))
}

fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound && file.is_file() => {
            Err(cause).cannot("remove", file)
        }
        _ => Ok(()),
    }
}
