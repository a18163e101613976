//! The front end on whose behalf apps are used.

use xamine_base::{Progress, prelude::*};
use xamine_protocol::Access;
use xamine_session::ProcessId;

/// The front end that runs the commands.
#[derive(Clone)]
pub struct Host {
    pub progress: Progress,
    /// No command may get more access than this.
    pub ceiling: Access,
    /// Set by a server, whose apps end with it and whose clients may not reveal secrets.
    pub server: Option<ProcessId>,
}

impl Host {
    pub fn permit(&self, access: Access) -> Result<()> {
        if access <= self.ceiling {
            return Ok(());
        }
        let code = match access {
            Access::Input => ErrorCode::InputDisabled,
            _ => ErrorCode::MutationDisabled,
        };
        let message = format!("this server allows at most {} access", self.ceiling);
        Err(Error::new(code, message).hint("a person can start it with a higher --max-access"))
    }

    pub fn permit_revealing(&self, names: &[String]) -> Result<()> {
        if self.server.is_some() && !names.is_empty() {
            return Err(Error::invalid_argument("secrets cannot be revealed over MCP")
                .hint("a person can run xamine attach SESSION --reveal NAME"));
        }
        Ok(())
    }
}
