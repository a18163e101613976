//! What differs between operating systems. Both sides have the same functions, except for
//! the repairs that only Windows needs.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
#[allow(unsafe_code, reason = "Win32 has no safe interface")]
mod windows;

use std::process::{Command, Stdio};

use xamine_base::prelude::*;

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

/// Windows apps run under Wine.
pub(crate) const NEEDS_WINE: bool = cfg!(unix);
/// The system has .NET Framework, and the loader that starts the probe in it.
pub(crate) const HAS_NET_FRAMEWORK: bool = cfg!(windows);
/// An app can be given an X server of its own.
pub(crate) const HAS_PRIVATE_DISPLAYS: bool = cfg!(target_os = "linux");
pub(crate) const PATH_LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// Starts a helper that outlives this command, and returns its process id.
pub(crate) fn spawn_helper(command: &mut Command) -> std::io::Result<u32> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Ctrl+C in the caller's terminal must not end it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let child = spawn_detached(command)?;
    let pid = child.id();
    // A long-lived caller must not collect zombies.
    #[cfg(unix)]
    std::thread::spawn(move || { child }.wait());
    Ok(pid)
}

/// A private display, and how an app finds it.
pub(crate) struct Display {
    pub pid: u32,
    pub variables: [(&'static str, std::ffi::OsString); 2],
}

/// Creates a folder and its parents. Only the user can open those that this creates.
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
