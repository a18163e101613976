//! The files by which a client finds a server on HTTP. Each holds the token, so only its owner can read it.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use xamine_base::{Result, files, paths};

use crate::{ProcessId, Store, os, storage};

const SNOOP_PREFIX: &str = "snoop-agent-";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ServerRecord {
    pub endpoint: String,
    pub token: String,
    /// Of the app that the server is bound to, or else of the server.
    pub pid: u32,
    pub server: ProcessId,
}

/// The files go when this does.
pub struct Published(Vec<PathBuf>);

impl ServerRecord {
    /// It first removes the files of servers that were killed.
    pub fn publish(&self, store: &Store, as_snoop: bool) -> Result<Published> {
        for (path, _) in Self::all(store).filter(|(_, record)| !record.server.is_running()) {
            _ = fs::remove_file(path);
        }
        os::create_private_folders(&folder(store))?;
        let own = folder(store).join(format!("{}.json", self.server.pid));
        let snoops = env::temp_dir().join(format!("{SNOOP_PREFIX}{}.json", self.pid));
        let mut published = Published(Vec::new());
        for path in [own].into_iter().chain(as_snoop.then_some(snoops)) {
            storage::write_privately(&path, &storage::encode_record(self)?)?;
            published.0.push(path);
        }
        Ok(published)
    }

    /// That of the running server on this port.
    pub fn on_port(store: &Store, port: u16) -> Option<Self> {
        Self::all(store).map(|(_, record)| record).find(|record| {
            record.endpoint.contains(&format!(":{port}/")) && record.server.is_running()
        })
    }

    fn all(store: &Store) -> impl Iterator<Item = (PathBuf, Self)> {
        let snoops = files::entries(&env::temp_dir())
            .into_iter()
            .filter(|path| paths::stem(path).starts_with(SNOOP_PREFIX) && path.is_file());
        let paths = files::entries(&folder(store)).into_iter().chain(snoops);
        paths.filter_map(|path| storage::read_record(&path).ok()?.map(|record| (path, record)))
    }
}

fn folder(store: &Store) -> PathBuf {
    store.root().join("_servers")
}

impl Published {
    pub fn path(&self) -> Option<&Path> {
        self.0.last().map(PathBuf::as_path)
    }
}

impl Drop for Published {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| _ = fs::remove_file(path));
    }
}
