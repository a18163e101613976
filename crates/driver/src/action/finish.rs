//! The last stage of every action: reads what it changed, and writes it to the journal.

use xamine_base::prelude::*;
use xamine_protocol::{MethodName, SettleCall};
use xamine_tree::{ChangeKind, UiTree, changes_between};

use super::{
    beyond_outline::BeyondOutline,
    driver::{ActionResult, Driver, Stop},
    effects::Effects,
    observation::Before,
    report::ActionReport,
};
use crate::{
    app::busy_note,
    wait::{self, Condition},
};

/// A shorter stall is not worth a mention.
const SHORTEST_STALL_MS: u32 = 200;

impl Driver {
    pub fn finish(mut self, acted: ActionResult) -> Result<ActionReport> {
        let was_sent = self.report.dispatched != Dispatched::No;
        if was_sent && !self.app.can(MethodName::Observe) {
            let note =
                "the app holds an older probe, which cannot see who takes input: restart the app";
            self.report.notes.push(note.to_owned());
        }
        let acted = acted
            .and_then(|()| self.unconfirmed_error.take().map_or(Ok(()), |error| Err(error.into())));
        let screen_before = self.before.take();
        let mut failure = match acted {
            Ok(()) => match self.wait_for_result() {
                Err(error) if error.is_handover() => Some(error),
                waited => waited.and(self.observe(screen_before.as_ref(), true)).err(),
            },
            Err(Stop::BeforeInput) => return Ok(self.report),
            Err(Stop::Failed(error)) => {
                let can_be_read =
                    error.code != ErrorCode::Cancelled && !error.is_busy() && !error.is_handover();
                if was_sent && can_be_read {
                    // The action's own failure matters more than a failure to read its changes.
                    _ = self.observe(screen_before.as_ref(), false);
                }
                Some(error)
            }
        };
        while self.report.dispatched == Dispatched::Yes
            && failure.as_ref().is_some_and(Error::is_handover)
        {
            failure = self.observe_new_process(screen_before.as_ref()).err();
        }
        let mut failure = failure.or_else(|| self.stall_over_budget());
        let Self { mut app, mut report, entry, has_only_moved, .. } = self;
        // Input that the app took has changed it, whatever came next. A replay keeps its own failed action, and
        // does not repeat what ended the app.
        let is_replayable = failure.as_ref().is_none_or(|error| {
            report.dispatched == Dispatched::Yes
                && !has_only_moved
                && !entry.is_replay
                && error.code != ErrorCode::AppExited
        });
        // A click on Quit has worked when the app has gone.
        if let Some(exit) = failure.take_if(|error| was_sent && error.is_clean_exit()) {
            report.notes.push(exit.message);
            report.notes.extend(exit.details.lines);
        } else if app.options.rules.is_repetition {
            _ = app.session().run().note_action();
        } else if is_replayable && !app.options.rules.is_dry_run {
            // The input has been delivered, so a failure to save must not make the caller repeat it.
            if let Err(error) = entry.save(&mut app, failure.as_ref().map(|error| error.code)) {
                report
                    .notes
                    .push(format!("a replay or recording will lack this: {}", error.message));
            }
        }
        let Some(error) = failure else { return Ok(report) };
        let error = error.dispatched(report.dispatched);
        if report.changes.is_empty() && report.problems.is_empty() {
            return Err(error);
        }
        Ok(ActionReport { failure: Some(error), ..report })
    }

    pub(super) fn note_stall(&mut self, blocked_ms: u32) {
        self.longest_stall_ms = self.longest_stall_ms.max(blocked_ms);
        self.report.blocked_ms = Some(self.longest_stall_ms).filter(|ms| *ms >= SHORTEST_STALL_MS);
    }

    fn stall_over_budget(&self) -> Option<Error> {
        let (most, blocked) = (self.app.options.rules.most_blocked_ms?, self.longest_stall_ms);
        let error = if let Err(error) = self.app.require(MethodName::Compare, "time a stall") {
            error
        } else if !self.report.settled {
            error!(
                CheckFailed,
                "the UI is still blocked after {blocked} ms, and the limit is {most} ms"
            )
            .hint("xamine stack")
        } else if blocked > most {
            error!(CheckFailed, "the UI was blocked for {blocked} ms, and the limit is {most} ms")
                .hint(self.report.profile_hint())
        } else {
            return None;
        };
        Some(error.reason("blocked"))
    }

    fn wait_for_result(&mut self) -> Result<()> {
        let Some(selector) = &self.options.wait_for else { return Ok(()) };
        self.app.reset_deadline();
        // The result may well be in another window.
        self.app.window = None;
        wait::until(&mut self.app, selector, &Condition::default())?;
        self.report.settled = true;
        Ok(())
    }

    /// Compares the screen before with that of the process that the action made the app hand over to.
    fn observe_new_process(&mut self, before: Option<&Before>) -> Result<()> {
        self.app.window = None;
        self.report.settled = true;
        self.report.blocked_ms = None;
        self.entry.effects = Effects::default();
        self.wait_for_result()?;
        self.app.reset_deadline();
        let Self { app, report, entry, .. } = self;
        match app.call(SettleCall {}).and_then(|_| app.screen()) {
            Ok(screen) => {
                let none = UiTree::default();
                let before = before.map_or(&none, |before| &before.tree);
                report.set_changes(changes_between(before, &screen));
                // A recording cannot check that a window has closed, since the new one may have its title.
                let mut appeared = report.changes.clone();
                appeared.retain(|change| change.kind == ChangeKind::Appeared);
                entry.effects =
                    Effects::of(app, &appeared, report.omitted_changes, before, &screen);
            }
            Err(error) if error.is_busy() => report.settled = false,
            Err(error) => return Err(error),
        }
        report
            .notes
            .extend(app.session().run().take_unreported_handover().map(|new| new.to_string()));
        report.set_problems(app, 0)
    }

    /// Compares the screen with the screen before, once the app is quiet.
    fn observe(&mut self, before: Option<&Before>, has_succeeded: bool) -> Result<()> {
        let (Some(before), true) = (before, self.report.settled) else { return Ok(()) };
        self.app.reset_deadline();
        let mut after = match before.compare(&mut self.app) {
            Err(error) if error.is_busy() => {
                self.report.settled = false;
                return Ok(());
            }
            after => after?,
        };
        if self.report.dispatched == Dispatched::Yes {
            self.note_stall(after.blocked_ms);
        }
        let Self { app, report, .. } = self;
        report.set_changes(std::mem::take(&mut after.changes));
        report.notes.extend(busy_note(app.busy_threads));
        self.entry.effects =
            Effects::of(app, &report.changes, report.omitted_changes, &before.tree, &after.tree);
        if has_succeeded
            && report.changes.is_empty()
            && report.dispatched == Dispatched::Yes
            && report.scroll.is_none()
        {
            report.beyond_outline =
                match BeyondOutline::read(app, before, &after, self.target_bounds) {
                    Err(error) if error.is_busy() => None,
                    beyond => beyond?,
                };
            let unchecked = report.beyond_outline.as_ref().and_then(BeyondOutline::unchecked);
            self.entry.effects.unchecked.extend(unchecked);
        }
        report.set_problems(app, self.known_problems)
    }
}
