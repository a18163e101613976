//! Chooses how to load the probe into a running process, after ruling out each known failure.

use xamine_base::{Progress, prelude::*};

use super::APPS_HINT;
use crate::{
    Process,
    bundle::{self, Bundle},
    diagnostics_port::{self, Port},
    elevation, loader, os, probe_files, program,
    run::Transport,
    wine::{Wine, unix_path, windows_path},
};

pub(crate) struct Route {
    channel: Channel,
    pub hook: PathBuf,
    /// The id that the process knows itself by.
    pub own_pid: u32,
}

enum Channel {
    Port(Port),
    /// The port is a pipe inside Wine, which only a program under Wine can open.
    Wine {
        wine: Wine,
        pipe: String,
    },
    /// A native library loads the probe, in Windows runtimes whose port takes no hook.
    Loader,
}

impl Route {
    pub fn to(process: &Process) -> Result<Self> {
        Self::all_to(process)?.into_iter().exactly_one().map_err(|routes| {
            let count = routes.count();
            error!(AttachFailed, "Wine lists {count} processes like {process} in its prefix")
                .reason("unreachable")
                .hint("use xamine launch")
        })
    }

    /// Wine lists its processes only by name, so there is a route to each one of that name.
    pub fn all_to(process: &Process) -> Result<Vec<Self>> {
        process.require_own()?;
        let pid = process.id.pid;
        let modules = os::modules(pid);
        let find =
            |names: &[&str]| modules.iter().flatten().find(|module| paths::is_named(module, names));
        let runtime = find(&["libcoreclr.so", "coreclr.dll", "clr.dll"]);
        let is_net_framework = runtime.is_some_and(|module| paths::is_named(module, &["clr.dll"]));
        // A single-file app maps no assemblies, and if it is self-contained, no runtime either.
        let file = process.program.as_deref();
        let has_runtime = || runtime.is_some() || file.and_then(Bundle::of).is_some();
        let has_agent = || {
            find(&[program::AGENT_FILE]).is_some()
                || file.is_some_and(|file| bundle::holds(file, program::AGENT_FILE))
        };
        let route = |channel, own_pid| {
            let hook = hook_for(process, modules.as_deref().unwrap_or_default(), is_net_framework)?;
            Ok(Self { channel, own_pid, hook })
        };
        let through_wine = |pipe_of: fn(u32) -> String| {
            let (wine, pids) = find_in_wine(process)?;
            let channel = |pid| Channel::Wine { wine: wine.clone(), pipe: pipe_of(pid) };
            pids.into_iter().rev().map(|pid| route(channel(pid), pid)).collect::<Result<Vec<_>>>()
        };
        if process.is_under_wine && runtime_refusal(process).is_some() && has_agent() {
            return through_wine(diagnostics_port::agent_pipe);
        }
        if let Some(port) = Port::of_agent(process) {
            return Ok(vec![route(Channel::Port(port), pid)?]);
        }
        process.require_no_higher_rights()?;
        let port = Port::open(process).map_err(|cause| no_answer(process, &cause))?;
        let routes = match port {
            Some(port) if port.runtime_major >= Some(8) => vec![route(Channel::Port(port), pid)?],
            Some(port) if os::HAS_NET_FRAMEWORK && port.runtime_major >= Some(6) => {
                vec![route(Channel::Loader, pid)?]
            }
            Some(_) => return Err(too_old(process)),
            None if os::HAS_NET_FRAMEWORK && is_net_framework => vec![route(Channel::Loader, pid)?],
            None if process.is_under_wine && has_runtime() && !has_diagnostics_off(process) => {
                if is_too_old(process) {
                    return Err(too_old(process));
                }
                through_wine(|pid| format!("dotnet-diagnostic-{pid}"))?
            }
            None => {
                let seems_dotnet = modules.is_none() && has_diagnostics_off(process);
                return Err(no_port(process, has_runtime() || seems_dotnet));
            }
        };
        hooks_refusal(process).map_or(Ok(routes), Err)
    }

    pub fn transport(&self) -> Transport {
        match self.channel {
            Channel::Wine { .. } => Transport::AcrossWine,
            _ => Transport::Local,
        }
    }

