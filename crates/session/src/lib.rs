//! Getting into an app and staying in touch with it. A session is a folder that only its user can read.

mod attach;
mod client;
mod close;
mod diagnostics_port;
mod doctor;
mod dotnet;
mod ending;
pub mod files;
mod journal;
pub mod keeper;
mod launch;
mod logs;
mod os;
mod probe_files;
mod process;
mod program;
mod projects;
mod session;
mod store;
mod watch;
pub mod wine;

pub use attach::{AttachTarget, Grants, attach};
pub use client::Client;
pub use close::CloseOutcome;
pub use doctor::{Check, check_machine};
pub use ending::Ending;
pub use journal::{CommandLine, JournalEntry};
pub use launch::{LaunchSettings, LaunchSpec, launch, restart};
pub use logs::Logs;
pub use process::{Process, ProcessId, terminate, ui_processes};
pub use session::{Origin, Run, Session};
pub use store::Store;
pub use watch::Watch;
