//! Waits for the sources of a preview or an app to change.
//!
//! The system's notifications only say when to look. What changed is found by comparing the sources,
//! so it does not matter how an editor saves a file.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use sha2::{Digest, Sha256};
use xamine_base::{Progress, prelude::*};
use xamine_session::Session;

use crate::{
    host,
    sources::{Searched, Sources},
};

/// Notifications are gathered for this long, because one save causes several.
const BATCH: Duration = Duration::from_millis(50);

pub struct Watcher {
    scan: Box<dyn Fn() -> Sources>,
    /// The sources as they were at the last change that was returned.
    reported: Sources,
    digests: BTreeMap<PathBuf, Vec<u8>>,
    is_notified: Arc<AtomicBool>,
    subscription: Option<RecommendedWatcher>,
}

impl Watcher {
    /// Watches the session's sources and some other files. What was written since `unix_millis` counts as a change.
    pub fn new(session: Session, other_files: &[PathBuf], unix_millis: u64) -> Result<Self> {
        let other_files: Vec<_> =
            other_files.iter().map(|file| paths::absolute(file)).try_collect()?;
        let scan = move || {
            // A build may have added projects.
            let mut sources = Sources::of(&host::projects_of(&session));
            for file in &other_files {
                sources.add(file);
            }
            sources
        };
        Ok(Self::of(Box::new(scan), unix_millis))
    }

    /// Watches the sources of these projects, from now on.
    pub fn of_projects(projects: Vec<PathBuf>) -> Self {
        Self::of(Box::new(move || Sources::of(&projects)), u64::MAX)
    }

    fn of(scan: Box<dyn Fn() -> Sources>, unix_millis: u64) -> Self {
        let reported = scan().before(unix_millis);
        let digests = reported.files().map(|file| (file.to_owned(), digest(file))).collect();
        Self { scan, reported, digests, is_notified: Arc::default(), subscription: None }
    }

    /// Waits until files were written and then left alone for `settle`, or returns `None` at the deadline.
    ///
    /// The result lists the files whose content changed, and is empty if a save changed nothing.
    pub fn wait(
        &mut self,
        deadline: Instant,
        settle: Duration,
        progress: &Progress,
    ) -> Result<Option<Vec<PathBuf>>> {
        let mut current = self.subscribe_and_scan()?;
        let mut has_writes = !current.changed_since(&self.reported).is_empty();
        let mut last_write = Instant::now();
        while Instant::now() < deadline {
            progress.sleep(BATCH)?;
            if self.is_notified.swap(false, Ordering::Relaxed) {
                let previous = mem::replace(&mut current, self.subscribe_and_scan()?);
                if !current.changed_since(&previous).is_empty() {
                    has_writes = !current.changed_since(&self.reported).is_empty();
                    last_write = Instant::now();
                    continue;
                }
            }
            if has_writes && last_write.elapsed() >= settle {
                return Ok(Some(self.report(current)));
            }
        }
        Ok(None)
    }

    /// Subscribes again, since folders may have been added or replaced. The second scan finds what
    /// was written before the subscription began.
    fn subscribe_and_scan(&mut self) -> Result<Sources> {
        let subscription =
            subscribe((self.scan)().searched, self.is_notified.clone()).map_err(|cause| {
                error!(IoError, "cannot watch the files: {cause}")
                    .hint("close other programs that watch files, or raise the system's limit")
            })?;
        self.subscription = Some(subscription);
        Ok((self.scan)())
    }

    fn report(&mut self, current: Sources) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for file in current.changed_since(&self.reported) {
            let digest = digest(&file);
            if self.digests.insert(file.clone(), digest.clone()) != Some(digest) {
                changed.push(file);
            }
        }
        self.reported = current;
        changed
    }
}

