//! The stages of every action: take the input lock, wait for the target, send, settle and report.

use xamine_base::prelude::*;
use xamine_protocol::{
    Difference, ElementId, Expectation, InputCall, InputReply, LockCall, Operation, ProblemsCall,
    Rect, Role, SettleCall, Step,
};
use xamine_tree::{ChangeKind, Element, Outline, Selector, UiTree, changes};

use super::{
    aim::{self, Aim, Aimed, Needs},
    effects, gate,
    journal::PendingEntry,
    report::ActionReport,
    strategy::{self, Strategy},
};
use crate::{
    app::{App, Attempt, busy_note},
    rules::ActionEvent,
    target::Found,
    wait::{self, Condition},
};

/// A UI that keeps changing is reported as it stands after this.
const STABLE_WITHIN: Duration = Duration::from_millis(500);
/// How long after its input a control may take to show the result.
const OUTCOME_WITHIN: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Default)]
pub struct DriverOptions {
    /// Skips every check that waiting could pass.
    pub force: bool,
    /// The report stays open until this shows.
    pub wait_for: Option<Selector>,
    pub strategy: Option<Strategy>,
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
    entry: PendingEntry,
    /// The screen just before the first input.
    before: Option<Outline>,
    known_problems: u32,
    has_delivered: bool,
}

/// The app took the input and then did not do what was expected, so a replay must send it too.
fn took_all_its_input(error: &Error) -> bool {
    use ErrorCode::*;
    matches!(error.code, WaitTimedOut | OutcomeNotReached | ItemNotFound | ElementDisabled)
}

impl Driver {
    /// Takes the session's input lock, which lasts as long as the connection.
    pub fn begin(mut app: App, options: DriverOptions, entry: PendingEntry) -> Result<Self> {
        app.call(LockCall { held: true })?;
        app.reset_deadline();
        let known_problems = app.call(ProblemsCall { sweep: false, after: u32::MAX })?.latest;
        let report = ActionReport::default();
        Ok(Self { app, report, options, entry, before: None, known_problems, has_delivered: false })
    }

    pub fn target_or_window(&mut self, target: Option<&Selector>) -> Result<Selector> {
        match target {
            Some(target) => Ok(target.clone()),
            None => Ok(Selector::of(self.app.front_window()?.id)),
        }
    }

    /// Waits until the target is ready, and sends the steps that `plan` makes for it.
    pub fn perform(
        &mut self,
        selector: &Selector,
        needs: Needs,
        mut plan: impl FnMut(&Aimed) -> Result<Vec<Step>>,
    ) -> ActionResult<Aimed> {
        let Self { app, entry, report, before, options, .. } = self;
        let is_dry_run = app.options.rules.is_dry_run;
        app.set_deadline(if options.force { Duration::ZERO } else { app.options.timeout });
        let (mut scrolled_to, mut is_input) = (None, false);
        // A dry run ends with no target.
        let aimed = app.retry(|app| {
            let aimed = loop {
                match aim::aim(app, selector, needs, options.force, scrolled_to)? {
                    Aim::Ready(aimed) => break *aimed,
                    Aim::NotYet(error) => return Ok(Attempt::NotYet(error)),
                    Aim::OutOfView(found) if is_dry_run => {
                        gate::check(app, &found, &[Operation::Invoke.into()])?;
                        return Ok(Attempt::Done(None));
                    }
                    Aim::OutOfView(found) => {
                        scroll_into_view(app, found.id())?;
                        if scrolled_to.replace(found.id()).is_some() {
                            let error =
                                aim::not_actionable(&found, "outOfView", "does not stay in view");
                            return Ok(Attempt::NotYet(error));
                        }
                    }
                }
            };
            let target = &aimed.found;
            let steps = strategy::adapt(options.strategy, target, plan(&aimed)?)?;
            is_input = !steps.is_empty();
            gate::check(app, target, &steps)?;
            if is_dry_run && is_input {
                return Ok(Attempt::Done(None));
            }
            // The bounds are compared again after a frame, which shows an element that is moving.
            if aimed.expect.bounds.is_some() {
                app.call(SettleCall {})?;
            }
            let screen = if before.is_none() { Some(app.screen()?) } else { None };
            let call = InputCall { element: target.id(), expect: aimed.expect.clone(), steps };
            let difference = match dispatch(app, report, options.strategy, target, call) {
                Err(error) if error.code == ErrorCode::StaleRef && selector.root().is_none() => {
                    Some(Difference::Replaced)
                }
                difference => difference?,
            };
            if let Some(difference) = difference {
                return Ok(Attempt::NotYet(not_ready(target, difference)));
            }
            notify_observers(app, target, aimed.geometry.visible_bounds, is_input);
            if let Some(screen) = screen {
                entry.pin_target(&screen, target.id());
                *before = Some(Outline::of(&screen));
            }
            Ok(Attempt::Done(Some(aimed)))
        });
        let aimed = aimed.map_err(|error| app.with_near_miss(error, selector))?;
        let aimed = aimed.ok_or(Stop::BeforeInput)?;
        self.report.target.get_or_insert_with(|| aimed.found.element().summary());
        if is_input {
            self.settle(&aimed.found)?;
        }
        Ok(aimed)
    }

