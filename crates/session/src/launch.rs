//! Starts an app with the probe in it, and starts it again.

mod plan;
mod profile;
mod start;

use std::fs;

use xamine_base::{Progress, prelude::*};

use crate::{
    Built, JournalEntry, LaunchSpec, Origin, Session, Store, isolation, process::program_name,
    program::Program, solution_at,
};
use start::{prepare, start};

pub(crate) use profile::Additions;
pub use profile::{ProfileChoice, StartReport};

pub struct LaunchSettings<'a> {
    /// How long the app may take to show a window. The build is not counted.
    pub timeout: Duration,
    pub progress: &'a Progress,
    /// The project's build, if the caller has just made it.
    pub built: Option<&'a Built>,
    /// MSBuild runs even if nothing is known to have changed.
    pub rebuild: bool,
    /// This is called before the app starts, so that the logs of a failed start can be found.
    pub on_session: Option<&'a dyn Fn(&Session)>,
    /// Says what an app that has stayed busy is doing. It is called before that app is ended.
    pub describe_stall: Option<Box<DescribeStall<'a>>>,
}

type DescribeStall<'a> = dyn Fn(&Session) -> Vec<String> + 'a;

pub fn launch(
    store: &Store,
    mut spec: LaunchSpec,
    settings: &LaunchSettings<'_>,
) -> Result<Session> {
    if let Some(path) = &mut spec.path {
        let program = Program::at(path)?;
        spec.solution = spec.solution.or(solution_at(path)?);
        *path = program.path().to_owned();
    }
    let prepared = prepare(&spec, settings)?;
    let mut session = store.create(&app_name(&spec), Origin::Launched(Box::new(spec.clone())))?;
    if let Some(on_session) = settings.on_session {
        on_session(&session);
    }
    // An app whose session cannot be saved could never be closed.
    let saved = start(&mut session, spec, prepared, 0, settings)
        .and_then(|()| session.save().inspect_err(|_| _ = session.run().stop()));
    if let Err(error) = saved {
        session.mark_closed()?;
        return Err(error);
    }
    if let Some(handover) = session.run().take_unreported_handover() {
        settings.progress.report(&handover.to_string());
    }
    Ok(session)
}

impl Session {
    /// A new session is saved only once its app has started.
    fn note_additions(&mut self, additions: &Additions) -> Result<()> {
        if let Origin::Launched(spec) = &mut self.manifest.origin {
            spec.additions = additions.clone();
        }
        if self.manifest.run > 1 { self.save() } else { Ok(()) }
    }

    pub fn start_report(&self) -> StartReport {
        match self.origin() {
            Origin::Launched(spec) => spec.additions.report(),
            _ => StartReport::default(),
        }
    }
}

fn app_name(spec: &LaunchSpec) -> String {
    if spec.preview.is_some() {
        return "preview".to_owned();
    }
    let mut command = spec.arguments.iter().map(Path::new);
    let named = command.clone().find(|word| paths::has_extension(word, &["dll", "csproj", "exe"]));
    program_name(spec.path.as_deref().or(named).or(command.next()).unwrap_or(Path::new("app")))
}

/// Replaces the app in its session. The old one keeps running if the build fails. `to_replay` is kept
/// until the caller has replayed it, so that an app that fails to start does not cost the actions.
/// No other restart or close begins until the returned lock is dropped.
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
        return Err(error!(LaunchFailed, "the running app did not end")
            .hint("end it by hand, and restart again"));
    }
    // An isolated app starts empty each time, so that a replay meets the data that its actions met.
    isolation::remove(&old);
    let mut last_ref = old.last_ref();
    if let Some(older) = session.previous_run() {
        last_ref = last_ref.max(older.last_ref());
        _ = fs::remove_dir_all(older.folder);
    }
    session.manifest.run += 1;
    session.save()?;
    start(session, spec, prepared, last_ref, settings).map(|()| lock)
}

/// Replaces a session's preview host with one that may run another build.
pub fn restart_as(
    mut session: Session,
    spec: LaunchSpec,
    settings: &LaunchSettings<'_>,
) -> Result<Session> {
    session.manifest.origin = Origin::Launched(Box::new(spec));
    session.save()?;
    restart(&mut session, &[], settings)?;
    Ok(session)
}

fn restartable(session: &Session) -> Result<LaunchSpec> {
    let name = &session.name;
    if session.is_closed() {
        return Err(error!(SessionNotFound, "session {name} is closed").hint("xamine launch PATH"));
    }
    let Origin::Launched(spec) = session.origin() else {
        return Err(error!(
            UnsupportedAction,
            "Xamine did not launch the app of session {name}, so it cannot restart it"
        )
        .hint("xamine launch PATH"));
    };
    Ok(*spec.clone())
}
