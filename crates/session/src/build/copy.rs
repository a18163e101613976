//! An app runs from a copy of its build, so that the next build cannot change the files under it.
//!
//! A copy keeps its path and the files that the app wrote in it, since .NET finds an app's settings by its path.

use std::{collections::BTreeMap, fs};

use walkdir::WalkDir;
use xamine_base::prelude::*;

use super::{
    BuildOutput,
    inputs::{Stamp, stamp_of},
};
use crate::{ProcessId, Run, storage};

const COPIES_FOLDER: &str = "apps";

/// What was copied, and for whom.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CopyRecord {
    run_folder: PathBuf,
    launcher: Option<ProcessId>,
    /// The stamps of the originals.
    files: BTreeMap<PathBuf, Stamp>,
}

impl CopyRecord {
    fn of(copy: &Path) -> Option<Self> {
        storage::read_record(&Self::path(copy)).ok()?
    }

    fn path(copy: &Path) -> PathBuf {
        copy.with_extension("files")
    }

    fn is_in_use(&self) -> bool {
        let run = Run { folder: self.run_folder.clone() };
        let is_starting = run.keeper_record().is_none()
            && run.config_path().exists()
            && run.exit_record().is_none()
            && !run.is_stop_requested()
            && self.launcher.is_some_and(ProcessId::is_running);
        is_starting || run.has_keeper() || run.process().is_some_and(ProcessId::is_running)
    }
}

/// Chooses among a build's own copies: the one that the session had before, or else the first that is free.
pub(super) fn choose(build_folder: &Path, run: &Run) -> PathBuf {
    let is_of_session = |copy: &PathBuf| {
        CopyRecord::of(copy).is_some_and(|record| {
            record.run_folder.parent() == run.folder.parent() && !record.is_in_use()
        })
    };
    let numbered = |number: usize| build_folder.join(COPIES_FOLDER).join(number.to_string());
    let existing = (1..).map(numbered).take_while(|copy| copy.exists()).collect_vec();
    let free = existing
        .iter()
        .find(|copy| is_of_session(copy))
        .or_else(|| existing.iter().find(|copy| !is_in_use(copy)));
    free.cloned().unwrap_or_else(|| numbered(existing.len() + 1))
}

/// Whether an app runs from one of the build's own copies.
pub(crate) fn has_running_copy(build_folder: &Path) -> bool {
    files::entries(&build_folder.join(COPIES_FOLDER)).iter().any(|copy| is_in_use(copy))
}

fn is_in_use(copy: &Path) -> bool {
    CopyRecord::of(copy).is_some_and(|record| record.is_in_use())
}

/// Brings `copy` up to date for `run`, and says whether it wrote any of the app's files.
pub(super) fn update(built: &BuildOutput, copy: &Path, run: &Run) -> Result<bool> {
    let output = &built.assembly.with_file_name("");
    let mut earlier = CopyRecord::of(copy).unwrap_or_default().files;
    let (mut copied, mut has_written) = (BTreeMap::new(), false);
    for entry in WalkDir::new(output).follow_links(true) {
        let entry = entry.map_err(std::io::Error::from).cannot("read", output)?;
        let relative = entry.path().strip_prefix(output).map_err(Error::internal)?;
        let target = copy.join(relative);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target).cannot("create", &target)?;
            continue;
        }
        let stamp = stamp_of(entry.path());
        let is_reset = built.always_copied.iter().any(|file| file == relative);
        if earlier.remove(relative) != stamp || is_reset || !target.exists() {
            _ = fs::remove_file(&target);
            // Native libraries are half of the bytes, and neither an edit nor the app changes them.
            let is_linked =
                relative.starts_with("runtimes") && fs::hard_link(entry.path(), &target).is_ok();
            if !is_linked {
                fs::copy(entry.path(), &target).cannot("write", &target)?;
            }
            has_written = true;
        }
        copied.extend(
            stamp.filter(|_| relative.to_str().is_some()).map(|stamp| (relative.to_owned(), stamp)),
        );
    }
    for dropped in earlier.keys() {
        _ = fs::remove_file(copy.join(dropped));
    }
    let record = CopyRecord {
        run_folder: run.folder.clone(),
        launcher: ProcessId::current(),
        files: copied,
    };
    storage::write_record(&CopyRecord::path(copy), &record).map(|()| has_written)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_follows_its_build_and_keeps_what_the_app_wrote() {
        let root = tempfile::tempdir().unwrap();
        let (output, copy) = (root.path().join("out"), root.path().join("copy"));
        let run = Run { folder: root.path().join("session/run-1") };
        let built = BuildOutput { assembly: output.join("App.dll"), ..Default::default() };
        for name in ["App.dll", "Old.dll", "settings.json"] {
            files::save(&output.join(name), "1").unwrap();
        }
        assert!(update(&built, &copy, &run).unwrap());
        assert!(!update(&built, &copy, &run).unwrap());

        fs::write(copy.join("settings.json"), "saved").unwrap();
        fs::write(copy.join("data.db"), "rows").unwrap();
        fs::write(output.join("App.dll"), "22").unwrap();
        fs::remove_file(output.join("Old.dll")).unwrap();
        update(&built, &copy, &run).unwrap();
        let texts = files::entries(&copy)
            .iter()
            .map(|file| fs::read_to_string(file).unwrap())
            .collect_vec();
        assert_eq!(texts, ["22", "rows", "saved"]);
    }
}
