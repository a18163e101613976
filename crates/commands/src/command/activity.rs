//! Tells a session's live view of each command that has run.

use xamine_base::{clock, text::one_line};
use xamine_session::view::{Activity, Actor, ViewFolder};

use crate::prelude::*;

const LINES_SHOWN: usize = 12;
const LONGEST_LINE: usize = 300;

impl Context {
    /// Returns the folder of the view that is to list this command, if one runs.
    fn watching_view<C: Command>(&self, command: &C) -> Option<ViewFolder> {
        let is_listed = C::IS_SHOWN_IN_VIEW
            && !self.is_replay
            && (self.actor == Actor::Agent || command.changes_app());
        if !is_listed {
            return None;
        }
        let used = self.used_session.as_ref().and_then(|used| used.get());
        let named = self.options.session.as_ref();
        let folder = match used.filter(|used| named.is_none_or(|name| *name == used.name)) {
            Some(used) => ViewFolder::of(used),
            None => {
                ViewFolder::of(&self.store().ok()?.choose(self.session_name().as_deref()).ok()?)
            }
        };
        folder.server().map(|_| folder)
    }

    pub(super) fn tell_view<C: Command>(&self, command: &C, result: &Result<C::Output>) {
        let Some(folder) = self.watching_view(command) else { return };
        let (mut lines, failure) = match result {
            // What a read has found is on the page already, or needs more access than a link may have.
            Ok(output)
                if matches!(C::GROUP, Group::Look | Group::Act) && !command.changes_app() =>
            {
                (Vec::new(), output.failure())
            }
            Ok(output) => (output.lines(), output.failure()),
            Err(error) => (Vec::new(), Some(error.clone())),
        };
        if lines.len() > LINES_SHOWN {
            let left_out = lines.split_off(LINES_SHOWN).len();
            lines.push(format!("... {}", count(left_out, "more line")));
        }
        lines.extend(failure.iter().map(|error| format!("{}: {}", error.code, error.message)));
        let shown = |line: &str| {
            one_line(&self.rules.privacy.texts.clean(line)).chars().take(LONGEST_LINE).collect()
        };
        let words = chain([C::NAME.to_owned()], command.arguments().description()).join(" ");
        // A view that misses an entry fails no command.
        _ = folder.add_activity(&Activity {
            unix_millis: clock::now_millis(),
            actor: self.actor,
            command: shown(&words),
            lines: lines.iter().map(|line| shown(line)).collect(),
            failed: failure.is_some(),
            changes_app: command.changes_app() || C::EFFECT == Effect::Changes,
        });
    }
}
