//! One run of the app, from its start to its end: a folder that the probe and the keeper write to.

mod app;
mod history;
mod probe;
mod processes;

use std::io;

use xamine_base::prelude::*;

use crate::ProcessId;

pub(crate) const EXIT_FILE: &str = "exit.json";
pub(crate) const KEEPER_FILE: &str = "keeper.json";
pub(crate) const OUTPUT_LOG: &str = "app.log";
pub(crate) const PLAN_FILE: &str = "plan.json";
const PROBE_LOG: &str = "probe.log";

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

impl Run {
    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }
}
