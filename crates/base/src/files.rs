//! Reads, locks and atomic writes, with errors that name the file.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{Error, ErrorCode, IoContext, Progress, Result, paths::shown};

/// A reader sees the old file or the new one, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new()
        .make_in(folder, |draft| write_whole(folder, draft, bytes))
        .cannot("write", path)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error).cannot("write", path)
}

/// Where the system can, the file gets its name only when it is whole, so that a kill leaves no part of it.
fn write_whole(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    if write_unnamed_and_link(folder, path, bytes).is_ok() {
        return Ok(());
    }
    fs::File::create_new(path)?.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause)
            if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        read => read.map(Some).cannot("read", path),
    }
}

/// The lock lasts as long as the result, and no longer than this process.
pub fn lock(path: &Path, while_waiting: &str, progress: &Progress) -> Result<fs::File> {
    let file = fs::OpenOptions::new()
        .create(true)
        .truncate(false)
        .write(true)
        .open(path)
        .cannot("create", path)?;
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

/// The entries of a folder, in order. A folder that cannot be read has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn save(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).cannot("create", folder)?;
    }
    write_atomically(path, bytes.as_ref())
}

pub fn save_json(path: &Path, record: &impl serde::Serialize) -> Result<()> {
    save(path, serde_json::to_string_pretty(record).map_err(Error::internal)? + "\n")
}

/// For the formats of which there is one version so far.
pub fn require_version(version: u32, path: &Path) -> Result<()> {
    let message = || format!("{} was saved by a later Xamine", shown(path));
    if version > 1 {
        Err(Error::new(ErrorCode::InvalidFile, message()).hint("update Xamine"))
    } else {
        Ok(())
    }
}

#[cfg(target_os = "linux")]
fn write_unnamed_and_link(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = fs::File::from(open(folder, flags, Mode::from_raw_mode(0o666))?);
    file.write_all(bytes)?;
    Ok(linkat(
        CWD,
        format!("/proc/self/fd/{}", file.as_raw_fd()),
        CWD,
        path,
        AtFlags::SYMLINK_FOLLOW,
    )?)
}

#[cfg(not(target_os = "linux"))]
fn write_unnamed_and_link(_folder: &Path, _path: &Path, _bytes: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
