//! Finds what Xamine has left behind and no longer needs.

use walkdir::WalkDir;
use xamine_base::{clock, prelude::*};

use crate::{
    Session, Store, mark, probe_files,
    session::MANIFEST,
    storage,
    store::{OUTPUT_FOLDER, RESULTS_FOLDER},
    ui_processes,
};

/// A younger folder with no manifest may be a launch that is under way.
const START_MILLIS: u64 = 3_600_000;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Leftover {
    pub kind: LeftoverKind,
    pub path: PathBuf,
    pub bytes: u64,
    #[serde(skip)]
    pub is_preview: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum LeftoverKind {
    #[serde(rename = "closed session")]
    ClosedSession,
    #[serde(rename = "ended session")]
    EndedSession,
    #[serde(rename = "damaged session")]
    DamagedSession,
    #[serde(rename = "idle preview")]
    IdlePreview,
    #[serde(rename = "unnamed output")]
    UnnamedOutput,
    #[serde(rename = "build")]
    Build,
    #[serde(rename = "older probe")]
    OlderProbe,
}

xamine_base::display_as_json!(LeftoverKind);

impl LeftoverKind {
    pub fn is_session(self) -> bool {
        matches!(self, Self::ClosedSession | Self::EndedSession | Self::DamagedSession)
    }
}

impl Leftover {
    fn new(kind: LeftoverKind, path: PathBuf) -> Self {
        let entries = WalkDir::new(&path).into_iter().flatten();
        let files =
            entries.filter_map(|entry| entry.metadata().ok()).filter(|entry| entry.is_file());
        let session = Session::open(&path).ok().flatten();
        let is_preview = session.is_some_and(|session| session.preview_key().is_some());
        Self { kind, bytes: files.map(|file| file.len()).sum(), path, is_preview }
    }

    pub fn remove(&self) -> Result<()> {
        if let Ok(Some(session)) = Session::open(&self.path) {
            session.clean_up();
        }
        mark::remove(&self.path)
    }
}

impl Store {
    /// Lists folders that Xamine marked and that are not in use. `all` adds idle previews and builds.
    pub fn leftovers(&self, all: bool) -> Result<Vec<Leftover>> {
        let mut found = Vec::new();
        for folder in files::entries(self.root()) {
            if mark::is_marked(&folder)
                && let Some(kind) = classify(&folder, all)
            {
                found.push(Leftover::new(kind, folder));
            }
        }
        if !all {
            return Ok(found);
        }
        let cache = storage::cache_folder()?;
        for folder in
            ["builds", "previews"].iter().flat_map(|name| files::entries(&cache.join(name)))
        {
            if mark::is_marked(&folder) && !files::is_locked(&folder.join("lock")) {
                found.push(Leftover::new(LeftoverKind::Build, folder));
            }
        }
        for folder in files::entries(&cache.join("probe")) {
            if mark::is_marked(&folder)
                && !probe_files::is_current(&folder)
                && ui_processes().is_empty()
            {
                found.push(Leftover::new(LeftoverKind::OlderProbe, folder));
            }
        }
        Ok(found)
    }
}

fn classify(folder: &Path, all: bool) -> Option<LeftoverKind> {
    let is_damaged = match Session::open(folder) {
        Ok(Some(session)) => return classify_session(&session, all),
        Ok(None) if paths::is_named(folder, &[OUTPUT_FOLDER, RESULTS_FOLDER].concat()) => {
            return Some(LeftoverKind::UnnamedOutput);
        }
        Ok(None) => {
            clock::modified_millis(folder).is_some_and(|at| at + START_MILLIS < clock::now_millis())
                && folder.join("run-1/probe.json").is_file()
        }
        Err(error) => error.code == ErrorCode::IoError && folder.join(MANIFEST).is_file(),
    };
    is_damaged.then_some(LeftoverKind::DamagedSession)
}

fn classify_session(session: &Session, all: bool) -> Option<LeftoverKind> {
    let run = session.run();
    if run.is_in_use() || session.is_locked() {
        return None;
    }
    if session.is_closed() {
        return Some(LeftoverKind::ClosedSession);
    }
    if let Some(key) = session.preview_key() {
        let has_lost_project = key.project.as_ref().is_some_and(|project| !project.exists());
        return (all || has_lost_project).then_some(LeftoverKind::IdlePreview);
    }
    run.ending().is_some().then_some(LeftoverKind::EndedSession)
}
