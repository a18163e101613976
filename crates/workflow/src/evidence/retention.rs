//! Marks the folders of Xamine's own runs, and deletes old ones. It follows no link.

use std::fs;

use xamine_base::{clock, prelude::*};
use xamine_session::storage;

use super::{LOCK_FILE, refusal};
use crate::request::Policy;

const RUN_MARK: &str = ".xamine-run.json";
const ROOT_MARK: &str = ".xamine-root.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Mark {
    /// The folder's name, so that a copy under another name does not count as Xamine's.
    name: String,
    started_unix_millis: u64,
}

fn mark_of(folder: &Path) -> Option<Mark> {
    let path = folder.join(RUN_MARK);
    if folder.is_symlink() || path.is_symlink() {
        return None;
    }
    storage::read_record::<Mark>(&path).ok()?.filter(|mark| mark.name == paths::file_name(folder))
}

/// Marks a run's folder. A folder with other files is refused, since retention would delete them.
pub fn claim(root: &Path, run: &Path) -> Result<()> {
    if mark_of(run).is_none() && !files::entries(run).is_empty() {
        let message = format!("{} is not empty, and is not a run of Xamine's", run.display());
        return Err(refusal("runtime_evidence_run_not_owned", message)
            .hint("name a new outputDirectory, or none"));
    }
    fs::create_dir_all(run).cannot("create", run)?;
    for (folder, file) in [(run, RUN_MARK), (root, ROOT_MARK)] {
        let mark =
            Mark { name: paths::file_name(folder), started_unix_millis: clock::now_millis() };
        storage::write_record(&folder.join(file), &mark)?;
    }
    Ok(())
}

/// Deletes a run's files. The mark stays, so that the folder is still known if this is interrupted.
pub fn empty(run: &Path, kept: &[&str]) -> Result<()> {
    for entry in files::entries(run) {
        if kept.iter().chain(&[RUN_MARK, LOCK_FILE]).any(|name| entry.ends_with(name)) {
            continue;
        }
        // On Windows a link to a folder is removed as a folder is, and this does not follow it.
        fs::remove_file(&entry).or_else(|_| fs::remove_dir_all(&entry)).cannot("remove", &entry)?;
    }
    Ok(())
}

/// Returns how many runs it deleted. `current` is never one of them.
pub fn enforce(policy: &Policy, root: &Path, current: &Path) -> Result<usize> {
    let others = files::entries(root).into_iter().filter(|folder| !current.starts_with(folder));
    let runs = others.filter_map(|folder| Some((mark_of(&folder)?.started_unix_millis, folder)));
    let mut deleted = 0;
    for (newer, (started, run)) in (1..).zip(runs.sorted().rev()) {
        let age_minutes = clock::now_millis().saturating_sub(started) / 60_000;
        let is_due = policy.retention_max_owned_runs.is_some_and(|most| newer >= most)
            || policy.retention_max_age_minutes.is_some_and(|most| age_minutes >= most.into());
        if is_due && !files::is_locked(&run.join(LOCK_FILE)) {
            empty(&run, &[])?;
            fs::remove_dir_all(&run).cannot("remove", &run)?;
            deleted += 1;
        }
    }
    Ok(deleted)
}
