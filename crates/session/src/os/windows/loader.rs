//! Loads a library into another process.

use std::{
    io,
    path::Path,
    ptr::{null, null_mut},
};

use windows_sys::Win32::{
    Foundation::WAIT_OBJECT_0,
    System::{
        Diagnostics::Debug::WriteProcessMemory,
        LibraryLoader::{GetModuleHandleW, GetProcAddress},
        Memory::{
            MEM_COMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAllocEx, VirtualFreeEx,
        },
        Threading::*,
    },
};

use super::handle::{Handle, check, wide};

/// Whether the process and this one are both 32-bit or both 64-bit.
pub(crate) fn has_own_word_size(pid: u32) -> io::Result<bool> {
    Ok(is_32_bit(pid)? == is_32_bit(std::process::id())?)
}

fn is_32_bit(pid: u32) -> io::Result<bool> {
    let process = Handle::of_process(pid, PROCESS_QUERY_INFORMATION)?;
    let mut emulated = 0;
    // SAFETY: the handle is open, with the right to query.
    check(unsafe { IsWow64Process(process.raw(), &mut emulated) }).map(|()| emulated != 0)
}

pub(crate) fn load_library(pid: u32, library: &Path) -> io::Result<()> {
    let rights = PROCESS_CREATE_THREAD
        | PROCESS_QUERY_INFORMATION
        | PROCESS_VM_OPERATION
        | PROCESS_VM_WRITE
        | PROCESS_VM_READ;
    let process = Handle::of_process(pid, rights)?;
    let path = wide(library);
    let bytes = size_of_val(path.as_slice());
    // SAFETY: kernel32 is at one address in all processes of an architecture, LoadLibraryW has a thread
    // routine's signature, and its argument is freed only once the thread has ended.
    unsafe {
        let load = GetProcAddress(
            GetModuleHandleW(wide("kernel32.dll").as_ptr()),
            c"LoadLibraryW".as_ptr().cast(),
        )
        .ok_or_else(io::Error::last_os_error)?;
        let routine = std::mem::transmute::<
            unsafe extern "system" fn() -> isize,
            unsafe extern "system" fn(*mut std::ffi::c_void) -> u32,
        >(load);
        let argument =
            VirtualAllocEx(process.raw(), null(), bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
        check(i32::from(!argument.is_null()))?;
        let thread = check(WriteProcessMemory(
            process.raw(),
            argument,
            path.as_ptr().cast(),
            bytes,
            null_mut(),
        ))
        .and_then(|()| {
            Handle::new(CreateRemoteThread(
                process.raw(),
                null(),
                0,
                Some(routine),
                argument,
                0,
                null_mut(),
            ))
        });
        if thread
            .as_ref()
            .is_ok_and(|thread| WaitForSingleObject(thread.raw(), 10_000) != WAIT_OBJECT_0)
        {
            return Err(io::ErrorKind::TimedOut.into());
        }
        VirtualFreeEx(process.raw(), argument, 0, MEM_RELEASE);
        thread.map(drop)
    }
}
