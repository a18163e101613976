//! The course of every action: take the input lock, wait for the target, send, settle, report.

use std::time::{Duration, Instant};

use xamine_base::{Dispatched, Error, ErrorCode, Result};
use xamine_protocol::{
    Access, ElementId, Expectation, InputCall, InputReply, LockCall, Operation, ProblemsCall, Rect,
    Role, SettleCall, Step,
};
use xamine_tree::{ChangeKind, Element, Outline, Selector, UiTree, changes};

use super::{
    aim::{self, Aim, Aimed, Needs},
    effects, gate,
    recording::Recording,
    report::ActionReport,
    strategy::{self, Strategy},
    wait::{self, Condition},
};
use crate::{
    Context,
    app::{App, Attempt, busy_note},
    rules::Sighting,
    target::Found,
};

/// A UI that keeps changing is reported as it stands after this.
const STABLE_WITHIN: Duration = Duration::from_millis(500);
/// How long after its input a control may take to show the result.
const OUTCOME_WITHIN: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Default, clap::Args)]
pub(super) struct ActionOptions {
    /// Act at once, even on a covered, moving or disabled target
    #[arg(long)]
    force: bool,
    /// Keep the report open until this selector shows
    #[arg(long, value_name = "SELECTOR")]
    wait_for: Option<Selector>,
    /// How the input gets to the app; `xamine help strategies` compares them
    #[arg(long)]
    pub strategy: Option<Strategy>,
}

pub(super) struct Driver<'c> {
    pub app: App,
    recording: Recording,
    pub report: ActionReport,
    pub cx: &'c Context,
    pub options: &'c ActionOptions,
    /// The screen just before the first input.
    before: Option<Outline>,
    known_problems: u32,
    has_delivered: bool,
}

