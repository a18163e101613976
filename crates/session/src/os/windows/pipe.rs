//! The client's end of a named pipe, with timeouts, which a plain file handle lacks.

use std::{
    fs::{File, OpenOptions},
    io::{self, Read, Write},
    os::windows::{fs::OpenOptionsExt, io::AsRawHandle},
    ptr::{null, null_mut},
};

use windows_sys::Win32::{
    Foundation::{
        ERROR_BROKEN_PIPE, ERROR_IO_PENDING, ERROR_OPERATION_ABORTED, ERROR_PIPE_BUSY, HANDLE,
        WAIT_OBJECT_0,
    },
    Storage::FileSystem::{FILE_FLAG_OVERLAPPED, ReadFile, SECURITY_IDENTIFICATION, WriteFile},
    System::{
        IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED},
        Pipes::GetNamedPipeServerProcessId,
        Threading::{CreateEventW, WaitForSingleObject},
    },
};
use xamine_base::prelude::*;

use super::{
    handle::{Handle, check},
    security::is_own_pid,
};

const TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct Stream {
    pipe: File,
    done: Handle,
    read_timeout: Duration,
}

/// Anyone can make a pipe of any name, so its server must be the process `server`, and the user's own.
pub(crate) fn connect(name: &Path, server: u32, read_timeout: Duration) -> io::Result<Stream> {
    let path = format!(r"\\.\pipe\{}", name.display());
    let started = Instant::now();
    let pipe = loop {
        match OpenOptions::new()
            .read(true)
            .write(true)
            .custom_flags(FILE_FLAG_OVERLAPPED)
            .security_qos_flags(SECURITY_IDENTIFICATION)
            .open(&path)
        {
            // The server is between two clients.
            Err(cause)
                if cause.raw_os_error() == Some(ERROR_PIPE_BUSY as i32)
                    && started.elapsed() < TIMEOUT =>
            {
                std::thread::sleep(Duration::from_millis(1))
            }
            opened => break opened?,
        }
    };
    let mut owner = 0;
    // SAFETY: the pipe is open, and CreateEventW returns a new handle.
    let done = unsafe {
        check(GetNamedPipeServerProcessId(pipe.as_raw_handle(), &mut owner))?;
        Handle::new(CreateEventW(null(), 1, 0, null()))?
    };
    if owner != server || !is_own_pid(owner) {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            format!("the pipe belongs to process {owner}, which is not the app"),
        ));
    }
    Ok(Stream { pipe, done, read_timeout })
}

impl Stream {
    /// Does not return until the system has let go of the buffer that `start` gave it.
    fn transfer(
        &self,
        timeout: Duration,
        start: impl FnOnce(HANDLE, *mut OVERLAPPED) -> i32,
    ) -> io::Result<usize> {
        let pipe = self.pipe.as_raw_handle();
        let has_code = |cause: &io::Error, code: u32| cause.raw_os_error() == Some(code as i32);
        let mut count = 0;
        // SAFETY: the operation has finished or been cancelled, and is waited for, before `state` goes.
        let finished = unsafe {
            let mut state = OVERLAPPED { hEvent: self.done.raw(), ..std::mem::zeroed() };
            match check(start(pipe, &mut state)) {
                Err(cause) if !has_code(&cause, ERROR_IO_PENDING) => Err(cause),
                _ => {
                    if WaitForSingleObject(self.done.raw(), timeout.as_millis() as u32)
                        != WAIT_OBJECT_0
                    {
                        CancelIoEx(pipe, &state);
                    }
                    check(GetOverlappedResult(pipe, &state, &mut count, 1))
                }
            }
        };
        match finished {
            Err(cause) if has_code(&cause, ERROR_OPERATION_ABORTED) => {
                Err(io::ErrorKind::TimedOut.into())
            }
            Err(cause) if has_code(&cause, ERROR_BROKEN_PIPE) => Ok(0),
            finished => finished.map(|()| count as usize),
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the buffer outlives the transfer.
        self.transfer(self.read_timeout, |pipe, state| unsafe {
            ReadFile(pipe, buffer.as_mut_ptr(), buffer.len() as u32, null_mut(), state)
        })
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the bytes outlive the transfer.
        self.transfer(TIMEOUT, |pipe, state| unsafe {
            WriteFile(pipe, bytes.as_ptr(), bytes.len() as u32, null_mut(), state)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
