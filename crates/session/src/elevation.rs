//! On Windows, an app that runs as administrator is out of reach of a Xamine that does not.

use std::{env::consts::OS, io};

use xamine_base::prelude::*;

use crate::Process;
#[cfg(windows)]
use crate::os::is_elevated;

const ACCESS_DENIED: i32 = 5;
const ELEVATION_REQUIRED: i32 = 740;
const HINT: &str = "run Xamine as administrator too, or start the app without those rights";

impl Process {
    /// Such a process hides its modules and refuses its pipes, which would look like other faults.
    pub(crate) fn require_no_higher_rights(&self) -> Result<()> {
        if is_out_of_reach(is_elevated(self.id.pid), is_elevated(std::process::id())) {
            let why = "runs as administrator, and Xamine does not";
            return Err(self.refusal("elevated", why).hint(HINT));
        }
        Ok(())
    }
}

/// Returns the remedy, if `cause` is how Windows refuses to reach or start an elevated app.
pub(crate) fn hint_for(cause: &io::Error) -> Option<&'static str> {
    is_refusal(OS, cause)
        .then_some("if the app runs as administrator, run Xamine as administrator too")
}

fn is_out_of_reach(app_is_elevated: Option<bool>, self_is_elevated: Option<bool>) -> bool {
    app_is_elevated == Some(true) && self_is_elevated == Some(false)
}

fn is_refusal(system: &str, cause: &io::Error) -> bool {
    system == "windows" && matches!(cause.raw_os_error(), Some(ACCESS_DENIED | ELEVATION_REQUIRED))
}

#[cfg(unix)]
fn is_elevated(_pid: u32) -> Option<bool> {
    None
}

#[test]
fn only_an_app_above_xamine_is_blamed_on_elevation() {
    assert!(is_out_of_reach(Some(true), Some(false)));
    for (app, own) in [(Some(true), Some(true)), (Some(false), Some(true)), (None, Some(false))] {
        assert!(!is_out_of_reach(app, own));
    }
    let refuses = |system, code| is_refusal(system, &io::Error::from_raw_os_error(code));
    assert!(refuses("windows", ACCESS_DENIED) && refuses("windows", ELEVATION_REQUIRED));
    assert!(!refuses("windows", 2) && !refuses("linux", ACCESS_DENIED));
    // The pipe of another process is refused by Xamine itself.
    assert!(!is_refusal("windows", &io::ErrorKind::PermissionDenied.into()));
}
