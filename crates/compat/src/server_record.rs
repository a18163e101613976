//! The files by which a client finds an MCP server on HTTP.
//! Each holds the token, so only its owner can read it.

use std::{env, fs};

use xamine_session::{ProcessId, Store, storage};

use crate::prelude::*;

const FOLDER: &str = "_servers";
const SNOOP_PREFIX: &str = "snoop-agent-";

#[derive(Serialize, Deserialize)]
pub struct ServerRecord {
    pub endpoint: String,
    pub token: String,
    /// The process id of the app that the server is bound to, or else of the server.
    pub pid: u32,
    pub server: ProcessId,
}

/// The published files, which are removed when this is dropped.
pub struct Published(Vec<PathBuf>);

impl ServerRecord {
    /// Writes the record, after removing those of servers that were killed.
    pub fn publish(&self, store: &Store, as_snoop: bool) -> Result<Published> {
        for (path, _) in Self::all(store).filter(|(_, record)| !record.server.is_running()) {
            _ = fs::remove_file(path);
        }
        let own = store.private_folder(FOLDER)?.join(format!("{}.json", self.server.pid));
        let snoops = env::temp_dir().join(format!("{SNOOP_PREFIX}{}.json", self.pid));
        let mut published = Published(Vec::new());
        let paths = if as_snoop { vec![own, snoops] } else { vec![own] };
        for path in paths {
            storage::write_privately(&path, &storage::encode_record(self)?)?;
            published.0.push(path);
        }
        Ok(published)
    }

    pub fn on_port(store: &Store, port: u16) -> Option<Self> {
        Self::all(store).map(|(_, record)| record).find(|record| {
            record.endpoint.contains(&format!(":{port}/")) && record.server.is_running()
        })
    }

    fn all(store: &Store) -> impl Iterator<Item = (PathBuf, Self)> {
        let snoops = files::entries(&env::temp_dir())
            .into_iter()
            .filter(|path| paths::stem(path).starts_with(SNOOP_PREFIX) && path.is_file());
        let paths = files::entries(&store.root().join(FOLDER)).into_iter().chain(snoops);
        paths.filter_map(|path| storage::read_record(&path).ok()?.map(|record| (path, record)))
    }
}

impl Published {
    pub fn path(&self) -> &Path {
        self.0.last().expect("a record was written")
    }
}

impl Drop for Published {
    fn drop(&mut self) {
        for path in &self.0 {
            _ = fs::remove_file(path);
        }
    }
}
