use std::path::PathBuf;

use serde::Serialize;
use xamine_base::Result;
use xamine_session::{Ending, Origin, ui_processes};

use crate::{Command, Context, Group, Report};

/// List the sessions, and the apps that can be attached to
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Apps {}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AppList {
    pub sessions: Vec<SessionEntry>,
    /// Apps that have no session here.
    pub processes: Vec<ProcessEntry>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionEntry {
    pub session: String,
    pub manifest: PathBuf,
    pub pid: Option<u32>,
    pub process_name: Option<String>,
    pub started: jiff::Timestamp,
    pub launched: bool,
    /// The title of a preview.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
    /// The session was made with `preview --new`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_own_preview: bool,
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProcessEntry {
    pub pid: u32,
    pub name: String,
    pub framework: xamine_protocol::Framework,
    pub program: Option<PathBuf>,
}

impl Command for Apps {
    const NAME: &'static str = "apps";
    const GROUP: Group = Group::Sessions;
    const NEEDS_SESSION: bool = false;
    type Output = AppList;

    fn run(self, cx: &Context) -> Result<AppList> {
        let sessions = cx.store()?.unclosed().into_iter().map(|session| SessionEntry {
            manifest: session.manifest_path(),
            pid: session.run().process().map(|process| process.pid),
            process_name: session.run().process_name().filter(|_| session.run().ending().is_none()),
            started: jiff::Timestamp::from_millisecond(session.started_unix_millis() as i64)
                .unwrap_or_default(),
            is_own_preview: xamine_preview::is_own_preview(&session),
            launched: matches!(session.origin(), Origin::Launched(_)),
            preview: xamine_preview::title_of(&session),
            ending: session.run().ending(),
            session: session.name,
        });
        let sessions: Vec<_> = sessions.collect();
        let has_session =
            |pid| sessions.iter().any(|entry| entry.pid == Some(pid) && entry.ending.is_none());
        let processes = ui_processes()
            .into_iter()
            .filter(|process| !has_session(process.id.pid))
            .filter_map(|process| {
                Some(ProcessEntry {
                    pid: process.id.pid,
                    framework: process.framework()?,
                    name: process.name,
                    program: process.program,
                })
            });
        Ok(AppList { processes: processes.collect(), sessions })
    }
}

impl Report for AppList {
    fn lines(&self) -> Vec<String> {
        let (listed, rest) = super::latest_ended(&self.sessions, |own| {
            own.ending.is_some() && own.preview.is_none()
        });
        let sessions = listed.into_iter().map(|entry| {
            let pid = entry.pid.map(|pid| format!("  pid {pid}")).unwrap_or_default();
            let (kind, state) = match (&entry.preview, &entry.ending) {
                (Some(title), ending) => (
                    format!("preview of {title}"),
                    if ending.is_some() { "idle" } else { "running" }.to_owned(),
                ),
                (None, ending) => (
                    if entry.launched { "launched" } else { "attached" }.to_owned(),
                    ending.as_ref().map_or("running".to_owned(), Ending::to_string),
                ),
            };
            format!("session {}{pid}  {kind}  {state}", entry.session)
        });
        let processes =
            self.processes.iter().map(|ProcessEntry { pid, name, framework, .. }| {
                format!("process {name}  {framework}: xamine attach {pid}")
            });
        let lines: Vec<_> = sessions.chain(rest).chain(processes).collect();
        if lines.is_empty() {
            vec!["no sessions, and no running apps: xamine launch PATH".to_owned()]
        } else {
            lines
        }
    }
}
