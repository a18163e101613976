//! Reads a user's file, which may be huge, endless, or a device that never answers.

use std::{
    fs,
    io::{self, Read},
    path::{Component, Path, Prefix},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use crate::{Error, IoContext, Result, error};

const LARGEST_MIB: u64 = 512;
const LONGEST_WAIT_FOR_PIPE: Duration = Duration::from_secs(30);

static REFUSES_PIPES: AtomicBool = AtomicBool::new(false);

/// A server calls this, because its stdin holds its client's messages and is no file's content.
pub fn refuse_pipes() {
    REFUSES_PIPES.store(true, Ordering::Relaxed);
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, LARGEST_MIB)
}

/// Reads a regular file, or a pipe that the shell has passed, such as `/dev/stdin`.
pub fn read_at_most(path: &Path, mebibytes: u64) -> Result<Vec<u8>> {
    let limit = mebibytes << 20;
    let bytes = if is_passed_pipe(path) {
        read_pipe(path, limit + 1)?
    } else {
        refuse_special(path)?;
        if fs::metadata(path).cannot("read", path)?.len() > limit {
            return Err(too_large(path, mebibytes));
        }
        read_start(path, limit + 1).cannot("read", path)?
    };
    if bytes.len() as u64 > limit { Err(too_large(path, mebibytes)) } else { Ok(bytes) }
}

pub fn too_large(path: &Path, mebibytes: u64) -> Error {
    error!(LimitExceeded, "{} is over the limit of {mebibytes} MiB", path.display())
        .hint("split it")
}

/// Refuses a device, a named pipe or a socket. It does not open it, since that alone can block.
pub fn refuse_special(path: &Path) -> Result<()> {
    let is_special = |found: fs::Metadata| !found.is_file() && !found.is_dir();
    if is_windows_device(path) || fs::metadata(path).is_ok_and(is_special) {
        return Err(error!(InvalidFile, "{} is a device or a pipe, not a file", path.display())
            .hint("save its content to a file, and name that"));
    }
    Ok(())
}

fn is_windows_device(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    matches!(path.components().next(), Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::DeviceNS(_)))
}

fn is_passed_pipe(path: &Path) -> bool {
    let names = ["/dev/stdin", "/dev/fd", "/proc/self/fd"];
    names.iter().any(|name| path.starts_with(name))
        && is_pipe(path)
        && !REFUSES_PIPES.load(Ordering::Relaxed)
}

#[cfg(unix)]
fn is_pipe(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    fs::metadata(path).is_ok_and(|found| found.file_type().is_fifo())
}

#[cfg(not(unix))]
fn is_pipe(_path: &Path) -> bool {
    false
}

/// A read cannot be interrupted, so it is left behind on its own thread if the writer stalls.
fn read_pipe(path: &Path, length: u64) -> Result<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    let owned = path.to_owned();
    thread::spawn(move || sender.send(read_start(&owned, length)));
    let read = receiver.recv_timeout(LONGEST_WAIT_FOR_PIPE).map_err(|_| {
        let seconds = LONGEST_WAIT_FOR_PIPE.as_secs();
        error!(InvalidFile, "the pipe {} did not end within {seconds} s", path.display())
            .hint("save its content to a file, and name that")
    })?;
    read.cannot("read", path)
}

fn read_start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    super::held::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorCode;

    #[test]
    fn a_file_is_read_up_to_its_limit_and_not_past_it() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 20).unwrap();
        assert_eq!(read_at_most(file.path(), 1).unwrap().len(), 1 << 20);
        file.as_file().set_len((1 << 20) + 1).unwrap();
        assert_eq!(read_at_most(file.path(), 1).unwrap_err().code, ErrorCode::LimitExceeded);
    }
}
