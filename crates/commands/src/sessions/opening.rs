//! The first look at a session, which `launch`, `attach` and `restart` all give.

use xamine_driver::{
    ConnectOptions,
    action::gate,
    problem::{Severity, classify},
};
use xamine_protocol::{ProblemKind, ProblemsCall, SettleCall, State};
use xamine_session::{IsolationReport, Origin, Session, StartReport};
use xamine_tree::{Outline, OutlineLimits};

use crate::{command::context::DEFAULT_TIMEOUT, prelude::*};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    pub session: String,
    pub manifest: PathBuf,
    pub pid: u32,
    pub framework: String,
    pub framework_version: String,
    pub runtime: String,
    pub access: Access,
    #[serde(flatten)]
    pub start: StartReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isolation: Option<IsolationReport>,
    pub outline: Outline,
    pub binding_errors: usize,
    pub exceptions: usize,
    /// The UI thread did not answer, so there is no outline.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub busy: bool,
    /// The app runs, and shows no window.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub windowless: bool,
    /// The app may end with the program that ran Xamine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job_warning: Option<&'static str>,
}

impl Opening {
    pub fn of(session: &Session, cx: &Context) -> Result<Self> {
        let (mut opening, mut app) = Self::connect(session, cx)?;
        // The session exists either way, and the caller must learn its name.
        match opening.look(&mut app) {
            Err(error) if error.is_busy() => opening.busy = true,
            looked => looked?,
        }
        Ok(opening)
    }

    /// Does not read the UI.
    pub fn brief(session: &Session, cx: &Context) -> Result<Self> {
        Self::connect(session, cx).map(|(opening, _)| opening)
    }

    fn connect(session: &Session, cx: &Context) -> Result<(Self, App)> {
        // The time that the app had to start in is also allowed for its first read.
        let timeout = cx.timeout().max(DEFAULT_TIMEOUT);
        let options = ConnectOptions { timeout, window: None, ..cx.connect_options() };
        let mut app = App::connect(session, options)?;
        let welcome = app.welcome().clone();
        if welcome.access == Access::Mutate || matches!(session.origin(), Origin::Launched(_)) {
            xamine_reload::remember_sources(&mut app);
        }
        let opening = Self {
            session: session.name.clone(),
            manifest: session.manifest_path(),
            pid: session.run().process().map_or(welcome.pid, |process| process.pid),
            framework: welcome.framework,
            framework_version: welcome.framework_version,
            runtime: welcome.runtime,
            access: welcome.access,
            start: session.start_report(),
            isolation: gate::isolation(&mut app)?,
            outline: Outline::default(),
            binding_errors: 0,
            exceptions: 0,
            busy: false,
            windowless: false,
            job_warning: session.run().job_warning(),
        };
        Ok((opening, app))
    }

    fn look(&mut self, app: &mut App) -> Result<()> {
        app.call(SettleCall {})?;
        let screen = app.screen()?;
        self.outline = Outline::short_of(&screen, OutlineLimits::default());
        self.windowless =
            app.busy_threads == 0 && screen.roots().all(|root| root.is(State::SystemDrawn));
        let mut problems = app.call(ProblemsCall { sweep: true, after: 0 })?.problems;
        app.keep_problems(&problems)?;
        problems.retain(|problem| classify(problem.kind).0 != Severity::Info);
        self.exceptions =
            problems.iter().filter(|problem| problem.kind == ProblemKind::Exception).count();
        self.binding_errors = problems.len() - self.exceptions;
        Ok(())
    }
}

impl Report for Opening {
    fn lines(&self) -> Vec<String> {
        let Self { session, pid, framework, framework_version, runtime, access, .. } = self;
        let mut lines = vec![format!(
            "session {session}  pid {pid}  {framework} {framework_version}  {runtime}  access: {access}"
        )];
        lines.extend(self.start.lines());
        if let Some(isolation) = &self.isolation {
            if isolation.confirmed {
                lines.push(format!("its data folders are in {}", paths::shown(&isolation.folder)));
            }
            lines.extend(isolation.warning());
        }
        lines.extend(self.outline.lines());
        if self.windowless {
            lines.push(
                "the app runs, and shows no window: xamine wait Window waits for one".to_owned(),
            );
            if self.outline.entries.is_empty() {
                let limit = "a tray icon of another library, or one that the application does not hold, is not found";
                lines.push(limit.to_owned());
            }
        }
        lines.extend(self.job_warning.map(str::to_owned));
        if self.busy {
            lines.push("the UI thread is busy: try xamine snapshot later".to_owned());
        }
        let counts = [(self.binding_errors, "binding error"), (self.exceptions, "exception")];
        let counts = counts.into_iter().filter(|(number, _)| *number > 0);
        let counts = counts.map(|(number, noun)| count(number, noun)).join(", ");
        if !counts.is_empty() {
            lines.push(format!("{counts}: xamine problems"));
        }
        lines
    }
}
