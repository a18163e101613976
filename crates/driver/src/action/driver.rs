//! The stages of every action: take the input lock, wait for the target, send, settle and report.

use xamine_base::prelude::*;
use xamine_protocol::{ElementId, LockCall, MethodName, ProblemsCall, Receipt, Rect, SettleCall};
use xamine_tree::{ChangeKind, Element, Selector, UiTree, changes_between};

use super::{
    aim::{self, Aim, Aimed, Needs},
    beyond_outline::BeyondOutline,
    effects::Effects,
    journal::PendingEntry,
    observation::Before,
    report::ActionReport,
    strategy::Strategy,
};
use crate::{
    app::{App, Attempt, busy_note},
    target::Found,
    wait::{self, Condition},
};

/// How long after its input a control may take to show the result.
pub(super) const OUTCOME_WITHIN: Duration = Duration::from_secs(1);

/// A shorter stall is not worth a mention.
const SHORTEST_STALL_MS: u32 = 200;

#[derive(Debug, Clone, Default)]
pub struct DriverOptions {
    /// Skips every check that waiting could pass.
    pub force: bool,
    /// The report stays open until this shows.
    pub wait_for: Option<Selector>,
    pub strategy: Option<Strategy>,
}

impl DriverOptions {
    pub(super) fn is_native(&self) -> bool {
        self.strategy == Some(Strategy::Native)
    }
}

/// Why an action stops before its end.
pub enum Stop {
    Failed(Error),
    /// A dry run has passed every check, and would now send its first input.
    BeforeInput,
}

pub type ActionResult<T = ()> = Result<T, Stop>;

