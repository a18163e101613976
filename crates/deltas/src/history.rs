//! The updates that an app has taken, with their texts, so that a new compiler can arrive at the same state.

use sha2::{Digest, Sha256};
use xamine_base::prelude::*;
use xamine_protocol::ChangedSource;
use xamine_session::storage;

use crate::CodeFile;

const FILE: &str = "history.json";

pub(crate) struct History {
    folder: PathBuf,
    record: Record,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    updates: Vec<AppliedUpdate>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AppliedUpdate {
    /// All sources that differed from the build at the time.
    pub changed: Vec<ChangedSource>,
    pub digest: String,
}

impl History {
    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE).exists()
    }

    /// Reads the first `count` updates, or returns `None` if fewer are known.
    pub fn read(folder: &Path, count: u32) -> Result<Option<Self>> {
        let mut record: Record = storage::read_record(&folder.join(FILE))?.unwrap_or_default();
        let is_complete = record.updates.len() >= count as usize;
        record.updates.truncate(count as usize);
        Ok(is_complete.then(|| Self { folder: folder.to_owned(), record }))
    }

    pub fn updates(&self) -> &[AppliedUpdate] {
        &self.record.updates
    }

    pub fn count(&self) -> u32 {
        self.record.updates.len() as u32
    }

    /// Whether these are the sources that the app runs.
    pub fn ends_with(&self, changed: &[ChangedSource]) -> bool {
        self.updates().last().map_or(&[][..], |last| &last.changed) == changed
    }

    pub fn append(mut self, update: AppliedUpdate) -> Result<()> {
        self.record.updates.push(update);
        storage::write_record(&self.folder.join(FILE), &self.record)
    }

    /// Writes each text to a file that is named after its content.
    pub fn store(&self, files: &[CodeFile]) -> Result<Vec<ChangedSource>> {
        let store = |text: &Vec<u8>| {
            let name = format!("{}.txt", hex::encode(&Sha256::digest(text)[..16]));
            let path = self.folder.join(&name);
            if !path.exists() {
                files::write_atomically(&path, text)?;
            }
            Ok::<_, Error>(name)
        };
        let differing = files.iter().filter(|file| file.built != file.current);
        differing
            .sorted_by_key(|file| &file.path)
            .map(|file| {
                Ok(ChangedSource {
                    path: file.path.to_string_lossy().into_owned(),
                    built: file.built.as_ref().map(store).transpose()?,
                    current: file.current.as_ref().map(store).transpose()?,
                    project: None,
                })
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;

    fn file(name: &str, current: &[u8]) -> CodeFile {
        CodeFile { path: name.into(), built: Some(b"built".into()), current: Some(current.into()) }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn it_has_only_the_updates_that_the_app_took(steps in vec((any::<u8>(), any::<bool>()), 0..8)) {
            let folder = tempfile::tempdir().unwrap();
            let mut taken = Vec::new();
            for (text, is_taken) in steps {
                let history = History::read(folder.path(), taken.len() as u32).unwrap().unwrap();
                prop_assert_eq!(history.updates(), &taken);
                let changed = history.store(&[file("A.cs", &[text])]).unwrap();
                let update = AppliedUpdate { changed, digest: text.to_string() };
                history.append(update.clone()).unwrap();
                if is_taken {
                    taken.push(update);
                }
            }
            prop_assert!(History::read(folder.path(), taken.len() as u32 + 2).unwrap().is_none());
        }
    }

    #[test]
    fn the_order_of_files_and_those_that_equal_the_build_do_not_count() {
        let folder = tempfile::tempdir().unwrap();
        let history = History::read(folder.path(), 0).unwrap().unwrap();
        assert!(history.ends_with(&history.store(&[file("A.cs", b"built")]).unwrap()));

        let [a, b] = [file("A.cs", b"\xFF\xFEa\0"), file("B.cs", b"b")];
        let stored = history.store(&[b.clone(), a.clone()]).unwrap();
        assert_eq!(stored, history.store(&[a.clone(), b]).unwrap());
        assert!(!history.ends_with(&stored));
        let text = std::fs::read(folder.path().join(stored[0].current.as_ref().unwrap())).ok();
        assert_eq!(text, a.current);
    }
}