/// Runs `action`, which describes what it did in the report.
pub(super) fn drive(
    cx: &Context,
    options: &ActionOptions,
    action: impl FnOnce(&mut Driver<'_>) -> Result<()>,
) -> Result<ActionReport> {
    let not_sent = |mut error: Error| {
        error.details.dispatched = Some(Dispatched::No);
        error
    };
    let mut driver = Driver::begin(cx, options).map_err(not_sent)?;
    let acted = action(&mut driver);
    driver.finish(acted)
}

/// The app did what it does with that input, so a replay must send it too.
fn took_all_its_input(error: &Error) -> bool {
    use ErrorCode::*;
    matches!(error.code, WaitTimedOut | OutcomeNotReached | ItemNotFound | ElementDisabled)
}

impl<'c> Driver<'c> {
    fn begin(cx: &'c Context, options: &'c ActionOptions) -> Result<Self> {
        cx.permit(Access::Input, &[])?;
        let mut app = cx.app()?;
        app.call(LockCall { held: true })?;
        app.reset_deadline(app.timeout);
        let known_problems = app.call(ProblemsCall { sweep: false, after: u32::MAX })?.latest;
        Ok(Self {
            app,
            recording: Recording::new(cx),
            report: ActionReport::default(),
            cx,
            options,
            before: None,
            known_problems,
            has_delivered: false,
        })
    }

    pub fn target_or_window(&mut self, target: Option<&Selector>) -> Result<Selector> {
        target.map_or_else(
            || self.app.front_window().map(|window| Selector::of(window.id)),
            |target| Ok(target.clone()),
        )
    }

    /// Waits until the target is ready, and sends the steps that `plan` makes for it.
    pub fn perform(
        &mut self,
        selector: &Selector,
        needs: Needs,
        mut plan: impl FnMut(&Aimed) -> Result<Vec<Step>>,
    ) -> Result<Aimed> {
        let Self { app, recording, report, before, options, cx, .. } = self;
        app.reset_deadline(if options.force { Duration::ZERO } else { app.timeout });
        let (mut scrolled_to, mut has_sent) = (None, false);
        let aimed = app.retry(|app| {
            let aimed = loop {
                match aim::aim(app, selector, needs, options.force, scrolled_to)? {
                    Aim::Ready(aimed) => break *aimed,
                    Aim::NotYet(error) => return Ok(error.into()),
                    Aim::OutOfView(found) => {
                        if cx.rules.only_checks {
                            gate::check(app, &cx.rules, &found, &[Operation::Invoke.into()])?;
                        }
                        let is_first = scrolled_to.replace(found.id()).is_none();
                        app.call(InputCall {
                            element: found.id(),
                            steps: vec![Operation::Reveal.into()],
                            ..Default::default()
                        })?;
                        app.call(SettleCall {})?;
                        if !is_first {
                            return Ok(aim::not_actionable(
                                &found,
                                "outOfView",
                                "does not stay in view",
                            )
                            .into());
                        }
                    }
                }
            };
            let steps = strategy::adapt(options.strategy, &aimed.found, plan(&aimed)?)?;
            has_sent = !steps.is_empty();
            gate::check(app, &cx.rules, &aimed.found, &steps)?;
            // The bounds are compared again after a frame, which shows an element that is moving.
            if aimed.expect.bounds.is_some() {
                app.call(SettleCall {})?;
            }
            let screen = before.is_none().then(|| app.screen()).transpose()?;
            if let Some(difference) = dispatch(
                app,
                report,
                options.strategy,
                &aimed.found,
                InputCall { element: aimed.found.id(), expect: aimed.expect.clone(), steps },
                selector.root().is_none(),
            )? {
                let reason = if difference.contains("moved") { "moving" } else { "changed" };
                let error = aim::not_actionable(
                    &aimed.found,
                    reason,
                    &format!("was not ready: {difference}"),
                );
                return Ok(error.hint("--force acts without waiting for it to stand still").into());
            }
            cx.rules.tell(Sighting::of(&aimed.found, aimed.geometry.visible_bounds, has_sent));
            if let Some(screen) = screen {
                recording.pin_target(&screen, aimed.found.id());
                *before = Some(Outline::of(&screen));
            }
            Ok(Attempt::Done(aimed))
        });
        let aimed = aimed.map_err(|error| app.with_near_miss(error, selector))?;
        self.report.target.get_or_insert_with(|| aimed.found.element().summary());
        if has_sent {
            self.settle(&aimed.found)?;
        }
        Ok(aimed)
    }

    /// Sends more steps to an element that an earlier `perform` has led to.
    pub fn send(&mut self, found: &Found, steps: Vec<Step>) -> Result<()> {
        self.post(found, steps)?;
        self.settle(found)
    }

    /// The same, without waiting for them to take effect.
    pub fn post(&mut self, found: &Found, steps: Vec<Step>) -> Result<()> {
        self.app.reset_deadline(self.app.timeout);
        gate::check(&mut self.app, &self.cx.rules, found, &steps)?;
        let call = InputCall { element: found.id(), expect: Expectation::default(), steps };
        dispatch(&mut self.app, &mut self.report, self.options.strategy, found, call, false)?;
        self.cx.rules.tell(Sighting::of(found, Rect::default(), true));
        Ok(())
    }

    /// Waits until an element that the action only refers to is in view. It is not scrolled to.
    pub fn locate(&mut self, argument: &str, selector: &Selector, needs: Needs) -> Result<Aimed> {
        self.app.reset_deadline(self.app.timeout);
        let mut seen = None;
        let aimed = self.app.retry(|app| {
            Ok(match aim::aim(app, selector, needs, self.options.force, seen)? {
                Aim::Ready(aimed) => Attempt::Done(*aimed),
                Aim::NotYet(error) => error.into(),
                Aim::OutOfView(found) => {
                    seen = Some(found.id());
                    aim::not_actionable(&found, "outOfView", "is scrolled out of view").into()
                }
            })
        });
        let aimed = aimed.map_err(|error| self.app.with_near_miss(error, selector))?;
        if selector.uses_refs() {
            self.recording.pin(argument, &self.app.screen()?, aimed.found.id());
        }
        Ok(aimed)
    }

    pub fn settle(&mut self, target: &Found) -> Result<()> {
        self.app.reset_deadline(self.app.timeout);
        let reply = self.app.call(SettleCall {})?;
        self.cx.host.progress.check()?;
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
            return Err(Error::new(
                ErrorCode::OutcomeNotReached,
                format!("{}: {refusal}", target.brief()),
            )
            .hint(format!("xamine inspect {}", target.id())));
        }
        if reply.pending_steps > 0 {
            let message = format!(
                "the app took only part of the input in time; the last {} steps were withdrawn",
                reply.pending_steps
            );
            return Err(Error::new(ErrorCode::OperationTimedOut, message)
                .hint("xamine snapshot shows how far it got; allow more with --timeout"));
        }
        self.app.reset_deadline(self.app.timeout);
        Ok(())
    }

    /// Keeps what was typed into this field out of the journal.
    pub fn conceal(&mut self, field: ElementId) {
        let screen = if self.report.settled { self.app.screen().ok() } else { None };
        self.recording.conceal(&screen.unwrap_or_default(), field);
    }

    /// The element as it is now. `None` when it has gone, or the app is too busy to say.
    pub fn reread(&mut self, id: ElementId) -> Result<Option<Found>> {
        if !self.report.settled {
            return Ok(None);
        }
        match self.app.element(id) {
            Err(error) if error.code == ErrorCode::StaleRef || error.is_busy() => Ok(None),
            found => found.map(Some),
        }
    }

    /// Fails unless the element comes to be as `holds` says. One that has gone took the input.
    pub fn confirm(
        &mut self,
        id: ElementId,
        outcome: &str,
        holds: impl Fn(Element<'_>) -> bool,
    ) -> Result<()> {
        if !self.report.settled {
            return Ok(());
        }
        self.app.reset_deadline(self.app.timeout.min(OUTCOME_WITHIN));
        let confirmed = self.app.retry(|app| {
            Ok(match app.element(id) {
                Ok(found) if found.element().is_visible() && !holds(found.element()) => {
                    Attempt::NotYet(
                        Error::new(
                            ErrorCode::OutcomeNotReached,
                            format!("{} did not become {outcome}", found.brief()),
                        )
                        .hint("the app may have refused it: xamine snapshot"),
                    )
                }
                Err(error) if error.code != ErrorCode::StaleRef && !error.is_busy() => {
                    return Err(error);
                }
                _ => Attempt::Done(()),
            })
        });
        self.app.reset_deadline(self.app.timeout);
        confirmed
    }

    fn finish(mut self, acted: Result<()>) -> Result<ActionReport> {
        let was_sent = self.report.dispatched != Dispatched::No;
        let observed = match &acted {
            Ok(()) => self.wait_for_result().and(self.observe()),
            Err(error) if was_sent && error.code != ErrorCode::Cancelled && !error.is_busy() => {
                self.observe()
            }
            Err(_) => Ok(()),
        };
        let mut failure = acted.and(observed).err();
        // A click on Quit has worked when the app has gone.
        if let Some(exit) = failure.take_if(|error| {
            was_sent && error.code == ErrorCode::AppExited && error.details.reason == Some("exited")
        }) {
            self.report.notes.push(exit.message);
        } else if !self.cx.rules.only_checks
            && failure.as_ref().is_none_or(|error| was_sent && took_all_its_input(error))
        {
            let saved =
                self.recording.save(&mut self.app, failure.as_ref().map(|error| error.code));
            // The input has been delivered, and must not be taken for failed and given again.
            self.report.notes.extend(
                saved.err().map(|error| {
                    format!("a replay or recording will lack this: {}", error.message)
                }),
            );
        }
        let Some(mut error) = failure else { return Ok(self.report) };
        error.details.dispatched = Some(self.report.dispatched);
        if self.report.changes.is_empty() && self.report.problems.is_empty() {
            return Err(error);
        }
        Ok(ActionReport { failure: Some(error), ..self.report })
    }

    fn wait_for_result(&mut self) -> Result<()> {
        let Some(selector) = &self.options.wait_for else { return Ok(()) };
        self.app.reset_deadline(self.app.timeout);
        // The result may well be in another window.
        self.app.window = None;
        wait::until(&mut self.app, selector, &Condition::default())?;
        self.report.settled = true;
        Ok(())
    }

    /// Reads the screen until it holds still, and compares it with the screen before.
    fn observe(&mut self) -> Result<()> {
        let Some(before) = self.before.take().filter(|_| self.report.settled) else {
            return Ok(());
        };
        self.app.reset_deadline(self.app.timeout);
        match self.stable_screen(&before) {
            Ok((screen, after)) => {
                let mut found = changes(&before, &after);
                // A window whose thread is busy has not gone.
                found.retain(|change| {
                    self.app.busy_threads == 0
                        || change.kind != ChangeKind::Disappeared
                        || change.element.role != Role::Window
                });
                self.recording.set_effects(effects::of(&found, &screen));
                self.report.set_changes(found);
                self.report.notes.extend(busy_note(self.app.busy_threads));
            }
            Err(error) if error.is_busy() => {
                self.report.settled = false;
                return Ok(());
            }
            Err(error) => return Err(error),
        }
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

/// Sends the steps, unless the app differs from `expect`. Returns the difference.
fn dispatch(
    app: &mut App,
    report: &mut ActionReport,
    strategy: Option<Strategy>,
    target: &Found,
    call: InputCall,
    may_be_replaced: bool,
) -> Result<Option<String>> {
    let is_input = !call.steps.is_empty();
    let reply = match strategy {
        Some(Strategy::Native) if is_input => strategy::send_natively(app, target, call),
        _ => app.call(call),
    };
    match reply {
        Ok(InputReply { difference: None }) if is_input => report.dispatched = Dispatched::Yes,
        Ok(InputReply { difference }) => return Ok(difference),
        Err(error) if error.code == ErrorCode::StaleRef && may_be_replaced => {
            return Ok(Some("it was replaced".to_owned()));
        }
        Err(error) => {
            let may_have_run = matches!(
                error.code,
                ErrorCode::OperationTimedOut | ErrorCode::AppExited | ErrorCode::IoError
            );
            if may_have_run && is_input && report.dispatched == Dispatched::No {
                report.dispatched = Dispatched::Unknown;
            }
            return Err(error);
        }
    }
    Ok(None)
}
