//! The keeper: a detached process that owns a launched app, its display and its output.
//! Clients talk to the probe directly, and not through the keeper.

mod members;

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Read, Write},
    process::{Command, ExitStatus, Stdio},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use xamine_base::{holds_within, prelude::*, text::prefixed};
use xamine_protocol::LogSource;

use crate::{
    ProcessId, Run, elevation,
    ending::ExitRecord,
    handover::{self, Unfollowed},
    isolation,
    launch_secrets::SecretValues,
    logs::LogWriter,
    os,
    process::TAG_VARIABLE,
    run::{EXIT_FILE, KEEPER_FILE, KeeperRecord, OUTPUT_LOG, PLAN_FILE},
    storage, terminate,
};

pub(crate) use members::Members;

/// The binary must call [`keep`] when this is its first argument. The second is the run's folder.
pub const ARGUMENT: &str = "__keeper";

const POLL: Duration = Duration::from_millis(25);
const LONGEST_LINE_BYTES: u64 = 16 * 1024;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct KeeperPlan {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    pub environment: BTreeMap<String, String>,
    #[serde(default)]
    pub secrets: SecretValues,
    pub private_display: bool,
    /// The run goes on in a process with a UI that outlives the app.
    pub follows_handovers: bool,
    pub output_folder: Option<PathBuf>,
    /// The app ends when this process does.
    pub owner: Option<ProcessId>,
    /// The process that is launching the app. If it ends before the launch is done, so does the app.
    pub launcher: Option<ProcessId>,
}

/// Starts the keeper of a run, and waits until it has started the app or failed.
pub(crate) fn spawn(run: &Run, plan: &KeeperPlan) -> Result<()> {
    storage::write_record(&run.file(PLAN_FILE), plan)?;
    let binary = paths::own_binary()?;
    let mut command = Command::new(&binary);
    command
        .arg(ARGUMENT)
        .arg(&run.folder)
        .current_dir(run.folder.ancestors().last().unwrap_or(&run.folder))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut keeper = os::spawn_detached(&mut command).cannot("run", &binary)?;
    holds_within(Duration::from_secs(30), || {
        run.keeper_record().is_some() || !matches!(keeper.try_wait(), Ok(None))
    });
    #[cfg(windows)]
    if keeper.is_in_callers_job && plan.owner.is_none() {
        files::write_atomically(&run.file(crate::callers_job::MARK_FILE), b"")?;
    }
    // A long-lived caller must not collect zombies.
    #[cfg(unix)]
    thread::spawn(move || keeper.wait());
    Ok(())
}

/// Runs as the keeper: starts the app, waits for its end, and cleans up after it.
pub fn keep(run_folder: &Path) {
    os::become_keeper();
    let run = Run { folder: run_folder.to_owned() };
    let Some(keeper) = ProcessId::current() else { return };
    let exit = supervise(&run, keeper).unwrap_or_else(|error| ExitRecord {
        failure: Some(error.message),
        ..ExitRecord::now(None)
    });
    terminate(&kept_processes(keeper));
    _ = storage::write_record(&run.file(EXIT_FILE), &exit);
    run.clean_up();
    while os::reap().is_some() {}
}

fn supervise(run: &Run, keeper: ProcessId) -> Result<ExitRecord> {
    let plan: KeeperPlan = storage::read_record(&run.file(PLAN_FILE))?
        .ok_or_else(|| Error::internal("the keeper has no plan"))?;
    // The plan's variables may be secrets.
    _ = fs::remove_file(run.file(PLAN_FILE));
    let display = plan.private_display.then(|| os::start_display(&run.folder)).transpose()?;
    let log_path = run.file(OUTPUT_LOG);
    let log = LogWriter::create(log_path.clone(), plan.secrets.clone());
    let log = Arc::new(Mutex::new(log.cannot("write", &log_path)?));

    let copy = |name: &str| {
        let Some(folder) = &plan.output_folder else { return Ok(None) };
        let made = fs::create_dir_all(folder).and_then(|()| fs::File::create(folder.join(name)));
        made.map(Some).cannot("write to", folder)
    };
    let [stdout_name, stderr_name] = crate::LaunchSpec::OUTPUT_FILES;
    let (stdout_copy, stderr_copy) = (copy(stdout_name)?, copy(stderr_name)?);

    let mut command = Command::new(&plan.program);
    command.args(&plan.arguments).current_dir(&plan.folder).envs(&plan.environment);
    command.env(TAG_VARIABLE, keeper.tag());
    if let Some(display) = &display {
        command.envs(display.variables.clone()).env_remove("WAYLAND_DISPLAY");
    }
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|cause| {
            let program = plan.secrets.hide(&plan.program.to_string_lossy());
            let remedy = prefixed("; ", elevation::hint_for(&cause));
            error!(LaunchFailed, "cannot run {program}: {cause}{remedy}")
        })?;
    os::follow(child.id());
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let copiers = [
        stdout.map(|pipe| copy_lines(pipe, LogSource::Stdout, log.clone(), stdout_copy)),
        stderr.map(|pipe| copy_lines(pipe, LogSource::Stderr, log, stderr_copy)),
    ];
    let display_pid = display.map(|display| display.pid);
    let children = [child.id()].into_iter().chain(display_pid).filter_map(ProcessId::of).collect();
    let display = display_pid.and_then(ProcessId::of);
    storage::write_record(&run.file(KEEPER_FILE), &KeeperRecord { keeper, children, display })?;

    let family = || {
        let mut processes = kept_processes(keeper);
        processes.retain(|process| Some(process.pid) != display_pid);
        processes
    };
    let exit = wait_for_end(run, &plan, child.id(), &family);
    // The display goes last, or the app would crash from losing it instead of ending as asked.
    terminate(&family());
    if plan.owner.is_some_and(|owner| !owner.is_running()) {
        isolation::remove(run);
    }
    holds_within(Duration::from_secs(1), || copiers.iter().flatten().all(JoinHandle::is_finished));
    Ok(exit)
}

