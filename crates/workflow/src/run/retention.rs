//! The marks by which Xamine knows its own runs, and the deletion of old ones. It follows no link.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};
use xamine_base::{IoContext, Result, clock, files};
use xamine_session::storage;

use super::vault::refusal;
use crate::request::Policy;

pub(super) const LOCK_FILE: &str = ".xamine-lock";
const RUN_MARK: &str = ".xamine-run.json";
const ROOT_MARK: &str = ".xamine-root.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mark {
    /// A copy that someone has made of a run under another name is theirs.
    name: String,
    started_unix_millis: u64,
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn mark_of(folder: &Path) -> Option<Mark> {
    let path =
        Some(folder.join(RUN_MARK)).filter(|path| !folder.is_symlink() && !path.is_symlink())?;
    storage::read_record::<Mark>(&path).ok()?.filter(|mark| mark.name == name_of(folder))
}

/// A folder that holds anything else is not taken over, since retention would then delete that.
pub(super) fn claim(root: &Path, run: &Path) -> Result<()> {
    if mark_of(run).is_none() && !files::entries(run).is_empty() {
        let message = format!("{} is not empty, and is no run of Xamine's", run.display());
        return Err(refusal("runtime_evidence_run_not_owned", message)
            .hint("name a new outputDirectory, or none"));
    }
    fs::create_dir_all(run).cannot("create", run)?;
    for (folder, file) in [(run, RUN_MARK), (root, ROOT_MARK)] {
        storage::write_record(
            &folder.join(file),
            &Mark { name: name_of(folder), started_unix_millis: clock::now_millis() },
        )?;
    }
    Ok(())
}

/// The mark stays, so that a run that is killed half way is still known for what it is.
pub(super) fn empty(run: &Path, kept: &[&str]) -> Result<()> {
    for entry in files::entries(run).into_iter().filter(|entry| {
        !kept.iter().chain(&[RUN_MARK, LOCK_FILE]).any(|name| entry.ends_with(name))
    }) {
        // On Windows a link to a folder is removed as a folder is, and this does not follow it.
        fs::remove_file(&entry).or_else(|_| fs::remove_dir_all(&entry)).cannot("remove", &entry)?;
    }
    Ok(())
}

/// Gives how many runs it deleted. `current` is never one of them.
pub(super) fn enforce(policy: &Policy, root: &Path, current: &Path) -> Result<usize> {
    let others = files::entries(root).into_iter().filter(|folder| !current.starts_with(folder));
    let mut runs: Vec<_> =
        others.filter_map(|folder| Some((mark_of(&folder)?.started_unix_millis, folder))).collect();
    runs.sort_by(|one, other| other.cmp(one));
    let mut deleted = 0;
    for (newer, (started, run)) in (1..).zip(runs) {
        let age_minutes = clock::now_millis().saturating_sub(started) / 60_000;
        let is_due = policy.retention_max_owned_runs.is_some_and(|most| newer >= most)
            || policy.retention_max_age_minutes.is_some_and(|most| age_minutes >= most.into());
        let is_running = || {
            fs::File::open(run.join(LOCK_FILE)).is_ok_and(|lock| lock.try_lock_shared().is_err())
        };
        if is_due && !is_running() {
            empty(&run, &[])?;
            fs::remove_dir_all(&run).cannot("remove", &run)?;
            deleted += 1;
        }
    }
    Ok(deleted)
}
