//! An app that goes on in a new process: one that restarts itself, a launcher or an updater.
//!
//! The app's children do not inherit the probe, since a hook that an older runtime cannot load would
//! abort them. The keeper attaches to the new process instead, and the run goes on in it.

use std::{env, fmt, fs};

use xamine_base::{Progress, clock, prelude::*};
use xamine_protocol::StartOutcome;

use crate::{
    Process, ProcessId, Run,
    attach::{self, Route},
    build::estimate_build_time,
    storage,
};

const STATE_FILE: &str = "handover.json";
const UNREPORTED_FILE: &str = "handover-unreported";
const POLL: Duration = Duration::from_millis(100);
/// A launcher that runs the app in a loop has started it again by this time.
const SHORTEST_SEARCH: Duration = Duration::from_secs(1);
const STATUS_WITHIN: Duration = Duration::from_secs(8);
/// Wine and Windows start these beside an app.
const SYSTEM_PROCESSES: [&str; 9] = [
    "conhost",
    "explorer",
    "plugplay",
    "rpcss",
    "services",
    "svchost",
    "winedevice",
    "wineserver",
    "wineserver64",
];

/// The process that the app went on in.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Handover {
    pub name: String,
    pub pid: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct State {
    /// The app has ended, and the keeper is looking for a process to follow.
    is_pending: bool,
    count: u32,
    last: Option<Handover>,
}

/// A process that outlived the app, and was not followed.
pub(crate) struct Unfollowed {
    pub process: Process,
    /// It has loaded a UI framework, or it is the app's own program.
    pub is_like_app: bool,
    /// Why the probe could not be put into it.
    pub refusal: Option<Error>,
}

/// Returns how long a new process may take to show a UI.
pub(crate) fn time_limit() -> Duration {
    let seconds = env::var("XAMINE_HANDOVER_SECONDS").ok().and_then(|text| text.parse().ok());
    Duration::from_secs(seconds.unwrap_or(15u16).into())
}

/// Looks for a UI among the processes that outlive the app, and makes the run go on in it.
pub(crate) fn follow(
    run: &Run,
    family: &dyn Fn() -> Vec<ProcessId>,
) -> Result<ProcessId, Vec<Unfollowed>> {
    let (began, limit) = (Instant::now(), time_limit());
    let (app_name, app_started) =
        (run.app_name(), run.process().map_or(0, |app| app.started_unix_seconds));
    let mut seen = Vec::<Unfollowed>::new();
    loop {
        let mut alive = family().into_iter().filter_map(Process::of).collect_vec();
        alive.retain(|process| !is_of_system(process));
        alive.sort_by_key(|process| (process.id.started_unix_seconds, process.id.pid));
        let mut may_show_ui = !alive.is_empty() && began.elapsed() < SHORTEST_SEARCH.min(limit);
        for process in alive.into_iter().rev() {
            let id = process.id;
            let earlier = seen.extract_if(.., |known| known.process.id.pid == id.pid).next();
            let mut refusal = earlier.and_then(|known| known.refusal);
            let has_framework = process.framework().is_some();
            if has_framework && refusal.is_none() && !run.is_stop_requested() {
                match go_on_in(run, &process) {
                    Ok(true) => return Ok(id),
                    Ok(false) => {}
                    Err(error) => refusal = id.is_running().then_some(error),
                }
            }
            // What is older than the app is its launcher, or was left by a build.
            if id.started_unix_seconds >= app_started || has_framework {
                let age = (clock::now_millis() / 1000).saturating_sub(id.started_unix_seconds);
                may_show_ui |= refusal.is_none() && age < limit.as_secs();
                let is_like_app = has_framework || app_name.as_ref() == Some(&process.name);
                seen.push(Unfollowed { process, is_like_app, refusal });
            }
        }
        // A script that keeps starting programs always has a young one.
        if !may_show_ui || began.elapsed() > limit * 2 || run.is_stop_requested() {
            return Err(seen);
        }
        std::thread::sleep(POLL);
    }
}

