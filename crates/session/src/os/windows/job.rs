//! The keeper's job object: all that the app starts is in it, and ends when the keeper does.

use std::{
    os::windows::process::ExitStatusExt,
    process::ExitStatus,
    ptr::{null, null_mut},
    sync::{Mutex, OnceLock},
};

use windows_sys::Win32::{
    Foundation::WAIT_OBJECT_0,
    System::{JobObjects::*, Threading::*},
};

use super::handle::{Handle, check};

static JOB: OnceLock<Handle> = OnceLock::new();
static FOLLOWED: Mutex<Vec<(u32, Handle)>> = Mutex::new(Vec::new());

pub(crate) fn become_keeper() {
    // SAFETY: the limits are a live local of the size given.
    let join = || unsafe {
        let job = Handle::new(CreateJobObjectW(null(), null()))?;
        let mut limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION = std::mem::zeroed();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        check(SetInformationJobObject(
            job.raw(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        ))?;
        check(AssignProcessToJobObject(job.raw(), GetCurrentProcess())).map(|()| job)
    };
    if let Ok(job) = join() {
        _ = JOB.set(job);
    }
}

/// Lists the processes in this process's job, if it has made one.
pub(crate) fn job_members() -> Option<Vec<u32>> {
    #[repr(C)]
    struct List {
        assigned: u32,
        listed: u32,
        pids: [usize; 1024],
    }
    let job = JOB.get()?;
    let mut list = List { assigned: 0, listed: 0, pids: [0; 1024] };
    // SAFETY: the list is a live local of the size given.
    let is_listed = unsafe {
        QueryInformationJobObject(
            job.raw(),
            JobObjectBasicProcessIdList,
            (&raw mut list).cast(),
            size_of::<List>() as u32,
            null_mut(),
        ) != 0
    };
    is_listed.then(|| list.pids.iter().take(list.listed as usize).map(|pid| *pid as u32).collect())
}

/// Makes [`reap`] report the process.
pub(crate) fn follow(pid: u32) {
    if let (Ok(process), Ok(mut followed)) = (
        Handle::of_process(pid, PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE),
        FOLLOWED.lock(),
    ) {
        followed.push((pid, process));
    }
}

pub(crate) fn reap() -> Option<(u32, ExitStatus)> {
    let mut followed = FOLLOWED.lock().ok()?;
    let mut code = 0;
    // SAFETY: the handles are open, with the rights to wait and to query.
    let ended = followed.iter().position(|(_, process)| unsafe {
        WaitForSingleObject(process.raw(), 0) == WAIT_OBJECT_0
            && GetExitCodeProcess(process.raw(), &mut code) != 0
    })?;
    Some((followed.remove(ended).0, ExitStatus::from_raw(code)))
}
