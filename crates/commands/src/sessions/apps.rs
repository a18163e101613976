use xamine_protocol::Framework;
use xamine_session::{Ending, Origin, ui_processes};

use crate::prelude::*;

/// List the sessions, and the apps that can be attached to
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Apps {}

#[derive(Serialize)]
pub struct AppList {
    pub sessions: Vec<SessionEntry>,
    /// Apps that have no session here.
    pub processes: Vec<ProcessEntry>,
}

#[derive(Serialize)]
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

#[derive(Serialize)]
pub struct ProcessEntry {
    pub pid: u32,
    pub name: String,
    pub framework: Framework,
    pub program: Option<PathBuf>,
}

impl Command for Apps {
    const NAME: &str = "apps";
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
        let mut processes = Vec::new();
        for process in ui_processes() {
            let pid = process.id.pid;
            if !has_session(pid)
                && !process.is_helper_of_xamine()
                && let Some(framework) = process.framework()
            {
                processes.push(ProcessEntry {
                    pid,
                    framework,
                    name: process.name,
                    program: process.program,
                });
            }
        }
        Ok(AppList { processes, sessions })
    }
}

impl Report for AppList {
    fn lines(&self) -> Vec<String> {
        let (listed, rest) = super::latest_ended(&self.sessions, |own| {
            own.ending.is_some() && own.preview.is_none()
        });
        let sessions = listed.into_iter().map(|entry| {
            let pid = prefixed("  pid ", entry.pid);
            let kind = match &entry.preview {
                Some(title) => &format!("preview of {title}"),
                None if entry.launched => "launched",
                None => "attached",
            };
            let state = match &entry.ending {
                Some(_) if entry.preview.is_some() => "idle",
                Some(ending) => &ending.to_string(),
                None => "running",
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
