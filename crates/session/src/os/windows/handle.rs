use std::{
    ffi::OsStr,
    io,
    os::windows::{
        ffi::OsStrExt,
        io::{AsRawHandle, FromRawHandle, OwnedHandle},
    },
};

use windows_sys::Win32::{
    Foundation::{HANDLE, INVALID_HANDLE_VALUE},
    System::Threading::OpenProcess,
};

/// A handle that is closed when it is dropped.
pub(super) struct Handle(OwnedHandle);

impl Handle {
    /// # Safety
    /// `raw` is what a function has just returned: a handle that nothing else owns, or its sign of failure.
    pub unsafe fn new(raw: HANDLE) -> io::Result<Self> {
        if raw.is_null() || raw == INVALID_HANDLE_VALUE {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the caller's promise.
        Ok(Self(unsafe { OwnedHandle::from_raw_handle(raw) }))
    }

    pub fn of_process(pid: u32, rights: u32) -> io::Result<Self> {
        // SAFETY: OpenProcess returns a new handle.
        unsafe { Self::new(OpenProcess(rights, 0, pid)) }
    }

    pub fn raw(&self) -> HANDLE {
        self.0.as_raw_handle()
    }
}

pub(super) fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

pub(super) fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
