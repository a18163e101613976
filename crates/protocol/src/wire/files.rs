//! What Xamine and the probe exchange through a session's folder.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::Access;

/// Tells a starting probe which session it serves. The folder is that of one run of the app.
#[wire_struct]
pub struct ProbeConfig {
    pub version: u32,
    pub folder: String,
    /// The path of a Unix socket, or the name of a Windows pipe. Empty for a loopback port of the probe's choice.
    pub endpoint: String,
    pub token: String,
    pub access: Access,
    pub reveal: Vec<String>,
    /// Refs up to this one were used by earlier runs of the session.
    pub last_ref: u32,
    /// Xamine started the app, so a client that may restart it may also reload it.
    pub is_launched: bool,
}

/// The probe writes this after it has tried to start.
#[wire_struct]
pub struct ProbeStatus {
    pub version: u32,
    pub pid: u32,
    pub outcome: StartOutcome,
    pub detail: String,
    /// The loopback port, if the endpoint was left to the probe.
    pub port: u32,
}

#[wire_enum]
pub enum StartOutcome {
    /// The probe is listening.
    Ready,
    /// The process has no running UI framework.
    NoUi,
    /// The detail names the framework and version.
    UnsupportedFramework,
    /// The detail is the folder of the session that the process already serves.
    AlreadyServing,
    /// The detail is the exception.
    #[default]
    Failed,
}

/// One line of a log file.
#[wire_struct]
pub struct LogRecord {
    /// Counts from 1, so that a reader knows how many records were dropped before it.
    pub sequence: u64,
    pub unix_millis: u64,
    pub source: LogSource,
    pub text: String,
}

#[wire_enum]
pub enum LogSource {
    /// The app's standard output.
    #[default]
    Stdout,
    /// The app's standard error.
    Stderr,
    /// A warning or error of the UI framework.
    Framework,
    /// An exception that no code near it caught.
    Exception,
    /// The exception that ends the process.
    Crash,
}