    /// Makes the process run the hook. Returns how long the hook may then take to start.
    pub fn deliver(
        &self,
        process: &Process,
        scratch: &Path,
        progress: &Progress,
    ) -> Result<Duration> {
        let reply = match &self.channel {
            Channel::Port(port) => port.apply_startup_hook(&self.hook),
            Channel::Wine { wine, pipe } => {
                let message = diagnostics_port::startup_hook_message(&windows_path(&self.hook))
                    .map_err(Error::internal)?;
                let reply = wine.relay(process, pipe, &message, scratch, progress)?;
                // An app may carry the in-app package without starting it.
                if reply.is_err()
                    && let Some(refusal) = runtime_refusal(process)
                {
                    return Err(refusal);
                }
                reply.and_then(|bytes| diagnostics_port::read_reply(&mut bytes.as_slice()))
            }
            Channel::Loader => {
                return loader::inject(process, &self.hook).map(|()| Duration::from_secs(10));
            }
        };
        let refused = |code| {
            error!(AttachFailed, "the runtime of {process} refused the probe ({code:#x})")
                .reason("unreachable")
                .hint("use xamine launch")
        };
        reply.map_err(|cause| no_answer(process, &cause))?.map(|_| Duration::ZERO).map_err(refused)
    }
}

fn is_too_old(process: &Process) -> bool {
    process.program.as_deref().and_then(program::runtime_major).is_some_and(|major| major < 8)
}

/// Says why the runtime itself would not take the probe, which leaves only the in-app package.
fn runtime_refusal(process: &Process) -> Option<Error> {
    if is_too_old(process) {
        Some(too_old(process))
    } else if has_diagnostics_off(process) {
        Some(no_port(process, true))
    } else {
        hooks_refusal(process)
    }
}

fn hooks_refusal(process: &Process) -> Option<Error> {
    process.program.as_deref().is_some_and(program::has_hooks_off).then(|| {
        process
            .refusal("hooksOff", "was built with startup hooks off")
            .hint(program::HOOKS_OFF_HINT)
    })
}

/// Finds Wine, and the ids that it gave the processes of this name.
fn find_in_wine(process: &Process) -> Result<(Wine, Vec<u32>)> {
    let wine = Wine::find().map_err(|error| Error { code: ErrorCode::AttachFailed, ..error })?;
    let tasks = wine.tasks_beside(process).map_err(|cause| no_answer(process, &cause))?;
    Ok((wine, pids_named(&tasks, &format!("{}.exe", process.name))))
}

/// Reads the output of `tasklist`, in which each line starts `"name","pid",`.
fn pids_named(tasks: &str, name: &str) -> Vec<u32> {
    let pid_in = |line: &str| {
        let (_, own, _, pid) = line.split('"').next_tuple()?;
        if own.eq_ignore_ascii_case(name) { pid.parse().ok() } else { None }
    };
    tasks.lines().filter_map(pid_in).collect()
}

fn has_diagnostics_off(process: &Process) -> bool {
    ["DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_IPC", "COMPlus_EnableDiagnostics"]
        .iter()
        .any(|name| process.variable(name) == Some("0"))
}

fn too_old(process: &Process) -> Error {
    process
        .refusal("oldRuntime", "runs on a .NET that is too old to attach to here")
        .hint("use xamine launch")
}

fn no_answer(process: &Process, cause: &std::io::Error) -> Error {
    process
        .refusal("unreachable", &format!("does not answer on its diagnostics port: {cause}"))
        .hint(
            elevation::hint_for(cause)
                .unwrap_or("resume it if it is suspended, or use xamine launch"),
        )
}

fn no_port(process: &Process, has_runtime: bool) -> Error {
    if !has_runtime && process.framework().is_none() {
        let why = "is not a .NET process, or is compiled ahead of time";
        return process.refusal("notDotnet", why).hint(APPS_HINT);
    }
    let why = if has_diagnostics_off(process) {
        "has diagnostics switched off"
    } else {
        "has no diagnostics port: it is switched off or deleted, or the app is compiled ahead of time"
    };
    let hint = "start it without DOTNET_EnableDiagnostics=0, or use xamine launch";
    process.refusal("diagnosticsOff", why).hint(hint)
}

/// A hook that fails to load aborts the app, and a process cannot load a second copy of ours.
fn hook_for(process: &Process, modules: &[PathBuf], is_net_framework: bool) -> Result<PathBuf> {
    let own = probe_files::unpack()?;
    let hook = match modules.iter().find(|module| module.ends_with(probe_files::HOOK_FILE)) {
        Some(loaded) if probe_files::is_current(loaded) => unix_path(&loaded.to_string_lossy()),
        Some(_) => {
            return Err(error!(
                ProtocolMismatch,
                "{process} holds the probe of another Xamine version"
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
        let root = prefix.and_then(|prefix| prefix.join("dosdevices/z:").read_link().ok());
        root == Some("/".into())
    };
    if !os::sees_same_file(process.id.pid, &hook) || (process.is_under_wine && !has_drive_z()) {
        let why = format!("cannot read {}: it is in another container or sandbox", hook.display());
        return Err(process.refusal("unreachable", &why).hint("run Xamine where the app runs"));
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
