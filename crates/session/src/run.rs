//! One run of the app, from its start to its end: a folder that the probe and the keeper write to.

use std::{
    collections::BTreeSet,
    fs::{self, OpenOptions},
    io,
    net::{Ipv4Addr, TcpStream},
    time::SystemTime,
};

use sha2::{Digest, Sha256};
use xamine_base::{clock, holds_within, prelude::*, random};
use xamine_protocol::{
    Access, LogRecord, PROTOCOL_VERSION, ProbeConfig, ProbeStatus, StartOutcome,
};

use crate::{
    Ending, JournalEntry, LaunchSpec, Logs, Process, ProcessId, Session, ending::ExitRecord,
    isolation, journal, keeper::Members, launch_secrets::SecretValues, logs, os, storage,
    terminate, wine, wine_paths::windows_path,
};

pub(crate) const EXIT_FILE: &str = "exit.json";
pub(crate) const KEEPER_FILE: &str = "keeper.json";
pub(crate) const OUTPUT_LOG: &str = "app.log";
pub(crate) const PLAN_FILE: &str = "plan.json";
const APP_FILE: &str = "app.json";
const JOURNAL_FILE: &str = "journal.jsonl";
const PROBLEMS_FILE: &str = "problems.json";
const PROBE_LOG: &str = "probe.log";
const RELEASED_FILE: &str = "released";
const STATUS_FILE: &str = "status.json";
const STOP_FILE: &str = "stop";
const PROBE_STARTS_WITHIN_MS: u64 = 10_000;

#[derive(Debug, Clone)]
pub struct Run {
    pub folder: PathBuf,
}

pub(crate) enum Transport {
    /// A Unix socket or a named pipe.
    Local,
    /// Loopback TCP.
    AcrossWine,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct AppRecord {
    process: ProcessId,
    built_unix_millis: u64,
    /// This and the working folder tell a new process of the app, once this one has gone.
    #[serde(default)]
    name: Option<String>,
    #[serde(default)]
    working_folder: Option<PathBuf>,
}

/// The processes to end if the keeper itself is killed.
#[derive(Serialize, Deserialize)]
pub(crate) struct KeeperRecord {
    pub keeper: ProcessId,
    pub children: Vec<ProcessId>,
    /// The private display, which is one of the children.
    #[serde(default)]
    pub display: Option<ProcessId>,
}

pub(crate) trait Duplex: io::Read + io::Write + Send {}

impl<T: io::Read + io::Write + Send> Duplex for T {}

#[derive(Serialize, Deserialize)]
struct KeptProblems {
    entries: BTreeSet<String>,
}

impl Run {
    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    // The probe

    /// Creates the folder, with the settings that a starting probe reads.
    pub(crate) fn prepare(
        &self,
        transport: Transport,
        launched: Option<&LaunchSpec>,
        last_ref: u32,
    ) -> Result<ProbeConfig> {
        os::create_private_folders(&self.folder)?;
        let text = |path: &Path| {
            path.to_str().map(str::to_owned).ok_or_else(|| {
                error!(InvalidArgument, "{} is not valid Unicode", path.display())
                    .hint("set XAMINE_SESSION_DIR to another folder")
            })
        };
        let (folder, endpoint) = match transport {
            Transport::Local => (text(&self.folder)?, text(&os::new_endpoint(&self.folder)?)?),
            Transport::AcrossWine => (windows_path(&self.folder), String::new()),
        };
        let config = ProbeConfig {
            version: PROTOCOL_VERSION,
            folder,
            endpoint,
            token: random::token()?,
            access: launched.map_or(Access::Read, |spec| spec.access),
            reveal: launched.map(|spec| spec.reveal.clone()).unwrap_or_default(),
            last_ref,
            is_launched: launched.is_some(),
        };
        storage::write_json(&self.config_path(), &config)?;
        Ok(config)
    }

    pub(crate) fn config_path(&self) -> PathBuf {
        self.file("probe.json")
    }

    pub(crate) fn config(&self) -> Result<ProbeConfig> {
        storage::read_json(&self.config_path())?.ok_or_else(|| {
            error!(SessionNotFound, "{} is gone", self.folder.display())
                .hint("xamine close, and then launch or attach again")
        })
    }

