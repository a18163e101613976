//! One session's folder, and the runs of the app within it.

use std::{
    fs, io,
    net::{Ipv4Addr, TcpStream},
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, IoContext, Progress, Result, clock, files, paths, random};
use xamine_protocol::{Access, PROTOCOL_VERSION, ProbeConfig, ProbeStatus};

use crate::{LaunchSpec, ProcessId, os, storage};

pub(crate) const MANIFEST: &str = "session.json";

#[derive(Debug, Clone)]
pub struct Session {
    pub name: String,
    pub folder: PathBuf,
    pub(crate) manifest: Manifest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Transport {
    /// A Unix socket or a named pipe.
    Local,
    /// Loopback TCP.
    AcrossWine,
}

/// One life of the app.
#[derive(Debug, Clone)]
pub struct Run {
    pub folder: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AppRecord {
    pub process: ProcessId,
    pub built_unix_millis: u64,
}

impl Session {
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let manifest = storage::read_record(&folder.join(MANIFEST))?;
        Ok(manifest.map(|manifest| Self { name, folder: folder.to_owned(), manifest }))
    }

    pub(crate) fn save(&self) -> Result<()> {
        storage::write_record(&self.manifest_path(), &self.manifest)
    }

    /// The file by which another client can join the session.
    pub fn manifest_path(&self) -> PathBuf {
        self.folder.join(MANIFEST)
    }

    pub fn started_unix_millis(&self) -> u64 {
        self.manifest.started_unix_millis
    }

    pub fn origin(&self) -> &Origin {
        &self.manifest.origin
    }

    /// The session that holds the app's runs and journal: this one, or the one that it joined.
    pub(crate) fn home(&self) -> Self {
        match self.origin() {
            Origin::Joined(folder) => {
                Self::open(folder).ok().flatten().unwrap_or_else(|| self.clone())
            }
            _ => self.clone(),
        }
    }

    pub fn run(&self) -> Run {
        let home = self.home();
        home.run_numbered(home.manifest.run)
    }

    /// The run before the last restart.
    pub fn previous_run(&self) -> Option<Run> {
        let home = self.home();
        (home.manifest.run > 1).then(|| home.run_numbered(home.manifest.run - 1))
    }

    pub(crate) fn run_numbered(&self, number: u32) -> Run {
        Run { folder: self.folder.join(format!("run-{number}")) }
    }

    /// Waits for any other restart or close, and reads the session anew. The result holds the lock.
    pub(crate) fn lock(&mut self, progress: &Progress) -> Result<fs::File> {
        let lock = files::lock(&self.folder.join("lock"), "waiting for a restart", progress)?;
        if let Some(current) = Self::open(&self.folder)? {
            *self = current;
        }
        Ok(lock)
    }

    pub(crate) fn is_locked(&self) -> bool {
        fs::File::open(self.folder.join("lock")).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    pub fn is_closed(&self) -> bool {
        is_closed(&self.folder)
    }

    pub(crate) fn mark_closed(&mut self) -> Result<()> {
        // Only a restart needs these, and they may be secrets.
        let had_values = match &mut self.manifest.origin {
            Origin::Launched(spec) => !std::mem::take(&mut spec.environment).is_empty(),
            _ => false,
        };
        // A full disk must keep neither the session open nor its values.
        if self.save().is_err() && (had_values || !self.manifest_path().exists()) {
            return fs::remove_dir_all(&self.folder).cannot("remove", &self.folder);
        }
        files::write_atomically(&self.folder.join("closed"), b"")
    }
}

pub(crate) trait Duplex: io::Read + io::Write + Send {}

impl<T: io::Read + io::Write + Send> Duplex for T {}

pub(crate) fn is_closed(folder: &Path) -> bool {
    folder.join("closed").exists()
}

impl Run {
    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Makes the folder, with the settings that a starting probe reads.
    pub(crate) fn prepare(
        &self,
        transport: Transport,
        access: Access,
        reveal: &[String],
        last_ref: u32,
    ) -> Result<ProbeConfig> {
        crate::os::create_private_folders(&self.folder)?;
        let text = |path: &Path| {
            path.to_str().map(str::to_owned).ok_or_else(|| {
                Error::invalid_argument(format!("{} is not valid Unicode", path.display()))
                    .hint("set XAMINE_SESSION_DIR to another folder")
            })
        };
        let config = ProbeConfig {
            version: PROTOCOL_VERSION,
            folder: if transport == Transport::Local {
                text(&self.folder)?
            } else {
                crate::wine::windows_path(&self.folder)
            },
            endpoint: if transport == Transport::Local {
                text(&os::new_endpoint(&self.folder)?)?
            } else {
                String::new()
            },
            token: random::token()?,
            access,
            reveal: reveal.to_vec(),
            last_ref,
        };
        storage::write_json(&self.config_path(), &config)?;
        Ok(config)
    }