/// Wine names its own programs by their Windows paths.
fn is_of_system(process: &Process) -> bool {
    process.name.rsplit('\\').next().is_some_and(|name| SYSTEM_PROCESSES.contains(&name))
}

/// Returns false if the process runs no UI so far.
fn go_on_in(run: &Run, process: &Process) -> Result<bool> {
    // An app whose session was closed needs no probe, and only has to be left running.
    if !run.is_released() && !start_probe(run, process)? {
        return Ok(false);
    }
    let estimate = || estimate_build_time(process.folder().unwrap_or(Path::new("")), process.id);
    run.record_app(process.id, run.built_unix_millis().unwrap_or_else(estimate))?;
    files::write_atomically(&run.file(UNREPORTED_FILE), b"")?;
    let last = Some(Handover { name: process.name.clone(), pid: process.id.pid });
    let state = State { is_pending: false, count: run.handover_count() + 1, last };
    storage::write_record(&run.file(STATE_FILE), &state).map(|()| true)
}

fn start_probe(run: &Run, process: &Process) -> Result<bool> {
    let progress = Progress::default();
    for route in Route::all_to(process)? {
        let config = run.prepare_for_new_process()?;
        if !attach::send_request(run, &config, process, &route, &progress)? {
            return Err(attach::hook_refusal(process));
        }
        let status = progress.wait_for(STATUS_WITHIN, || match run.written_status()? {
            None if !process.id.is_running() => Err(attach::missing_report(process)),
            status => Ok(status),
        })?;
        let status = status.ok_or_else(|| attach::missing_report(process))?;
        match status.outcome {
            StartOutcome::Ready => return Ok(true),
            StartOutcome::NoUi | StartOutcome::AlreadyServing => {}
            _ => {
                let app = process.to_string();
                return Err(attach::start_failure(ErrorCode::AttachFailed, &app, &status));
            }
        }
    }
    Ok(false)
}

impl Run {
    /// Returns the last handover, unless a reply has reported it already.
    pub fn take_unreported_handover(&self) -> Option<Handover> {
        let state = self.handover_state();
        let last = state.last.filter(|_| !state.is_pending)?;
        fs::remove_file(self.file(UNREPORTED_FILE)).ok().map(|()| last)
    }

    /// Returns how much longer a process that no reply has reported may take to show a window.
    pub(crate) fn time_left_for_window(&self) -> Option<Duration> {
        let followed = clock::modified_millis(&self.file(UNREPORTED_FILE))?;
        time_limit()
            .checked_sub(Duration::from_millis(clock::now_millis().saturating_sub(followed)))
    }

    pub(crate) fn begin_handover(&self) {
        let state = State { is_pending: true, ..self.handover_state() };
        _ = storage::write_record(&self.file(STATE_FILE), &state);
    }

    pub(crate) fn is_handing_over(&self) -> bool {
        self.handover_state().is_pending && self.has_keeper()
    }

    pub(crate) fn handover_count(&self) -> u32 {
        self.handover_state().count
    }

    fn handover_state(&self) -> State {
        storage::read_record(&self.file(STATE_FILE)).ok().flatten().unwrap_or_default()
    }
}

impl Unfollowed {
    /// Says what becomes of a process that is still running.
    pub fn describe(&self) -> String {
        let process = &self.process;
        match &self.refusal {
            Some(refusal) => {
                format!("its new process could not be followed, and was ended: {}", refusal.message)
            }
            None => format!(
                "{process}, which it started, showed no UI and was ended; XAMINE_HANDOVER_SECONDS allows more than {} s",
                time_limit().as_secs()
            ),
        }
    }
}

impl fmt::Display for Handover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, pid } = self;
        write!(
            f,
            "the app handed over to {name} (pid {pid}), and the session follows it; earlier refs are stale"
        )
    }
}
