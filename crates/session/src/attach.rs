//! Puts the probe into a running app, or joins the session that it already serves.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use xamine_protocol::{Access, Error, ErrorCode, GrantCall, ProbeStatus, Result, StartOutcome};

use crate::{
    Origin, Process, Session, Store, Watch,
    diagnostics_port::Port,
    files, os, probe_files, program,
    session::{AppRecord, MANIFEST, estimate_build_time},
    ui_processes,
};

/// A process this young may not have reached its UI yet.
const STARTING_SECONDS: u64 = 10;

pub enum AttachTarget<'a> {
    /// A process id, a session, a session's manifest or a process name.
    Named(&'a str),
    /// The app that started last.
    Latest,
    /// The only app that is running.
    Only,
}

pub struct Grants {
    pub access: Access,
    pub reveal: Vec<String>,
}

pub fn attach(
    store: &Store,
    target: &AttachTarget<'_>,
    grants: &Grants,
    timeout: Duration,
    watch: &Watch,
) -> Result<Session> {
    let session = match target {
        AttachTarget::Named(name) => by_name(store, name, timeout, watch)?,
        AttachTarget::Latest => into_process(
            store,
            &choose(Vec::from_iter(ui_processes().pop()), "no app is running")?,
            timeout,
            watch,
        )?,
        AttachTarget::Only => {
            into_process(store, &choose(ui_processes(), "no app is running")?, timeout, watch)?
        }
    };
    let mut client = session.connect(grants.access, timeout, watch)?;
    client.call(GrantCall { access: grants.access, reveal: grants.reveal.clone() }, timeout)?;
    // A restart starts from these.
    let run = session.run();
    let mut config = run.config()?;
    config.access = config.access.max(grants.access);
    config.reveal.extend(grants.reveal.iter().cloned());
    files::write_json(&run.config_path(), &config)?;
    Ok(session)
}

fn refusal(reason: &'static str, message: String, hint: &str) -> Error {
    Error::new(ErrorCode::AttachFailed, message).reason(reason).hint(hint)
}

fn by_name(store: &Store, name: &str, timeout: Duration, watch: &Watch) -> Result<Session> {
    if let Ok(pid) = name.parse() {
        let process = Process::find(pid).ok_or_else(|| {
            refusal("notFound", format!("there is no process {pid}"), "xamine apps")
        })?;
        return into_process(store, &process, timeout, watch);
    }
    if let Some(session) = store.find(name)? {
        return match session
            .run()
            .process()
            .filter(|process| session.is_closed() && process.is_running())
        {
            Some(kept) => by_name(store, &kept.pid.to_string(), timeout, watch),
            None => Ok(session),
        };
    }
    let path = Path::new(name);
    let folder = if path.ends_with(MANIFEST) { path.parent().unwrap_or(path) } else { path };
    if folder.join(MANIFEST).is_file() {
        return join(store, &folder.join("."));
    }
    let wanted = crate::process::program_name(path);
    let mut named = Process::all();
    named.retain(|process| process.name.eq_ignore_ascii_case(&wanted));
    if named.iter().any(|process| process.is_own) {
        named.retain(|process| process.is_own);
    }
    into_process(
        store,
        &choose(named, &format!("no process, session or manifest is named {name:?}"))?,
        timeout,
        watch,
    )
}

fn choose(mut processes: Vec<Process>, when_none: &str) -> Result<Process> {
    match processes.len() {
        0 => Err(refusal(
            "notFound",
            when_none.to_owned(),
            "xamine apps lists what can be attached to",
        )
        .lines(ui_processes().iter().map(Process::to_string))),
        1 => Ok(processes.remove(0)),
        count => {
            Err(Error::new(ErrorCode::AmbiguousTarget, format!("{count} processes could be meant"))
                .lines(processes.iter().map(Process::to_string))
                .hint("xamine attach PID"))
        }
    }
}

