//! The one app of a server that was started with `--pid`.

use std::sync::{Mutex, PoisonError};

use xamine_base::{Result, error};
use xamine_commands::{Context, sessions::attach::Attach};
use xamine_protocol::Access;
use xamine_session::{ProcessId, Session, Store};

pub struct Binding {
    pub app: ProcessId,
    access: Access,
    joined: Mutex<Option<Joined>>,
}

struct Joined {
    session: String,
    /// The session did not exist before this server attached.
    is_own: bool,
}

impl Binding {
    pub fn new(pid: u32, access: Access) -> Result<Self> {
        let app = ProcessId::of(pid).ok_or_else(|| {
            error!(AttachFailed, "there is no process {pid}").reason("notFound").hint("xamine apps")
        })?;
        Ok(Self { app, access, joined: Mutex::default() })
    }

    /// Attaches at the first call, since an app that starts its own server has no UI yet. Attaches again after a close.
    pub fn enter(&self, cx: Context) -> Result<Context> {
        let mut joined = self.joined.lock().unwrap_or_else(PoisonError::into_inner);
        let open = Store::locate()?.unclosed();
        let is_open = |name: &str| open.iter().any(|session| session.name == name);
        let own = match joined.take() {
            Some(own) if is_open(&own.session) => own,
            _ => {
                let app = Attach { target: Some(self.app.pid.to_string()), ..Attach::default() };
                let session = xamine_compat::attach(&cx, app, self.access)?.session;
                Joined { is_own: !is_open(&session), session }
            }
        };
        Ok(cx.bound_to(joined.insert(own).session.clone()))
    }

    /// Whether the session exists only for this server.
    pub fn has_made(&self, session: &Session) -> bool {
        self.joined.lock().is_ok_and(|joined| {
            joined.as_ref().is_some_and(|own| own.is_own && own.session == session.name)
        })
    }
}
