//! The state of each session, found by asking its probe.

use std::collections::BTreeMap;

use xamine_base::{Progress, prelude::*};
use xamine_protocol::{Access, WindowsCall};

use crate::{Origin, Session, Store, session};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Health {
    Active,
    /// A preview whose host has ended. It starts again when it is needed.
    Idle,
    /// The app has ended.
    Stale,
    /// The session's records cannot be read.
    Invalid,
    /// The probe refuses the session's token.
    Unauthorized,
    /// The app runs, and does not answer.
    Unavailable,
    /// An older session has the same app.
    Duplicate,
    /// The session belongs to another version of Xamine.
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
    /// Checks every session that is not closed, starting with the oldest.
    pub fn health(&self, timeout: Duration, progress: &Progress) -> Vec<SessionHealth> {
        let mut first_of_process = BTreeMap::new();
        let mut all = Vec::new();
        for session in self.unclosed() {
            let mut own = examine(&session, timeout, progress);
            if let (Some(pid), Health::Active) = (own.pid, own.status) {
                let first = first_of_process.entry(pid).or_insert_with(|| session.name.clone());
                if *first != session.name {
                    own.status = Health::Duplicate;
                    own.detail = format!("{first} has its app");
                    own.next_action = format!("xamine close --keep-app --session {}", own.session);
                }
            }
            all.push(own);
        }
        for folder in files::entries(self.root()) {
            if !session::is_closed(&folder)
                && let Err(error) = Session::open(&folder)
            {
                all.push(unreadable(&folder, error));
            }
        }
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
    let command = |words: &str| format!("xamine {words} --session {name}");
    let ask = || {
        let mut client = session.connect(Access::Mutate, timeout, progress)?;
        client.call(WindowsCall {}, timeout).map(|_| client.welcome)
    };
    let start_again = || match session.origin() {
        Origin::Launched(_) => command("restart"),
        _ => command("close") + ", and start the app again",
    };
    let (status, detail, next_action) = match (run.ending(), run.config()) {
        (Some(_), _) if is_preview => (Health::Idle, "a preview".to_owned(), command("preview")),
        (Some(ending), _) => {
            let next_action = if ending.crashed { command("logs") } else { "xamine clean".into() };
            (Health::Stale, format!("its app {ending}"), next_action)
        }
        (_, Err(error)) => (Health::Invalid, error.message, command("close")),
        _ if run.is_handing_over() => {
            let detail = "its app has ended, and may go on in a new process".to_owned();
            (Health::Unavailable, detail, command("snapshot"))
        }
        _ if !run.is_serving() => {
            (Health::Unavailable, "its probe cannot be reached".to_owned(), start_again())
        }
        _ => match ask() {
            Ok(app) => (
                Health::Active,
                format!("{} {}, access: {}", app.framework, app.framework_version, app.access),
                command("snapshot"),
            ),
            Err(error) => match error.code {
                ErrorCode::Unauthorized => (Health::Unauthorized, error.message, start_again()),
                ErrorCode::ProtocolMismatch => (Health::Incompatible, error.message, start_again()),
                _ => (Health::Unavailable, error.message, command("snapshot --timeout 30")),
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