    pub(crate) fn config_path(&self) -> PathBuf {
        self.file("probe.json")
    }

    pub(crate) fn config(&self) -> Result<ProbeConfig> {
        storage::read_json(&self.config_path())?.ok_or_else(|| {
            Error::new(ErrorCode::SessionNotFound, format!("{} is gone", self.folder.display()))
                .hint("xamine close, and then launch or attach again")
        })
    }

    pub(crate) fn status(&self) -> Result<Option<ProbeStatus>> {
        storage::read_json(&self.file("status.json"))
    }

    pub(crate) fn forget_status(&self) -> Result<()> {
        let path = self.file("status.json");
        fs::remove_file(&path).cannot("remove", &path)
    }

    pub(crate) fn record_app(&self, app: &AppRecord) -> Result<()> {
        storage::write_record(&self.file("app.json"), app)
    }

    pub fn note_built(&self, built_unix_millis: u64) -> Result<()> {
        self.app().map_or(Ok(()), |app| self.record_app(&AppRecord { built_unix_millis, ..app }))
    }

    fn app(&self) -> Option<AppRecord> {
        storage::read_record(&self.file("app.json")).ok()?
    }

    pub fn process(&self) -> Option<ProcessId> {
        self.app().map(|app| app.process)
    }

    /// A source file that changed after this is not what the app runs.
    pub fn built_unix_millis(&self) -> Option<u64> {
        self.app().map(|app| app.built_unix_millis)
    }

    /// It is this run's alone, and cannot be guessed. It does not give the token away.
    pub fn fingerprint(&self) -> Result<String> {
        use sha2::Digest;
        Ok(hex::encode(sha2::Sha256::digest(self.config()?.token)))
    }

    /// An absolute path as the app would write it.
    pub fn path_as_seen(&self, path: &Path) -> Result<String> {
        let is_under_wine = self.config()?.endpoint.is_empty();
        Ok(if is_under_wine { crate::wine::windows_path(path) } else { path.display().to_string() })
    }

    /// The executable or assembly that is running.
    pub fn program(&self) -> Option<PathBuf> {
        crate::Process::find(self.process()?.pid)?.program
    }

    pub fn process_name(&self) -> Option<String> {
        crate::Process::find(self.process()?.pid).map(|process| process.name)
    }

    pub fn is_serving(&self) -> bool {
        self.config().is_ok_and(|config| self.open(&config, Duration::from_secs(1)).is_ok())
    }

    /// A read on the stream gives up after `read_timeout`.
    pub(crate) fn open(
        &self,
        config: &ProbeConfig,
        read_timeout: Duration,
    ) -> io::Result<Box<dyn Duplex>> {
        let status = self.status().ok().flatten().ok_or(io::ErrorKind::NotConnected)?;
        if !config.endpoint.is_empty() {
            return Ok(Box::new(os::connect(config.endpoint.as_ref(), status.pid, read_timeout)?));
        }
        // Once the app has gone, its port may be anyone's.
        if self.file("exit.json").exists() || self.process().is_some_and(|app| !app.is_running()) {
            return Err(io::ErrorKind::NotConnected.into());
        }
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, status.port as u16))?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(read_timeout))?;
        stream.set_write_timeout(Some(Duration::from_secs(5)))?;
        Ok(Box::new(stream))
    }

    /// No ref up to this one may be given again.
    pub(crate) fn last_ref(&self) -> u32 {
        let written = fs::read_to_string(self.file("last-ref"))
            .ok()
            .and_then(|text| text.trim().parse().ok());
        written.or_else(|| Some(self.config().ok()?.last_ref)).unwrap_or(0)
    }

    pub(crate) fn remove_endpoint(&self) {
        if let Ok(config) = self.config() {
            os::remove_endpoint(config.endpoint.as_ref());
        }
    }
}

/// When an app that Xamine did not build was built, as far as its files tell.
pub(crate) fn estimate_build_time(app_folder: &Path, process: ProcessId) -> u64 {
    let started = (process.started_unix_seconds + 1) * 1000;
    let newest = files::entries(app_folder)
        .iter()
        .filter(|path| paths::has_extension(path, &["dll", "exe"]))
        .filter_map(|path| clock::modified_millis(path))
        .max();
    newest.map_or(started, |newest| newest.min(started))
}
