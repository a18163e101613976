use std::env;

use xamine_session::{JournalEntry, Origin};

use super::{launch, opening::Opening};
use crate::{Invocation, Options, parameters::assignment, prelude::*};

/// Rebuild and replace the app, in the same session.
///
/// If the build fails, the old app runs on. Refs from before the restart are stale. A replay finds each
/// element again by its name, text or row. Secret input is never stored: give it with --secret, or in
/// the variable XAMINE_SECRET_NAME. The app gets this command's environment, and the launch's --env.
#[derive(Debug, Clone, clap::Args)]
pub struct Restart {
    /// Repeat the actions so far, to get back to the same screen
    #[arg(long)]
    pub replay: bool,
    /// NAME=VALUE for a secret that the replay types
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment, requires = "replay")]
    pub secret: Vec<(String, String)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Restarted {
    #[serde(flatten)]
    pub opening: Opening,
    pub replayed: Option<usize>,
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
        let mut session = cx.session()?;
        if session.preview_key().is_some() {
            return Err(error!(
                UnsupportedAction,
                "session {} is a preview, which follows edits by itself", session.name
            )
            .hint("xamine preview"));
        }
        // The journal is read first, so that a missing secret does not cost the running app.
        let journal = if self.replay { session.actions_to_replay()? } else { Vec::new() };
        let steps: Vec<_> =
            journal.iter().map(|entry| self.step(cx, entry.clone())).try_collect()?;
        let _turn = xamine_session::restart(&mut session, &journal, &launch::settings(cx))?;

        let mut replayer = cx.clone();
        replayer.options = Options { session: Some(session.name.clone()), ..Options::default() };
        replayer.is_replay = true;
        let (mut replayed, mut failure) = (0, None);
        for (step, entry) in steps.iter().zip(&journal) {
            cx.host.progress.report(&format!("replaying {} of {}", replayed + 1, steps.len()));
            if let Some(error) =
                step.run(&replayer).error.filter(|error| Some(error.code) != entry.failure)
            {
                let place = format!("action {} of {}", replayed + 1, steps.len());
                let name = step.definition.name;
                failure = Some(error.context(format!("the replay stopped at {place}, {name}")));
                break;
            }
            replayed += 1;
        }
        if failure.is_none() {
            session.set_unfinished_replay(&[])?;
        }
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
            failure,
        })
    }
}

impl Restart {
    fn step(
        &self,
        cx: &Context,
        JournalEntry { mut line, secret_argument, .. }: JournalEntry,
    ) -> Result<Invocation> {
        let values = secret_argument.and_then(|argument| line.arguments.get_mut(&argument));
        for value in values.into_iter().flatten() {
            let name = value.trim_start_matches("${").trim_end_matches('}');
            *value = match self.secret.iter().find(|(known, _)| known == name) {
                Some((_, secret)) => secret.clone(),
                None => env::var(format!("XAMINE_SECRET_{name}")).map_err(|_| {
                    error!(
                        InvalidArgument,
                        "the replay types the secret {name}, which is not stored"
                    )
                    .hint(format!("add --secret {name}=VALUE"))
                })?,
            };
        }
        crate::parse::named(cx.registry, &line)
    }
}

impl Report for Restarted {
    fn lines(&self) -> Vec<String> {
        let mut lines = self.opening.lines();
        if !self.lost_variables.is_empty() {
            let lost = self.lost_variables.join(", ");
            lines.push(format!("the app no longer has {lost}; launch --env keeps a variable"));
        }
        lines.extend(self.replayed.map(|number| format!("replayed {}", count(number, "action"))));
        lines
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
