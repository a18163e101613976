//! The keeper's record of the processes under it. With it, `close` can clean up after a keeper that was killed.

use xamine_base::prelude::*;

use crate::{ProcessId, Run, process::RuntimePipes, storage};

const FILE: &str = "members.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Members {
    members: Vec<RuntimePipes>,
}

impl Members {
    pub fn read(run: &Run) -> Self {
        storage::read_record(&run.file(FILE)).ok().flatten().unwrap_or_default()
    }

    pub fn ids(&self) -> Vec<ProcessId> {
        self.members.iter().map(|member| member.process).collect()
    }

    /// Adds the processes that run now, and cleans up after those that have ended.
    pub fn update(&mut self, run: &Run, running: &[ProcessId]) {
        let before = self.clone();
        for now in running.iter().copied().filter_map(RuntimePipes::of) {
            match self.members.iter_mut().find(|member| member.process.is(now.process)) {
                // A launcher may replace itself with a program that has another temporary folder.
                Some(member) => {
                    member.paths = member.paths.drain(..).chain(now.paths).unique().collect()
                }
                None => self.members.push(now),
            }
        }
        self.members.retain(|member| !member.remove_if_ended());
        if *self != before {
            _ = storage::write_record(&run.file(FILE), self);
        }
    }
}
