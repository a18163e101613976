//! Opening, listing and closing the sessions of apps.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xamine_base::{Result, paths};
use xamine_protocol::Access;
use xamine_session::{CommandLine, Store};

use super::{
    capabilities,
    envelope::{Failure, Outcome},
    fields::Fields,
    given::pairs,
    scope::{Folder, Session, top_level_id},
};
use crate::compat::{
    native::{Native, value_of},
    operation::Switch,
    records::{Opening, Window, Windows},
};

#[derive(clap::Args)]
pub struct Choice {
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
    folder: Folder,
}

#[derive(clap::Args)]
pub struct Attach {
    #[command(flatten)]
    choice: Choice,
    /// Of several, the one that started last
    #[arg(long, switch = "true")]
    latest: Option<bool>,
}

#[derive(clap::Args)]
pub struct Launch {
    /// The program
    #[arg(long)]
    command: String,
    /// Its arguments, as on one line
    #[arg(long = "args", allow_hyphen_values = true)]
    arguments: Option<String>,
    /// The app's working folder
    #[arg(long, alias = "working-dir")]
    working_directory: Option<String>,
    /// Repeated in the answer
    #[arg(long)]
    display_name: Option<String>,
    #[command(flatten)]
    folder: Folder,
    /// The folder for stdout.log and stderr.log
    #[arg(long = "out-dir")]
    output_directory: Option<PathBuf>,
    /// An object, or NAME=VALUE with semicolons between them
    #[arg(long, value_name = "JSON")]
    environment: Option<String>,
    /// NAME=VALUE
    #[arg(long)]
    env: Vec<String>,
    /// How long the app may take to start
    #[arg(long)]
    timeout_ms: Option<u32>,
}

#[derive(clap::Args)]
pub struct Close {
    #[command(flatten)]
    session: Session,
    /// End the app too, if it was launched from here
    #[arg(long, switch = "true")]
    terminate_launched_process: Option<bool>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    #[serde(rename(deserialize = "session"))]
    pub session_id: String,
    #[serde(rename(deserialize = "manifest"))]
    manifest_path: String,
    #[serde(rename(deserialize = "pid"))]
    process_id: Option<u32>,
    process_name: Option<String>,
    #[serde(rename(deserialize = "started"))]
    created_at: jiff::Timestamp,
    #[serde(skip_serializing)]
    pub preview: Option<String>,
    #[serde(default, skip_serializing)]
    pub is_own_preview: bool,
    #[serde(skip_serializing)]
    ending: Option<Fields>,
}

impl Listed {
    pub fn all(native: &Native) -> Result<Vec<Self>> {
        native.read::<Fields>(CommandLine::of("apps"))?.list("sessions")
    }

    pub fn summary(&self) -> Result<Fields> {
        let is_alive = self.ending.is_none() || self.is_own_preview;
        Ok(Fields::of(self)?
            .with("kind", if self.preview.is_some() { "preview" } else { "runtime" })
            .with("state", if is_alive { "active" } else { "closed" })
            .with("displayName", self.preview.as_ref().or(self.process_name.as_ref()))
            .with("transportScope", "local_only"))
    }
}

/// The sessions whose process has this name.
pub fn named(native: &Native, name: &str) -> Result<Vec<String>> {
    let is_meant =
        |own: &Listed| own.process_name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name));
    Ok(Listed::all(native)?.into_iter().filter(is_meant).map(|own| own.session_id).collect())
}

pub fn summary_of(native: &Native, session: &str) -> Result<Option<Fields>> {
    Listed::all(native)?
        .iter()
        .find(|own| own.session_id == session)
        .map(Listed::summary)
        .transpose()
}

fn opened(native: &Native, opening: Opening) -> Result<Fields> {
    Ok(Fields::new()
        .with("sessionId", &opening.session)
        .with("session", summary_of(native, &opening.session)?)
        .with("processId", opening.pid)
        .with("manifestPath", opening.manifest)
        .with(
            "effectiveCapabilities",
            capabilities::effective(&native.on(Some(&opening.session), None))?,
        ))
}

fn top_levels(native: &Native) -> Result<Vec<Fields>> {
    let Windows { windows } = native.read(CommandLine::of("windows"))?;
    let top_level = |window: &Window| {
        Fields::new()
            .with("id", top_level_id(&window.id))
            .with("kind", if window.modal { "dialog" } else { "window" })
            .with("title", &window.title)
            .with("typeName", &window.type_name)
            .with("width", window.size.width)
            .with("height", window.size.height)
            .with("renderScaling", window.scaling)
            .with("isActive", window.active)
    };
    Ok(windows.iter().map(top_level).collect())
}