    /// Makes the settings fit another process of this run, which gives out other refs.
    pub(crate) fn prepare_for_new_process(&self) -> Result<ProbeConfig> {
        let config = ProbeConfig { last_ref: self.last_ref(), ..self.config()? };
        _ = fs::remove_file(self.file(STATUS_FILE));
        if cfg!(unix) {
            _ = fs::remove_file(&config.endpoint);
        }
        Ok(config)
    }

    /// During a handover there is none, since the processes that are tried report here too.
    pub(crate) fn status(&self) -> Result<Option<ProbeStatus>> {
        Ok(self.written_status()?.filter(|_| !self.is_handing_over()))
    }

    pub(crate) fn written_status(&self) -> Result<Option<ProbeStatus>> {
        storage::read_json(&self.file(STATUS_FILE))
    }

    /// Whether the process that began to serve this run has gone.
    pub(crate) fn has_lost_probe(&self) -> bool {
        match self.written_status() {
            Ok(Some(status)) => status.outcome == StartOutcome::Ready && !self.is_serving(),
            _ => clock::modified_millis(&self.file("claim"))
                .is_some_and(|claimed| claimed + PROBE_STARTS_WITHIN_MS < clock::now_millis()),
        }
    }

    pub(crate) fn forget_status(&self) -> Result<()> {
        let path = self.file(STATUS_FILE);
        fs::remove_file(&path).cannot("remove", &path)
    }

    /// Returns a value that is unique to this run, cannot be guessed, and does not reveal the token.
    pub fn fingerprint(&self) -> Result<String> {
        Ok(hex::encode(Sha256::digest(self.config()?.token)))
    }

    pub fn is_serving(&self) -> bool {
        self.config().is_ok_and(|config| self.open(&config, Duration::from_secs(1)).is_ok())
    }

