//! Waits until a target is ready, sends its input, and fails unless the receipt shows that the target took it.

use xamine_base::prelude::*;
use xamine_protocol::{
    Difference, ElementId, Expectation, HoverStep, InputCall, InputEvent, InputReply, MethodName,
    Operation, Rect, SettleCall, Step,
};
use xamine_tree::Selector;

use super::{
    aim::{self, Aim, Aimed, Needs},
    columns,
    driver::{ActionResult, Driver, DriverOptions, Stop},
    gate,
    observation::Observed,
    receipt::{self, Sent, Verdict},
    report::ActionReport,
    strategy,
};
use crate::{
    app::{App, Attempt},
    hit_test::PassThrough,
    rules::ActionEvent,
    target::Found,
};

/// The state of one `perform`, from try to try.
#[derive(Default)]
struct Tries {
    scrolled_to: Option<ElementId>,
    /// The pointer has been moved onto the target.
    has_approached: bool,
    steps: Vec<Step>,
}

impl Driver {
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
        let mut tries = Tries::default();
        // A dry run ends with no target.
        let aimed = app.retry(|app| {
            let aimed = match aim_in_view(app, selector, needs, options, &mut tries.scrolled_to)? {
                Attempt::Done(Some(aimed)) => aimed,
                other => return Ok(other),
            };
            let target = &aimed.found;
            tries.steps = strategy::adapt(options.strategy, target, plan(&aimed)?)?;
            let is_input = !tries.steps.is_empty();
            gate::check(app, target, &tries.steps)?;
            if is_dry_run && is_input {
                return Ok(Attempt::Done(None));
            }
            let observed = before.is_none().then(|| Observed::read(app)).transpose()?;
            let approached = approach(app, &aimed, options, &mut tries);
            let screen = observed.map(Observed::parse).transpose()?;
            if let Some(screen) = &screen {
                entry.pin_target(app, &screen.tree, target.id());
            }
            let sent = approached.and_then(|()| {
                // A frame shows an element that is moving, or that gives way to the pointer.
                if aimed.expect.bounds.is_some() || screen.is_some() {
                    app.call(SettleCall {})?;
                }
                let call = InputCall {
                    element: target.id(),
                    expect: aimed.expect.clone(),
                    steps: tries.steps.clone(),
                };
                dispatch(app, report, options, target, call)
            });
            let difference = match sent {
                Err(error) if error.code == ErrorCode::StaleRef && selector.root().is_none() => {
                    Some(Difference::Replaced)
                }
                difference => difference?,
            };
            if let Some(difference) = difference {
                return Ok(Attempt::NotYet(not_ready(target, difference)));
            }
            notify_observers(app, target, aimed.geometry.visible_bounds, is_input);
            *before = before.take().or(screen);
            Ok(Attempt::Done(Some(aimed)))
        });
        let aimed = match aimed {
            Err(error) if tries.has_approached => return Err(self.gave_way(error).into()),
            aimed => aimed.map_err(|error| self.app.with_near_miss(error, selector))?,
        };
        let aimed = aimed.ok_or(Stop::BeforeInput)?;
        self.report.target.get_or_insert_with(|| aimed.found.element().summary());
        self.target_bounds.get_or_insert((aimed.found.id(), aimed.geometry.bounds));
        if !tries.steps.is_empty() {
            self.settle(&aimed.found)?;
            let sent = Sent {
                target: aimed.found.element(),
                steps: &tries.steps,
                pass_through: needs.pass_through,
                is_point_given: needs.offset.is_some(),
                has_inner_handler: aimed.hit.as_ref().is_some_and(|hit| hit.has_inner_handler),
            };
            self.judge(&sent)?;
        }
        Ok(aimed)
    }

    /// Sends more steps to an element that an earlier `perform` has led to.
    pub fn send(&mut self, found: &Found, steps: Vec<Step>) -> ActionResult {
        self.post(found, steps.clone())?;
        self.settle(found)?;
        let sent = Sent {
            target: found.element(),
            steps: &steps,
            pass_through: PassThrough::InControls,
            is_point_given: false,
            has_inner_handler: false,
        };
        Ok(self.judge(&sent)?)
    }

    /// Sends more steps, and does not wait for them to take effect.
    pub fn post(&mut self, found: &Found, steps: Vec<Step>) -> ActionResult {
        self.app.reset_deadline();
        gate::check(&mut self.app, found, &steps)?;
        if self.app.options.rules.is_dry_run && !steps.is_empty() {
            return Err(Stop::BeforeInput);
        }
        let call = InputCall { element: found.id(), expect: Expectation::default(), steps };
        dispatch(&mut self.app, &mut self.report, &self.options, found, call)?;
        notify_observers(&self.app, found, Rect::default(), true);
        Ok(())
    }

    fn judge(&mut self, sent: &Sent<'_>) -> Result<()> {
        let Some(receipt) = &self.receipt else { return Ok(()) };
        let (target, id) = (sent.target.control().brief(), sent.target.id());
        let missed = |reason, message: String| {
            Error::new(ErrorCode::OutcomeNotReached, message)
                .reason(reason)
                .hint(format!("xamine why {id}"))
        };
        Err(match receipt::judge(sent, receipt) {
            Verdict::Taken => return Ok(()),
            // The handlers have not all run, so the click may yet come.
            Verdict::NotClicked | Verdict::NobodyTookIt if !self.report.settled => return Ok(()),
            Verdict::NobodyTookIt if self.options.is_native() => {
                self.report
                    .notes
                    .push("no element of the app was seen to take the press".to_owned());
                return Ok(());
            }
            Verdict::TakenInside(receiver) => {
                let inner = self.name_of(receiver);
                if inner != target {
                    self.report.notes.push(format!("{inner}, inside it, took the press"));
                }
                return Ok(());
            }
            Verdict::Intercepted(ancestor) => {
                let message = format!(
                    "{} handled the press before it came to {target}",
                    self.name_of(ancestor)
                );
                let hint = "it has a tunnelling or Preview handler that sets Handled";
                self.unconfirmed_error = Some(missed("intercepted", message).hint(hint));
                return Ok(());
            }
            Verdict::WentElsewhere(event, receiver) => {
                let what = match event {
                    InputEvent::Press => "press",
                    InputEvent::Key | InputEvent::Text => "typing",
                    InputEvent::Move => "pointer",
                };
                let error = missed(
                    "wentElsewhere",
                    format!("the {what} went to {}, not to {target}", self.name_of(receiver)),
                );
                match event {
                    InputEvent::Key | InputEvent::Text => {
                        error.hint("the app moved the focus; xamine press follows it")
                    }
                    _ => error,
                }
            }
            Verdict::NobodyTookIt => {
                missed("wentElsewhere", format!("no element took the press for {target}"))
            }
            Verdict::Disabled => missed(
                "notClicked",
                format!("{target} was disabled or hidden by the press, and raised no click"),
            ),
            Verdict::NotClicked => {
                missed("notClicked", format!("{target} went down, and raised no click")).hint(
                    "the press may have moved it, or a handler took the release: xamine snapshot",
                )
            }
            Verdict::CommandRefused => missed(
                "commandRefused",
                format!("the command of {target} cannot execute now, so it did not run"),
            ),
        })
    }

    fn name_of(&mut self, id: ElementId) -> String {
        let known = self
            .before
            .as_ref()
            .and_then(|before| before.tree.get(id))
            .map(|own| own.control().brief());
        let now = || Some(self.app.element(id).ok()?.element().control().brief());
        known.or_else(now).unwrap_or_else(|| format!("{id}, which has gone"))
    }

    /// The target was ready until the pointer came over it, so the move was input that the app acted on.
    fn gave_way(&mut self, error: Error) -> Error {
        let has_reacted = error.code == ErrorCode::ElementDisabled
            || error.has_reason("covered")
            || error.has_reason("hidden");
        if !has_reacted || self.report.dispatched != Dispatched::No {
            return error;
        }
        self.report.dispatched = Dispatched::Yes;
        self.has_only_moved = true;
        error.lines([
            "it was ready until the pointer came over it; no button was pressed".to_owned()
        ])
    }
}