/// Watches folders, not files, so that a file that is new or replaced is seen. No folder is watched
/// recursively, which keeps `bin`, `obj` and `node_modules` out.
fn subscribe(
    searched: Searched,
    is_notified: Arc<AtomicBool>,
) -> notify::Result<RecommendedWatcher> {
    let parents = searched
        .paths
        .iter()
        .filter_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()));
    let folders: BTreeSet<_> =
        parents.map(Path::to_owned).chain(searched.folders.clone()).collect();
    let is_relevant = move |changed: &PathBuf| {
        changed.parent().is_some_and(|folder| searched.folders.contains(folder))
            || searched.paths.iter().any(|path| path.starts_with(changed))
    };
    let on_event = move |event: notify::Result<notify::Event>| {
        // An error may mean that events were lost.
        if event.map_or(true, |event| event.need_rescan() || event.paths.iter().any(&is_relevant)) {
            is_notified.store(true, Ordering::Relaxed);
        }
    };
    let mut watcher =
        RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))?;
    for folder in folders {
        // A folder that is gone, or that the user cannot list, has no sources to watch.
        if let Err(error) = watcher.watch(&folder, RecursiveMode::NonRecursive)
            && folder.read_dir().is_ok()
        {
            return Err(error);
        }
    }
    Ok(watcher)
}

/// A file that cannot be read has an empty digest.
fn digest(file: &Path) -> Vec<u8> {
    files::read(file).map(|bytes| Sha256::digest(bytes).to_vec()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::{fs, sync::mpsc, thread};

    use super::*;
    use crate::fixture::Workspace;

    /// Makes the edit once the watcher is idle, so that only a notification can reveal it.
    fn changes_after(workspace: &Workspace, edit: impl FnOnce() + Send) -> Vec<PathBuf> {
        let (scanned, scans) = mpsc::channel();
        let (project, data) = (workspace.path("App/App.csproj"), workspace.path("Data/new/a.json"));
        let scan = move || {
            let mut sources = Sources::of(std::slice::from_ref(&project));
            sources.add(&data);
            _ = scanned.send(());
            sources
        };
        let mut watcher = Watcher::of(Box::new(scan), u64::MAX);
        thread::scope(|scope| {
            scope.spawn(move || {
                // There is one scan when the watcher is made, and two when it begins to wait.
                scans.iter().take(3).for_each(drop);
                edit();
            });
            let deadline = Instant::now() + Duration::from_secs(30);
            watcher.wait(deadline, 4 * BATCH, &Progress::default()).unwrap().unwrap()
        })
    }

    #[test]
    fn new_and_edited_files_are_seen() {
        let workspace = Workspace::new();
        for (name, text) in [
            ("App/Views/New/A.axaml", "a"),
            ("App/Views/New/A.axaml", "ab"),
            ("Lib/A.cs", "a"),
            ("Shared/Linked.xaml", "a"),
            ("Directory.Build.props", "a"),
            ("Data/new/a.json", "a"),
        ] {
            assert_eq!(
                changes_after(&workspace, || workspace.write(name, text)),
                [workspace.path(name)]
            );
        }
    }

    #[test]
    fn a_save_by_rename_and_a_removal_are_seen() {
        let workspace = Workspace::new();
        let view = [workspace.path("App/A.axaml")];
        workspace.write("App/A.axaml", "old");
        let save = || {
            workspace.write("App/.A.axaml.tmp", "newer");
            fs::rename(workspace.path("App/.A.axaml.tmp"), &view[0]).unwrap();
        };
        assert_eq!(changes_after(&workspace, save), view);
        assert_eq!(changes_after(&workspace, || fs::remove_file(&view[0]).unwrap()), view);
    }

    #[test]
    fn a_save_that_changes_nothing_lists_no_file() {
        let workspace = Workspace::new();
        let touch = || {
            let file =
                fs::File::options().write(true).open(workspace.path("Lib/Lib.csproj")).unwrap();
            file.set_modified(std::time::UNIX_EPOCH).unwrap();
        };
        assert!(changes_after(&workspace, touch).is_empty());
    }
}
