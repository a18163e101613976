//! The service itself: its health, its sessions' health, and their leftovers.

use std::{env, path::PathBuf};

use serde::{Deserialize, Serialize};
use xamine_base::{Result, paths};
use xamine_protocol::PROTOCOL_VERSION;
use xamine_session::CommandLine;

use super::{
    budget::Items,
    envelope::Outcome,
    fields::Fields,
    scope::{Folder, Nothing},
    sessions::{self, Choice},
};
use crate::compat::{
    native::{Native, value_of},
    operation::OneOf,
};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const STATES: [&str; 7] =
    ["active", "stale", "invalid", "unauthorized", "unavailable", "duplicate", "incompatible"];

#[derive(clap::Args)]
pub struct Diagnostics {
    #[command(flatten)]
    choice: Choice,
    /// Most sessions to list
    #[arg(long, default_value_t = 50)]
    max_sessions: u32,
    /// The last two give only the counts
    #[arg(long, default_value = "all", one_of = &["all", "active-only", "minimal", "json-minimal"])]
    mode: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    #[serde(rename(deserialize = "session"))]
    session_id: String,
    #[serde(rename(deserialize = "manifest"))]
    manifest_path: String,
    #[serde(rename(deserialize = "pid"))]
    process_id: Option<u32>,
    #[serde(skip_serializing)]
    is_preview: bool,
    status: String,
    #[serde(rename(deserialize = "detail"))]
    message: String,
    next_action: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    component: &'static str,
    assembly_path: PathBuf,
    base_directory: Option<PathBuf>,
    resolved_root: Option<PathBuf>,
    source_kind: &'static str,
    exists: bool,
}

pub fn service() -> Fields {
    Fields::new()
        .with("serviceName", "avascope")
        .with("productVersion", VERSION)
        .with("protocolVersion", PROTOCOL_VERSION)
        .with("implementation", "xamine")
}

/// All three are this one file, so their roots cannot differ.
fn origins() -> [Origin; 3] {
    let path = env::current_exe().unwrap_or_default();
    let folder = path.parent().map(PathBuf::from);
    ["cli", "mcp", "previewHost"].map(|component| Origin {
        component,
        exists: path.exists(),
        assembly_path: path.clone(),
        base_directory: folder.clone(),
        resolved_root: folder.clone(),
        source_kind: "single_binary",
    })
}

impl Record {
    /// A preview session whose host has gone starts another when it is asked to.
    fn is(&self, status: &str) -> bool {
        self.status == status || (status, self.status.as_str()) == ("active", "idle")
    }

    fn issue(&self) -> Result<Fields> {
        let source = if self.is_preview { "preview_session" } else { "bridge_session" };
        let issue = Fields::new().with("code", format!("{source}_{}", self.status));
        let issue = issue.with("source", source).with("severity", "warning");
        Ok(issue.with("provenance", "health_check").and(Fields::of(self)?))
    }
}

/// `listed` are the records that the answer has in full.
fn checkup(own: &Fields, records: &[Record], listed: &[&Record]) -> Result<Fields> {
    let checks: Vec<Fields> = own.list("checks")?;
    let is_lacking =
        |check: &&Fields| check.get("ok") == Ok(false) && check.get("required") == Ok(true);
    let lacking: Vec<_> = checks.iter().filter(is_lacking).collect();
    let of_machine = lacking.iter().map(|check| {
        let issue = Fields::new().with("code", "prerequisite_missing").with("source", "machine");
        let issue = issue.with("severity", "error").with("status", "unavailable");
        Ok(issue.with("message", check.text("detail")).with("nextAction", check.text("nextAction")))
    });
    let ailing = records.iter().filter(|record| !record.is("active")).map(Record::issue);
    let issues = of_machine.chain(ailing).take(50).collect::<Result<Vec<_>>>()?;
    let next: indexmap::IndexSet<_> =
        issues.iter().filter_map(|issue| issue.text("nextAction")).collect();
    let summary =
        STATES.iter().fold(Fields::new().with("totalCount", records.len()), |all, state| {
            all.with(&format!("{state}Count"), records.iter().filter(|own| own.is(state)).count())
        });
    let (previews, apps): (Vec<&Record>, Vec<_>) = listed.iter().partition(|own| own.is_preview);
    let host = if lacking.is_empty() { "available" } else { "unavailable" };
    Ok(Fields::new()
        .with("service", service())
        .with("summary", summary)
        .with("bridgeSessions", apps)
        .with("previewSessions", previews)
        .with("previewHost", Fields::new().with("status", host))
        .with("checks", &checks)
        .with("issues", &issues)
        .with("diagnosticIssues", &issues)
        .with("nextCommands", next)
        .with("componentOrigins", origins()))
}

impl Diagnostics {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let (native, choice) = (self.choice.enter(native)?, &self.choice);
        let own: Fields = value_of(&native.reply(CommandLine::of("doctor"))?)?;
        let manifest = choice.manifest_path.as_deref().map(paths::absolute).transpose()?;
        let named =
            choice.process_name.as_ref().map(|name| sessions::named(&native, name)).transpose()?;
        let mut records: Vec<Record> = own.list("sessions")?;
        records.retain(|record| {
            choice.session_id.as_ref().is_none_or(|id| *id == record.session_id)
                && choice.process_id.is_none_or(|pid| record.process_id == Some(pid))
                && manifest.as_ref().is_none_or(|path| *path == *record.manifest_path)
                && named.as_ref().is_none_or(|sessions| sessions.contains(&record.session_id))
        });
        let is_listed = |record: &&Record| {
            self.mode == "all" || (self.mode == "active-only" && record.is("active"))
        };
        let listed: Vec<_> =
            records.iter().filter(is_listed).take(self.max_sessions as usize).collect();
        Items::flat(listed.len())
            .fit(|kept| checkup(&own, &records, &listed[..kept]))
            .map(Outcome::from)
    }
}

impl Folder {
    pub fn doctor(self, native: &Native) -> Result<Outcome> {
        let reply = self.enter(native)?.reply(CommandLine::of("doctor").flag("strict", true))?;
        let status = if reply.error.is_none() { "available" } else { "unavailable" };
        Outcome::of(reply, |own| {
            let records: Vec<Record> = own.list("sessions")?;
            let head = Fields::new().with("productVersion", VERSION).with("status", status);
            Ok(head.and(checkup(&own, &records, &Vec::from_iter(&records))?))
        })
    }

    pub fn clean_apps(self, native: &Native) -> Result<Outcome> {
        clean(&self.enter(native)?, "apps")
    }
}

impl Nothing {
    pub fn health(self, _: &Native) -> Result<Outcome> {
        Ok(service().with("status", "ok").with("service", service()).into())
    }

    pub fn clean_previews(self, native: &Native) -> Result<Outcome> {
        clean(native, "previews")
    }
}

fn clean(native: &Native, kind: &str) -> Result<Outcome> {
    Outcome::of(native.reply(CommandLine::of("clean").with("only", [kind]))?, |own| {
        let paths = own.translated("leftovers", |leftover| Ok(leftover.text("path")))?;
        Ok(Fields::new().with("deletedCount", paths.len()).with("deletedPaths", paths))
    })
}