    /// Connects to the probe. A read on the stream gives up after `read_timeout`.
    pub(crate) fn open(
        &self,
        config: &ProbeConfig,
        read_timeout: Duration,
    ) -> io::Result<Box<dyn Duplex>> {
        let status = self.status().ok().flatten().ok_or(io::ErrorKind::NotConnected)?;
        if !config.endpoint.is_empty() {
            return Ok(Box::new(os::connect(config.endpoint.as_ref(), status.pid, read_timeout)?));
        }
        // Once the app has gone, any program may have its port.
        if self.file(EXIT_FILE).exists() || self.process().is_some_and(|app| !app.is_running()) {
            return Err(io::ErrorKind::NotConnected.into());
        }
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, status.port as u16))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(read_timeout))?;
        stream.set_write_timeout(Some(Duration::from_secs(5)))?;
        Ok(Box::new(stream))
    }

    /// Returns the highest ref given out so far. A later run must not reuse it or any before it.
    pub(crate) fn last_ref(&self) -> u32 {
        let written = fs::read_to_string(self.file("last-ref")).unwrap_or_default();
        written.trim().parse().unwrap_or_else(|_| self.config().map_or(0, |config| config.last_ref))
    }

    pub(crate) fn remove_endpoint(&self) {
        if let Ok(config) = self.config() {
            os::remove_endpoint(config.endpoint.as_ref());
        }
    }

    // The app

    pub(crate) fn record_app(&self, process: ProcessId, built_unix_millis: u64) -> Result<()> {
        let (name, working_folder) =
            Process::of(process).map(|found| (found.name, found.working_folder)).unzip();
        let working_folder = working_folder.flatten();
        let record = AppRecord { process, built_unix_millis, name, working_folder };
        storage::write_record(&self.file(APP_FILE), &record)
    }

    pub fn note_built(&self, built_unix_millis: u64) -> Result<()> {
        let Some(app) = self.app() else { return Ok(()) };
        storage::write_record(&self.file(APP_FILE), &AppRecord { built_unix_millis, ..app })
    }

    pub(crate) fn app_name(&self) -> Option<String> {
        self.app()?.name
    }

    /// Finds the newest process that has the app's name and working folder, and is not older than `since`.
    pub(crate) fn later_instance(&self, since_unix_millis: u64) -> Option<Process> {
        let app = self.app()?;
        Process::all().into_iter().rfind(|process| {
            process.is_own
                && !process.is_preview_host()
                && Some(&process.name) == app.name.as_ref()
                && process.working_folder == app.working_folder
                && process.id.started_unix_seconds + 1 >= since_unix_millis / 1000
        })
    }

    fn app(&self) -> Option<AppRecord> {
        storage::read_record(&self.file(APP_FILE)).ok()?
    }

    pub fn process(&self) -> Option<ProcessId> {
        self.app().map(|app| app.process)
    }

    /// A source file that changed after this time is not what the app runs.
    pub fn built_unix_millis(&self) -> Option<u64> {
        self.app().map(|app| app.built_unix_millis)
    }

    /// The folder for copies of the sources that the app runs.
    pub fn sources_folder(&self) -> PathBuf {
        self.file("sources")
    }

    /// The path of a trace that the probe has written under this name.
    pub fn trace_file(&self, name: &str) -> PathBuf {
        self.file(&paths::file_name(name.as_ref()))
    }

    /// Returns an absolute path as the app would write it.
    pub fn path_as_seen(&self, path: &Path) -> Result<String> {
        Ok(if self.is_under_wine()? { windows_path(path) } else { path.display().to_string() })
    }

    pub(crate) fn is_under_wine(&self) -> Result<bool> {
        Ok(self.config()?.endpoint.is_empty())
    }

    pub(crate) fn find_process(&self) -> Option<Process> {
        Process::of(self.process()?)
    }

    pub fn program(&self) -> Option<PathBuf> {
        self.find_process()?.program
    }

    pub fn process_name(&self) -> Option<String> {
        Some(self.find_process()?.name)
    }

    // The keeper

    pub(crate) fn keeper_record(&self) -> Option<KeeperRecord> {
        storage::read_record(&self.file(KEEPER_FILE)).ok()?
    }

    /// Lists what runs under the keeper, as far as another process can see.
    pub(crate) fn kept_processes(&self) -> Vec<Process> {
        let Some(record) = self.keeper_record() else { return Vec::new() };
        record.keeper.descendants().into_iter().filter_map(Process::of).collect()
    }

    pub(crate) fn has_keeper(&self) -> bool {
        self.keeper_record().is_some_and(|record| record.keeper.is_running())
    }

    /// Ends the app and its helpers. Returns false when something is still running.
    pub fn stop(&self) -> bool {
        _ = fs::write(self.file(STOP_FILE), "");
        holds_within(Duration::from_secs(12), || !self.has_keeper());
        let Some(record) = self.keeper_record() else { return true };
        // A process may start another while it is being ended.
        for _ in 0..3 {
            let mut processes = self.remaining_processes();
            processes.retain(|process| !record.display.is_some_and(|display| display.is(*process)));
            if processes.is_empty() || !terminate(&processes) {
                break;
            }
        }
        // The display goes last, or the app would crash from losing it instead of ending as asked.
        let has_ended = terminate(&[self.remaining_processes(), vec![record.keeper]].concat());
        if has_ended {
            self.clean_up();
        }
        has_ended
    }

    /// Lists what the keeper started and has not ended, even if the keeper was killed.
    fn remaining_processes(&self) -> Vec<ProcessId> {
        let Some(KeeperRecord { keeper, children, .. }) = self.keeper_record() else {
            return Vec::new();
        };
        // An app in a sandbox reports an id of the sandbox's, which here belongs to an older process.
        let app = self
            .process()
            .filter(|app| app.started_unix_seconds + 1 >= keeper.started_unix_seconds);
        let known = [children, Members::read(self).ids(), Vec::from_iter(app)].concat();
        let has_finished = self.file(EXIT_FILE).exists();
        if has_finished && !known.iter().any(|process| process.is_running()) {
            return Vec::new();
        }
        keeper.kept(&known, true)
    }

    /// Whether anything of this run goes on. Its folder is then still needed, to end that.
    pub(crate) fn is_in_use(&self) -> bool {
        self.is_serving() || self.has_keeper() || !self.remaining_processes().is_empty()
    }

    /// Removes what the run's processes needed, once they have ended.
    pub(crate) fn clean_up(&self) {
        Members::read(self).update(self, &[]);
        self.remove_endpoint();
        crate::DeltaCompiler::of(self).remove();
        self.remove_scratch();
        // The session was closed while its app ran on, so no later close will remove the folders.
        if self.is_released() {
            isolation::remove(self);
        }
    }

    fn remove_scratch(&self) {
        wine::remove_prefix(&self.file("wine"));
        _ = fs::remove_dir_all(self.file("app"));
        _ = fs::remove_dir_all(self.sources_folder());
    }

    pub(crate) fn is_stop_requested(&self) -> bool {
        self.file(STOP_FILE).exists()
    }

    /// Lets the app outlive its owner.
    pub(crate) fn release(&self) -> Result<()> {
        files::write_atomically(&self.file(RELEASED_FILE), b"")
    }

    pub(crate) fn is_released(&self) -> bool {
        self.file(RELEASED_FILE).exists()
    }

    // The end of the run

    pub(crate) fn exit_record(&self) -> Option<ExitRecord> {
        storage::read_record(&self.file(EXIT_FILE)).ok()?
    }

    pub(crate) fn ended_unix_millis(&self) -> Option<u64> {
        let crashed = || clock::modified_millis(&self.file(PROBE_LOG));
        self.exit_record().map(|exit| exit.unix_millis).or_else(crashed)
    }

    /// Returns `None` while the app runs.
    pub fn ending(&self) -> Option<Ending> {
        let exit = match self.exit_record() {
            Some(exit) => exit,
            None if self.has_keeper() || self.process().is_some_and(ProcessId::is_running) => {
                return None;
            }
            // The keeper may have written the record and ended since the first read.
            None => self.exit_record().unwrap_or_default(),
        };
        Some(Ending::new(&exit, &self.readable_logs(), self.is_under_wine().unwrap_or_default()))
    }

    // The logs

    pub fn logs(&self) -> Result<Logs> {
        let mut logs = Logs::read(&[self.file(OUTPUT_LOG), self.file(PROBE_LOG)])?;
        // The probe does not know the launch's secrets, and an exception may quote one.
        if let Some(Ok(Some(session))) = self.folder.parent().map(Session::open) {
            let secrets = session.secret_values();
            logs.records.iter_mut().for_each(|record| record.text = secrets.hide(&record.text));
        }
        Ok(logs)
    }

    pub(crate) fn forget_secrets(&self, secrets: &SecretValues) {
        // The plan is still there if the keeper never read it.
        _ = fs::remove_file(self.file(PLAN_FILE));
        if !secrets.is_empty() {
            logs::hide_in(&self.file(PROBE_LOG), secrets);
        }
    }

    pub(crate) fn readable_logs(&self) -> Vec<LogRecord> {
        self.logs().unwrap_or_default().records
    }

    pub fn forget_logs(&self) {
        logs::remove(&self.file(OUTPUT_LOG));
        logs::remove(&self.file(PROBE_LOG));
        _ = fs::remove_file(self.file(PROBLEMS_FILE));
    }

    // The journal

    pub fn journal(&self) -> Result<Vec<JournalEntry>> {
        journal::read(&self.file(JOURNAL_FILE))
    }

    pub fn append_to_journal(&self, entry: &JournalEntry) -> Result<()> {
        journal::append(&self.file(JOURNAL_FILE), entry)
    }

    pub fn replace_journal(&self, entries: &[JournalEntry]) -> Result<()> {
        journal::replace(&self.file(JOURNAL_FILE), entries)
    }

    /// The errors that the app has had, as entries of a workflow's `knownProblems`.
    pub fn problems(&self) -> Result<BTreeSet<String>> {
        let path = self.file(PROBLEMS_FILE);
        let Some(bytes) = files::read_if_present(&path)? else { return Ok(BTreeSet::new()) };
        Ok(storage::decode_record::<KeptProblems>(&bytes, &path)?.entries)
    }

    pub fn add_problems(&self, mut entries: BTreeSet<String>) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        entries.append(&mut self.problems()?);
        let bytes = storage::encode_record(&KeptProblems { entries })?;
        files::write_atomically(&self.file(PROBLEMS_FILE), &bytes)
    }

    /// Records the time of an action that changes the screen, and is not to be replayed.
    pub fn note_action(&self) -> Result<()> {
        let path = self.file(JOURNAL_FILE);
        let file = OpenOptions::new().create(true).truncate(false).write(true).open(&path);
        file.and_then(|file| file.set_modified(SystemTime::now())).cannot("write", &path)
    }

    pub fn time_since_action(&self) -> Option<Duration> {
        self.file(JOURNAL_FILE).metadata().ok()?.modified().ok()?.elapsed().ok()
    }
}
