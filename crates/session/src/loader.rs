//! Starts the probe through a native library, in Windows runtimes that take no startup hook.
//! The library, and the program that injects it, have the app's architecture and not Xamine's.

use std::{
    fs::File,
    io::{self, Read},
    process::{Command, Stdio},
};

use strum::Display;
use xamine_base::prelude::*;

use crate::{Process, Run, elevation, os, probe_files};

#[derive(Debug, Clone, Copy, PartialEq, Display)]
#[strum(serialize_all = "lowercase")]
enum Architecture {
    X86,
    X64,
    Arm64,
}

/// Makes the process load the loader, which starts the probe that is beside it.
pub(crate) fn inject(process: &Process, hook: &Path) -> Result<()> {
    process.require_own()?;
    let modules = os::modules(process.id.pid);
    let (injector, library) = files_for(modules.as_deref(), process.program.as_deref(), hook)
        .map_err(|obstacle| obstacle.error(process))?;
    let mut command = Command::new(&injector);
    command
        .env("XAMINE_LOADER_PID", process.id.pid.to_string())
        .env("XAMINE_LOADER_PATH", library)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let status = command.status().cannot("run", &injector)?;
    if status.success() {
        return Ok(());
    }
    let cause = io::Error::from_raw_os_error(status.code().unwrap_or_default());
    Err(process
        .refusal("unreachable", &format!("did not take the loader: {cause}"))
        .hint(elevation::hint_for(&cause).unwrap_or("resume it if it is suspended")))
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

#[derive(Debug, PartialEq)]
enum Obstacle {
    /// The runtime is a part of the executable, which does not export its host.
    NoRuntimeFile,
    NoLoader(Option<Architecture>),
}

impl Obstacle {
    fn error(self, process: &Process) -> Error {
        match self {
            Self::NoRuntimeFile => process
                .refusal(
                    "oldRuntime",
                    "is a self-contained single file, which can be attached to only from .NET 8 on",
                )
                .hint("use xamine launch"),
            Self::NoLoader(architecture) => {
                let name =
                    architecture.map_or("its architecture".to_owned(), |own| own.to_string());
                process
                    .refusal(
                        "otherArchitecture",
                        &format!("needs a loader for {name}, which this build of Xamine lacks"),
                    )
                    .hint("use the release of Xamine for this machine, or build the app for x64")
            }
        }
    }
}

/// Returns the injector and the loader for a process. An AnyCPU executable does not show the
/// architecture that it runs in, so the runtime's own file is read if the modules are known.
fn files_for(
    modules: Option<&[PathBuf]>,
    program: Option<&Path>,
    hook: &Path,
) -> Result<(PathBuf, PathBuf), Obstacle> {
    let is_runtime = |module: &&PathBuf| paths::is_named(module, &["coreclr.dll", "clr.dll"]);
    let native_file = match modules {
        Some(modules) => Some(&**modules.iter().find(is_runtime).ok_or(Obstacle::NoRuntimeFile)?),
        None => program,
    };
    let architecture = native_file.and_then(architecture_of).ok_or(Obstacle::NoLoader(None))?;
    let injector = hook.with_file_name(format!("xamine_injector_{architecture}.exe"));
    if !injector.is_file() {
        return Err(Obstacle::NoLoader(Some(architecture)));
    }
    Ok((injector, hook.with_file_name(format!("xamine_loader_{architecture}.dll"))))
}

/// Reads the `Machine` field of a PE file's header.
fn architecture_of(path: &Path) -> Option<Architecture> {
    let mut header = [0; 1024];
    File::open(path).ok()?.read_exact(&mut header).ok()?;
    let start = u32::from_le_bytes(*header[0x3C..].first_chunk()?) as usize;
    match u16::from_le_bytes(*header.get(start + 4..)?.first_chunk()?) {
        0x014C => Some(Architecture::X86),
        0x8664 => Some(Architecture::X64),
        0xAA64 => Some(Architecture::Arm64),
        _ => None,
    }
}

#[test]
fn the_runtime_of_the_app_chooses_the_loader() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let choose = |runtime: &str, machine: u16| {
        let mut header = [0; 1024];
        header[0x3C] = 0x80;
        header[0x84..0x86].copy_from_slice(&machine.to_le_bytes());
        files::save(&path(runtime), header).unwrap();
        files_for(Some(&[path("App.exe"), path(runtime)]), None, &path("Xamine.Probe.dll"))
    };
    for (runtime, machine, name) in [("clr.dll", 0x014C, "x86"), ("CoreCLR.dll", 0x8664, "x64")] {
        let injector = path(&format!("xamine_injector_{name}.exe"));
        files::save(&injector, "").unwrap();
        assert_eq!(
            choose(runtime, machine),
            Ok((injector, path(&format!("xamine_loader_{name}.dll"))))
        );
    }
    assert_eq!(choose("clr.dll", 0xAA64), Err(Obstacle::NoLoader(Some(Architecture::Arm64))));
    assert_eq!(choose("clr.dll", 0x01C4), Err(Obstacle::NoLoader(None)));
    assert_eq!(choose("other.dll", 0x8664), Err(Obstacle::NoRuntimeFile));
    let by_program = files_for(None, Some(&path("other.dll")), &path("Xamine.Probe.dll"));
    assert_eq!(by_program.unwrap().0, path("xamine_injector_x64.exe"));
}
