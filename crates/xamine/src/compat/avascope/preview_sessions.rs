//! Preview sessions: previews with a session of their own, which outlive their host.

use std::path::PathBuf;

use xamine_base::{Result, paths};
use xamine_session::{CommandLine, Store};

use super::{
    envelope::{AgentReview, Failure, Outcome},
    fields::Fields,
    previews::{Render, first_render},
    scope::{Nothing, Session},
    sessions::{Listed, summary_of},
};
use crate::compat::native::Native;

#[derive(clap::Args)]
pub struct NewSession {
    #[command(flatten)]
    render: Render,
    /// Its title in lists and in the viewer
    #[arg(long)]
    display_name: Option<String>,
}

#[derive(clap::Args)]
pub struct Viewer {
    #[command(flatten)]
    session: Session,
    /// The HTML file
    #[arg(long = "out")]
    output_path: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Progress {
    #[command(flatten)]
    session: Session,
    /// How long to watch
    #[arg(long, default_value_t = 30_000)]
    timeout_ms: u32,
    /// How long the files must stay as they are before a render
    #[arg(long, default_value_t = 250)]
    settle_ms: u32,
    /// Stop after this many renders
    #[arg(long)]
    max_reloads: Option<u32>,
    /// Watch this file too
    #[arg(long)]
    watch: Vec<String>,
}

fn again() -> CommandLine {
    CommandLine::of("preview").with("level", ["info"])
}

fn lifecycle() -> Fields {
    Fields::new()
        .with("hostProcessMode", "persistent_isolated_child_process")
        .with("persistentHostEnabled", true)
}

/// `PreviewSessionSummary`.
fn stored(native: &Native, session: &str) -> Result<Fields> {
    let own: Fields =
        native.on(Some(session), None).read(CommandLine::of("preview").flag("last", true))?;
    let last = own.get::<Option<Fields>>("result")?.as_ref().map(first_render).transpose()?;
    Ok(Fields::new()
        .with("sessionId", session)
        .with("session", summary_of(native, session)?)
        .with("request", own.get::<Fields>("request")?)
        .with("lastRender", last.as_ref().map(Outcome::fields))
        .with("events", own.list::<Fields>("events")?)
        .with("lifecycle", lifecycle()))
}

impl NewSession {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line = self.render.line()?.flag("new", true).with("title", self.display_name);
        self.render.answer(native.reply(line), |own| stored(native, &own.get::<String>("session")?))
    }
}

impl Nothing {
    pub fn previews(self, native: &Native) -> Result<Outcome> {
        let all = Listed::all(native)?;
        let previews =
            all.iter().filter(|own| own.is_own_preview).map(|own| stored(native, &own.session_id));
        Ok(Fields::new().with("sessions", previews.collect::<Result<Vec<_>>>()?).into())
    }
}

impl Session {
    pub fn reload(self, native: &Native) -> Result<Outcome> {
        let native = self.enter(native)?;
        if Listed::all(&native)?
            .iter()
            .any(|own| own.session_id == self.session_id && own.preview.is_none())
        {
            native.read::<Fields>(CommandLine::of("windows"))?;
            let message = "a running app cannot be reloaded".to_owned();
            let hint = format!("xamine restart --replay --session {}", self.session_id);
            return Ok(Outcome::default().failed(Some(Failure::new(
                "runtime_reload_not_supported",
                message,
                &hint,
            ))));
        }
        Outcome::of(native.reply(again())?, |_| stored(&native, &self.session_id))
    }

    pub fn close_preview(self, native: &Native) -> Result<Outcome> {
        let last = stored(&self.enter(native)?, &self.session_id)?;
        let mut closed = self.close(native, true)?;
        closed.value = closed.value.map(|closed| last.and(closed));
        Ok(closed)
    }
}

impl Viewer {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let path = self
            .output_path
            .as_deref()
            .map_or_else(|| Store::locate()?.output_path("html"), paths::absolute)?;
        let line = CommandLine::of("preview").flag("last", true).with("viewer", [path.display()]);
        Outcome::of(self.session.enter(native)?.reply(line)?, |own| {
            let review = AgentReview {
                status: "available".to_owned(),
                headline: format!("the last render of {}", self.session.session_id),
                preview_urls: Vec::from_iter(own.text("viewerUrl")),
                ..Default::default()
            };
            Ok(Fields::new()
                .with("sessionId", &self.session.session_id)
                .with("viewerPath", path)
                .with("previewUrl", own.text("viewerUrl"))
                .with("agentReview", review))
        })
    }
}

impl Progress {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let native = self.session.enter(native)?;
        let line = again()
            .with("watch", [f64::from(self.timeout_ms) / 1000.0])
            .with("settle", [self.settle_ms])
            .with("max_reloads", self.max_reloads)
            .with("watch_file", self.watch);
        Outcome::of(native.reply(line)?, |own| {
            let events = own.translated("events", |event| {
                let kind = event.text("kind").map(|kind| kind.replace("rendered", "reloaded"));
                Ok(event.without(&["kind"]).with("eventType", kind))
            })?;
            let is_change =
                |event: &&Fields| event.text("eventType").is_some_and(|kind| kind == "changed");
            let reloads = events.iter().filter(is_change).count() as u32;
            Ok(Fields::new()
                .with("sessionId", &self.session.session_id)
                .with("timedOut", self.max_reloads != Some(reloads))
                .with("reloadCount", reloads)
                .with("events", events)
                .with("latestSession", stored(&native, &self.session.session_id)?)
                .with("lifecycle", lifecycle()))
        })
    }
}
