//! Preview sessions: previews with a session of their own, which outlive their host.

use xamine_commands::{preview::Preview, sessions::windows::Windows};
use xamine_preview::EventKind;
use xamine_session::Store;
use xamine_tree::audit::Severity;

use super::{
    envelope::{AgentReview, Failure, ToolResult},
    previews::{RenderArgs, render_result},
    scope::{SessionArgs, in_session},
    sessions::{self, SessionSummary},
    values::{MAX_TIMEOUT_MS, seconds},
};
use crate::{operation::NoArguments, prelude::*};

#[derive(clap::Args)]
pub struct CreateArgs {
    #[command(flatten)]
    render: RenderArgs,
    /// Its title in lists and in the viewer
    #[arg(long)]
    display_name: Option<String>,
}

#[derive(clap::Args)]
pub struct ViewerArgs {
    #[command(flatten)]
    session: SessionArgs,
    /// The HTML file
    #[arg(long = "out")]
    output_path: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct WatchArgs {
    #[command(flatten)]
    session: SessionArgs,
    /// How long to watch
    #[arg(long, default_value_t = 30_000, within = 0..=MAX_TIMEOUT_MS)]
    timeout_ms: u32,
    /// How long the files must stay as they are before a render
    #[arg(long, default_value_t = 250, within = 0u32..=60_000)]
    settle_ms: u32,
    /// Stop after this many renders
    #[arg(long, within = 1u32..=100_000)]
    max_reloads: Option<u32>,
    /// Watch this file too
    #[arg(long)]
    watch: Vec<PathBuf>,
}

pub fn create(args: CreateArgs, cx: &Context) -> Result<ToolResult> {
    let preview = Preview { new: true, title: args.display_name, ..args.render.command()? };
    args.render.run(cx, preview, |previewed, gallery| {
        ToolResult::with_failure(describe(cx, &gallery.session)?, previewed.failure())
    })
}

pub fn list(_: NoArguments, cx: &Context) -> Result<ToolResult> {
    let previews = sessions::all(cx)?.into_iter().filter(|entry| entry.is_own_preview);
    let sessions: Vec<_> = previews.map(|entry| describe(cx, &entry.session)).try_collect()?;
    ToolResult::of(answer!(PreviewSessions { sessions }))
}

pub fn reload(args: SessionArgs, cx: &Context) -> Result<ToolResult> {
    let (cx, id) = (args.enter(cx)?, &args.session_id);
    if sessions::all(&cx)?.iter().any(|entry| entry.session == *id && entry.preview.is_none()) {
        // If the app has ended, that is the error to give.
        cx.call(Windows { all: false })?;
        return Ok(ToolResult::failed(Failure::new(
            "runtime_reload_not_supported",
            "a running app cannot be reloaded",
            format!("xamine restart --replay --session {id}"),
        )));
    }
    let previewed = cx.report(render_again())?;
    ToolResult::with_failure(describe(&cx, id)?, previewed.failure())
}

pub fn watch(args: WatchArgs, cx: &Context) -> Result<ToolResult> {
    let (cx, session_id) = (args.session.enter(cx)?, &args.session.session_id);
    let watched = cx.report(Preview {
        watch: Some(seconds(args.timeout_ms)),
        settle: args.settle_ms,
        max_reloads: args.max_reloads,
        watch_file: args.watch,
        ..render_again()
    })?;
    let reloads = watched.events.iter().filter(|event| event.kind == EventKind::Changed).count();
    let events = watched.events.iter().map(|event| {
        let event_type = match event.kind {
            EventKind::Rendered => "reloaded",
            EventKind::Failed => "failed",
            EventKind::Changed => "changed",
            EventKind::Skipped => "skipped",
        };
        answer!(Event { unix_millis: event.unix_millis, message: &event.message, event_type })
    });
    let answer = answer!(Watched {
        session_id,
        timed_out: args.max_reloads != Some(reloads as u32),
        reload_count: reloads,
        events: events.collect_vec(),
        latest_session: describe(&cx, session_id)?,
        lifecycle: lifecycle(),
    });
    ToolResult::with_failure(answer, watched.failure())
}

pub fn viewer(args: ViewerArgs, cx: &Context) -> Result<ToolResult> {
    let viewer_path = paths::absolute(&Store::output_path(args.output_path, "html")?)?;
    let last = Preview { last: true, viewer: Some(viewer_path.clone()), ..Preview::default() };
    let preview_url = args.session.enter(cx)?.call(last)?.viewer_url;
    ToolResult::of(answer!(Viewer {
        session_id: &args.session.session_id,
        viewer_path,
        preview_url: &preview_url,
        agent_review: AgentReview {
            status: "available".to_owned(),
            headline: format!("the last render of {}", args.session.session_id),
            preview_urls: preview_url.iter().cloned().collect(),
            ..Default::default()
        },
    }))
}

pub fn close(args: SessionArgs, cx: &Context) -> Result<ToolResult> {
    let cx = args.enter(cx)?;
    let history = history(&cx)?;
    let (closed, session) = sessions::end(&cx, &args.session_id, true)?;
    let answer = answer!(ClosedPreview {
        session_id: closed.session,
        session,
        #[serde(flatten)]
        history,
        process_id: closed.pid,
        outcome: closed.outcome,
    });
    ToolResult::with_failure(answer, sessions::close_failure(closed.outcome))
}

fn render_again() -> Preview {
    let mut preview = Preview::default();
    preview.filter.level = Severity::Info;
    preview
}

fn describe(cx: &Context, session: &str) -> Result<impl Serialize + use<>> {
    let history = history(&in_session(cx, session))?;
    Ok(answer!(PreviewSessionSummary {
        session_id: session.to_owned(),
        session: SessionSummary::find(cx, session)?,
        #[serde(flatten)]
        history,
    }))
}

/// Reads what the context's session was last asked to render, and what came of it.
fn history(cx: &Context) -> Result<impl Serialize + use<>> {
    let last = cx.call(Preview { last: true, ..Preview::default() })?;
    let stored = last.stored.ok_or_else(|| Error::internal("the preview has no record"))?;
    let render =
        stored.result.as_ref().and_then(|it| Some(render_result(it, it.pictures.first()?)));
    Ok(answer!(History {
        request: stored.request,
        last_render: render.transpose()?,
        events: last.events,
        lifecycle: lifecycle(),
    }))
}

fn lifecycle() -> impl Serialize {
    answer!(Lifecycle {
        host_process_mode: "persistent_isolated_child_process",
        persistent_host_enabled: true,
    })
}