/// A session in this store for the one at `folder`, which may be another client's.
fn join(store: &Store, folder: &Path) -> Result<Session> {
    let real = |folder: &Path| dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let home = Session::open(&real(folder))?
        .filter(|session| !session.is_closed())
        .map(|session| session.home())
        .ok_or_else(|| {
            Error::new(
                ErrorCode::SessionNotFound,
                format!("the session at {} is closed or still starting", real(folder).display()),
            )
            .hint("xamine apps")
        })?;
    if let Some(known) = store
        .unclosed()
        .into_iter()
        .find(|session| real(&session.home().folder) == real(&home.folder))
    {
        return Ok(known);
    }
    let session = store.create(&home.name, Origin::Joined(home.folder.clone()))?;
    session.save()?;
    Ok(session)
}

fn into_process(
    store: &Store,
    process: &Process,
    timeout: Duration,
    watch: &Watch,
) -> Result<Session> {
    let serves_it = |session: &Session| {
        session.run().process().is_some_and(|app| app.pid == process.id.pid)
            && session.run().is_serving()
    };
    if let Some(session) = store.unclosed().into_iter().find(serves_it) {
        return Ok(session);
    }
    let port = open_port(process)?;
    let hook = hook_for(process)?;
    let session = store.create(&process.name, Origin::Attached)?;
    let started = start_probe(&session, process, &port, &hook, timeout, watch);
    if !started.as_ref().is_ok_and(|status| status.outcome == StartOutcome::Ready) {
        session.run().remove_endpoint();
        _ = fs::remove_dir_all(&session.folder);
    }
    let status = started?;
    match status.outcome {
        StartOutcome::Ready => {}
        StartOutcome::AlreadyServing => {
            return join(store, Path::new(&status.detail).parent().unwrap_or(Path::new("")));
        }
        _ => return Err(start_failure(ErrorCode::AttachFailed, &process.to_string(), &status)),
    }
    let app_folder = process.program.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    session.run().record_app(&AppRecord {
        process: process.id,
        built_unix_millis: estimate_build_time(app_folder, process.id),
    })?;
    session.save()?;
    Ok(session)
}

/// Rules out each known cause of failure, before anything is sent that could harm the process.
fn open_port(process: &Process) -> Result<Port> {
    if !process.is_own {
        return Err(refusal(
            "otherUser",
            format!("{process} belongs to another user"),
            "run Xamine as that user",
        ));
    }
    let port = Port::open(process).map_err(|cause| {
        refusal(
            "unreachable",
            format!("{process} does not answer on its diagnostics port: {cause}"),
            "resume it if it is suspended, or use xamine launch",
        )
    })?;
    let Some(port) = port else {
        let is_switched_off = [
            "DOTNET_EnableDiagnostics",
            "DOTNET_EnableDiagnostics_IPC",
            "COMPlus_EnableDiagnostics",
        ]
        .iter()
        .any(|name| process.variable(name) == Some("0"));
        let has_runtime = os::modules(process.id.pid).map_or(is_switched_off, |modules| {
            modules.iter().any(|module| module.ends_with("libcoreclr.so"))
        });
        return Err(if has_runtime || (is_switched_off && process.framework().is_some()) {
            let why = if is_switched_off {
                "has diagnostics switched off"
            } else {
                "has no diagnostics port: it is switched off, or its socket was deleted"
            };
            refusal(
                "diagnosticsOff",
                format!("{process} {why}"),
                "start it without DOTNET_EnableDiagnostics=0, or use xamine launch",
            )
        } else {
            refusal(
                "notDotnet",
                format!("{process} is not a .NET process, or is compiled ahead of time"),
                "xamine apps lists what can be attached to",
            )
        });
    };
    if port.runtime_major.is_none_or(|major| major < 8) {
        return Err(refusal(
            "oldRuntime",
            format!("{process} runs on a .NET older than 8"),
            "use xamine launch",
        ));
    }
    if process.program.as_deref().is_some_and(program::has_hooks_off) {
        return Err(refusal(
            "hooksOff",
            format!("{process} was built with startup hooks off"),
            program::HOOKS_OFF_REMEDY,
        ));
    }
    Ok(port)
}

