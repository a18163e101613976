//! What differs between operating systems. Both sides have the same functions.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code, reason = "Win32 has no safe interface")]
mod windows;

use std::path::Path;

use xamine_base::{IoContext, Result};

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

/// A private display, and how an app finds it.
pub(crate) struct Display {
    pub pid: u32,
    pub variables: [(&'static str, std::ffi::OsString); 2],
}

/// Each folder that it has to make is its owner's alone.
pub(crate) fn create_private_folders(path: &Path) -> Result<()> {
    let missing: Vec<_> = path
        .ancestors()
        .take_while(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
        .collect();
    let created = missing.into_iter().rev().try_for_each(|folder| {
        create_private_folder(folder)
            .or_else(|cause| if folder.is_dir() { Ok(()) } else { Err(cause) })
    });
    created.cannot("create", path)
}
