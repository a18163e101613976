//! The ways into a running process. Each known cause of failure is ruled out before anything is sent.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use xamine_base::{Error, ErrorCode, Progress, Result, paths};

use super::refusal;
use crate::{
    Process,
    diagnostics_port::{self, Port},
    os, probe_files, program,
    session::Transport,
    wine::{Wine, unix_path, windows_path},
};

pub(super) struct Route {
    way: Way,
    pub hook: PathBuf,
    /// The id that the process knows itself by.
    pub own_pid: u32,
}

enum Way {
    Port(Port),
    /// The port is a pipe inside Wine, which only a program under Wine can open.
    Wine {
        wine: Wine,
        pipe: String,
    },
    /// For the Windows runtimes whose port takes no hook.
    Loader,
}

impl Route {
    pub fn to(process: &Process) -> Result<Self> {
        if !process.is_own {
            return Err(refusal(
                "otherUser",
                format!("{process} belongs to another user"),
                "run Xamine as that user",
            ));
        }
        let modules = os::modules(process.id.pid);
        let runtime = modules
            .iter()
            .flatten()
            .find(|module| paths::is_named(module, &["libcoreclr.so", "coreclr.dll", "clr.dll"]));
        let is_net_framework = runtime.is_some_and(|module| paths::is_named(module, &["clr.dll"]));
        let has_agent =
            modules.iter().flatten().any(|module| paths::is_named(module, &[program::AGENT_FILE]));
        let hook = || hook_for(process, modules.as_deref().unwrap_or_default(), is_net_framework);
        if has_agent && process.is_under_wine && needs_agent(process) {
            let (wine, own_pid) = find_in_wine(process)?;
            return Ok(Self {
                way: Way::Wine { wine, pipe: diagnostics_port::agent_pipe(own_pid) },
                own_pid,
                hook: hook()?,
            });
        }
        if let Some(door) = Port::of_agent(process) {
            return Ok(Self { way: Way::Port(door), own_pid: process.id.pid, hook: hook()? });
        }
        let (way, own_pid) = match Port::open(process)
            .map_err(|cause| no_answer(process, &cause))?
        {
            Some(port) if port.runtime_major >= Some(8) => (Way::Port(port), process.id.pid),
            Some(port) if cfg!(windows) && port.runtime_major >= Some(6) => {
                (Way::Loader, process.id.pid)
            }
            Some(_) => return Err(too_old(process)),
            None if cfg!(windows) && is_net_framework => (Way::Loader, process.id.pid),
            None if process.is_under_wine && runtime.is_some() && !has_diagnostics_off(process) => {
                if is_too_old(process) {
                    return Err(too_old(process));
                }
                let (wine, own_pid) = find_in_wine(process)?;
                (Way::Wine { wine, pipe: format!("dotnet-diagnostic-{own_pid}") }, own_pid)
            }
            None => {
                return Err(no_port(
                    process,
                    runtime.is_some() || (modules.is_none() && has_diagnostics_off(process)),
                ));
            }
        };
        if process.program.as_deref().is_some_and(program::has_hooks_off) {
            return Err(refusal(
                "hooksOff",
                format!("{process} was built with startup hooks off"),
                program::HOOKS_OFF_REMEDY,
            ));
        }
        Ok(Self { way, own_pid, hook: hook()? })
    }

    pub fn transport(&self) -> Transport {
        if matches!(self.way, Way::Wine { .. }) { Transport::AcrossWine } else { Transport::Local }
    }

    /// Has the process run the hook. Gives how long after that it may still be running it.
    pub fn deliver(
        &self,
        process: &Process,
        scratch: &Path,
        progress: &Progress,
    ) -> Result<Duration> {
        let reply = match &self.way {
            Way::Port(port) => port.apply_startup_hook(&self.hook),
            Way::Wine { wine, pipe } => {
                let message = diagnostics_port::startup_hook_message(&windows_path(&self.hook))
                    .map_err(Error::internal)?;
                let reply = wine.relay(process, pipe, &message, scratch, progress)?;
                reply.and_then(|bytes| diagnostics_port::read_reply(&mut bytes.as_slice()))
            }
            Way::Loader => {
                return os::run_loader(process, &self.hook).map(|()| Duration::from_secs(10));
            }
        };
        let refused = |code| {
            refusal(
                "unreachable",
                format!("the runtime of {process} refused the probe ({code:#x})"),
                "use xamine launch",
            )
        };
        reply.map_err(|cause| no_answer(process, &cause))?.map(|_| Duration::ZERO).map_err(refused)
    }
}

