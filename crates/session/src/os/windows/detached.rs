//! Starts a process that holds nothing of its caller's.

use std::{
    ffi::{OsStr, OsString},
    io,
    os::windows::process::ExitStatusExt,
    process::{Command, ExitStatus},
    ptr::{null, null_mut},
};

use windows_sys::Win32::{
    Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_OBJECT_0},
    System::{
        Console::{GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE},
        JobObjects::IsProcessInJob,
        Threading::*,
    },
};

use super::handle::{Handle, check, wide};

pub(crate) struct Detached {
    process: Handle,
    id: u32,
    /// A job that this process is in did not let it go, so it ends when that job is ended.
    pub is_in_callers_job: bool,
}

/// A child gets every inheritable handle, and a caller that reads our output would wait for it to end.
pub(crate) fn keep_streams_from_children() {
    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        // SAFETY: a handle that is not valid makes the call fail, and nothing else.
        unsafe { SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0) };
    }
}

/// Takes only the program, the arguments and the folder from `command`, whose own `spawn` would pass
/// on every handle that this process has inherited.
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Detached> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(quoted).collect::<Vec<_>>().join(OsStr::new(" "));
    let (program, folder) = (wide(command.get_program()), command.get_current_dir().map(wide));
    let start = STARTUPINFOW {
        cb: size_of::<STARTUPINFOW>() as u32,
        dwFlags: STARTF_USESTDHANDLES,
        ..Default::default()
    };
    let mut started = PROCESS_INFORMATION::default();
    // SAFETY: the texts end in NUL, and the records are live locals.
    let mut create = |flags| {
        check(unsafe {
            CreateProcessW(
                program.as_ptr(),
                wide(&line).as_mut_ptr(),
                null(),
                null(),
                0,
                flags,
                null(),
                folder.as_ref().map_or(null(), Vec::as_ptr),
                &start,
                &mut started,
            )
        })
    };
    // It waits until its job has been read, because it soon joins one of its own.
    let detached = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED;
    create(detached | CREATE_BREAKAWAY_FROM_JOB).or_else(|_| create(detached))?;
    let mut is_in_job = 0;
    // SAFETY: both handles are new, with all rights.
    unsafe {
        let (process, thread) = (Handle::new(started.hProcess)?, Handle::new(started.hThread)?);
        IsProcessInJob(process.raw(), null_mut(), &mut is_in_job);
        ResumeThread(thread.raw());
        Ok(Detached { process, id: started.dwProcessId, is_in_callers_job: is_in_job != 0 })
    }
}

/// The words are paths, which hold no quotes. Backslashes before the closing one are doubled.
fn quoted(word: &OsStr) -> OsString {
    let backslashes = word.as_encoded_bytes().iter().rev().take_while(|byte| **byte == b'\\');
    let end = format!("{}\"", r"\".repeat(backslashes.count()));
    ["\"".as_ref(), word, end.as_ref()].into_iter().collect()
}

impl Detached {
    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        let mut code = 0;
        // SAFETY: the handle is open, with all rights.
        unsafe {
            if WaitForSingleObject(self.process.raw(), 0) != WAIT_OBJECT_0 {
                return Ok(None);
            }
            check(GetExitCodeProcess(self.process.raw(), &mut code))?;
        }
        Ok(Some(ExitStatus::from_raw(code)))
    }
}
