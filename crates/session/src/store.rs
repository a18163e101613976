//! The folder of sessions. Listing it is how sessions are found.

use std::{fs, io};

use xamine_base::{clock, prelude::*, random};

use crate::{
    Origin, Run, Session, mark, os,
    session::{self, Manifest},
    storage,
};

/// Finished sessions are kept for their logs.
const FINISHED_SESSIONS_KEPT: usize = 20;
const OUTPUT_FILES_KEPT: usize = 100;
/// Each is used under its second name if the user has a folder with the first.
pub(crate) const OUTPUT_FOLDER: [&str; 2] = ["_output", "_xamine_output"];
pub(crate) const RESULTS_FOLDER: [&str; 2] = ["_runs", "_xamine_runs"];

#[derive(Debug, Clone)]
pub struct Store {
    root: PathBuf,
}

impl Store {
    pub fn locate() -> Result<Self> {
        Ok(Self { root: storage::sessions_folder()? })
    }

    pub fn folder_of_manifest(manifest: &Path) -> Option<&Path> {
        manifest.parent()?.parent()
    }

    pub fn at(folder: &Path) -> Result<Self> {
        Ok(Self { root: paths::absolute(folder)? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Creates a folder beside the sessions. Its name must start with `_`, as no session's does.
    pub fn private_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.root.join(name);
        os::create_private_folders(&folder)?;
        Ok(folder)
    }

    fn marked_folder(&self, names: [&str; 2]) -> Result<PathBuf> {
        let [first, second] = names.map(|name| self.root.join(name));
        match mark::create(&first) {
            Err(error) if error.has_reason("notOwned") => mark::create(&second).map(|()| second),
            created => created.map(|()| first),
        }
    }

    pub fn lock_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.private_folder("_locks")?.join(name))
    }

    /// Lists the sessions that have not been closed, oldest first. Their apps may have ended.
    pub fn unclosed(&self) -> Vec<Session> {
        self.sessions(|folder| !session::is_closed(folder))
    }

    fn sessions(&self, wanted: impl FnMut(&PathBuf) -> bool) -> Vec<Session> {
        let folders = files::entries(&self.root).into_iter().filter(wanted);
        let mut sessions: Vec<_> =
            folders.filter_map(|folder| Session::open(&folder).ok()?).collect();
        sessions.sort_by_key(|session| session.manifest.started_unix_millis);
        sessions
    }