/// Aims at the target, and scrolls to it if that may help. A dry run ends with no target in place of scrolling.
fn aim_in_view(
    app: &mut App,
    selector: &Selector,
    needs: Needs,
    options: &DriverOptions,
    scrolled_to: &mut Option<ElementId>,
) -> Result<Attempt<Option<Aimed>>> {
    let mut has_tried_column = app.options.rules.is_dry_run;
    loop {
        match aim::aim(app, selector, needs, options, *scrolled_to)? {
            Aim::Ready(aimed) => return Ok(Attempt::Done(Some(*aimed))),
            Aim::NotYet(error) => {
                if std::mem::replace(&mut has_tried_column, true)
                    || !columns::reveal(app, selector)?
                {
                    return Ok(Attempt::NotYet(error));
                }
            }
            Aim::OutOfView(found) if app.options.rules.is_dry_run => {
                gate::check(app, &found, &[Operation::Invoke.into()])?;
                return Ok(Attempt::Done(None));
            }
            Aim::OutOfView(found) => {
                let steps = vec![Operation::Reveal.into()];
                app.call(InputCall { element: found.id(), steps, ..Default::default() })?;
                app.call(SettleCall {})?;
                if scrolled_to.replace(found.id()).is_some() {
                    return Ok(Attempt::NotYet(aim::not_actionable(
                        &found,
                        "outOfView",
                        "does not stay in view",
                    )));
                }
            }
        }
    }
}

/// Moves the pointer to where it will press, as a hand does. The app may then show a cover, or move the target.
fn approach(
    app: &mut App,
    aimed: &Aimed,
    options: &DriverOptions,
    tries: &mut Tries,
) -> Result<()> {
    let Some(hit) = aimed.expect.hit.as_ref().filter(|_| !options.is_native()) else {
        return Ok(());
    };
    if tries.steps.first().is_some_and(receipt::is_press) && app.can(MethodName::Observe) {
        let steps = vec![Step::Hover(HoverStep { point: hit.point, is_approach: true })];
        let reply =
            app.call(InputCall { element: aimed.found.id(), expect: aimed.expect.clone(), steps })?;
        tries.has_approached |= reply.difference.is_none();
    }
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
    options: &DriverOptions,
    target: &Found,
    call: InputCall,
) -> Result<Option<Difference>> {
    let is_input = !call.steps.is_empty();
    let reply = if is_input && options.is_native() {
        strategy::send_natively(app, target, call)
    } else {
        app.call(call)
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
