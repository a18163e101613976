//! Opening, listing and closing the sessions of apps.

use xamine_commands::{
    Options,
    parameters::assignment,
    sessions::{
        apps::{Apps, SessionEntry},
        attach::Attach,
        close::{Close, ClosedSession},
        launch::Launch,
        opening::Opening,
        windows::{Window, Windows},
    },
};
use xamine_protocol::Access;
use xamine_session::{CloseOutcome, LaunchSpec, Store};

use super::{
    capabilities,
    envelope::{Failure, Subject, ToolResult},
    scope::{FolderArgs, SessionArgs, in_folder, in_session, top_level_id},
    values::{List, MAX_TIMEOUT_MS, pairs, seconds},
};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct AppArgs {
    /// The app's process
    #[arg(long = "process")]
    pub process_id: Option<u32>,
    /// Its name
    #[arg(long)]
    pub process_name: Option<String>,
    /// A session that is open
    #[arg(long = "session")]
    pub session_id: Option<String>,
    /// That session's file
    #[arg(long = "manifest")]
    pub manifest_path: Option<PathBuf>,
    #[command(flatten)]
    folder: FolderArgs,
}

#[derive(clap::Args)]
pub struct AttachArgs {
    #[command(flatten)]
    app: AppArgs,
    /// Of several, the one that started last
    #[arg(long, switch())]
    latest: Option<bool>,
}

#[derive(clap::Args)]
pub struct LaunchArgs {
    /// The program
    #[arg(long)]
    command: String,
    /// Its arguments, as on one line
    #[arg(long = "args", allow_hyphen_values = true)]
    arguments: Option<String>,
    /// The app's working folder
    #[arg(long, alias = "working-dir")]
    working_directory: Option<PathBuf>,
    /// Repeated in the answer
    #[arg(long)]
    display_name: Option<String>,
    #[command(flatten)]
    folder: FolderArgs,
    /// The folder for stdout.log and stderr.log
    #[arg(long = "out-dir")]
    output_directory: Option<PathBuf>,
    /// An object, or NAME=VALUE with semicolons between them
    #[arg(long, value_name = "JSON", value_parser = pairs)]
    environment: Option<List<(String, String)>>,
    /// NAME=VALUE
    #[arg(long, value_parser = assignment)]
    env: Vec<(String, String)>,
    /// How long the app may take to start
    #[arg(long, within = 0..=MAX_TIMEOUT_MS)]
    timeout_ms: Option<u32>,
}

