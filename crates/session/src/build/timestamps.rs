//! Makes the next build notice a source that was saved during this one.
//!
//! MSBuild skips work whose output is newer than its sources. An edit that comes after the compiler has read the
//! file is still older than the output. So the intermediate files are given the time at which the build started.

use std::fs::{self, File};

use walkdir::WalkDir;
use xamine_base::prelude::*;

/// This file exists while a build runs, and has the time of its start.
const START_FILE: &str = "build-started";

pub(super) fn dated_from_start<T>(folder: &Path, build: impl FnOnce() -> Result<T>) -> Result<T> {
    // A build that was killed could not do this itself.
    backdate(folder);
    files::write_atomically(&folder.join(START_FILE), b"")?;
    let result = build();
    backdate(folder);
    result
}

/// `bin` is left alone, since a project may fill it with links to the user's files.
fn backdate(folder: &Path) {
    let marker = folder.join(START_FILE);
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified());
    let Ok(started) = modified(&marker) else { return };
    for entry in WalkDir::new(folder.join("obj")).into_iter().flatten() {
        let path = entry.path();
        if entry.file_type().is_file() && modified(path).is_ok_and(|time| time > started) {
            let file = File::options().write(true).open(path);
            // A missing output is made again too.
            if file.and_then(|file| file.set_modified(started)).is_err() {
                _ = fs::remove_file(path);
            }
        }
    }
    _ = fs::remove_file(marker);
}