/// A hook that fails to load aborts the app, and a process cannot load a second copy of ours.
fn hook_for(process: &Process) -> Result<PathBuf> {
    let loaded = os::modules(process.id.pid)
        .unwrap_or_default()
        .into_iter()
        .find(|module| module.ends_with(probe_files::HOOK_FILE));
    let own = probe_files::unpack()?;
    let hook = match loaded {
        Some(hook) if probe_files::is_current(&hook) => hook,
        Some(_) => {
            let message = format!("{process} holds the probe of another Xamine version");
            return Err(Error::new(ErrorCode::ProtocolMismatch, message).hint("restart the app"));
        }
        None => own,
    };
    if !os::sees_same_file(process.id.pid, &hook) {
        let message = format!(
            "{process} cannot read {}: it is in another container or sandbox",
            hook.display()
        );
        return Err(refusal("unreachable", message, "run Xamine where the app runs"));
    }
    Ok(hook)
}

fn start_probe(
    session: &Session,
    process: &Process,
    port: &Port,
    hook: &Path,
    timeout: Duration,
    watch: &Watch,
) -> Result<ProbeStatus> {
    let run = session.run();
    let config = run.prepare(Access::Read, &[], 0)?;
    let request = hook.with_file_name("attach").join(format!("{}.json", process.id.pid));
    loop {
        files::write_json(&request, &config)?;
        let applied = port.apply_startup_hook(hook);
        // The hook runs before the runtime replies, and takes the file.
        let was_ignored = fs::remove_file(&request).is_ok();
        match applied {
            Err(cause) => {
                return Err(refusal(
                    "unreachable",
                    format!("{process} stopped answering: {cause}"),
                    "use xamine launch",
                ));
            }
            Ok(Err(code)) => {
                return Err(refusal(
                    "unreachable",
                    format!("the runtime of {process} refused the probe ({code:#x})"),
                    "use xamine launch",
                ));
            }
            Ok(Ok(_)) if was_ignored && !is_starting(process) => {
                return Err(refusal(
                    "hooksOff",
                    format!("{process} did not run the startup hook"),
                    program::HOOKS_OFF_REMEDY,
                ));
            }
            Ok(Ok(_)) if was_ignored => {}
            Ok(Ok(_)) => {
                let status = watch.wait_for(timeout, || run.status())?.ok_or_else(|| {
                    refusal(
                        "unreachable",
                        format!("the probe in {process} did not report back"),
                        "try again with a longer --timeout",
                    )
                })?;
                if status.outcome != StartOutcome::NoUi || !is_starting(process) {
                    return Ok(status);
                }
                run.forget_status()?;
            }
        }
        watch.sleep(Duration::from_millis(250))?;
    }
}

/// It is young, and has a UI framework that it may be about to use.
fn is_starting(process: &Process) -> bool {
    let folder = process.program.as_deref().and_then(Path::parent);
    (files::now_millis() / 1000).saturating_sub(process.id.started_unix_seconds) < STARTING_SECONDS
        && (process.framework().is_some()
            || folder.is_some_and(|folder| folder.join("Avalonia.Controls.dll").exists()))
}

pub(crate) fn start_failure(code: ErrorCode, app: &str, status: &ProbeStatus) -> Error {
    let supported = "Xamine supports Avalonia 11.3 and 12";
    match status.outcome {
        StartOutcome::NoUi => {
            Error::new(code, format!("{app} is a .NET process with no running UI"))
                .reason("noUi")
                .hint("xamine apps lists what can be attached to")
        }
        StartOutcome::UnsupportedFramework => {
            Error::new(code, format!("{app} uses {}", status.detail))
                .reason("unsupportedFramework")
                .hint(supported)
        }
        _ => Error::new(code, format!("the probe did not start in {app}"))
            .lines(status.detail.lines().take(6).map(str::to_owned))
            .hint(format!("{supported}, on .NET 8 or newer")),
    }
}
