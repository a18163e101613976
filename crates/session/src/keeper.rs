//! The detached process that owns a launched app, its display and its output. It proxies nothing.

use std::{
    collections::BTreeMap,
    env, fs,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, IoContext, Result, files, holds_within};
use xamine_protocol::LogSource;

use crate::{
    ProcessId, Run,
    ending::ExitRecord,
    logs::{LogWriter, OUTPUT_LOG},
    os,
    process::terminate,
    storage,
};

/// The binary must call [`keep`] when this is its first argument. The second is the run's folder.
pub const ARGUMENT: &str = "__keeper";

const POLL: Duration = Duration::from_millis(25);
const LONGEST_LINE_BYTES: u64 = 16 * 1024;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    pub environment: BTreeMap<String, String>,
    pub private_display: bool,
    #[serde(default)]
    pub output_folder: Option<PathBuf>,
    /// The app ends when this process does.
    pub owner: Option<ProcessId>,
    /// The launch in progress. An app that it never hands over is ended.
    pub launcher: Option<ProcessId>,
}

/// What to end if the keeper itself is killed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct KeeperRecord {
    keeper: ProcessId,
    children: Vec<ProcessId>,
}

impl Run {
    pub(crate) fn start_keeper(&self, plan: &Plan) -> Result<()> {
        storage::write_record(&self.file("plan.json"), plan)?;
        let binary = own_binary()?;
        let mut command = Command::new(&binary);
        command
            .arg(ARGUMENT)
            .arg(&self.folder)
            .current_dir(self.folder.ancestors().last().unwrap_or(&self.folder));
        let mut keeper = os::spawn_detached(
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()),
        )
        .cannot("run", &binary)?;
        holds_within(Duration::from_secs(30), || {
            self.keeper_record().is_some() || !matches!(keeper.try_wait(), Ok(None))
        });
        // A long-lived caller must not collect zombies.
        thread::spawn(move || keeper.wait());
        Ok(())
    }

    fn keeper_record(&self) -> Option<KeeperRecord> {
        storage::read_record(&self.file("keeper.json")).ok()?
    }

    /// What runs under the keeper, as far as another process can tell.
    pub(crate) fn kept_processes(&self) -> Vec<ProcessId> {
        self.keeper_record().map(|record| record.keeper.descendants()).unwrap_or_default()
    }

    pub(crate) fn has_keeper(&self) -> bool {
        self.keeper_record().is_some_and(|record| record.keeper.is_running())
    }

    /// Ends the app and its helpers. False when something is still running.
    pub fn stop(&self) -> bool {
        _ = fs::write(self.file("stop"), "");
        holds_within(Duration::from_secs(12), || !self.has_keeper());
        let mut ours = self
            .keeper_record()
            .map(|record| [record.children, vec![record.keeper]].concat())
            .unwrap_or_default();
        ours.extend(self.process());
        terminate(&ours)
    }

    /// Lets the app outlive its owner.
    pub(crate) fn release(&self) -> Result<()> {
        files::write_atomically(&self.file("released"), b"")
    }
}

pub(crate) fn own_binary() -> Result<PathBuf> {
    let binary = env::current_exe().map_err(Error::internal)?;
    // After an upgrade, a running server's own file has been replaced.
    Ok(binary
        .to_str()
        .and_then(|path| path.strip_suffix(" (deleted)"))
        .map_or(binary.clone(), PathBuf::from))
}

pub fn keep(run_folder: &Path) {
    os::become_keeper();
    let run = Run { folder: run_folder.to_owned() };
    let Some(keeper) = ProcessId::current() else { return };
    let exit = supervise(&run, keeper).unwrap_or_else(|error| ExitRecord {
        failure: Some(error.message),
        ..ExitRecord::now(None)
    });
    terminate(&os::kept_processes(keeper));
    _ = storage::write_record(&run.file("exit.json"), &exit);
    run.remove_endpoint();
    crate::wine::remove_prefix(&run.file("wine"));
    for scratch in ["app", "isolated"] {
        _ = fs::remove_dir_all(run.file(scratch));
    }
    while os::reap().is_some() {}
}

