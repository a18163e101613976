//! What has happened in a run: its logs, its journal and its problems.

use std::{
    collections::BTreeSet,
    fs::{self, OpenOptions},
    time::SystemTime,
};

use xamine_base::prelude::*;
use xamine_protocol::LogRecord;

use super::{OUTPUT_LOG, PLAN_FILE, PROBE_LOG, Run};
use crate::{JournalEntry, Logs, Session, journal, launch_secrets::SecretValues, logs, storage};

const JOURNAL_FILE: &str = "journal.jsonl";
const PROBLEMS_FILE: &str = "problems.json";

#[derive(Serialize, Deserialize)]
struct KeptProblems {
    entries: BTreeSet<String>,
}

impl Run {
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
        let kept = storage::read_record::<KeptProblems>(&self.file(PROBLEMS_FILE))?;
        Ok(kept.map(|kept| kept.entries).unwrap_or_default())
    }

    pub fn add_problems(&self, mut entries: BTreeSet<String>) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let mut known = self.problems()?;
        if entries.is_subset(&known) {
            return Ok(());
        }
        entries.append(&mut known);
        storage::write_record(&self.file(PROBLEMS_FILE), &KeptProblems { entries })
    }

    pub fn remove_problems(&self, removed: &BTreeSet<String>) -> Result<()> {
        let known = self.problems()?;
        if known.is_disjoint(removed) {
            return Ok(());
        }
        storage::write_record(
            &self.file(PROBLEMS_FILE),
            &KeptProblems { entries: &known - removed },
        )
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
