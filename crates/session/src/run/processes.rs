//! Stops the processes of a run, and says how it has ended.

use std::fs;

use xamine_base::{clock, holds_within, prelude::*};

use super::{EXIT_FILE, KEEPER_FILE, KeeperRecord, PROBE_LOG, Run};
use crate::{
    Ending, Process, ProcessId, ending::ExitRecord, isolation, keeper::Members, storage, terminate,
    wine,
};

const RELEASED_FILE: &str = "released";
const STOP_FILE: &str = "stop";

impl Run {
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
}