/// Lists all that the keeper has started, even through a launcher that has ended.
fn kept_processes(keeper: ProcessId) -> Vec<ProcessId> {
    let Some(pids) = os::job_members() else { return keeper.kept(&[], false) };
    pids.into_iter().filter(|pid| *pid != keeper.pid).filter_map(ProcessId::of).collect()
}

/// `child` is the process that the keeper started: the app itself, or a launcher of it.
fn wait_for_end(
    run: &Run,
    plan: &KeeperPlan,
    child: u32,
    family: &dyn Fn() -> Vec<ProcessId>,
) -> ExitRecord {
    let mut statuses = BTreeMap::new();
    let mut app: Option<ProcessId> = None;
    let mut polls = 0u64;
    let mut members = Members::default();
    loop {
        let known = statuses.len();
        // The status of a launcher that the app has outlived is not the app's.
        let child_status_counts = app.is_none() || !statuses.contains_key(&child);
        let is_starting = app.is_none();
        // On Windows the job ends every process with the keeper, and none leaves a file.
        if cfg!(unix) && polls.is_multiple_of(if is_starting { 10 } else { 80 }) {
            members.update(run, &family());
        }
        statuses.extend(std::iter::from_fn(os::reap));
        app = app.or_else(|| run.process().inspect(|app| os::follow(app.pid)));
        if is_starting && app.is_some() {
            members.update(run, &family());
        }
        // Reading the process list is too slow for every poll.
        let checks_processes = statuses.len() > known || polls.is_multiple_of(10);
        polls += 1;
        let has_ended = || match app {
            Some(app) => !app.is_running(),
            None => statuses.contains_key(&child) && (family().is_empty() || run.has_lost_probe()),
        };
        if checks_processes && has_ended() {
            if plan.follows_handovers {
                run.begin_handover();
            }
            if let Some(app) = app {
                app.kill_if_zombie();
            }
            // The status of an app under a launcher comes through the launcher.
            let mut status = None;
            holds_within(Duration::from_secs(if child_status_counts { 3 } else { 1 }), || {
                statuses.extend(std::iter::from_fn(os::reap));
                status = app.and_then(|app| statuses.get(&app.pid)).copied();
                if status.is_none() && child_status_counts {
                    status = statuses.get(&child).copied();
                }
                status.is_some()
            });
            let exit = ExitRecord::now(status);
            // To follow a crash reporter, or a restart by a watchdog, would hide the crash.
            let has_crashed = exit.signal.is_some()
                || run.readable_logs().iter().any(|record| record.source == LogSource::Crash);
            if !plan.follows_handovers || has_crashed {
                return exit;
            }
            match handover::follow(run, family) {
                Ok(successor) => {
                    os::follow(successor.pid);
                    members.update(run, &family());
                    app = Some(successor);
                    continue;
                }
                Err(unfollowed) => {
                    statuses.extend(std::iter::from_fn(os::reap));
                    return with_survivors(exit, &unfollowed, &statuses);
                }
            }
        }
        let owner = if app.is_some() { plan.owner } else { plan.launcher };
        let is_orphaned = || {
            owner.is_some_and(|owner| !owner.is_running())
                && !run.is_released()
                && app == run.process()
        };
        if run.is_stop_requested() || (checks_processes && is_orphaned()) {
            return ExitRecord { stopped: true, ..ExitRecord::now(None) };
        }
        thread::sleep(POLL);
    }
}

/// A new process of the app that failed to start is how the app ended.
fn with_survivors(
    mut exit: ExitRecord,
    unfollowed: &[Unfollowed],
    statuses: &BTreeMap<u32, ExitStatus>,
) -> ExitRecord {
    for survivor in unfollowed {
        let process = &survivor.process;
        let failure = statuses.get(&process.id.pid).filter(|status| !status.success());
        if process.id.is_running() {
            exit.survivors.push(survivor.describe());
        } else if survivor.is_like_app && failure.is_some() {
            exit = ExitRecord { survivors: exit.survivors, ..ExitRecord::now(failure.copied()) };
            exit.survivors.push(format!("it handed over to {process}, which failed to start"));
        }
    }
    exit
}

fn copy_lines(
    pipe: impl Read + Send + 'static,
    source: LogSource,
    log: Arc<Mutex<LogWriter>>,
    mut copy: Option<fs::File>,
) -> JoinHandle<()> {
    thread::spawn(move || {
        let mut reader = BufReader::new(pipe);
        let mut line = Vec::new();
        while matches!((&mut reader).take(LONGEST_LINE_BYTES).read_until(b'\n', &mut line), Ok(1..))
        {
            let text = String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned();
            // A full disk must not block the app on its pipe, so reading goes on.
            if let Ok(mut log) = log.lock() {
                _ = log.append(source, text);
            }
            if let Some(copy) = &mut copy {
                _ = copy.write_all(&line);
            }
            line.clear();
        }
    })
}
