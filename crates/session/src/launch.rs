//! Starts an app with the probe in it, and starts it again.

mod plan;
mod start;

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use start::{prepare, start};
use xamine_base::{Error, ErrorCode, Progress, Result, paths};
use xamine_protocol::Access;

use crate::{
    JournalEntry, Origin, ProcessId, Session, Store, process::program_name, program::Program,
};

/// All that a restart needs to know.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LaunchSpec {
    /// Without it, the arguments are a whole command.
    pub path: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// The variables of the launch's caller. Their values are not stored, since any may be a secret.
    pub inherited_names: BTreeSet<String>,
    pub folder: PathBuf,
    pub configuration: String,
    pub framework: Option<String>,
    pub isolate: bool,
    /// Where an isolated app's folders are, if they are to be kept.
    #[serde(default)]
    pub state_folder: Option<PathBuf>,
    /// The app's output also goes to stdout.log and stderr.log in this folder.
    #[serde(default)]
    pub output_folder: Option<PathBuf>,
    pub private_display: bool,
    pub scaling: Option<f64>,
    pub access: Access,
    pub reveal: Vec<String>,
    /// The app ends when this process does.
    pub owner: Option<ProcessId>,
    /// The process hosts previews, and the app itself does not start.
    #[serde(default)]
    pub preview: Option<crate::preview::HostKey>,
}

pub struct LaunchSettings<'a> {
    /// How long the app may take to show a window. The build is not counted.
    pub timeout: Duration,
    pub progress: &'a Progress,
    /// The project's build, if the caller has just made it.
    pub built: Option<&'a crate::Built>,
    /// Hears of the session before the app starts, so that the logs of a failed start can be found.
    pub on_session: Option<&'a dyn Fn(&Session)>,
}

impl LaunchSpec {
    pub fn names_in_environment() -> BTreeSet<String> {
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        names
            .filter(|name| {
                !name.starts_with("XAMINE_")
                    && !matches!(name.as_str(), "_" | "OLDPWD" | "PWD" | "SHLVL")
            })
            .collect()
    }

    /// The variables that the launch passed on, and that this process cannot.
    pub fn lost_variables(&self) -> Vec<String> {
        let lost = self
            .inherited_names
            .iter()
            .filter(|name| env::var_os(name).is_none() && !self.environment.contains_key(*name));
        lost.cloned().collect()
    }
}

pub fn launch(
    store: &Store,
    mut spec: LaunchSpec,
    settings: &LaunchSettings<'_>,
) -> Result<Session> {
    spec.path = spec
        .path
        .as_deref()
        .map(|path| Program::at(path).map(|program| program.path().to_owned()))
        .transpose()?;
    let prepared = prepare(&spec, settings)?;
    let mut command = spec.arguments.iter().map(Path::new);
    let named = command.clone().find(|word| paths::has_extension(word, &["dll", "csproj", "exe"]));
    let name =
        program_name(spec.path.as_deref().or(named).or(command.next()).unwrap_or(Path::new("app")));
    let name = if spec.preview.is_some() { "preview".to_owned() } else { name };
    let mut session = store.create(&name, Origin::Launched(Box::new(spec.clone())))?;
    settings.on_session.inspect(|tell| tell(&session));
    // An app whose session cannot be saved could never be closed.
    let save = || session.save().inspect_err(|_| _ = session.run().stop());
    match start(&session, &spec, prepared, 0, settings).and_then(|()| save()) {
        Ok(()) => Ok(session),
        Err(error) => session.mark_closed().and(Err(error)),
    }
}

/// Replaces the app in its session. The old one runs on if the build fails. `to_replay` is kept
/// until the caller has replayed it, so that an app that fails to start does not cost the actions.
/// No other restart or close begins while the result exists.
pub fn restart(
    session: &mut Session,
    to_replay: &[JournalEntry],
    settings: &LaunchSettings<'_>,
) -> Result<fs::File> {
    let prepared = prepare(&restartable(session)?, settings)?;
    let lock = session.lock(settings.progress)?;
    let mut spec = restartable(session)?;
    let old = session.run();
    if let Ok(config) = old.config() {
        (spec.access, spec.reveal) = (config.access, config.reveal);
    }
    spec.owner = spec.owner.filter(|owner| owner.is_running());
    session.set_unfinished_replay(to_replay)?;
    if !old.stop() {
        return Err(Error::new(ErrorCode::LaunchFailed, "the running app did not end")
            .hint("end it by hand, and restart again"));
    }
    let last_ref = [Some(old), session.previous_run()]
        .into_iter()
        .flatten()
        .map(|run| run.last_ref())
        .max()
        .unwrap_or(0);
    if let Some(older) = session.previous_run() {
        _ = fs::remove_dir_all(older.folder);
    }
    session.manifest.run += 1;
    session.save()?;
    start(session, &spec, prepared, last_ref, settings).map(|()| lock)
}

fn restartable(session: &Session) -> Result<LaunchSpec> {
    match session.origin() {
        _ if session.is_closed() => Err(Error::new(
            ErrorCode::SessionNotFound,
            format!("session {} is closed", session.name),
        )
        .hint("xamine launch PATH")),
        Origin::Launched(spec) => Ok(*spec.clone()),
        _ => {
            let message = format!(
                "Xamine did not launch the app of session {}, so it cannot restart it",
                session.name
            );
            Err(Error::new(ErrorCode::UnsupportedAction, message).hint("xamine launch PATH"))
        }
    }
}