    /// Sends more steps to an element that an earlier `perform` has led to.
    pub fn send(&mut self, found: &Found, steps: Vec<Step>) -> ActionResult {
        self.post(found, steps)?;
        Ok(self.settle(found)?)
    }

    /// Sends more steps, and does not wait for them to take effect.
    pub fn post(&mut self, found: &Found, steps: Vec<Step>) -> ActionResult {
        self.app.reset_deadline();
        gate::check(&mut self.app, found, &steps)?;
        if self.app.options.rules.is_dry_run && !steps.is_empty() {
            return Err(Stop::BeforeInput);
        }
        let call = InputCall { element: found.id(), expect: Expectation::default(), steps };
        dispatch(&mut self.app, &mut self.report, self.options.strategy, found, call)?;
        notify_observers(&self.app, found, Rect::default(), true);
        Ok(())
    }

    /// Waits until an element that the action only refers to is in view. It is not scrolled to.
    pub fn locate(&mut self, argument: &str, selector: &Selector, needs: Needs) -> Result<Aimed> {
        self.app.reset_deadline();
        let mut seen = None;
        let aimed = self.app.retry(|app| {
            Ok(match aim::aim(app, selector, needs, self.options.force, seen)? {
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
        if selector.uses_refs() {
            self.entry.pin(argument, &self.app.screen()?, aimed.found.id());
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

    /// Journals an argument under another name, once the action knows what it meant.
    pub fn rename_argument(&mut self, name: &str, new_name: &'static str) {
        self.entry.rename(name, new_name);
    }

    /// Keeps what was typed into this field out of the journal.
    pub fn conceal(&mut self, field: ElementId) {
        let screen = if self.report.settled { self.app.screen().ok() } else { None };
        self.entry.conceal(&screen.unwrap_or_default(), field);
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
        Ok(confirmed?)
    }

    /// Reads what the action changed, and writes it to the journal.
    pub fn finish(mut self, acted: ActionResult) -> Result<ActionReport> {
        let was_sent = self.report.dispatched != Dispatched::No;
        let mut failure = match acted {
            Ok(()) => self.wait_for_result().and(self.observe()).err(),
            Err(Stop::BeforeInput) => return Ok(self.report),
            Err(Stop::Failed(error)) => {
                if was_sent && error.code != ErrorCode::Cancelled && !error.is_busy() {
                    // The action's own failure matters more than a failure to read its changes.
                    _ = self.observe();
                }
                Some(error)
            }
        };
        let Self { mut app, mut report, entry, .. } = self;
        let is_replayable =
            failure.as_ref().is_none_or(|error| was_sent && took_all_its_input(error));
        // A click on Quit has worked when the app has gone.
        if let Some(exit) = failure.take_if(|error| was_sent && error.is_clean_exit()) {
            report.notes.push(exit.message);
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

    fn wait_for_result(&mut self) -> Result<()> {
        let Some(selector) = &self.options.wait_for else { return Ok(()) };
        self.app.reset_deadline();
        // The result may well be in another window.
        self.app.window = None;
        wait::until(&mut self.app, selector, &Condition::default())?;
        self.report.settled = true;
        Ok(())
    }

    /// Reads the screen until it holds still, and compares it with the screen before.
    fn observe(&mut self) -> Result<()> {
        let (Some(before), true) = (self.before.take(), self.report.settled) else { return Ok(()) };
        self.app.reset_deadline();
        let (screen, after) = match self.stable_screen(&before) {
            Err(error) if error.is_busy() => {
                self.report.settled = false;
                return Ok(());
            }
            stable => stable?,
        };
        let mut found = changes(&before, &after);
        // A window whose thread is busy has not gone.
        found.retain(|change| {
            self.app.busy_threads == 0
                || change.kind != ChangeKind::Disappeared
                || change.element.role != Role::Window
        });
        self.entry.effects = effects::of(&found, &screen);
        self.report.set_changes(found);
        self.report.notes.extend(busy_note(self.app.busy_threads));
        self.report.set_problems(&mut self.app, self.known_problems)
    }

    fn stable_screen(&mut self, before: &Outline) -> Result<(UiTree, Outline)> {
        let started = Instant::now();
        let mut screen = self.app.screen()?;
        let mut latest = Outline::of(&screen);
        let mut is_changing = !changes(before, &latest).is_empty();
        while is_changing && started.elapsed() < STABLE_WITHIN {
            self.app.call(SettleCall {})?;
            screen = self.app.screen()?;
            let next = Outline::of(&screen);
            is_changing = !changes(&latest, &next).is_empty();
            latest = next;
        }
        Ok((screen, latest))
    }
}

fn read_if_available(app: &mut App, id: ElementId) -> Result<Option<Found>> {
    match app.element(id) {
        Err(error) if error.code == ErrorCode::StaleRef || error.is_busy() => Ok(None),
        found => found.map(Some),
    }
}

fn scroll_into_view(app: &mut App, element: ElementId) -> Result<()> {
    app.call(InputCall { element, steps: vec![Operation::Reveal.into()], ..Default::default() })?;
    app.call(SettleCall {})?;
    Ok(())
}

fn not_ready(target: &Found, difference: Difference) -> Error {
    let reason = if difference == Difference::Moved { "moving" } else { "changed" };
    aim::not_actionable(target, reason, &format!("was not ready: {difference}"))
        .hint("--force acts without waiting for it to stand still")
}

fn notify_observers(app: &App, target: &Found, bounds: Rect, was_input: bool) {
    let window = target.element().window().id();
    let event = ActionEvent { at: Instant::now(), target: target.id(), window, bounds, was_input };
    for observer in &app.options.rules.observers {
        _ = observer.send(event.clone());
    }
}

/// Sends the steps, unless the app differs from `expect`. Returns the difference.
fn dispatch(
    app: &mut App,
    report: &mut ActionReport,
    strategy: Option<Strategy>,
    target: &Found,
    call: InputCall,
) -> Result<Option<Difference>> {
    let is_input = !call.steps.is_empty();
    let reply = match strategy {
        Some(Strategy::Native) if is_input => strategy::send_natively(app, target, call),
        _ => app.call(call),
    };
    match &reply {
        _ if !is_input => {}
        Ok(InputReply { difference: None }) => report.dispatched = Dispatched::Yes,
        Err(error) if may_have_run(error) && report.dispatched == Dispatched::No => {
            report.dispatched = Dispatched::Unknown;
        }
        _ => {}
    }
    Ok(reply?.difference)
}

fn may_have_run(error: &Error) -> bool {
    matches!(error.code, ErrorCode::OperationTimedOut | ErrorCode::AppExited | ErrorCode::IoError)
}
