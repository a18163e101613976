//! Reads, locks and atomic writes, with errors that name the file.

mod held;
mod input;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{Error, IoContext, Progress, Result, error, paths::shown};

pub(crate) use held::may_be_held;
pub use held::replace;
pub use input::{read, read_at_most, refuse_pipes, refuse_special, too_large};

/// Replaces a file so that a reader sees the old content or the new, and never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = || {
        let mut draft =
            tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
        draft.write_all(bytes)?;
        put_in_place(draft.into_temp_path(), path)
    };
    write().cannot("write", path)
}

/// The draft is removed if it cannot take the file's place.
fn put_in_place(mut draft: tempfile::TempPath, path: &Path) -> io::Result<()> {
    replace(&draft, path).map(|()| draft.disable_cleanup(true))
}

/// Replaces a user's file atomically. It keeps its permissions, and stays a link if it is one.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<()> {
    let Ok(real) = crate::paths::canonicalize(path) else { return save(path, bytes) };
    let permissions = real.metadata().cannot("read", path)?.permissions();
    let write = || {
        if permissions.readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        // The file may hold secrets, and on Unix only its owner can read this kind of draft.
        let mut draft =
            tempfile::Builder::new().make_in(real.with_file_name(""), create_private)?;
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        put_in_place(draft.into_temp_path(), &real)?;
        fs::set_permissions(&real, permissions)
    };
    write().cannot("write", path)
}

/// A `NamedTempFile` of the usual kind would keep Windows' mark of a temporary file when it is renamed.
fn create_private(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Reads a file that belongs to another tool, such as a project or a log. Invalid bytes become
/// U+FFFD, so text that is typed, shown as the user's or written back needs [`crate::Encoding::decode`].
pub fn read_text_lossy(path: &Path) -> Result<String> {
    let bytes = read(path)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Reads JSON that another tool wrote. Returns `None` when it is missing or does not parse.
pub fn read_json_lossy<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_str(&read_text_lossy(path).ok()?).ok()
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    let is_missing = |cause: io::Error| {
        matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
    };
    let is_absent = || fs::metadata(path).is_err_and(is_missing);
    if is_absent() {
        return Ok(None);
    }
    // Another process may remove the file while it is being opened.
    read(path).map(Some).or_else(|error| if is_absent() { Ok(None) } else { Err(error) })
}

/// Waits for an exclusive lock, which lasts until the file is dropped or this process ends.
pub fn lock(path: &Path, while_waiting: &str, progress: &Progress) -> Result<fs::File> {
    let file = fs::File::options().create(true).truncate(false).write(true).open(path);
    let file = file.cannot("create", path)?;
    let try_lock = || match file.try_lock() {
        Ok(()) => Ok(Some(())),
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        Err(fs::TryLockError::Error(cause)) => Err(cause).cannot("lock", path),
    };
    if try_lock()?.is_none() {
        progress.report(while_waiting);
        progress.wait_for(std::time::Duration::MAX, try_lock)?;
    }
    Ok(file)
}

pub fn is_locked(path: &Path) -> bool {
    fs::File::open(path).is_ok_and(|file| file.try_lock_shared().is_err())
}

/// Lists a folder's entries in order. A folder that cannot be read has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Writes a file atomically, and creates its folder if needed.
pub fn save(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).cannot("create", folder)?;
    }
    write_atomically(path, bytes.as_ref())
}

pub fn save_json(path: &Path, record: &impl serde::Serialize) -> Result<()> {
    save(path, serde_json::to_string_pretty(record).map_err(Error::internal)? + "\n")
}

/// Refuses a file whose format is newer than version 1, the only one so far.
pub fn require_version(version: u32, path: &Path) -> Result<()> {
    if version > 1 {
        return Err(error!(InvalidFile, "{} was saved by a later Xamine", shown(path))
            .hint("update Xamine"));
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_rewritten_file_keeps_its_link_and_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("new/file"), folder.path().join("link"));
        rewrite(&file, b"old").unwrap();
        symlink(&file, &link).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        rewrite(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);

        fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
        assert_eq!(rewrite(&link, b"newer").unwrap_err().code, crate::ErrorCode::IoError);
        assert_eq!(fs::read(&file).unwrap(), b"new");
    }
}
