mod desktop;
mod detached;
mod environment;
mod handle;
mod job;
mod pipe;
mod security;

use std::{ffi::OsString, os::windows::ffi::OsStringExt, process::ExitStatus};

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::{
    Diagnostics::ToolHelp::{
        CreateToolhelp32Snapshot, MODULEENTRY32W, Module32FirstW, Module32NextW, TH32CS_SNAPMODULE,
        TH32CS_SNAPMODULE32,
    },
    Threading::{
        GetProcessTimes, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_TERMINATE, TerminateProcess,
    },
};
use xamine_base::{prelude::*, random};

use handle::Handle;

pub(crate) use desktop::Screen;
pub(crate) use detached::{keep_streams_from_children, spawn_detached};
pub(crate) use environment::restore_environment;
pub(crate) use job::{become_keeper, follow, job_members, reap};
pub(crate) use pipe::connect;
pub(crate) use security::{create_private_folder, is_elevated, is_own};

/// A file inherits its permissions from its folder, which must be a private one.
pub(crate) fn owner_only() -> std::fs::OpenOptions {
    std::fs::OpenOptions::new()
}

pub(crate) fn new_endpoint(_run_folder: &Path) -> Result<PathBuf> {
    Ok(format!("xamine-{}", hex::encode(random::bytes::<16>()?)).into())
}

/// A pipe goes with its last handle.
pub(crate) fn remove_endpoint(_endpoint: &Path) {}

pub(crate) fn diagnostics_endpoints(pid: u32, _app_temp_folder: Option<&str>) -> Vec<PathBuf> {
    vec![format!("dotnet-diagnostic-{pid}").into()]
}

pub(crate) fn pipe_endpoints(pipe: &str, _app_temp_folder: Option<&str>) -> Vec<PathBuf> {
    vec![pipe.into()]
}

pub(crate) fn start_display(_folder: &Path) -> Result<super::Display> {
    Err(Error::internal("Windows has no private displays"))
}

pub(crate) fn link_folder(target: &Path, link: &Path) -> Result<()> {
    std::os::windows::fs::symlink_dir(target, link).cannot("create", link)
}

pub(crate) fn signal_of(_status: ExitStatus) -> Option<i32> {
    None
}

/// Windows has no gentler way to end an app, because the app may answer a close with a dialog.
pub(crate) fn end_process(pid: u32, _forcibly: bool) {
    if let Ok(process) = Handle::of_process(pid, PROCESS_TERMINATE) {
        // SAFETY: the handle is open, with the right to terminate.
        unsafe { TerminateProcess(process.raw(), 1) };
    }
}

pub(crate) fn modules(pid: u32) -> Option<Vec<PathBuf>> {
    // SAFETY: the entry has its size filled in, and the snapshot stays open while it is read.
    unsafe {
        // A snapshot fails while the process is loading a module.
        let snapshot = (0..5).find_map(|_| {
            Handle::new(CreateToolhelp32Snapshot(TH32CS_SNAPMODULE | TH32CS_SNAPMODULE32, pid)).ok()
        })?;
        let mut entry =
            MODULEENTRY32W { dwSize: size_of::<MODULEENTRY32W>() as u32, ..std::mem::zeroed() };
        let mut paths = Vec::new();
        let mut has_entry = Module32FirstW(snapshot.raw(), &mut entry);
        while has_entry != 0 {
            paths.push(
                OsString::from_wide(
                    entry.szExePath.split(|unit| *unit == 0).next().unwrap_or_default(),
                )
                .into(),
            );
            has_entry = Module32NextW(snapshot.raw(), &mut entry);
        }
        Some(paths)
    }
}

/// The processes of one user share a file system.
pub(crate) fn sees_same_file(_pid: u32, path: &Path) -> bool {
    path.is_file()
}

/// Returns when a process was created, in units of 100 ns. The process list has only whole seconds.
pub(crate) fn exact_start(pid: u32) -> Option<u64> {
    let process = Handle::of_process(pid, PROCESS_QUERY_LIMITED_INFORMATION).ok()?;
    let [mut created, mut exited, mut kernel, mut user] =
        [FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 }; 4];
    // SAFETY: the handle is open, with the right to query, and the times are live locals.
    let is_read = unsafe {
        GetProcessTimes(process.raw(), &mut created, &mut exited, &mut kernel, &mut user)
    } != 0;
    is_read.then(|| u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime))
}

/// A pipe goes with its last handle, so the runtime leaves no files.
pub(crate) fn runtime_pipes(_process: &crate::Process) -> Vec<PathBuf> {
    Vec::new()
}

/// The keeper's job holds its processes, so no session is needed to find them.
pub(crate) fn session_of(_pid: u32) -> Option<u32> {
    None
}
