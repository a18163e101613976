//! Waits for the files of a preview to change.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use sha2::{Digest, Sha256};
use xamine_base::{Progress, Result};
use xamine_session::{Session, preview::Sources};

const POLL: Duration = Duration::from_millis(100);

pub struct Watcher {
    session: Session,
    /// Those that no project has.
    others: Vec<PathBuf>,
    stamps: Sources,
    contents: BTreeMap<PathBuf, Vec<u8>>,
}

/// Files were written.
pub struct Change {
    /// Those whose content is another.
    pub files: Vec<PathBuf>,
}

fn digest(file: &Path) -> Vec<u8> {
    fs::read(file).map(|bytes| Sha256::digest(bytes).to_vec()).unwrap_or_default()
}

impl Watcher {
    /// What was written since `unix_millis` is its first change.
    pub fn new(session: Session, others: Vec<PathBuf>, unix_millis: u64) -> Self {
        let mut watcher =
            Self { session, others, stamps: Sources::default(), contents: BTreeMap::new() };
        watcher.take(watcher.look().before(unix_millis));
        watcher
    }

    /// It returns once nothing more has been written for `settle`. `None` at the deadline.
    pub fn next(
        &mut self,
        deadline: Instant,
        settle: Duration,
        progress: &Progress,
    ) -> Result<Option<Change>> {
        let (mut seen, mut since) = (self.stamps.clone(), Instant::now());
        while Instant::now() < deadline {
            progress.sleep(POLL)?;
            let now = self.look();
            if now != seen {
                (seen, since) = (now, Instant::now());
            } else if seen != self.stamps && since.elapsed() >= settle {
                return Ok(Some(self.take(seen)));
            }
        }
        Ok(None)
    }

    fn look(&self) -> Sources {
        let mut sources = self.session.sources().unwrap_or_default();
        self.others.iter().for_each(|file| sources.add(file.clone()));
        sources
    }

    fn take(&mut self, now: Sources) -> Change {
        let written: std::collections::BTreeSet<_> = now
            .files()
            .chain(self.stamps.files())
            .filter(|file| now.stamp_of(file) != self.stamps.stamp_of(file))
            .map(Path::to_owned)
            .collect();
        self.stamps = now;
        let differs = |file: &PathBuf| {
            let content = digest(file);
            self.contents.insert(file.clone(), content.clone()) != Some(content)
        };
        Change { files: written.into_iter().filter(differs).collect() }
    }
}
