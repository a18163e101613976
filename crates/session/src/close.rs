//! Ends a session, and the app only if Xamine launched it.

use std::time::Duration;

use serde::Serialize;
use xamine_base::{Progress, Result};
use xamine_protocol::{Access, DetachCall};

use crate::{Origin, Session};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CloseOutcome {
    Terminated,
    /// The caller asked to keep the app.
    ClosedOnly,
    /// Xamine did not launch the app, so it runs on.
    NotOwned,
    AlreadyExited,
    TerminationFailed,
}

impl Session {
    pub fn close(&mut self, keep_app: bool) -> Result<CloseOutcome> {
        let _lock = self.lock(&Progress::default())?;
        let run = self.run();
        let has_ended = run.ending().is_some();
        let outcome = match self.origin() {
            // What was left running by an earlier close is no longer ours.
            _ if self.is_closed() && !has_ended => CloseOutcome::NotOwned,
            Origin::Launched(_) if has_ended || !keep_app => match run.stop() {
                false => return Ok(CloseOutcome::TerminationFailed),
                true if has_ended => CloseOutcome::AlreadyExited,
                true => CloseOutcome::Terminated,
            },
            _ if has_ended => CloseOutcome::AlreadyExited,
            Origin::Launched(_) => {
                run.release()?;
                self.detach();
                CloseOutcome::ClosedOnly
            }
            Origin::Attached => {
                self.detach();
                CloseOutcome::NotOwned
            }
            Origin::Joined(_) => CloseOutcome::NotOwned,
        };
        if !matches!(self.origin(), Origin::Joined(_)) {
            run.remove_endpoint();
        }
        self.mark_closed()?;
        Ok(outcome)
    }

    /// An app that does not answer cannot be told, and the session closes all the same.
    fn detach(&self) {
        let timeout = Duration::from_secs(2);
        _ = self
            .connect(Access::Read, timeout, &Progress::default())
            .and_then(|mut client| client.call(DetachCall {}, timeout));
    }
}
