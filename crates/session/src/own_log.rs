//! Xamine's own log. An entry is made of names and numbers, so no token, endpoint or value can get into it.

use std::{env, fs, io::Write, path::Path, time::Duration};

use xamine_base::{ErrorCode, Result};
use xamine_protocol::Method;

use crate::{Store, os, storage};

const ROTATE_AT_BYTES: u64 = 1 << 20;

/// What `XAMINE_LOG` names. Each includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Off,
    /// Mutations.
    Info,
    /// Commands too.
    Debug,
    /// Each request to a probe too.
    Trace,
}

impl Level {
    fn chosen() -> Self {
        match env::var("XAMINE_LOG").unwrap_or_default().to_lowercase().as_str() {
            "off" => Self::Off,
            "debug" => Self::Debug,
            "trace" => Self::Trace,
            _ => Self::Info,
        }
    }
}

/// A request, reduced to what may be logged.
pub(crate) struct Request {
    method: &'static str,
    mutation: Option<String>,
}

impl Request {
    pub fn of(method: &Method) -> Self {
        let mutation = match method {
            Method::Set(call) if !call.dry_run => {
                Some(format!("set {} {:?} {:?}", call.element, call.subject, call.name))
            }
            Method::Reset(call) => Some(
                call.change.map_or("reset all".to_owned(), |number| format!("reset c{number}")),
            ),
            Method::Force(call) => Some(format!("force {} {:?}", call.element, call.states)),
            _ => None,
        };
        Self { method: method.name(), mutation }
    }

    /// A refused name is not logged: it may be a value in the wrong place.
    pub fn log(
        self,
        session: &Path,
        failure: Option<ErrorCode>,
        took: Duration,
        held_ui: Duration,
    ) {
        let (Some(root), Some(name)) = (session.parent(), session.file_name()) else { return };
        let name = name.display();
        write(root, Level::Trace, || {
            format!(
                "{name} {} {}, {} on the UI thread",
                self.method,
                outcome(failure, took),
                millis(held_ui)
            )
        });
        if let Some(mutation) = self.mutation.filter(|_| failure.is_none()) {
            write(root, Level::Info, || format!("{name} {mutation}"));
        }
    }
}

pub fn log_command(
    store: impl FnOnce() -> Result<Store>,
    name: &'static str,
    failure: Option<ErrorCode>,
    took: Duration,
) {
    if Level::chosen() >= Level::Debug
        && let Ok(store) = store()
    {
        write(store.root(), Level::Debug, || format!("command {name} {}", outcome(failure, took)));
    }
}

fn outcome(failure: Option<ErrorCode>, took: Duration) -> String {
    format!("{} {}", failure.map_or("ok".to_owned(), |code| code.to_string()), millis(took))
}

fn millis(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1000.0)
}

/// A log that cannot be written fails no command.
fn write(root: &Path, level: Level, entry: impl FnOnce() -> String) {
    let folder = root.join("_log");
    if level > Level::chosen() || os::create_private_folders(&folder).is_err() {
        return;
    }
    let path = folder.join("xamine.log");
    if path.metadata().is_ok_and(|file| file.len() > ROTATE_AT_BYTES) {
        _ = fs::rename(&path, path.with_extension("log.1"));
    }
    let line = format!("{:.3} {} {}\n", jiff::Timestamp::now(), std::process::id(), entry());
    _ = storage::owner_only()
        .append(true)
        .create(true)
        .open(path)
        .and_then(|mut file| file.write_all(line.as_bytes()));
}
