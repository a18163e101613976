//! Makes the process `XAMINE_LOADER_PID` load the library `XAMINE_LOADER_PATH`, and exits with the
//! system's error code. Only a program of that process's architecture knows where its functions are.

#![no_std]
#![no_main]

use core::{
    ffi::c_void,
    ptr::{null, null_mut},
};

type Pointer = *mut c_void;

/// The rights to create a thread, to query, and to allocate, read and write memory.
const RIGHTS: u32 = 0x0002 | 0x0400 | 0x0008 | 0x0010 | 0x0020;
const COMMIT_AND_RESERVE: u32 = 0x3000;
const RELEASE: u32 = 0x8000;
const READ_AND_WRITE: u32 = 4;
const LOADED_WITHIN_MS: u32 = 10_000;
const ERROR_INVALID_PARAMETER: u32 = 87;
const ERROR_DLL_INIT_FAILED: u32 = 1114;
const ERROR_TIMEOUT: u32 = 1460;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn CreateRemoteThread(
        process: Pointer,
        security: Pointer,
        stack: usize,
        routine: Pointer,
        argument: Pointer,
        flags: u32,
        id: *mut u32,
    ) -> Pointer;
    fn ExitProcess(code: u32) -> !;
    fn GetEnvironmentVariableA(name: *const u8, value: *mut u8, capacity: u32) -> u32;
    fn GetEnvironmentVariableW(name: *const u16, value: *mut u16, capacity: u32) -> u32;
    fn GetExitCodeThread(thread: Pointer, code: *mut u32) -> i32;
    safe fn GetLastError() -> u32;
    fn GetModuleHandleA(name: *const u8) -> Pointer;
    fn GetProcAddress(module: Pointer, name: *const u8) -> Pointer;
    fn OpenProcess(rights: u32, inherits: i32, pid: u32) -> Pointer;
    fn VirtualAllocEx(
        process: Pointer,
        address: *const c_void,
        size: usize,
        kind: u32,
        protection: u32,
    ) -> Pointer;
    fn VirtualFreeEx(process: Pointer, address: Pointer, size: usize, kind: u32) -> i32;
    fn WaitForSingleObject(handle: Pointer, milliseconds: u32) -> u32;
    fn WriteProcessMemory(
        process: Pointer,
        address: Pointer,
        bytes: *const c_void,
        size: usize,
        written: *mut usize,
    ) -> i32;
}

#[unsafe(no_mangle)]
extern "C" fn main(_count: i32, _arguments: *const *const u8) -> i32 {
    let (mut digits, mut path) = ([0; 16], [0; 1024]);
    let path_name = b"XAMINE_LOADER_PATH\0".map(u16::from);
    // SAFETY: the names end in NUL, and the capacities are given.
    let (digit_count, path_length) = unsafe {
        (
            GetEnvironmentVariableA(
                c"XAMINE_LOADER_PID".as_ptr().cast(),
                digits.as_mut_ptr(),
                digits.len() as u32,
            ),
            GetEnvironmentVariableW(path_name.as_ptr(), path.as_mut_ptr(), path.len() as u32),
        )
    };
    let pid =
        digits.get(..digit_count as usize).and_then(|text| str::from_utf8(text).ok()?.parse().ok());
    let path = path.get(..=path_length as usize).filter(|path| path.len() > 1);
    let loaded =
        pid.zip(path).ok_or(ERROR_INVALID_PARAMETER).and_then(|(pid, path)| load(pid, path));
    loaded.err().unwrap_or(0) as i32
}

/// `path` ends in NUL. The handles close when this program ends.
fn load(pid: u32, path: &[u16]) -> Result<(), u32> {
    let made = |made: Pointer| if made.is_null() { Err(GetLastError()) } else { Ok(made) };
    let size = size_of_val(path);
    // SAFETY: kernel32 is at one address in all processes of an architecture, LoadLibraryW has a thread
    // routine's signature, and its argument is freed only once the thread has ended.
    unsafe {
        let kernel = GetModuleHandleA(c"kernel32.dll".as_ptr().cast());
        let routine = made(GetProcAddress(kernel, c"LoadLibraryW".as_ptr().cast()))?;
        let process = made(OpenProcess(RIGHTS, 0, pid))?;
        let argument =
            made(VirtualAllocEx(process, null(), size, COMMIT_AND_RESERVE, READ_AND_WRITE))?;
        let thread =
            match WriteProcessMemory(process, argument, path.as_ptr().cast(), size, null_mut()) {
                0 => Err(GetLastError()),
                _ => made(CreateRemoteThread(
                    process,
                    null_mut(),
                    0,
                    routine,
                    argument,
                    0,
                    null_mut(),
                )),
            };
        if thread.is_ok_and(|thread| WaitForSingleObject(thread, LOADED_WITHIN_MS) != 0) {
            return Err(ERROR_TIMEOUT);
        }
        VirtualFreeEx(process, argument, 0, RELEASE);
        // The thread's code is the low half of the library's address.
        let mut address = 0;
        GetExitCodeThread(thread?, &mut address);
        if address == 0 { Err(ERROR_DLL_INIT_FAILED) } else { Ok(()) }
    }
}

#[panic_handler]
fn exit(_: &core::panic::PanicInfo<'_>) -> ! {
    // SAFETY: the program holds nothing that outlives it.
    unsafe { ExitProcess(ERROR_INVALID_PARAMETER) }
}
