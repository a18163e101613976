//! The files through which commands reach a session's live view: its server's record, links, activity and notes.

mod notes;

use std::{fs, process::Command};

use sha2::{Digest, Sha256};
use xamine_base::{Progress, clock, holds_within, prelude::*, random};
use xamine_protocol::Access;

use crate::{ProcessId, Session, os, storage, terminate};

pub use notes::{Note, NotedElement, NotedSource};

/// The first argument of the process that serves a view. The session's folder and the port follow.
pub const ARGUMENT: &str = "__view";

pub struct ViewFolder {
    path: PathBuf,
    session: PathBuf,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ViewServer {
    pub port: u16,
    pub process: ProcessId,
}

/// What a server writes once it listens, or has failed to.
#[derive(Serialize, Deserialize)]
struct StartRecord {
    server: Result<ViewServer>,
}

#[derive(Serialize, Deserialize)]
struct Invitation {
    ceiling: Access,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Actor {
    /// Whoever runs commands.
    Agent,
    /// The person at the live view.
    Person,
}

/// A command that has run, as the view lists it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub unix_millis: u64,
    pub actor: Actor,
    pub command: String,
    pub lines: Vec<String>,
    pub failed: bool,
    pub changes_app: bool,
}

impl ViewFolder {
    pub fn of(session: &Session) -> Self {
        Self { path: session.home().folder.join("view"), session: session.folder.clone() }
    }

    /// Returns the server, if one runs.
    pub fn server(&self) -> Option<ViewServer> {
        self.start_record()?.server.ok().filter(|server| server.process.is_running())
    }

    /// Returns the server that runs, or starts one. With port 0 the system chooses.
    pub fn start(&self, port: u16, progress: &Progress) -> Result<ViewServer> {
        for name in ["links", "activity", "notes"] {
            os::create_private_folders(&self.path.join(name))?;
        }
        let _lock = files::lock(&self.path.join("lock"), "waiting for another view", progress)?;
        if let Some(server) = self.server() {
            return Ok(server);
        }
        _ = fs::remove_file(self.record_path());
        let binary = paths::own_binary()?;
        let mut command = Command::new(&binary);
        command.arg(ARGUMENT).arg(&self.session).arg(port.to_string());
        let server = ProcessId::of(os::spawn_helper(&mut command).cannot("run", &binary)?);
        holds_within(Duration::from_secs(30), || {
            self.start_record().is_some() || !server.is_some_and(ProcessId::is_running)
        });
        self.start_record()
            .ok_or_else(|| Error::internal("the view's server did not start"))?
            .server
    }

    pub fn announce(&self, server: Result<ViewServer>) -> Result<()> {
        storage::write_record(&self.record_path(), &StartRecord { server })
    }

    /// Ends the server and its unused links, and returns whether one ran. The notes stay.
    pub fn stop(&self) -> bool {
        let server = self.server();
        terminate(&Vec::from_iter(server.map(|server| server.process)));
        _ = fs::remove_file(self.record_path());
        _ = fs::remove_dir_all(self.path.join("links"));
        server.is_some()
    }

    /// Returns a code that lets one browser in, once. Only its hash is stored.
    pub fn invite(&self, ceiling: Access) -> Result<String> {
        let code = random::token()?;
        storage::write_record(&self.link_path(&code), &Invitation { ceiling })?;
        Ok(code)
    }

    /// Uses up a code, and returns the most that its browser may do.
    pub fn redeem(&self, code: &str) -> Option<Access> {
        let path = self.link_path(code);
        let invitation: Invitation = storage::read_record(&path).ok()??;
        fs::remove_file(path).ok().map(|()| invitation.ceiling)
    }

    pub fn add_activity(&self, activity: &Activity) -> Result<()> {
        let name = format!("{}-{}.json", clock::now_millis(), random::name()?);
        storage::write_record(&self.path.join("activity").join(name), activity)
    }

    /// Removes what has been added since the last call, and returns it, oldest first.
    pub fn take_activity(&self) -> Vec<Activity> {
        let take = |path: PathBuf| {
            let activity = storage::read_record(&path);
            _ = fs::remove_file(path);
            activity.ok()?
        };
        records_in(&self.path.join("activity")).filter_map(take).collect()
    }

    fn start_record(&self) -> Option<StartRecord> {
        storage::read_record(&self.record_path()).ok()?
    }

    fn record_path(&self) -> PathBuf {
        self.path.join("server.json")
    }

    fn link_path(&self, code: &str) -> PathBuf {
        self.path.join("links").join(hex::encode(Sha256::digest(code)))
    }
}

fn records_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files::entries(folder).into_iter().filter(|path| paths::has_extension(path, &["json"])).sorted()
}
