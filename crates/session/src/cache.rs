//! The builds in Xamine's cache, and which of them go when it is full.

use std::{
    cmp::Reverse,
    env,
    fs::{self, File},
    time::SystemTime,
};

use walkdir::WalkDir;
use xamine_base::{Progress, clock, prelude::*};

use crate::{build::has_running_copy, mark, storage};

const LIMIT_VARIABLE: &str = "XAMINE_CACHE_LIMIT_MB";
const DEFAULT_LIMIT_MB: u64 = 2000;
const LOCK_FILE: &str = "lock";
/// This file's time is that of the folder's last use.
const USAGE_FILE: &str = "usage.json";

#[derive(Serialize, Deserialize)]
struct Usage {
    project: Option<PathBuf>,
    bytes: u64,
}

/// A build's folder, which nothing else builds in or deletes while this exists.
pub(crate) struct LockedFolder {
    pub path: PathBuf,
    project: PathBuf,
    _lock: File,
}

impl LockedFolder {
    pub fn open(path: PathBuf, project: &Path, progress: &Progress) -> Result<Self> {
        let lock_path = path.join(LOCK_FILE);
        loop {
            mark::create(&path)?;
            let lock =
                files::lock(&lock_path, "waiting for another build of the project", progress);
            // The lock's last holder may have deleted the folder.
            if path.exists() && (lock.is_err() || files::is_locked(&lock_path)) {
                let lock = lock?;
                note_use(&path, Some(project))?;
                return Ok(Self { path, project: project.to_owned(), _lock: lock });
            }
        }
    }

    /// Records the folder's new size, and makes room for it.
    pub fn note_growth(&self) -> Result<()> {
        let entries = WalkDir::new(&self.path).into_iter().flatten();
        let sizes = entries.filter_map(|entry| entry.metadata().ok()).map(|file| file.len());
        let usage = Usage { project: Some(self.project.clone()), bytes: sizes.sum() };
        storage::write_record(&self.path.join(USAGE_FILE), &usage)?;
        trim(limit_bytes()?);
        Ok(())
    }
}

/// Records that a marked folder has just been used for a project.
pub(crate) fn note_use(folder: &Path, project: Option<&Path>) -> Result<()> {
    let path = folder.join(USAGE_FILE);
    let touched = File::options()
        .write(true)
        .open(&path)
        .and_then(|file| file.set_modified(SystemTime::now()));
    touched.or_else(|_| {
        storage::write_record(&path, &Usage { project: project.map(Path::to_owned), bytes: 0 })
    })
}

pub(crate) fn limit_bytes() -> Result<u64> {
    let Some(text) = env::var_os(LIMIT_VARIABLE).filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_LIMIT_MB * 1_000_000);
    };
    let megabytes: u64 = text.to_string_lossy().trim().parse().map_err(|_| {
        error!(InvalidArgument, "{LIMIT_VARIABLE} is {text:?}, which is not a whole number")
            .hint(format!("give megabytes, such as {DEFAULT_LIMIT_MB}"))
    })?;
    Ok(megabytes.saturating_mul(1_000_000))
}

/// Lists the folders of builds and previews that Xamine made.
pub(crate) fn entries() -> Result<Vec<PathBuf>> {
    let cache = storage::cache_folder()?;
    let folders =
        ["builds", "previews"].into_iter().flat_map(|name| files::entries(&cache.join(name)));
    Ok(folders.filter(|folder| mark::is_marked(folder)).collect())
}

pub(crate) fn is_in_use(folder: &Path) -> bool {
    files::is_locked(&folder.join(LOCK_FILE)) || has_running_copy(folder)
}

/// Whether nothing can use the folder again: its project is gone, or it has the layout of an earlier release.
pub(crate) fn has_lost_project(folder: &Path) -> bool {
    match usage_of(folder) {
        Some(usage) => usage.project.is_some_and(|project| !project.exists()),
        None => folder.join("obj").is_dir(),
    }
}

fn usage_of(folder: &Path) -> Option<Usage> {
    storage::read_record(&folder.join(USAGE_FILE)).ok()?
}

/// Deletes the folders that have lost their project, and then the least recently used until the rest fit.
fn trim(limit_bytes: u64) {
    let mut folders = entries().unwrap_or_default();
    folders.retain(|folder| !(has_lost_project(folder) && remove_if_unused(folder)));
    folders.sort_by_cached_key(|folder| Reverse(clock::modified_millis(&folder.join(USAGE_FILE))));
    let sized = folders.iter().filter_map(|folder| Some((folder, usage_of(folder)?.bytes)));
    drop_oldest(sized.collect(), limit_bytes, |folder| remove_if_unused(folder));
}

/// `remove` says whether the entry went. One that is in use stays, and newer ones go in its place.
fn drop_oldest<T>(mut newest_first: Vec<(T, u64)>, limit: u64, mut remove: impl FnMut(&T) -> bool) {
    let mut total: u64 = newest_first.iter().map(|(_, bytes)| bytes).sum();
    while total > limit
        && let Some((oldest, bytes)) = newest_first.pop()
    {
        if bytes > 0 && remove(&oldest) {
            total -= bytes;
        }
    }
}

fn remove_if_unused(folder: &Path) -> bool {
    let lock_path = folder.join(LOCK_FILE);
    let Ok(lock) = File::options().create(true).append(true).read(true).open(&lock_path) else {
        return false;
    };
    if lock.try_lock().is_err() || has_running_copy(folder) {
        return false;
    }
    // The lock goes last, or another build could start among the files that are being deleted.
    for entry in mark::contents(folder).iter().filter(|entry| entry.is_dir()) {
        if fs::remove_dir_all(entry).is_err() {
            return false;
        }
    }
    mark::remove(folder).is_ok()
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn the_oldest_unused_go_until_the_rest_fit(entries in proptest::collection::vec((1..50u64, proptest::bool::ANY), 0..8), limit in 0..200u64) {
        let mut removed = Vec::new();
        drop_oldest(entries.iter().map(|(bytes, _)| *bytes).enumerate().collect(), limit, |index| {
            let is_unused = !entries[*index].1;
            removed.extend(is_unused.then_some(*index));
            is_unused
        });
        let kept = (0..entries.len()).filter(|index| !removed.contains(index)).collect_vec();
        let total: u64 = kept.iter().map(|index| entries[*index].0).sum();
        proptest::prop_assert!(total <= limit || kept.iter().all(|index| entries[*index].1));
        if let Some(&newest) = removed.last() {
            proptest::prop_assert!(total + entries[newest].0 > limit);
            proptest::prop_assert!(kept.iter().all(|index| *index < newest || entries[*index].1));
        }
    }
}