impl Choice {
    /// A manifest lies in its session's folder, among the other sessions.
    pub fn enter(&self, native: &Native) -> Result<Native> {
        let manifest = self.manifest_path.as_deref().filter(|path| path.is_file());
        let manifest = manifest.map(paths::absolute).transpose()?;
        let beside = manifest.as_deref().and_then(Store::folder_of_manifest).and_then(Path::to_str);
        native.in_folder(self.folder.manifest_directory.as_deref().or(beside))
    }
}

impl Attach {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let (native, choice) = (self.choice.enter(native)?, self.choice);
        let target = (choice.manifest_path.map(|path| path.display().to_string()))
            .or(choice.session_id)
            .or(choice.process_id.map(|pid| pid.to_string()))
            .or(choice.process_name);
        let opening = native.attach(target, self.latest == Some(true), native.ceiling())?;
        opened(&native, opening).map(Outcome::from)
    }
}

impl Launch {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let native = self.folder.enter(native)?;
        let folder = match &self.output_directory {
            Some(folder) => paths::absolute(folder)?,
            None => Store::locate()?.results_folder()?,
        };
        let mut environment = pairs(self.environment.as_deref())?;
        environment.extend(self.env);
        let sessions = self.folder.manifest_directory.as_deref().map(Path::new);
        let sessions = sessions.map(paths::absolute).transpose()?;
        environment.extend(
            sessions.map(|path| format!("AVASCOPE_BRIDGE_MANIFEST_DIR={}", path.display())),
        );
        let arguments = xamine_workflow::split_arguments(&self.arguments.unwrap_or_default());
        let line = CommandLine::of("launch")
            .with("args", [self.command].into_iter().chain(arguments))
            .with("env", environment)
            .with("cwd", self.working_directory)
            .with("output", [folder.display()])
            .with("timeout", self.timeout_ms.map(|ms| f64::from(ms) / 1000.0))
            .flag("enable_mutation", native.ceiling() == Access::Mutate);
        let (stdout, stderr) = (folder.join("stdout.log"), folder.join("stderr.log"));
        let launched = native.read::<Opening>(line).and_then(|opening| {
            let top_levels =
                top_levels(&native.on(Some(&opening.session), None)).unwrap_or_default();
            let answer = opened(&native, opening)?
                .with("displayName", self.display_name)
                .with("topLevelId", top_levels.first().and_then(|first| first.text("id")))
                .with("topLevel", top_levels.first());
            Ok(answer.with("stdoutPath", &stdout).with("stderrPath", &stderr).into())
        });
        Ok(launched
            .unwrap_or_else(Outcome::from)
            .detail("stdoutPath", stdout)
            .detail("stderrPath", stderr))
    }
}

impl Folder {
    pub fn sessions(self, native: &Native) -> Result<Outcome> {
        let all = Listed::all(&self.enter(native)?)?;
        let listed = all.iter().filter(|own| own.is_own_preview || own.preview.is_none());
        let sessions = listed.map(Listed::summary).collect::<Result<Vec<_>>>()?;
        Ok(Fields::new().with("sessions", sessions).into())
    }
}

impl Session {
    pub fn top_levels(self, native: &Native) -> Result<Outcome> {
        let top_levels = top_levels(&self.enter(native)?)?;
        Ok(Fields::new().with("sessionId", self.session_id).with("topLevels", top_levels).into())
    }

    pub fn close(&self, native: &Native, ends_app: bool) -> Result<Outcome> {
        let native = self.enter(native)?;
        let summary = summary_of(&native, &self.session_id)?.map(|own| own.with("state", "closed"));
        let reply = native.reply(CommandLine::of("close").flag("keep_app", !ends_app))?;
        let closed: Fields = value_of(&reply)?;
        let closed = closed.list::<Fields>("sessions")?.pop().unwrap_or_default();
        let failure = closed.text("outcome").and_then(|outcome| {
            let why = match outcome.as_str() {
                "not_owned" => "it was not launched from here",
                "termination_failed" => "it did not end",
                _ => return None,
            };
            Some(Failure::new(&outcome, format!("the app still runs: {why}"), "end it by hand"))
        });
        let closed = closed.renamed(&[("session", "sessionId"), ("pid", "processId")]);
        Ok(Outcome::from(closed.with("session", summary)).failed(failure))
    }
}

impl Close {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        self.session.close(native, self.terminate_launched_process == Some(true))
    }
}
