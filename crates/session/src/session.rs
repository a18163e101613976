//! A session: one folder, which holds the runs of one app.

mod client;

use std::{fs, io};

use xamine_base::{Progress, holds_within, prelude::*};
use xamine_protocol::{Access, DetachCall};

use crate::{
    JournalEntry, LaunchSpec, ProcessId, Run, isolation, journal, launch_secrets::SecretValues,
    preview::HostKey, storage,
};

pub use client::{Client, SUSPENDED, Unparsed};

const REPLAY_FILE: &str = "replay.jsonl";
const REMAINING_FILE: &str = "remaining.jsonl";
pub(crate) const MANIFEST: &str = "session.json";

#[derive(Debug, Clone)]
pub struct Session {
    pub name: String,
    pub folder: PathBuf,
    pub(crate) manifest: Manifest,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Manifest {
    pub started_unix_millis: u64,
    pub origin: Origin,
    /// The number of the current run. Each restart adds one.
    pub run: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    Launched(Box<LaunchSpec>),
    Attached,
    /// The app serves a session of another client, which has this folder.
    Joined(PathBuf),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CloseOutcome {
    Terminated,
    /// The caller asked to keep the app.
    ClosedOnly,
    /// Xamine did not launch the app, so it keeps running.
    NotOwned,
    AlreadyExited,
    TerminationFailed,
}

impl Session {
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let name = paths::file_name(folder);
        let manifest = storage::read_record(&folder.join(MANIFEST))?;
        Ok(manifest.map(|manifest| Self { name, folder: folder.to_owned(), manifest }))
    }

    pub(crate) fn save(&self) -> Result<()> {
        storage::write_record(&self.manifest_path(), &self.manifest)
    }

    /// Returns the file by which another client can join the session.
    pub fn manifest_path(&self) -> PathBuf {
        self.folder.join(MANIFEST)
    }

    pub fn started_unix_millis(&self) -> u64 {
        self.manifest.started_unix_millis
    }

    pub fn origin(&self) -> &Origin {
        &self.manifest.origin
    }

    /// Returns the key of the preview host, if the session is one.
    pub fn preview_key(&self) -> Option<&HostKey> {
        match self.origin() {
            Origin::Launched(spec) => spec.preview.as_ref(),
            _ => None,
        }
    }

    /// Returns the session that holds the app's runs and journal: this one, or the one that it joined.
    pub(crate) fn home(&self) -> Self {
        if let Origin::Joined(folder) = self.origin()
            && let Ok(Some(home)) = Self::open(folder)
        {
            return home;
        }
        self.clone()
    }

    pub fn run(&self) -> Run {
        let home = self.home();
        home.run_numbered(home.manifest.run)
    }

    pub fn previous_run(&self) -> Option<Run> {
        let home = self.home();
        (home.manifest.run > 1).then(|| home.run_numbered(home.manifest.run - 1))
    }

    fn run_numbered(&self, number: u32) -> Run {
        Run { folder: self.folder.join(format!("run-{number}")) }
    }

    /// Waits for any other restart or close, and reads the session again. The file holds the lock.
    pub(crate) fn lock(&mut self, progress: &Progress) -> Result<fs::File> {
        let lock = files::lock(&self.folder.join("lock"), "waiting for a restart", progress)?;
        if let Some(current) = Self::open(&self.folder)? {
            *self = current;
        }
        Ok(lock)
    }

    pub(crate) fn is_locked(&self) -> bool {
        files::is_locked(&self.folder.join("lock"))
    }

    pub fn is_closed(&self) -> bool {
        is_closed(&self.folder)
    }

    pub fn secret_values(&self) -> SecretValues {
        match self.origin() {
            Origin::Launched(spec) => SecretValues::of(spec),
            _ => SecretValues::default(),
        }
    }

    pub(crate) fn mark_closed(&mut self) -> Result<()> {
        let run = self.run();
        if matches!(self.origin(), Origin::Launched(_)) && !run.is_released() {
            run.clean_up();
            isolation::remove(&run);
        }
        let secrets = self.secret_values();
        for folder in files::entries(&self.folder).into_iter().filter(|entry| entry.is_dir()) {
            Run { folder }.forget_secrets(&secrets);
        }
        // Only a restart needs the secret arguments and the variables.
        let before = self.manifest.origin.clone();
        if let Origin::Launched(spec) = &mut self.manifest.origin {
            spec.forget_secrets();
        }
        let had_values = self.manifest.origin != before;
        // If the disk is full, the session must still close and its variables must still go.
        if self.save().is_err() && (had_values || !self.manifest_path().exists()) {
            return fs::remove_dir_all(&self.folder).cannot("remove", &self.folder);
        }
        files::write_atomically(&self.folder.join("closed"), b"")
    }

    /// Removes the session's folder and its probe's endpoint, as far as it can.
    pub(crate) fn remove(&self) {
        self.clean_up();
        _ = fs::remove_dir_all(&self.folder);
    }

    /// Removes what a session that is over has outside its folder.
    pub(crate) fn clean_up(&self) {
        if !matches!(self.origin(), Origin::Joined(_)) {
            self.run().clean_up();
        }
    }

    /// Connects to the probe. `ceiling` is the most that this connection may do.
    pub fn connect(
        &self,
        ceiling: Access,
        timeout: Duration,
        progress: &Progress,
    ) -> Result<Client> {
        self.connect_concealing(&[], ceiling, timeout, progress)
    }

    /// Explains why a connection could not be made, or was lost. The run had had `handovers` before it.
    fn connection_error(&self, cause: &io::Error, handovers: u32) -> Error {
        let (run, home, name) = (self.run(), self.home(), &self.name);
        if home.is_closed() {
            return error!(SessionNotFound, "session {name} was closed")
                .hint("launch or attach again");
        }
        let is_starting = !matches!(run.status(), Ok(Some(_))) && !run.is_handing_over();
        if home.is_locked() && (run.is_stop_requested() || is_starting) {
            return error!(SessionBusy, "session {name} is being restarted or closed")
                .hint("try again in a moment");
        }
        if let Some(hint) = crate::elevation::hint_for(cause) {
            return error!(IoError, "the app of session {name} refuses the connection: {cause}")
                .hint(hint);
        }
        let has_handed_over = || run.handover_count() > handovers && !run.is_handing_over();
        let is_explained = || run.ending().is_some() || has_handed_over();
        // The socket closes a moment before the process is gone.
        holds_within(Duration::from_secs(4), is_explained);
        // The keeper records the end only once it has ended the app's helpers.
        holds_within(Duration::from_secs(30), || {
            is_explained()
                || run.process().is_none_or(ProcessId::is_running)
                || run.is_handing_over()
        });
        // The keeper limits its search for a new process.
        holds_within(Duration::MAX, || is_explained() || !run.is_handing_over());
        if run.ending().is_none() && has_handed_over() {
            return error!(AppExited, "the app of session {name} went on in a new process")
                .reason("handedOver")
                .hint("xamine snapshot shows the new one");
        }
        let Some(ending) = run.ending() else {
            return error!(
                IoError,
                "the app of session {name} runs, but its probe cannot be reached: {cause}"
            )
            .hint("xamine close, and then launch or attach again");
        };
        let hint = match self.origin() {
            Origin::Launched(spec) if spec.preview.is_some() => {
                "xamine preview shows the last view again"
            }
            Origin::Launched(_) => "xamine logs has more; xamine restart starts it again",
            _ => "start the app, and attach again",
        };
        let error = error!(AppExited, "the app of session {name} {ending}")
            .reason(if ending.crashed { "crashed" } else { "exited" })
            .lines(ending.evidence.clone())
            .hint(hint);
        // Only a launched app's children are known, so this may be an instance that the user started.
        let is_attached = !matches!(home.origin(), Origin::Launched(_));
        match is_attached.then(|| run.later_instance(home.started_unix_millis())).flatten() {
            Some(later) => {
                let attach = format!("xamine attach {}", later.id.pid);
                let line =
                    format!("{later} has started since, and is not in this session: {attach}");
                error.lines([line]).hint(attach)
            }
            None => ending.explain(error),
        }
    }

    /// Ends the session. It ends the app too, if Xamine launched it and `keep_app` is false.
    pub fn close(&mut self, keep_app: bool) -> Result<CloseOutcome> {
        let _lock = self.lock(&Progress::default())?;
        let run = self.run();
        let has_ended = run.ending().is_some();
        let outcome = match self.origin() {
            // An app that an earlier close left running is no longer ours.
            _ if self.is_closed() && !has_ended => CloseOutcome::NotOwned,
            Origin::Launched(_) if has_ended || !keep_app => {
                if !run.stop() {
                    return Ok(CloseOutcome::TerminationFailed);
                }
                if has_ended { CloseOutcome::AlreadyExited } else { CloseOutcome::Terminated }
            }
            _ if has_ended => CloseOutcome::AlreadyExited,
            Origin::Launched(_) => {
                run.release()?;
                self.detach();
                CloseOutcome::ClosedOnly
            }
            Origin::Attached => {
                self.detach();
                CloseOutcome::NotOwned
            }
            Origin::Joined(_) => CloseOutcome::NotOwned,
        };
        if !matches!(self.origin(), Origin::Joined(_)) {
            run.remove_endpoint();
            crate::DeltaCompiler::of(&run).remove();
        }
        self.mark_closed()?;
        Ok(outcome)
    }

    /// Tells the probe to stop serving. The session closes even if the app does not answer.
    fn detach(&self) {
        let timeout = Duration::from_secs(2);
        if let Ok(mut client) = self.connect(Access::Read, timeout, &Progress::default()) {
            _ = client.call(DetachCall {}, timeout);
        }
    }

    /// Lists this run's actions, and then those that its replay did not reach. If the last restart failed to start
    /// the app, it lists the actions that were to be replayed then.
    pub fn actions_to_replay(&self) -> Result<Vec<JournalEntry>> {
        let unstarted = journal::read(&self.home().folder.join(REPLAY_FILE))?;
        if !unstarted.is_empty() {
            return Ok(unstarted);
        }
        Ok([self.run().journal()?, self.remaining_actions()?].concat())
    }

    /// Lists the actions that this run's replay has not reached.
    pub fn remaining_actions(&self) -> Result<Vec<JournalEntry>> {
        journal::read(&self.run().folder.join(REMAINING_FILE))
    }

    pub fn set_remaining_actions(&self, entries: &[JournalEntry]) -> Result<()> {
        journal::replace(&self.run().folder.join(REMAINING_FILE), entries)?;
        self.set_unfinished_replay(&[])
    }

    pub(crate) fn set_unfinished_replay(&self, entries: &[JournalEntry]) -> Result<()> {
        journal::replace(&self.home().folder.join(REPLAY_FILE), entries)
    }
}

pub(crate) fn is_closed(folder: &Path) -> bool {
    folder.join("closed").exists()
}
