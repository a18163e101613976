use xamine_driver::{App, ConnectOptions};
use xamine_session::{CloseOutcome, Origin, Session};

use crate::prelude::*;

/// End the session, and the app if Xamine launched it.
///
/// An attached app always runs on. A launched app is asked to end, and is killed after two seconds.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Close {
    /// Every session
    #[arg(long)]
    pub all: bool,
    /// Leave a launched app running
    #[arg(long)]
    pub keep_app: bool,
}

#[derive(Serialize)]
pub struct Closed {
    pub sessions: Vec<ClosedSession>,
}

#[derive(Serialize)]
pub struct ClosedSession {
    pub session: String,
    pub pid: Option<u32>,
    pub outcome: CloseOutcome,
}

impl Command for Close {
    const NAME: &str = "close";
    const GROUP: Group = Group::Sessions;
    const EFFECT: Effect = Effect::Changes;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["all", "session"]);
    type Output = Closed;

    fn run(self, cx: &Context) -> Result<Closed> {
        let sessions = if self.all { cx.store()?.unclosed() } else { vec![cx.session()?] };
        let is_anothers = |session: &Session| matches!(session.origin(), Origin::Launched(spec) if spec.owner != cx.host.server);
        if !self.keep_app && sessions.iter().any(is_anothers) {
            cx.host.permit(Access::Input)?;
        }
        let close = |mut session: Session| {
            keep_problems(&session, cx);
            let pid = session.run().process().map(|process| process.pid);
            Ok(ClosedSession { outcome: session.close(self.keep_app)?, session: session.name, pid })
        };
        Ok(Closed { sessions: sessions.into_iter().map(close).collect::<Result<_>>()? })
    }
}

/// A session with actions can be recorded after its close. A blocked app must not hold the close up.
fn keep_problems(session: &Session, cx: &Context) {
    if session.run().journal().is_ok_and(|journal| !journal.is_empty()) {
        let options = ConnectOptions { timeout: Duration::from_secs(1), ..cx.connect_options() };
        _ = App::connect(session, options).and_then(|mut app| app.keep_all_problems());
    }
}

impl Report for Closed {
    fn lines(&self) -> Vec<String> {
        let line = |ClosedSession { session, pid, outcome }: &ClosedSession| match outcome {
            CloseOutcome::Terminated => format!("closed {session}, and ended its app"),
            CloseOutcome::AlreadyExited => format!("closed {session}; its app had ended"),
            CloseOutcome::ClosedOnly | CloseOutcome::NotOwned => {
                format!("closed {session}; its app runs on as pid {}", pid.unwrap_or_default())
            }
            CloseOutcome::TerminationFailed => format!("{session} is still open"),
        };
        if self.sessions.is_empty() {
            vec!["no sessions".to_owned()]
        } else {
            self.sessions.iter().map(line).collect()
        }
    }

    fn failure(&self) -> Option<Error> {
        let has_failed =
            |closed: &&ClosedSession| closed.outcome == CloseOutcome::TerminationFailed;
        let session = &self.sessions.iter().find(has_failed)?.session;
        Some(
            error!(OutcomeNotReached, "the app of {session} did not end")
                .hint("end it by hand, and close again"),
        )
    }
}