impl Stop {
    pub fn hint(self, hint: String) -> Self {
        match self {
            Self::Failed(error) => Self::Failed(error.hint(hint)),
            Self::BeforeInput => self,
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub struct Driver {
    pub app: App,
    pub report: ActionReport,
    pub options: DriverOptions,
    pub entry: PendingEntry,
    /// The screen just before the first input.
    pub(super) before: Option<Before>,
    /// The first target, with its bounds before the input.
    pub(super) target_bounds: Option<(ElementId, Rect)>,
    /// What the probe saw of the last steps.
    pub(super) receipt: Option<Receipt>,
    /// The action fails with this, unless its outcome is confirmed.
    pub(super) doubt: Option<Error>,
    /// The pointer was moved, and nothing was sent that a replay would need.
    pub(super) has_only_moved: bool,
    known_problems: u32,
    has_delivered: bool,
    longest_stall_ms: u32,
}

impl Driver {
    /// Takes the session's input lock, which lasts as long as the connection.
    pub fn begin(mut app: App, options: DriverOptions, entry: PendingEntry) -> Result<Self> {
        app.call(LockCall { held: true })?;
        app.reset_deadline();
        let known_problems = app.call(ProblemsCall { sweep: false, after: u32::MAX })?.latest;
        let report = ActionReport::default();
        Ok(Self {
            app,
            report,
            options,
            entry,
            before: None,
            target_bounds: None,
            receipt: None,
            doubt: None,
            has_only_moved: false,
            known_problems,
            has_delivered: false,
            longest_stall_ms: 0,
        })
    }

    pub fn target_or_window(&mut self, target: Option<&Selector>) -> Result<Selector> {
        match target {
            Some(target) => Ok(target.clone()),
            None => Ok(Selector::of(self.app.front_window()?.id)),
        }
    }

    /// Waits until an element that the action only refers to is in view. It is not scrolled to.
    pub fn locate(
        &mut self,
        argument: &'static str,
        selector: &Selector,
        needs: Needs,
    ) -> Result<Aimed> {
        self.app.reset_deadline();
        let mut seen = None;
        let aimed = self.app.retry(|app| {
            Ok(match aim::aim(app, selector, needs, &self.options, seen)? {
                Aim::Ready(aimed) => Attempt::Done(*aimed),
                Aim::NotYet(error) => Attempt::NotYet(error),
                Aim::OutOfView(found) => {
                    seen = Some(found.id());
                    let error = aim::not_actionable(&found, "outOfView", "is scrolled out of view");
                    Attempt::NotYet(error)
                }
            })
        });
        let aimed = aimed.map_err(|error| self.app.with_near_miss(error, selector))?;
        if self.entry.needs_pin(argument) {
            let screen = self.app.screen()?;
            self.entry.pin(&mut self.app, argument, &screen, aimed.found.id());
        }
        Ok(aimed)
    }

    pub fn settle(&mut self, target: &Found) -> Result<()> {
        self.app.reset_deadline();
        let reply = self.app.call(SettleCall {})?;
        self.app.progress().check()?;
        self.report.settled = reply.idle;
        if let Some(field) = reply.secret_field {
            self.conceal(field);
        }
        self.report.answer = reply.answer;
        self.note_stall(reply.blocked_ms);
        self.receipt = reply.receipt;
        self.has_delivered |= reply.started_steps > 0;
        if let Some(refusal) = reply.refusal {
            if !self.has_delivered {
                self.report.dispatched = Dispatched::No;
            }
            return Err(error!(OutcomeNotReached, "{}: {refusal}", target.brief())
                .hint(format!("xamine inspect {}", target.id())));
        }
        if reply.pending_steps > 0 {
            return Err(error!(
                OperationTimedOut,
                "the app took only part of the input in time; the last {} steps were withdrawn",
                reply.pending_steps
            )
            .hint("xamine snapshot shows how far it got; allow more with --timeout"));
        }
        self.app.reset_deadline();
        Ok(())
    }

    /// Keeps what was typed into this field out of the journal.
    pub fn conceal(&mut self, field: ElementId) {
        match &self.before {
            Some(before) if before.tree.get(field).is_some() => {
                self.entry.conceal(&before.tree, field)
            }
            _ => {
                let screen = if self.report.settled { self.app.screen().ok() } else { None };
                self.entry.conceal(&screen.unwrap_or_default(), field);
            }
        }
    }

    /// Reads the element again. Returns `None` when it has gone, or the app is too busy to say.
    pub fn reread(&mut self, id: ElementId) -> Result<Option<Found>> {
        if !self.report.settled {
            return Ok(None);
        }
        read_if_available(&mut self.app, id)
    }

    /// Fails unless `holds` becomes true of the element. An element that has gone counts as having taken the input.
    pub fn confirm(
        &mut self,
        id: ElementId,
        outcome: &str,
        holds: impl Fn(Element<'_>) -> bool,
    ) -> ActionResult {
        if !self.report.settled {
            return Ok(());
        }
        self.app.set_deadline(self.app.options.timeout.min(OUTCOME_WITHIN));
        let confirmed = self.app.retry(|app| {
            Ok(match read_if_available(app, id)? {
                Some(found) if found.element().is_visible() && !holds(found.element()) => {
                    Attempt::NotYet(
                        error!(OutcomeNotReached, "{} did not become {outcome}", found.brief())
                            .hint("the app may have refused it: xamine snapshot"),
                    )
                }
                _ => Attempt::Done(()),
            })
        });
        self.app.reset_deadline();
        // An ancestor that took the press has either done the target's work, or is the cause of the failure.
        let doubt = self.doubt.take();
        Ok(confirmed.map_err(|error| doubt.unwrap_or(error))?)
    }

    /// Reads what the action changed, and writes it to the journal.
    pub fn finish(mut self, acted: ActionResult) -> Result<ActionReport> {
        let was_sent = self.report.dispatched != Dispatched::No;
        if was_sent && !self.app.can(MethodName::Observe) {
            let note =
                "the app holds an older probe, which cannot see who takes input: restart the app";
            self.report.notes.push(note.to_owned());
        }
        let acted =
            acted.and_then(|()| self.doubt.take().map_or(Ok(()), |error| Err(error.into())));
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

    fn note_stall(&mut self, blocked_ms: u32) {
        self.longest_stall_ms = self.longest_stall_ms.max(blocked_ms);
        self.report.blocked_ms = Some(self.longest_stall_ms).filter(|ms| *ms >= SHORTEST_STALL_MS);
    }

    fn stall_over_budget(&self) -> Option<Error> {
        let (most, blocked) = (self.app.options.rules.most_blocked_ms?, self.longest_stall_ms);
        let error = if !self.app.can(MethodName::Compare) {
            error!(UnsupportedAction, "the app holds an older probe, which cannot time a stall")
                .hint("restart the app")
        } else if !self.report.settled {
            error!(
                CheckFailed,
                "the UI is still blocked after {blocked} ms, and may be for {most} ms"
            )
            .hint("xamine stack")
        } else if blocked > most {
            error!(CheckFailed, "the UI was blocked for {blocked} ms, and may be for {most} ms")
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

fn read_if_available(app: &mut App, id: ElementId) -> Result<Option<Found>> {
    match app.element(id) {
        Err(error) if error.code == ErrorCode::StaleRef || error.is_busy() => Ok(None),
        found => found.map(Some),
    }
}
