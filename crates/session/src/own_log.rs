//! Xamine's own log. An entry has only names and numbers, and never a token, endpoint or value.

use std::{env, fs, io::Write};

use xamine_base::prelude::*;
use xamine_protocol::Method;

use crate::{Store, os};

const ROTATE_AT_BYTES: u64 = 1 << 20;

/// The values of `XAMINE_LOG`. Each level includes those before it.
#[derive(PartialEq, PartialOrd, strum::EnumString)]
#[strum(ascii_case_insensitive)]
enum Level {
    Off,
    /// Logs mutations.
    Info,
    /// Logs commands.
    Debug,
    /// Logs each request to a probe.
    Trace,
}

/// A request, reduced to what may be logged.
pub(crate) struct LoggedCall {
    method: &'static str,
    mutation: Option<String>,
}

impl LoggedCall {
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
    pub fn log(self, session: &Path, reply: &xamine_protocol::ReplyHeader, took: Duration) {
        let (Some(root), Some(name)) = (session.parent(), session.file_name()) else { return };
        let (name, failure) = (name.display(), reply.failure.as_ref().map(|failure| failure.code));
        write(root, Level::Trace, || {
            let [held, longest] = [reply.ui_micros, reply.longest_ui_micros]
                .map(|micros| millis(Duration::from_micros(micros.into())));
            let (method, summary) = (self.method, summary(failure, took));
            format!("{name} {method} {summary}, {held} on the UI thread, at most {longest} at once")
        });
        if let (Some(mutation), None) = (self.mutation, failure) {
            write(root, Level::Info, || format!("{name} {mutation}"));
        }
    }
}

impl Store {
    pub fn log_command(&self, name: &'static str, failure: Option<ErrorCode>, took: Duration) {
        write(self.root(), Level::Debug, || format!("command {name} {}", summary(failure, took)));
    }
}

fn summary(failure: Option<ErrorCode>, took: Duration) -> String {
    format!("{} {}", failure.map_or("ok".to_owned(), |code| code.to_string()), millis(took))
}

fn millis(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1000.0)
}

/// A log that cannot be written fails no command.
fn write(root: &Path, level: Level, entry: impl FnOnce() -> String) {
    let folder = root.join("_log");
    let chosen = env::var("XAMINE_LOG").unwrap_or_default().parse().unwrap_or(Level::Info);
    if level > chosen || os::create_private_folders(&folder).is_err() {
        return;
    }
    let path = folder.join("xamine.log");
    if path.metadata().is_ok_and(|file| file.len() > ROTATE_AT_BYTES) {
        _ = fs::rename(&path, path.with_extension("log.1"));
    }
    let line = format!("{:.3} {} {}\n", jiff::Timestamp::now(), std::process::id(), entry());
    let file = os::owner_only().append(true).create(true).open(path);
    _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
}
