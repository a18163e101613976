use std::env;

use xamine_session::{JournalEntry, Origin, Session};

use super::{launch, opening::Opening};
use crate::{Invocation, Options, parameters::assignment, prelude::*};

/// Rebuild and replace the app, in the same session.
///
/// If the build fails, the old app runs on. Refs from before the restart are stale. A replay finds each
/// element again by its name, row, text or label. If it stops, the next one has the remaining actions too.
/// Secret input is never stored: give it with --secret, or in the variable XAMINE_SECRET_NAME.
/// The app gets this command's environment, and the launch's --env.
#[derive(Debug, Clone, clap::Args)]
pub struct Restart {
    /// Repeat the actions so far, to get back to the same screen
    #[arg(long)]
    pub replay: bool,
    /// NAME=VALUE for a secret that the replay types
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, requires = "replay")]
    pub secret: Vec<(String, String)>,
    /// Leave out the action at which the last replay stopped
    #[arg(long, requires = "replay")]
    pub skip: bool,
    /// Run the build even if none of its inputs has changed
    #[arg(long)]
    pub rebuild: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Restarted {
    #[serde(flatten)]
    pub opening: Opening,
    pub replayed: Option<usize>,
    /// The numbers of the replayed actions whose targets were known only by position.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by_position: Vec<usize>,
    /// Variables that the launch had, and this run has not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_variables: Vec<String>,
    #[serde(skip)]
    pub failure: Option<Error>,
}

impl Command for Restart {
    const NAME: &str = "restart";
    const GROUP: Group = Group::Sessions;
    const EFFECT: Effect = Effect::Changes;
    const ACCESS: Access = Access::Input;
    const LISTED_ARGUMENTS: Option<&[&str]> = Some(&["replay", "session"]);
    type Output = Restarted;

    fn run(self, cx: &Context) -> Result<Restarted> {
        if cx.is_bound {
            return Err(Error::invalid_argument(
                "this server ends with its app, so it cannot restart it",
            )
            .hint("use a server that was started without --pid"));
        }
        let mut session = session_of_an_app(cx)?;
        // The journal is read first, so that a missing secret does not cost the running app.
        let mut journal = if self.replay { session.actions_to_replay()? } else { Vec::new() };
        if self.skip {
            let remaining = session.remaining_actions()?.len();
            if remaining == 0 {
                return Err(Error::invalid_argument("no replay has stopped in this run")
                    .hint("leave out --skip"));
            }
            journal.remove(journal.len().saturating_sub(remaining));
        }
        let steps: Vec<_> = journal.iter().map(|entry| self.step(cx, entry)).try_collect()?;
        let _turn =
            xamine_session::restart(&mut session, &journal, &launch::settings(cx, self.rebuild))?;

        let mut replayer = cx.clone();
        replayer.options = Options { session: Some(session.name.clone()), ..Options::default() };
        replayer.is_replay = true;
        xamine_driver::action::gate::guard_replay(&mut replayer.rules, &session)?;
        let (mut replayed, mut failure) = (0, None);
        session.set_remaining_actions(&journal)?;
        for (step, entry) in steps.iter().zip(&journal) {
            // A server's client shows progress in place, and a terminal would print a line for each step.
            if cx.host.server.is_some() {
                cx.host.progress.report(&format!("replaying {} of {}", replayed + 1, steps.len()));
            }
            match step.run(&replayer).error {
                None => {}
                Some(error) if Some(error.code) == entry.failure => {
                    session.run().append_to_journal(entry)?
                }
                Some(error) => {
                    failure = Some(stopped(error, entry, replayed, steps.len()));
                    break;
                }
            }
            replayed += 1;
            session.set_remaining_actions(&journal[replayed..])?;
        }
        let by_position = (1..).zip(&journal[..replayed]).filter(|(_, entry)| entry.is_positional);
        let by_position = by_position.map(|(number, _)| number).collect();
        let lost_variables = match session.origin() {
            Origin::Launched(spec) => spec.lost_variables(),
            _ => Vec::new(),
        };
        let opening =
            Opening::of(&session, cx).map_err(|error| failure.clone().unwrap_or(error))?;
        Ok(Restarted {
            opening,
            lost_variables,
            replayed: self.replay.then_some(replayed),
            by_position,
            failure,
        })
    }
}

impl Restart {
    fn step(&self, cx: &Context, entry: &JournalEntry) -> Result<Invocation> {
        let mut line = entry.line.clone();
        for (argument, values) in &mut line.arguments {
            for value in values {
                if let Some((start, name)) = entry.secret_in(argument, value) {
                    *value = format!("{start}{}", self.secret(name)?);
                }
            }
        }
        crate::parse::named(cx.registry, &line)
    }

    fn secret(&self, name: &str) -> Result<String> {
        let given =
            self.secret.iter().find(|(known, _)| known == name).map(|(_, secret)| secret.clone());
        given.or_else(|| env::var(format!("XAMINE_SECRET_{name}")).ok()).ok_or_else(|| {
            error!(InvalidArgument, "the replay types the secret {name}, which is not stored")
                .hint(format!("add --secret {name}=VALUE"))
        })
    }
}

fn stopped(error: Error, entry: &JournalEntry, done: usize, total: usize) -> Error {
    let cause = (entry.is_positional && error.code == ErrorCode::NodeNotFound).then(|| {
        "its target was known only by position, and the element there is not the same".to_owned()
    });
    let kept = format!(
        "the next replay has the remaining {}; --skip leaves out this one",
        count(total - done, "action")
    );
    let place =
        format!("the replay stopped at action {} of {total}, {}", done + 1, entry.line.command);
    error.lines(cause.into_iter().chain([kept])).context(place)
}

/// Returns the current session, unless it is a preview.
pub(super) fn session_of_an_app(cx: &Context) -> Result<Session> {
    let session = cx.session()?;
    if session.preview_key().is_some() {
        let name = &session.name;
        return Err(error!(
            UnsupportedAction,
            "session {name} is a preview, which follows edits by itself"
        )
        .hint("xamine preview"));
    }
    Ok(session)
}

impl Report for Restarted {
    fn lines(&self) -> Vec<String> {
        let mut lines = self.opening.lines();
        if !self.lost_variables.is_empty() {
            let lost = self.lost_variables.join(", ");
            lines.push(format!("the app no longer has {lost}; launch --env keeps a variable"));
        }
        lines.extend(self.replayed.map(|number| format!("replayed {}", count(number, "action"))));
        if !self.by_position.is_empty() {
            lines.push(format!(
                "known only by position: action {}",
                self.by_position.iter().join(", ")
            ));
        }
        lines
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
