//! How an app ended, from what its keeper and its probe left behind.

use std::{fmt, io, process::ExitStatus, time::Duration};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, clock, holds_within};
use xamine_protocol::{LogRecord, LogSource};

use crate::{Origin, Run, Session, os, storage};

const EVIDENCE_LINES: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ExitRecord {
    pub unix_millis: u64,
    pub status: Option<i32>,
    pub signal: Option<i32>,
    /// Xamine ended it.
    pub stopped: bool,
    /// Why it never started.
    pub failure: Option<String>,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<String>,
}

impl Run {
    pub(crate) fn exit_record(&self) -> Option<ExitRecord> {
        storage::read_record(&self.file("exit.json")).ok()?
    }

    pub(crate) fn ended_unix_millis(&self) -> Option<u64> {
        let crashed = || clock::modified_millis(&self.file("probe.log"));
        self.exit_record().map(|exit| exit.unix_millis).or_else(crashed)
    }

    /// `None` while the app runs.
    pub fn ending(&self) -> Option<Ending> {
        let exit = self.exit_record().or_else(|| {
            let is_over =
                !self.has_keeper() && !self.process().is_some_and(|process| process.is_running());
            is_over.then(|| self.exit_record().unwrap_or_default())
        })?;
        let records = self.logs().unwrap_or_default().records;
        let exception = exception_in(&records);
        let failed = !exit.stopped
            && (exit.signal.is_some() || exit.status.is_some_and(|status| status != 0));
        Some(Ending {
            exit_status: exit.status.or(exit.signal.map(|signal| 128 + signal)),
            signal: exit.signal,
            crashed: exception.is_some() || failed,
            stopped_by_xamine: exit.stopped,
            evidence: exception
                .unwrap_or_else(|| if failed { last_output(&records) } else { Vec::new() }),
        })
    }
}

/// A stack overflow or a fail-fast runs no handler, so only the runtime's own message tells of it.
fn exception_in(records: &[LogRecord]) -> Option<Vec<String>> {
    let logged = records.iter().rfind(|record| record.source == LogSource::Crash);
    let errors: Vec<&str> = records
        .iter()
        .filter(|record| record.source == LogSource::Stderr)
        .map(|record| record.text.as_str())
        .collect();
    let openings = ["Stack overflow", "Unhandled exception", "Process terminated", "Fatal error"];
    if errors.iter().any(|line| line.contains("err:virtual:") && line.contains("stack overflow")) {
        return Some(vec![
            "Stack overflow. Wine ended the thread before .NET could give its frames.".to_owned(),
        ]);
    }
    let lines = match logged {
        Some(record) => record.text.lines().collect(),
        None => errors[errors
            .iter()
            .rposition(|line| openings.iter().any(|opening| line.starts_with(opening)))?..]
            .to_vec(),
    };
    // The frames below the app's own are the same in every crash.
    let is_plumbing = |line: &&str| {
        let frame = line.trim_start().strip_prefix("at ").unwrap_or_default();
        (line.trim_start().starts_with("---") && !line.trim_start().starts_with("--->"))
            || ["Avalonia.", "System.", "Xamine.Probe."]
                .iter()
                .any(|owner| frame.starts_with(owner))
    };
    Some(
        lines
            .into_iter()
            .filter(|line| !is_plumbing(line))
            .take(EVIDENCE_LINES)
            .map(shortened)
            .collect(),
    )
}

pub(crate) fn last_output(records: &[LogRecord]) -> Vec<String> {
    let output = records
        .iter()
        .filter(|record| matches!(record.source, LogSource::Stdout | LogSource::Stderr));
    let lines: Vec<_> = output.filter(|record| !record.text.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(EVIDENCE_LINES * 2)..]
        .iter()
        .map(|record| shortened(&record.text))
        .collect()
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

impl Session {
    /// The error for a connection that could not be made, or was lost.
    pub(crate) fn explain_loss(&self, cause: &io::Error) -> Error {
        let run = self.run();
        let is_launched = matches!(self.origin(), Origin::Launched(_));
        if self.home().is_closed() {
            return Error::new(
                ErrorCode::SessionNotFound,
                format!("session {} was closed", self.name),
            )
            .hint("launch or attach again");
        }
        if self.home().is_locked()
            && (run.file("stop").exists() || !matches!(run.status(), Ok(Some(_))))
        {
            return Error::new(
                ErrorCode::SessionBusy,
                format!("session {} is being restarted or closed", self.name),
            )
            .hint("try again in a moment");
        }
        // The socket closes a moment before the process is gone.
        holds_within(Duration::from_secs(4), || run.ending().is_some());
        // The keeper records the end only once it has ended the app's helpers.
        holds_within(Duration::from_secs(30), || {
            run.ending().is_some() || run.process().is_none_or(|app| app.is_running())
        });
        let Some(ending) = run.ending() else {
            let message = format!(
                "the app of session {} runs, but its probe cannot be reached: {cause}",
                self.name
            );
            return Error::new(ErrorCode::IoError, message)
                .hint("xamine close, and then launch or attach again");
        };
        Error::new(ErrorCode::AppExited, format!("the app of session {} {ending}", self.name))
            .reason(if ending.crashed { "crashed" } else { "exited" })
            .lines(ending.evidence)
            .hint(if self.preview_key().is_some() {
                "xamine preview shows the last view again"
            } else if is_launched {
                "xamine logs has more; xamine restart starts it again"
            } else {
                "start the app, and attach again"
            })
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
