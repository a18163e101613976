//! The one app of a server that was started with `--pid`.

use std::sync::{Mutex, PoisonError};

use xamine_commands::{Context, Options};
use xamine_protocol::{Access, Error, ErrorCode, Result};
use xamine_session::{Origin, ProcessId, Session, files};

use crate::compat::native::Native;

pub struct Binding {
    pub app: ProcessId,
    access: Access,
    since_unix_millis: u64,
    session: Mutex<Option<String>>,
}

impl Binding {
    pub fn new(pid: u32, access: Access) -> Result<Self> {
        let app = ProcessId::of(pid).ok_or_else(|| {
            Error::new(ErrorCode::AttachFailed, format!("there is no process {pid}"))
                .reason("notFound")
                .hint("xamine apps")
        })?;
        Ok(Self { app, access, since_unix_millis: files::now_millis(), session: Mutex::default() })
    }

    /// It attaches at the first call, since an app that starts its own server has no UI yet.
    pub fn enter(&self, cx: Context) -> Result<Context> {
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        if session.is_none() {
            let target = Some(self.app.pid.to_string());
            *session = Some(Native::new(cx.clone()).attach(target, false, self.access)?.session);
        }
        Ok(cx.with_options(Options { session: session.clone(), ..Default::default() }))
    }

    /// Whether the session exists only for this server.
    pub fn has_made(&self, session: &Session) -> bool {
        session.started_unix_millis() >= self.since_unix_millis
            && !matches!(session.origin(), Origin::Launched(_))
            && self.session.lock().is_ok_and(|own| own.as_ref() == Some(&session.name))
    }
}