    pub(crate) fn find(&self, name: &str) -> Result<Option<Session>> {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-') {
            return Ok(None);
        }
        Session::open(&self.root.join(name))
    }

    /// Returns the named session, or the only one that can be meant.
    pub fn choose(&self, name: Option<&str>) -> Result<Session> {
        if let Some(name) = name {
            return self.find(name)?.ok_or_else(|| {
                error!(SessionNotFound, "there is no session {name:?}")
                    .lines(self.unclosed().into_iter().tail(10).map(|session| session.name))
                    .hint("xamine apps")
            });
        }
        let mut candidates = self.unclosed();
        if candidates.len() > 1 {
            candidates = without_replaced(candidates);
            if candidates.iter().any(|session| session.preview_key().is_none()) {
                candidates.retain(|session| session.preview_key().is_none());
            }
        }
        match candidates.len() {
            0 => Err(error!(SessionNotFound, "there is no session")
                .hint("xamine launch PATH, or xamine attach PID")),
            1 => Ok(candidates.remove(0)),
            count => Err(error!(AmbiguousSession, "there are {count} sessions")
                .lines(candidates.iter().map(|session| {
                    let note = if session.run().is_serving() { "" } else { " (its app has ended)" };
                    format!("{}{note}", session.name)
                }))
                .hint("add --session NAME, or set XAMINE_SESSION")),
        }
    }

    /// Returns the first run of a session, whether its app started or not.
    pub fn run_named(&self, session: &str) -> Run {
        Run { folder: self.root.join(session).join("run-1") }
    }

    /// Works like [`Self::choose`], but returns the last session when all are closed.
    pub fn choose_or_last(&self, name: Option<&str>) -> Result<Session> {
        self.choose(name).or_else(|error| match error.code {
            ErrorCode::SessionNotFound if name.is_none() => {
                self.sessions(|_| true).pop().ok_or(error)
            }
            _ => Err(error),
        })
    }

    /// Reserves a name such as `orders-1`. Others see the session once it is saved.
    pub(crate) fn create(&self, app_name: &str, origin: Origin) -> Result<Session> {
        os::create_private_folders(&self.root)?;
        let stem = stem_of(app_name);
        let numbers = files::entries(&self.root).into_iter().filter_map(|folder| {
            let name = folder.file_name()?.to_str()?;
            name.strip_prefix(&stem)?.strip_prefix('-')?.parse::<u64>().ok()
        });
        let mut number = numbers.max().unwrap_or(0);
        self.prune();
        loop {
            number += 1;
            let name = format!("{stem}-{number}");
            let folder = self.root.join(&name);
            match os::create_private_folder(&folder) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => continue,
                created => created.cannot("create", &folder)?,
            }
            mark::create(&folder)?;
            let manifest = Manifest { started_unix_millis: clock::now_millis(), origin, run: 1 };
            return Ok(Session { name, folder, manifest });
        }
    }

    fn prune(&self) {
        let mut finished = self.sessions(|_| true);
        finished.retain(|session| {
            mark::is_marked(&session.folder)
                && !session.run().is_serving()
                && !session.run().has_keeper()
        });
        for session in finished.iter().rev().skip(FINISHED_SESSIONS_KEPT) {
            if !session.run().is_in_use() && !session.is_locked() {
                session.remove();
            }
        }
    }

    /// Names a new folder for the results of a run whose caller named none, and removes old ones.
    pub fn results_folder(&self) -> Result<PathBuf> {
        let folder = self.marked_folder(RESULTS_FOLDER)?;
        for path in all_but_newest(&folder, FINISHED_SESSIONS_KEPT) {
            _ = fs::remove_dir_all(path);
        }
        Ok(folder.join(random::name()?))
    }

    /// Returns the path that the caller named. Without one, it names a new file and removes old ones.
    pub fn output_path(named: Option<PathBuf>, extension: &str) -> Result<PathBuf> {
        if let Some(path) = named {
            return Ok(path);
        }
        let folder = Self::locate()?.marked_folder(OUTPUT_FOLDER)?;
        for path in all_but_newest(&folder, OUTPUT_FILES_KEPT) {
            _ = fs::remove_file(path);
        }
        Ok(folder.join(format!("{}.{extension}", random::name()?)))
    }
}

fn all_but_newest(folder: &Path, kept: usize) -> impl Iterator<Item = PathBuf> {
    let mut entries = mark::contents(folder);
    entries.sort_by_cached_key(|path| clock::modified_millis(path));
    entries.into_iter().rev().skip(kept)
}

/// An app that crashed beside a running one still counts, or the next command would silently go
/// to the other. One that ended before the newest running app started has been replaced.
fn without_replaced(mut sessions: Vec<Session>) -> Vec<Session> {
    let Some(newest_running) = sessions.iter().rev().find(|session| session.run().is_serving())
    else {
        return sessions.split_off(sessions.len() - 1);
    };
    let since = newest_running.manifest.started_unix_millis;
    sessions.retain(|session| {
        let run = session.run();
        run.is_serving()
            || run.ended_unix_millis().unwrap_or(session.manifest.started_unix_millis) > since
    });
    sessions
}

fn stem_of(app_name: &str) -> String {
    let first_word = app_name.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    let lowered = first_word.unwrap_or("app").to_lowercase();
    lowered.chars().filter(|c| c.is_alphanumeric()).take(24).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_app_gets_a_name_that_finds_its_session(app_name in "\\PC{0,40}") {
            let root = tempfile::tempdir().unwrap();
            let store = Store { root: root.path().to_owned() };
            let session = store.create(&app_name, Origin::Attached).unwrap();
            session.save().unwrap();
            prop_assert_eq!(store.choose(Some(&session.name)).unwrap().folder, session.folder);
        }
    }

    #[test]
    fn old_sessions_are_pruned_and_their_names_are_not_reused() {
        let root = tempfile::tempdir().unwrap();
        let store = Store { root: root.path().to_owned() };
        for _ in 0..30 {
            store.create("Orders.Avalonia", Origin::Attached).unwrap().save().unwrap();
        }
        assert_eq!(store.unclosed().len(), FINISHED_SESSIONS_KEPT + 1);
        assert_eq!(store.create("Orders", Origin::Attached).unwrap().name, "orders-31");
        assert_eq!(store.choose(Some("../x")).unwrap_err().code, ErrorCode::SessionNotFound);
    }
}
