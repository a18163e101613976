//! How an app ended, from what its keeper and its probe left behind.

mod wine_call;

use std::{fmt, process::ExitStatus};

use xamine_base::{clock, prelude::*};
use xamine_protocol::{LogRecord, LogSource};

use crate::os;

const EVIDENCE_LINES: usize = 8;
const CRASH_OPENINGS: [&str; 4] =
    ["Stack overflow", "Unhandled exception", "Process terminated", "Fatal error"];
const FRAMEWORK_FRAMES: [&str; 8] = [
    "at Avalonia.",
    "at Builder_",
    "at DynamicClass.",
    "at MS.Internal.",
    "at MS.Win32.",
    "at StartupHook.",
    "at System.",
    "at Xamine.Probe.",
];

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExitRecord {
    pub unix_millis: u64,
    pub status: Option<i32>,
    pub signal: Option<i32>,
    /// Xamine ended the app.
    pub stopped: bool,
    /// The reason why the app never started.
    pub failure: Option<String>,
    /// What became of each process that outlived the app.
    #[serde(default)]
    pub survivors: Vec<String>,
}

impl ExitRecord {
    pub fn now(status: Option<ExitStatus>) -> Self {
        Self {
            unix_millis: clock::now_millis(),
            status: status.and_then(|status| status.code()),
            signal: status.and_then(os::signal_of),
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// Only the parent of a process learns this, so an attached app has none.
    pub exit_status: Option<i32>,
    pub signal: Option<i32>,
    pub crashed: bool,
    pub stopped_by_xamine: bool,
    /// The start of the exception, or else the last output.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
    #[serde(skip)]
    has_exception: bool,
    /// The Windows function that the app died in, and that Wine seems to lack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_in_wine: Option<String>,
    /// The app ran under Wine, and an access violation ended it or may have.
    #[serde(skip)]
    pub may_be_wine_fault: bool,
    /// What became of each process that outlived the app.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub survivors: Vec<String>,
}

impl Ending {
    pub(crate) fn new(exit: &ExitRecord, records: &[LogRecord], is_under_wine: bool) -> Self {
        let exception = exception_in(records);
        let failed = !exit.stopped
            && (exit.signal.is_some() || exit.status.is_some_and(|status| status != 0));
        let crashed = exception.is_some() || failed;
        let exit_status = exit.status.or(exit.signal.map(|signal| 128 + signal));
        let may_be_access_violation = match &exception {
            Some(lines) => lines.iter().any(|line| line.contains("AccessViolationException")),
            // An attached app leaves no status and no output, so its cause may be anything.
            None => exit_status.is_none(),
        };
        Self {
            exit_status,
            signal: exit.signal,
            crashed,
            missing_in_wine: wine_call::missing_call(records).filter(|_| crashed && is_under_wine),
            may_be_wine_fault: is_under_wine && !exit.stopped && may_be_access_violation,
            stopped_by_xamine: exit.stopped,
            survivors: exit.survivors.clone(),
            has_exception: exception.is_some(),
            evidence: match exception {
                Some(lines) => lines,
                None if failed => last_output(records),
                None => Vec::new(),
            },
        }
    }

    /// Says in one line why the app ended.
    pub fn cause(&self) -> String {
        let opening = self.evidence.iter().take_while(|line| !is_frame(line));
        let opening =
            opening.map(|line| line.trim()).filter(|line| !line.starts_with("Repeat")).join(" ");
        if opening.is_empty() || !self.has_exception { format!("it {self}") } else { opening }
    }

    /// Adds to an error about this ending the processes that outlived the app, and Wine if that is the cause.
    pub(crate) fn explain(&self, error: Error) -> Error {
        let error = error.lines(self.survivors.clone());
        let Some(call) = &self.missing_in_wine else { return error };
        let message = format!("{}, likely because Wine does not implement {call}", error.message);
        Error { message, ..error }
            .hint("run the app on Windows, or have it skip that call under Wine")
    }
}

/// A stack overflow or a fail-fast runs no handler, so only the runtime's own message reports it.
fn exception_in(records: &[LogRecord]) -> Option<Vec<String>> {
    let errors = error_lines(records);
    if errors.iter().any(|line| line.contains("err:virtual:") && line.contains("stack overflow")) {
        let message = "Stack overflow. Wine ended the thread before .NET could give its frames.";
        return Some(vec![message.to_owned()]);
    }
    let own_lines = crash_lines(records)?.into_iter().filter(|line| !is_boilerplate(line));
    // A recursion has the same few frames thousands of times.
    Some(own_lines.unique().take(EVIDENCE_LINES).map(shortened).collect())
}

fn error_lines(records: &[LogRecord]) -> Vec<&str> {
    let errors = records.iter().filter(|record| record.source == LogSource::Stderr);
    errors.map(|record| record.text.as_str()).collect()
}

fn crash_lines(records: &[LogRecord]) -> Option<Vec<&str>> {
    if let Some(record) = records.iter().rfind(|record| record.source == LogSource::Crash) {
        return Some(record.text.lines().collect());
    }
    let mut errors = error_lines(records);
    let start = errors.iter().rposition(|line| starts_with_any(line, &CRASH_OPENINGS))?;
    Some(errors.split_off(start))
}

/// Separators, and the frames below the app's own, are the same in every crash.
fn is_boilerplate(line: &str) -> bool {
    let line = line.trim_start();
    let is_separator = line.starts_with("---") && !line.starts_with("--->");
    is_separator || starts_with_any(line, &FRAMEWORK_FRAMES)
}

/// Whether a line of [`Ending::evidence`] is a frame of a stack.
pub fn is_frame(line: &str) -> bool {
    line.starts_with("   at ")
}

fn starts_with_any(line: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| line.starts_with(prefix))
}

pub(crate) fn last_output(records: &[LogRecord]) -> Vec<String> {
    let lines = records.iter().filter(|record| {
        matches!(record.source, LogSource::Stdout | LogSource::Stderr)
            && !record.text.trim().is_empty()
    });
    lines.tail(EVIDENCE_LINES * 2).map(|record| shortened(&record.text)).collect()
}

fn shortened(line: &str) -> String {
    line.chars().take(400).collect()
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.stopped_by_xamine {
            return f.write_str("was closed");
        }
        f.write_str(if self.crashed { "crashed" } else { "exited" })?;
        match (self.exit_status, self.signal) {
            (Some(status), Some(signal)) => {
                write!(f, " with exit status {status} (signal {signal})")
            }
            (Some(status), None) => write!(f, " with exit status {status}"),
            (None, _) => f.write_str(" (its exit status is not known)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_overflow_is_read_from_the_runtimes_message() {
        let lines = [
            "starting",
            "Stack overflow.",
            "Repeated 9 times:",
            "-----",
            "   at Orders.Total()",
            "   at Avalonia.Button.OnClick()",
        ];
        let records = lines.map(|text| LogRecord {
            source: LogSource::Stderr,
            text: text.into(),
            ..Default::default()
        });
        assert_eq!(
            exception_in(&records).unwrap(),
            ["Stack overflow.", "Repeated 9 times:", "   at Orders.Total()"]
        );
        assert_eq!(exception_in(&records[..1]), None);
    }

    #[test]
    fn wine_is_suspected_only_of_an_access_violation_or_an_unknown_ending() {
        let is_suspected = |exit: &ExitRecord, stderr: &str, is_under_wine| {
            let record =
                LogRecord { source: LogSource::Stderr, text: stderr.into(), ..Default::default() };
            Ending::new(exit, &[record], is_under_wine).may_be_wine_fault
        };
        let violation = "Fatal error. System.AccessViolationException: Attempted to read memory.";
        let failed = ExitRecord { status: Some(5), ..Default::default() };
        let closed = ExitRecord { stopped: true, ..Default::default() };
        assert!(is_suspected(&failed, violation, true));
        assert!(is_suspected(&ExitRecord::default(), "", true));
        assert!(!is_suspected(&failed, violation, false));
        assert!(!is_suspected(&failed, "Unhandled exception. System.IO.IOException", true));
        assert!(!is_suspected(&failed, "", true));
        assert!(!is_suspected(&closed, "", true));
    }

    #[test]
    fn a_wrapped_exception_keeps_its_cause() {
        let text = "Wrapper: outer\n ---> Cause: boom\n   at App.Save()\n   --- End of inner exception stack trace ---";
        let record =
            LogRecord { source: LogSource::Crash, text: text.into(), ..Default::default() };
        assert_eq!(
            exception_in(&[record]).unwrap(),
            ["Wrapper: outer", " ---> Cause: boom", "   at App.Save()"]
        );
    }
}
