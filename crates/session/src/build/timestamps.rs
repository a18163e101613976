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
    let entries = WalkDir::new(folder.join("obj")).into_iter().flatten();
    let written = entries
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| Some((modified(entry.path()).ok()?, entry.into_path())))
        .filter(|(time, _)| *time > started)
        .sorted()
        .chunk_by(|(time, _)| *time);
    // The files keep their order, since MSBuild compares them with each other too.
    for (rank, (_, of_one_time)) in (0..).zip(&written) {
        for (_, path) in of_one_time {
            let time = started + Duration::from_micros(rank);
            // A missing output is made again too.
            if File::options()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_modified(time))
                .is_err()
            {
                _ = fs::remove_file(path);
            }
        }
    }
    _ = fs::remove_file(marker);
}
