//! The state of each session, found by asking its probe.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, Progress, files, paths};
use xamine_protocol::{Access, WindowsCall};

use crate::{Session, Store, session};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Health {
    Active,
    /// A preview whose host has ended. It starts again when it is needed.
    Idle,
    /// Its app has ended.
    Stale,
    /// Its records cannot be read.
    Invalid,
    /// The probe refuses its token.
    Unauthorized,
    /// Its app runs, and does not answer.
    Unavailable,
    /// An older session has the same app.
    Duplicate,
    /// It belongs to another version of Xamine.
    Incompatible,
}

xamine_base::display_as_json!(Health);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionHealth {
    pub session: String,
    pub manifest: PathBuf,
    pub pid: Option<u32>,
    pub is_preview: bool,
    pub status: Health,
    pub detail: String,
    pub next_action: String,
}

impl Store {
    /// Of every session that is not closed, the oldest first.
    pub fn health(&self, timeout: Duration, progress: &Progress) -> Vec<SessionHealth> {
        let mut first_of_process = BTreeMap::new();
        let mut all = Vec::new();
        for session in self.unclosed() {
            let mut own = examine(&session, timeout, progress);
            if let Some(pid) = own.pid.filter(|_| own.status == Health::Active) {
                let first = first_of_process.entry(pid).or_insert_with(|| session.name.clone());
                if *first != session.name {
                    (own.status, own.detail) = (Health::Duplicate, format!("{first} has its app"));
                    own.next_action = format!("xamine close --keep-app --session {}", own.session);
                }
            }
            all.push(own);
        }
        let folders = files::entries(self.root()).into_iter();
        all.extend(folders.filter(|folder| !session::is_closed(folder)).filter_map(|folder| {
            Session::open(&folder).err().map(|error| unreadable(&folder, error))
        }));
        all
    }
}

fn unreadable(folder: &Path, error: Error) -> SessionHealth {
    let (status, next_action) = match error.code {
        ErrorCode::ProtocolMismatch => (Health::Incompatible, "update Xamine"),
        _ => (Health::Invalid, "xamine clean"),
    };
    SessionHealth {
        session: paths::stem(folder),
        manifest: folder.join(session::MANIFEST),
        pid: None,
        is_preview: false,
        status,
        detail: error.message,
        next_action: next_action.to_owned(),
    }
}

fn examine(session: &Session, timeout: Duration, progress: &Progress) -> SessionHealth {
    let (run, name, is_preview) = (session.run(), &session.name, session.preview_key().is_some());
    let on_it = |command: &str| format!("xamine {command} --session {name}");
    let ask = || {
        let mut client = session.connect(Access::Mutate, timeout, progress)?;
        client.call(WindowsCall {}, timeout).map(|_| client.welcome)
    };
    let anew = || match session.origin() {
        crate::Origin::Launched(_) => on_it("restart"),
        _ => on_it("close") + ", and start the app again",
    };
    let (status, detail, next_action) = match (run.ending(), run.config()) {
        (Some(_), _) if is_preview => (Health::Idle, "a preview".to_owned(), on_it("preview")),
        (Some(ending), _) if ending.crashed => {
            (Health::Stale, format!("its app {ending}"), on_it("logs"))
        }
        (Some(ending), _) => {
            (Health::Stale, format!("its app {ending}"), "xamine clean".to_owned())
        }
        (_, Err(error)) => (Health::Invalid, error.message, on_it("close")),
        _ if !run.is_serving() => {
            (Health::Unavailable, "its probe cannot be reached".to_owned(), anew())
        }
        _ => match ask() {
            Ok(app) => (
                Health::Active,
                format!("{} {}, access: {}", app.framework, app.framework_version, app.access),
                on_it("snapshot"),
            ),
            Err(error) => match error.code {
                ErrorCode::Unauthorized => (Health::Unauthorized, error.message, anew()),
                ErrorCode::ProtocolMismatch => (Health::Incompatible, error.message, anew()),
                _ => (Health::Unavailable, error.message, on_it("snapshot --timeout 30")),
            },
        },
    };
    SessionHealth {
        session: name.clone(),
        manifest: session.manifest_path(),
        pid: run.process().map(|process| process.pid),
        is_preview,
        status,
        detail,
        next_action,
    }
}
