//! Starts the probe through a native library, in Windows runtimes that take no startup hook.

use std::{fs::File, io::Read};

use xamine_base::prelude::*;

use crate::{Process, Run, os, probe_files};

const LOADER_FILE: &str = "xamine_loader.dll";

/// Makes the process load the loader, which starts the probe that is beside it.
pub(crate) fn inject(process: &Process, hook: &Path) -> Result<()> {
    process.require_own()?;
    let denied = |cause| {
        process
            .refusal("unreachable", &format!("did not take the loader: {cause}"))
            .hint("an app that runs as administrator needs Xamine to as well")
    };
    let pid = process.id.pid;
    if !os::has_own_word_size(pid).map_err(denied)? || has_other_machine_type(pid) {
        let architecture = std::env::consts::ARCH;
        let why = format!("is not an {architecture} process, as this Xamine and its loader are");
        let hint = "build the app for this architecture (set Prefer32Bit to false), or use a Xamine built for the app's";
        return Err(process.refusal("otherArchitecture", &why).hint(hint));
    }
    os::load_library(pid, &hook.with_file_name(LOADER_FILE)).map_err(denied)
}

/// Injects the loader into a launched .NET Framework app. Returns false while there is none.
pub(crate) fn inject_into_net_framework_app(run: &Run) -> Result<bool> {
    let has_wpf_on_net_framework = |process: &Process| {
        let modules = os::modules(process.id.pid).unwrap_or_default();
        let has = |name| modules.iter().any(|module| paths::is_named(module, &[name]));
        has("clr.dll") && has("wpfgfx_v0400.dll")
    };
    let Some(app) = run.kept_processes().into_iter().find(has_wpf_on_net_framework) else {
        return Ok(false);
    };
    inject(&app, &probe_files::for_net_framework(&probe_files::unpack()?))
        .map_err(|error| Error { code: ErrorCode::LaunchFailed, ..error })?;
    Ok(true)
}

/// On ARM, both x64 and ARM64 processes have 64 bits. The runtime's own file tells them apart.
fn has_other_machine_type(pid: u32) -> bool {
    let modules = os::modules(pid).unwrap_or_default();
    let runtime =
        modules.iter().find(|module| paths::is_named(module, &["coreclr.dll", "clr.dll"]));
    let theirs = runtime.and_then(|file| machine_type(file));
    let own = std::env::current_exe().ok().and_then(|file| machine_type(&file));
    theirs.zip(own).is_some_and(|(theirs, own)| theirs != own)
}

/// Reads the `Machine` field of a PE file's header.
fn machine_type(path: &Path) -> Option<[u8; 2]> {
    let mut header = [0; 1024];
    File::open(path).ok()?.read_exact(&mut header).ok()?;
    let start = u32::from_le_bytes(*header[0x3C..].first_chunk()?) as usize;
    header.get(start + 4..)?.first_chunk().copied()
}
