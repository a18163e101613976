//! Windows refuses a file that another process holds open, as scanners, indexers and viewers do.

use std::{env::consts::OS, fs, io, path::Path, time::Duration};

use crate::holds_within;

const RELEASED_WITHIN: Duration = Duration::from_secs(2);
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Open,
    Replace,
}

/// Moves a file over another, and waits a moment for a reader that holds either.
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    when_released(OS, Operation::Replace, || fs::rename(from, to))
}

pub(super) fn open(path: &Path) -> io::Result<fs::File> {
    when_released(OS, Operation::Open, || fs::File::open(path))
}

/// Whether a failed write may be due to a reader.
pub(crate) fn may_be_held(cause: &io::Error) -> bool {
    is_held(OS, Operation::Replace, cause)
}

fn when_released<T>(
    system: &str,
    operation: Operation,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    let is_blocked = |result: &io::Result<T>| {
        result.as_ref().is_err_and(|cause| is_held(system, operation, cause))
    };
    let mut result = attempt();
    if is_blocked(&result) {
        holds_within(RELEASED_WITHIN, || {
            result = attempt();
            !is_blocked(&result)
        });
    }
    result
}

/// Opening a folder is also denied, so a denial means a held file only during a replacement.
fn is_held(system: &str, operation: Operation, cause: &io::Error) -> bool {
    system == "windows"
        && match cause.raw_os_error() {
            Some(SHARING_VIOLATION) => true,
            Some(ACCESS_DENIED) => operation == Operation::Replace,
            _ => false,
        }
}

#[test]
fn only_a_held_file_on_windows_is_tried_again() {
    for (system, operation, code, tries) in [
        ("windows", Operation::Replace, ACCESS_DENIED, 3),
        ("windows", Operation::Replace, SHARING_VIOLATION, 3),
        ("windows", Operation::Open, SHARING_VIOLATION, 3),
        ("windows", Operation::Open, ACCESS_DENIED, 1),
        ("windows", Operation::Replace, 2, 1),
        ("linux", Operation::Replace, ACCESS_DENIED, 1),
    ] {
        let mut tried = 0;
        let result = when_released(system, operation, || {
            tried += 1;
            if tried < 3 { Err(io::Error::from_raw_os_error(code)) } else { Ok(()) }
        });
        assert_eq!((tried, result.is_ok()), (tries, tries == 3), "{system} {code}");
    }
}
