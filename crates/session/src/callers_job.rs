//! On Windows, the program that runs Xamine may hold it in a job that no child can leave.

use crate::Run;

/// A run's folder has this file if its app is meant to outlive the command, and is in that job.
pub(crate) const MARK_FILE: &str = "in-callers-job";

impl Run {
    /// Returns the line that a reply must have if the app may end with the command's caller.
    pub fn job_warning(&self) -> Option<&'static str> {
        self.file(MARK_FILE).exists().then_some(
            "the app could not leave the caller's Windows job, and may end with it: if so, use xamine mcp, or start the app yourself and attach",
        )
    }
}