fn supervise(run: &Run, keeper: ProcessId) -> Result<ExitRecord> {
    let plan: Plan = storage::read_record(&run.file("plan.json"))?
        .ok_or_else(|| Error::internal("the keeper has no plan"))?;
    // Its variables may be secrets.
    _ = fs::remove_file(run.file("plan.json"));
    let display = plan.private_display.then(|| os::start_display(&run.folder)).transpose()?;
    let log_path = run.file(OUTPUT_LOG);
    let log = Arc::new(Mutex::new(LogWriter::create(log_path.clone()).cannot("write", &log_path)?));

    let copy = |name: &str| {
        let Some(folder) = &plan.output_folder else { return Ok(None) };
        let made = fs::create_dir_all(folder).and_then(|()| fs::File::create(folder.join(name)));
        made.map(Some).cannot("write to", folder)
    };
    let (stdout_copy, stderr_copy) = (copy("stdout.log")?, copy("stderr.log")?);

    let mut command = Command::new(&plan.program);
    command.args(&plan.arguments).current_dir(&plan.folder).envs(&plan.environment);
    if let Some(display) = &display {
        command.envs(display.variables.clone()).env_remove("WAYLAND_DISPLAY");
    }
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|cause| {
            Error::new(
                ErrorCode::LaunchFailed,
                format!("cannot run {}: {cause}", plan.program.display()),
            )
        })?;
    os::follow(child.id());
    let copiers = [
        child
            .stdout
            .take()
            .map(|pipe| copy_lines(pipe, LogSource::Stdout, log.clone(), stdout_copy)),
        child
            .stderr
            .take()
            .map(|pipe| copy_lines(pipe, LogSource::Stderr, log.clone(), stderr_copy)),
    ];
    let display_pid = display.map(|display| display.pid);
    let children =
        [Some(child.id()), display_pid].into_iter().flatten().filter_map(ProcessId::of).collect();
    storage::write_record(&run.file("keeper.json"), &KeeperRecord { keeper, children })?;

    let family = || {
        Vec::from_iter(
            os::kept_processes(keeper)
                .into_iter()
                .filter(|process| Some(process.pid) != display_pid),
        )
    };
    let exit = wait_for_end(run, &plan, child.id(), &family);
    // The display goes last, or the app would die of its loss and not of the request.
    terminate(&family());
    holds_within(Duration::from_secs(1), || copiers.iter().flatten().all(JoinHandle::is_finished));
    Ok(exit)
}

fn wait_for_end(
    run: &Run,
    plan: &Plan,
    child: u32,
    family: &dyn Fn() -> Vec<ProcessId>,
) -> ExitRecord {
    let mut statuses = BTreeMap::<u32, ExitStatus>::new();
    let mut app: Option<ProcessId> = None;
    let mut turn = 0u64;
    loop {
        let known = statuses.len();
        // The status of a launcher that the app has outlived is not the app's.
        let speaks_for_app = app.is_none() || !statuses.contains_key(&child);
        statuses.extend(std::iter::from_fn(os::reap));
        app = app.or_else(|| run.process().inspect(|app| os::follow(app.pid)));
        let looks_around = statuses.len() > known || turn.is_multiple_of(10);
        turn += 1;
        if looks_around {
            let has_ended = match app {
                Some(app) => !app.is_running(),
                None => statuses.contains_key(&child) && family().is_empty(),
            };
            if has_ended {
                app.iter().for_each(|app| app.end_remains());
                // The status of an app under a launcher comes by way of the launcher.
                let mut status = None;
                holds_within(Duration::from_secs(if speaks_for_app { 3 } else { 1 }), || {
                    statuses.extend(std::iter::from_fn(os::reap));
                    status = app
                        .and_then(|app| statuses.get(&app.pid))
                        .or(statuses.get(&child).filter(|_| speaks_for_app))
                        .copied();
                    status.is_some()
                });
                return ExitRecord::now(status);
            }
        }
        let guardian = if app.is_some() { plan.owner } else { plan.launcher };
        let is_orphaned = || {
            guardian.is_some_and(|guardian| !guardian.is_running())
                && !run.file("released").exists()
                && app == run.process()
        };
        if run.file("stop").exists() || (looks_around && is_orphaned()) {
            return ExitRecord { stopped: true, ..ExitRecord::now(None) };
        }
        thread::sleep(POLL);
    }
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
            _ = copy.as_mut().map(|copy| std::io::Write::write_all(copy, &line));
            line.clear();
        }
    })
}
