//! Has a process of the user's own load the loader, which starts the probe that lies beside it.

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
use xamine_base::{Error, ErrorCode, Result, paths};

use super::handle::{Handle, check, wide};
use crate::{Process, Run, probe_files};

pub(crate) fn run_loader(process: &Process, hook: &Path) -> Result<()> {
    let refusal = |reason, why: String, hint: &str| {
        Error::new(ErrorCode::AttachFailed, format!("{process} {why}")).reason(reason).hint(hint)
    };
    if !process.is_own {
        return Err(refusal(
            "otherUser",
            "belongs to another user".to_owned(),
            "run Xamine as that user",
        ));
    }
    let rights = PROCESS_CREATE_THREAD
        | PROCESS_QUERY_INFORMATION
        | PROCESS_VM_OPERATION
        | PROCESS_VM_WRITE
        | PROCESS_VM_READ;
    let denied = |cause: io::Error| {
        refusal(
            "unreachable",
            format!("did not take the loader: {cause}"),
            "an app that runs as administrator needs Xamine to as well",
        )
    };
    let target = Handle::of_process(process.id.pid, rights).map_err(denied)?;
    let own = Handle::of_process(std::process::id(), PROCESS_QUERY_INFORMATION).map_err(denied)?;
    if is_32_bit(&target).map_err(denied)? != is_32_bit(&own).map_err(denied)?
        || is_of_another_machine(process)
    {
        let why = format!(
            "is not an {} process, as this Xamine and its loader are",
            std::env::consts::ARCH
        );
        return Err(refusal(
            "otherArchitecture",
            why,
            "build the app for this architecture (set Prefer32Bit to false), or use a Xamine built for the app's",
        ));
    }
    load_library(target, &hook.with_file_name(probe_files::LOADER_FILE)).map_err(denied)
}

/// .NET Framework has no startup hooks. True once the loader has gone into the launched app.
pub(crate) fn load_probe_where_hooks_do_not_run(run: &Run) -> Result<bool> {
    let has_wpf_on_net_framework = |pid| {
        let modules = super::modules(pid).unwrap_or_default();
        [["clr.dll"], ["wpfgfx_v0400.dll"]]
            .iter()
            .all(|name| modules.iter().any(|module| paths::is_named(module, name)))
    };
    let Some(app) = run
        .kept_processes()
        .into_iter()
        .find(|id| has_wpf_on_net_framework(id.pid))
        .and_then(|id| Process::find(id.pid))
    else {
        return Ok(false);
    };
    run_loader(&app, &probe_files::for_net_framework(&probe_files::unpack()?))
        .map_err(|error| Error { code: ErrorCode::LaunchFailed, ..error })?;
    Ok(true)
}

fn is_32_bit(process: &Handle) -> io::Result<bool> {
    let mut emulated = 0;
    // SAFETY: the handle is open, with the right to query.
    check(unsafe { IsWow64Process(process.raw(), &mut emulated) }).map(|()| emulated != 0)
}

/// On ARM, both x64 and ARM64 processes have 64 bits. The runtime's own file tells them apart.
fn is_of_another_machine(process: &Process) -> bool {
    let machine = |path: &Path| {
        let mut header = [0; 1024];
        io::Read::read_exact(&mut std::fs::File::open(path).ok()?, &mut header).ok()?;
        let start = u32::from_le_bytes(*header[0x3C..].first_chunk()?) as usize;
        header.get(start + 4..)?.first_chunk::<2>().copied()
    };
    let runtime = super::modules(process.id.pid)
        .unwrap_or_default()
        .into_iter()
        .find(|module| paths::is_named(module, &["coreclr.dll", "clr.dll"]));
    matches!((runtime.as_deref().and_then(machine), std::env::current_exe().ok().as_deref().and_then(machine)), (Some(theirs), Some(own)) if theirs != own)
}

/// Takes the handle, so that it is closed as soon as the library is in.
fn load_library(process: Handle, library: &Path) -> io::Result<()> {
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