fn is_too_old(process: &Process) -> bool {
    process.program.as_deref().and_then(program::runtime_major).is_some_and(|major| major < 8)
}

/// The runtime itself would not take the probe.
fn needs_agent(process: &Process) -> bool {
    is_too_old(process)
        || has_diagnostics_off(process)
        || process.program.as_deref().is_some_and(program::has_hooks_off)
}

/// Wine, and the id that it gave the process.
fn find_in_wine(process: &Process) -> Result<(Wine, u32)> {
    let wine = Wine::find().map_err(|error| Error { code: ErrorCode::AttachFailed, ..error })?;
    let tasks = wine.tasks_beside(process).map_err(|cause| no_answer(process, &cause))?;
    match pids_named(&tasks, &format!("{}.exe", process.name)).as_slice() {
        [pid] => Ok((wine, *pid)),
        pids => Err(refusal(
            "unreachable",
            format!("Wine lists {} processes like {process} in its prefix", pids.len()),
            "use xamine launch",
        )),
    }
}

/// Each line starts `"name","pid",`.
fn pids_named(tasks: &str, name: &str) -> Vec<u32> {
    let fields = tasks.lines().map(|line| line.split('"').collect::<Vec<_>>());
    fields
        .filter(|fields| fields.get(1).is_some_and(|own| own.eq_ignore_ascii_case(name)))
        .filter_map(|fields| fields.get(3)?.parse().ok())
        .collect()
}

fn has_diagnostics_off(process: &Process) -> bool {
    ["DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_IPC", "COMPlus_EnableDiagnostics"]
        .iter()
        .any(|name| process.variable(name) == Some("0"))
}

fn too_old(process: &Process) -> Error {
    refusal(
        "oldRuntime",
        format!("{process} runs on a .NET that is too old to attach to here"),
        "use xamine launch",
    )
}

fn no_answer(process: &Process, cause: &std::io::Error) -> Error {
    refusal(
        "unreachable",
        format!("{process} does not answer on its diagnostics port: {cause}"),
        "resume it if it is suspended, or use xamine launch",
    )
}

fn no_port(process: &Process, has_runtime: bool) -> Error {
    let why = match has_diagnostics_off(process) {
        _ if !has_runtime && process.framework().is_none() => {
            return refusal(
                "notDotnet",
                format!("{process} is not a .NET process, or is compiled ahead of time"),
                "xamine apps lists what can be attached to",
            );
        }
        true => "has diagnostics switched off",
        false => {
            "has no diagnostics port: it is switched off or deleted, or the app is compiled ahead of time"
        }
    };
    refusal(
        "diagnosticsOff",
        format!("{process} {why}"),
        "start it without DOTNET_EnableDiagnostics=0, or use xamine launch",
    )
}

/// A hook that fails to load aborts the app, and a process cannot load a second copy of ours.
fn hook_for(process: &Process, modules: &[PathBuf], is_net_framework: bool) -> Result<PathBuf> {
    let own = probe_files::unpack()?;
    let hook = match modules.iter().find(|module| module.ends_with(probe_files::HOOK_FILE)) {
        Some(loaded) if probe_files::is_current(loaded) => unix_path(&loaded.to_string_lossy()),
        Some(_) => {
            return Err(Error::new(
                ErrorCode::ProtocolMismatch,
                format!("{process} holds the probe of another Xamine version"),
            )
            .hint("restart the app"));
        }
        None if is_net_framework => probe_files::for_net_framework(&own),
        None => own,
    };
    let has_drive_z = || {
        let prefix = process
            .variable("WINEPREFIX")
            .map(PathBuf::from)
            .or(process.variable("HOME").map(|home| Path::new(home).join(".wine")));
        prefix.is_some_and(|prefix| {
            std::fs::read_link(prefix.join("dosdevices/z:"))
                .is_ok_and(|root| root == Path::new("/"))
        })
    };
    if !os::sees_same_file(process.id.pid, &hook) || (process.is_under_wine && !has_drive_z()) {
        let message = format!(
            "{process} cannot read {}: it is in another container or sandbox",
            hook.display()
        );
        return Err(refusal("unreachable", message, "run Xamine where the app runs"));
    }
    Ok(hook)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_task_is_found_by_its_whole_name(name in "[a-z, .]{1,8}", pid in any::<u32>()) {
            let tasks = format!("\"x{name}\",\"1\",\"Console\"\r\nnoise\r\n\"{}\",\"{pid}\",\"Console\",\"1\",\"1,024 K\"\r\n", name.to_uppercase());
            prop_assert_eq!(pids_named(&tasks, &name), [pid]);
        }
    }
}
