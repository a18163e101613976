//! The probe's settings and status, and the way to its endpoint.

use std::{
    fs, io,
    net::{Ipv4Addr, TcpStream},
};

use sha2::{Digest, Sha256};
use xamine_base::{clock, prelude::*, random};
use xamine_protocol::{Access, PROTOCOL_VERSION, ProbeConfig, ProbeStatus, StartOutcome};

use super::{Duplex, EXIT_FILE, Run, Transport};
use crate::{LaunchSpec, os, storage, wine_paths::windows_path};

const STATUS_FILE: &str = "status.json";
const PROBE_STARTS_WITHIN_MS: u64 = 10_000;

impl Run {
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
}
