//! Finds what Xamine has left behind and no longer needs.

use std::{fs, path::PathBuf};

use serde::Serialize;
use walkdir::WalkDir;
use xamine_base::{IoContext, Result, clock, files};

use crate::{Session, Store, probe_files, session::MANIFEST, storage};

/// A younger folder with no manifest may be a launch that is under way.
const START_MILLIS: u64 = 3_600_000;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Leftover {
    pub kind: &'static str,
    pub path: PathBuf,
    pub bytes: u64,
    #[serde(skip)]
    pub is_preview: bool,
}

impl Leftover {
    fn new(kind: &'static str, path: PathBuf) -> Self {
        let sizes = WalkDir::new(&path)
            .into_iter()
            .flatten()
            .filter_map(|entry| entry.metadata().ok())
            .filter(|about| about.is_file());
        let session = Session::open(&path).ok().flatten();
        let is_preview = session.is_some_and(|session| session.preview_key().is_some());
        Self { kind, bytes: sizes.map(|file| file.len()).sum(), path, is_preview }
    }

    pub fn remove(&self) -> Result<()> {
        if let Ok(Some(session)) = Session::open(&self.path) {
            session.run().remove_endpoint();
        }
        fs::remove_dir_all(&self.path).cannot("remove", &self.path)
    }
}

impl Store {
    /// Nothing that runs, and nothing that Xamine did not make. An idle preview counts only with `all`, as do builds.
    pub fn leftovers(&self, all: bool) -> Result<Vec<Leftover>> {
        let mut found = Vec::new();
        for folder in files::entries(self.root()).into_iter().filter(|folder| !folder.is_symlink())
        {
            let is_old = clock::modified_millis(&folder)
                .is_some_and(|at| at + START_MILLIS < clock::now_millis());
            let kind = match Session::open(&folder) {
                Ok(Some(session))
                    if session.run().is_serving()
                        || session.run().has_keeper()
                        || session.is_locked() =>
                {
                    None
                }
                Ok(Some(session)) if session.is_closed() => Some("closed session"),
                Ok(Some(session)) if session.preview_key().is_some() => (all
                    || session
                        .preview_key()
                        .and_then(|key| key.project.as_ref())
                        .is_some_and(|project| !project.exists()))
                .then_some("idle preview"),
                Ok(Some(session)) => session.run().ending().map(|_| "ended session"),
                Err(error)
                    if error.code == xamine_base::ErrorCode::IoError
                        && folder.join(MANIFEST).is_file()
                        && folder.join("run-1").is_dir() =>
                {
                    Some("damaged session")
                }
                Ok(None) if is_old && folder.join("run-1/probe.json").is_file() => {
                    Some("damaged session")
                }
                Ok(None) if folder.ends_with("_output") || folder.ends_with("_runs") => {
                    Some("unnamed output")
                }
                _ => None,
            };
            found.extend(kind.map(|kind| Leftover::new(kind, folder)));
        }
        if all {
            let cache = storage::cache_folder()?;
            let is_free = |folder: &PathBuf| {
                !fs::File::open(folder.join("lock"))
                    .is_ok_and(|lock| lock.try_lock_shared().is_err())
            };
            let builds =
                ["builds", "previews"].iter().flat_map(|name| files::entries(&cache.join(name)));
            found.extend(builds.filter(is_free).map(|folder| Leftover::new("build", folder)));
            let probes = files::entries(&cache.join("probe"))
                .into_iter()
                .filter(|folder| !probe_files::is_current(folder));
            found.extend(
                probes
                    .filter(|_| crate::ui_processes().is_empty())
                    .map(|folder| Leftover::new("older probe", folder)),
            );
        }
        Ok(found)
    }
}