#[derive(clap::Args)]
pub struct CloseArgs {
    #[command(flatten)]
    session: SessionArgs,
    /// End the app too, if it was launched from here
    #[arg(long, switch())]
    terminate_launched_process: Option<bool>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionSummary {
    session_id: String,
    manifest_path: PathBuf,
    process_id: Option<u32>,
    process_name: Option<String>,
    created_at: jiff::Timestamp,
    kind: &'static str,
    state: &'static str,
    display_name: Option<String>,
    transport_scope: &'static str,
}

pub fn list(args: FolderArgs, cx: &Context) -> Result<ToolResult> {
    let all = all(&args.enter(cx)?)?;
    let listed = all.into_iter().filter(|entry| entry.is_own_preview || entry.preview.is_none());
    ToolResult::of(answer!(Sessions { sessions: listed.map(SessionSummary::of).collect_vec() }))
}

pub fn attach(args: AttachArgs, cx: &Context) -> Result<ToolResult> {
    let (cx, app) = (args.app.enter(cx)?, args.app);
    let target = (app.manifest_path.map(|path| path.display().to_string()))
        .or(app.session_id)
        .or(app.process_id.map(|pid| pid.to_string()))
        .or(app.process_name);
    let latest = args.latest == Some(true);
    let opening =
        crate::attach(&cx, Attach { target, latest, ..Attach::default() }, cx.host.ceiling)?;
    ToolResult::of(opened(&cx, opening)?)
}

pub fn launch(args: LaunchArgs, cx: &Context) -> Result<ToolResult> {
    let cx = args.folder.enter(cx)?;
    let output = match &args.output_directory {
        Some(folder) => paths::absolute(folder)?,
        None => Store::locate()?.results_folder()?,
    };
    let [stdout_path, stderr_path] = LaunchSpec::OUTPUT_FILES.map(|name| output.join(name));
    let mut env = [args.environment.unwrap_or_default(), args.env].concat();
    if let Some(sessions) = args.folder.path() {
        let folder = paths::absolute(sessions)?.display().to_string();
        env.push(("AVASCOPE_BRIDGE_MANIFEST_DIR".to_owned(), folder));
    }
    let arguments = xamine_workflow::split_arguments(&args.arguments.unwrap_or_default());
    let launch = Launch {
        args: [vec![args.command], arguments].concat(),
        env,
        cwd: args.working_directory,
        output: Some(output),
        enable_mutation: cx.host.ceiling == Access::Mutate,
        ..Launch::default()
    };
    let options = Options { timeout: args.timeout_ms.map(seconds), ..Default::default() };
    let result = cx.clone().with_options(options).call(launch).and_then(|opening| {
        // The app runs even if its windows cannot be listed yet, and the caller must learn its session.
        let windows = in_session(&cx, &opening.session).call(Windows { all: false });
        let first = windows.ok().and_then(|list| list.windows.into_iter().next());
        ToolResult::of(answer!(Launched {
            #[serde(flatten)]
            opened: opened(&cx, opening)?,
            display_name: args.display_name,
            top_level_id: first.as_ref().map(|window| top_level_id(window.id)),
            top_level: first.as_ref().map(top_level),
            stdout_path: &stdout_path,
            stderr_path: &stderr_path,
        }))
    });
    let subject = Subject::Launch { stdout_path, stderr_path };
    Ok(result.unwrap_or_else(ToolResult::failed).about(subject))
}

pub fn list_top_levels(args: SessionArgs, cx: &Context) -> Result<ToolResult> {
    let windows = args.enter(cx)?.call(Windows { all: false })?.windows;
    let top_levels = windows.iter().map(top_level).collect_vec();
    ToolResult::of(answer!(TopLevels { session_id: args.session_id, top_levels }))
}

pub fn close(args: CloseArgs, cx: &Context) -> Result<ToolResult> {
    let ends_app = args.terminate_launched_process == Some(true);
    let (closed, session) = end(&args.session.enter(cx)?, &args.session.session_id, ends_app)?;
    let ClosedSession { session: session_id, pid: process_id, outcome } = closed;
    let answer = answer!(Closed { session_id, process_id, outcome, session });
    ToolResult::with_failure(answer, close_failure(outcome))
}

/// Closes the context's session, which has this name.
pub fn end(
    cx: &Context,
    name: &str,
    ends_app: bool,
) -> Result<(ClosedSession, Option<SessionSummary>)> {
    let summary = SessionSummary::find(cx, name)?;
    let closed = cx.report(Close { all: false, keep_app: !ends_app })?.sessions.pop();
    let closed = closed.ok_or_else(|| Error::internal("no session was closed"))?;
    Ok((closed, summary.map(|summary| SessionSummary { state: "closed", ..summary })))
}

pub fn all(cx: &Context) -> Result<Vec<SessionEntry>> {
    Ok(cx.call(Apps {})?.sessions)
}

fn opened(cx: &Context, opening: Opening) -> Result<impl Serialize> {
    Ok(answer!(Opened {
        session_id: opening.session.clone(),
        session: SessionSummary::find(cx, &opening.session)?,
        process_id: opening.pid,
        manifest_path: opening.manifest,
        effective_capabilities: capabilities::effective(&in_session(cx, &opening.session))?,
    }))
}

fn top_level(window: &Window) -> impl Serialize {
    answer!(TopLevel {
        id: top_level_id(window.id),
        kind: if window.modal { "dialog" } else { "window" },
        title: &window.title,
        type_name: &window.type_name,
        width: window.size.width,
        height: window.size.height,
        render_scaling: window.scaling,
        is_active: window.active,
    })
}

impl AppArgs {
    /// A manifest's path tells where its set of sessions is, unless a folder is given.
    pub fn enter(&self, cx: &Context) -> Result<Context> {
        let manifest = self.manifest_path.as_deref().filter(|path| path.is_file());
        let manifest = manifest.map(paths::absolute).transpose()?;
        let of_manifest = manifest.as_deref().and_then(Store::folder_of_manifest);
        in_folder(cx, self.folder.path().or(of_manifest))
    }
}

impl SessionSummary {
    pub fn find(cx: &Context, name: &str) -> Result<Option<Self>> {
        Ok(all(cx)?.into_iter().find(|entry| entry.session == name).map(Self::of))
    }

    fn of(entry: SessionEntry) -> Self {
        Self {
            session_id: entry.session,
            manifest_path: entry.manifest,
            process_id: entry.pid,
            process_name: entry.process_name.clone(),
            created_at: entry.started,
            kind: if entry.preview.is_some() { "preview" } else { "runtime" },
            state: if entry.ending.is_none() || entry.is_own_preview { "active" } else { "closed" },
            display_name: entry.preview.or(entry.process_name),
            transport_scope: "local_only",
        }
    }
}

pub fn close_failure(outcome: CloseOutcome) -> Option<Failure> {
    let (code, why) = match outcome {
        CloseOutcome::NotOwned => ("not_owned", "it was not launched from here"),
        CloseOutcome::TerminationFailed => ("termination_failed", "it did not end"),
        _ => return None,
    };
    Some(Failure::new(code, format!("the app still runs: {why}"), "end it by hand"))
}
