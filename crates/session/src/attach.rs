//! Puts the probe into a running app, or joins the session that it already serves.

mod route;

use std::fs;

use xamine_base::{Progress, clock, holds_within, prelude::*};
use xamine_protocol::{Access, GrantCall, ProbeConfig, ProbeStatus, StartOutcome};

use crate::{
    Origin, Process, Run, Session, Store, build::estimate_build_time, process::program_name,
    program, session::MANIFEST, storage, ui_processes, wine_paths::unix_path,
};
pub(crate) use route::Route;

/// A process this young may not have reached its UI yet.
const STARTING_SECONDS: u64 = 10;
const APPS_HINT: &str = "xamine apps lists what can be attached to";

pub enum AttachTarget<'a> {
    /// A process id, a session, a session's manifest or a process name.
    Named(&'a str),
    /// The app of this name that started last. Any other target names one app already.
    LatestNamed(&'a str),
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
    progress: &Progress,
) -> Result<Session> {
    let session = match *target {
        AttachTarget::Named(name) => by_name(store, name, false, timeout, progress)?,
        AttachTarget::LatestNamed(name) => by_name(store, name, true, timeout, progress)?,
        AttachTarget::Latest | AttachTarget::Only => {
            let wants_latest = matches!(target, AttachTarget::Latest);
            let app = choose(ui_processes(), wants_latest, "no app is running")?;
            into_process(store, &app, timeout, progress)?
        }
    };
    let mut client = session.connect(grants.access, timeout, progress)?;
    client.call(GrantCall { access: grants.access, reveal: grants.reveal.clone() }, timeout)?;
    // A restart keeps what was granted.
    let run = session.run();
    let mut config = run.config()?;
    config.access = config.access.max(grants.access);
    config.reveal.extend(grants.reveal.iter().cloned());
    storage::write_json(&run.config_path(), &config)?;
    Ok(session)
}

impl Process {
    /// Explains why the probe cannot be put into this process. `why` follows its name.
    pub(crate) fn refusal(&self, reason: &'static str, why: &str) -> Error {
        error!(AttachFailed, "{self} {why}").reason(reason)
    }

    /// A preview host has the name of its app, and the delta compiler has the framework's files open. Unix shows the
    /// variables that a process started with, and Windows those that it has now.
    pub fn is_helper_of_xamine(&self) -> bool {
        ["XAMINE_PREVIEW_FRAMEWORK", "XAMINE_PREVIEW_HOST", crate::delta_compiler::MARK]
            .iter()
            .any(|name| self.variable(name).is_some())
    }

    pub(crate) fn require_own(&self) -> Result<()> {
        if !self.is_own {
            return Err(self
                .refusal("otherUser", "belongs to another user")
                .hint("run Xamine as that user"));
        }
        Ok(())
    }
}

fn by_name(
    store: &Store,
    name: &str,
    wants_latest: bool,
    timeout: Duration,
    progress: &Progress,
) -> Result<Session> {
    if let Ok(pid) = name.parse() {
        let process = Process::find(pid).ok_or_else(|| {
            error!(AttachFailed, "there is no process {pid}").reason("notFound").hint("xamine apps")
        })?;
        return into_process(store, &process, timeout, progress);
    }
    if let Some(session) = store.find(name)? {
        if session.is_closed()
            && let Some(app) = session.run().process()
            && app.is_running()
        {
            return by_name(store, &app.pid.to_string(), wants_latest, timeout, progress);
        }
        return Ok(session);
    }
    let path = Path::new(name);
    let folder = if path.ends_with(MANIFEST) { path.parent().unwrap_or(path) } else { path };
    if folder.join(MANIFEST).is_file() {
        return join(store, &folder.join("."));
    }
    let wanted = program_name(path);
    let mut named = Process::all();
    named.retain(|process| process.name.eq_ignore_ascii_case(&wanted));
    if named.iter().any(|process| process.is_own) {
        named.retain(|process| process.is_own);
    }
    let process =
        choose(named, wants_latest, &format!("no process, session or manifest is named {name:?}"))?;
    into_process(store, &process, timeout, progress)
}

fn choose(mut processes: Vec<Process>, wants_latest: bool, when_none: &str) -> Result<Process> {
    processes.retain(|process| !process.is_helper_of_xamine());
    if wants_latest {
        processes.drain(..processes.len().saturating_sub(1));
    }
    match processes.len() {
        0 => Err(error!(AttachFailed, "{when_none}").reason("notFound").hint(APPS_HINT).lines(
            ui_processes().iter().filter(|app| !app.is_helper_of_xamine()).map(Process::to_string),
        )),
        1 => Ok(processes.remove(0)),
        count => Err(error!(AmbiguousTarget, "{count} processes could be meant")
            .lines(processes.iter().map(Process::to_string))
            .hint("xamine attach PID")),
    }
}

/// Finds or creates a session in this store for the one at `folder`, which may be another client's.
fn join(store: &Store, folder: &Path) -> Result<Session> {
    let real = |folder: &Path| paths::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let folder = real(folder);
    let open = Session::open(&folder)?.filter(|session| !session.is_closed()).ok_or_else(|| {
        error!(SessionNotFound, "the session at {} is closed or still starting", folder.display())
            .hint("xamine apps")
    })?;
    let home = open.home();
    let has_same_home = |session: &Session| real(&session.home().folder) == real(&home.folder);
    if let Some(known) = store.unclosed().into_iter().find(has_same_home) {
        return Ok(known);
    }
    let session = store.create(&home.name, Origin::Joined(home.folder))?;
    session.save()?;
    Ok(session)
}

fn into_process(
    store: &Store,
    process: &Process,
    timeout: Duration,
    progress: &Progress,
) -> Result<Session> {
    let serves_it = |session: &Session| {
        session.run().process().is_some_and(|app| app.pid == process.id.pid)
            && session.run().is_serving()
    };
    if let Some(session) = store.unclosed().into_iter().find(serves_it) {
        return Ok(session);
    }
    let route = Route::to(process)?;
    let session = store.create(&process.name, Origin::Attached)?;
    let started = start_probe(&session, process, &route, timeout, progress);
    if !started.as_ref().is_ok_and(|status| status.outcome == StartOutcome::Ready) {
        session.remove();
    }
    let status = started?;
    match status.outcome {
        StartOutcome::Ready => {}
        StartOutcome::AlreadyServing => {
            return join(store, unix_path(&status.detail).parent().unwrap_or(Path::new("")));
        }
        _ => return Err(start_failure(ErrorCode::AttachFailed, &process.to_string(), &status)),
    }
    let app_folder = process.folder().unwrap_or(Path::new(""));
    session.run().record_app(process.id, estimate_build_time(app_folder, process.id))?;
    session.save()?;
    Ok(session)
}

fn start_probe(
    session: &Session,
    process: &Process,
    route: &Route,
    timeout: Duration,
    progress: &Progress,
) -> Result<ProbeStatus> {
    let run = session.run();
    let config = run.prepare(route.transport(), None, 0)?;
    loop {
        if send_request(&run, &config, process, route, progress)? {
            let status = progress.wait_for(timeout, || run.status())?;
            let status = status.ok_or_else(|| missing_report(process))?;
            if status.outcome != StartOutcome::NoUi || !is_starting(process) {
                return Ok(status);
            }
            run.forget_status()?;
        } else if !is_starting(process) {
            return Err(hook_refusal(process));
        }
        progress.sleep(Duration::from_millis(250))?;
    }
}

/// Makes the process run the hook with these settings. Returns whether the hook has read them.
pub(crate) fn send_request(
    run: &Run,
    config: &ProbeConfig,
    process: &Process,
    route: &Route,
    progress: &Progress,
) -> Result<bool> {
    let requests = route.hook.with_file_name("attach");
    let request = requests.join(format!("{}.json", route.own_pid));
    // Each Wine prefix has process ids of its own, so two apps can have the same.
    let _lock = files::lock(&requests.join("lock"), "waiting for another attach", progress)?;
    storage::write_json(&request, config)?;
    // The hook removes the file when it has read it.
    let was_taken = route
        .deliver(process, &run.folder, progress)
        .map(|limit| holds_within(limit, || !request.exists()));
    _ = fs::remove_file(&request);
    was_taken
}

pub(crate) fn hook_refusal(process: &Process) -> Error {
    process.refusal("hooksOff", "did not run the startup hook").hint(program::HOOKS_OFF_HINT)
}

pub(crate) fn missing_report(process: &Process) -> Error {
    error!(AttachFailed, "the probe in {process} did not report back")
        .reason("unreachable")
        .hint("try again with a longer --timeout")
}

/// Whether the process is young, and has a UI framework that it may be about to use.
fn is_starting(process: &Process) -> bool {
    (clock::now_millis() / 1000).saturating_sub(process.id.started_unix_seconds) < STARTING_SECONDS
        && (process.framework().is_some()
            || process.program.as_deref().is_some_and(program::is_for_windows)
            || process.folder().is_some_and(|folder| folder.join("Avalonia.Controls.dll").exists()))
}

pub(crate) fn start_failure(code: ErrorCode, app: &str, status: &ProbeStatus) -> Error {
    let supported = "Xamine supports Avalonia 11.2, 11.3 and 12 on .NET 8 or newer, and WPF";
    match status.outcome {
        StartOutcome::NoUi => {
            Error::new(code, format!("{app} is a .NET process with no running UI"))
                .reason("noUi")
                .hint(APPS_HINT)
        }
        StartOutcome::UnsupportedFramework => {
            Error::new(code, format!("{app} uses {}", status.detail))
                .reason("unsupportedFramework")
                .hint(supported)
        }
        _ => Error::new(code, format!("the probe did not start in {app}"))
            .lines(status.detail.lines().take(6).map(str::to_owned))
            .hint(supported),
    }
}
