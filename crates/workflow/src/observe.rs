//! Waits for conditions. It can read the controls that a policy excludes, and never passes their text on.

mod elements;
mod value_types;
mod windows;

use xamine_base::{
    prelude::*,
    text::{prefixed, quote, quote_short},
};
use xamine_commands::Context;
use xamine_driver::{App, Attempt};
use xamine_protocol::{ElementId, PickerCall, REDACTED};
use xamine_tree::Ref;

use crate::{
    condition::{Comparison, ConditionKind, Expectation},
    plan::{Check, Window},
    results::{Observation, millis_since},
};

pub use windows::visible_windows;

const WINDOW_POLL: Duration = Duration::from_millis(60);

pub struct Observer<'c> {
    app: App,
    cx: &'c Context,
}

pub struct WaitResult {
    /// What the last try saw.
    pub observation: Observation,
    /// The error to report, if the condition did not hold.
    pub error: Option<Error>,
    /// The condition is known to be true or false. Otherwise its state could not be read.
    pub is_known: bool,
}

/// A value, or the reason why there is none.
type Value = Result<String, String>;

fn flag(holds: bool) -> Value {
    Ok(holds.to_string())
}

/// The result of one look at a condition's subject.
struct Reading {
    value: Value,
    /// The app holds the value as text, and not as a number or a boolean.
    is_text: bool,
    target: Option<String>,
    candidates: Vec<String>,
    /// The policy excludes the element from the evidence.
    is_private: bool,
    /// There is no such element or window.
    is_absent: bool,
}

impl Reading {
    fn of(value: Value) -> Self {
        Self {
            value,
            is_text: false,
            target: None,
            candidates: Vec::new(),
            is_private: false,
            is_absent: false,
        }
    }

    fn of_absent(kind: ConditionKind, why: String) -> Self {
        let value = match kind {
            ConditionKind::Disappears | ConditionKind::Hidden => flag(true),
            ConditionKind::Exists | ConditionKind::Visible | ConditionKind::Rendered => flag(false),
            ConditionKind::Count => Ok("0".to_owned()),
            _ => Err(why),
        };
        Self { is_absent: true, ..Self::of(value) }
    }

    /// Returns `None` when there is no value, or it cannot be compared.
    fn meets(&self, expectation: &Expectation) -> Option<bool> {
        expectation.holds(self.value.as_ref().ok()?, self.is_text)
    }
}

impl<'c> Observer<'c> {
    pub fn connect(cx: &'c Context) -> Result<Self> {
        let mut unrestricted = cx.clone();
        unrestricted.rules.privacy.names.clear();
        Ok(Self { app: unrestricted.app()?, cx })
    }

    /// Looks until the condition holds or the time is up. Each try finds the window and the element again.
    pub fn wait(
        &mut self,
        check: &Check,
        baseline: Option<String>,
        timeout: Duration,
    ) -> Result<WaitResult> {
        let started = Instant::now();
        let mut expectation = check.expectation.clone();
        self.app.set_deadline(timeout);
        let (Attempt::Done(reading) | Attempt::NotYet(reading)) =
            self.app.poll(check.poll, |app| {
                let reading = read(app, check, &self.cx.rules.privacy.names)?;
                if expectation.comparison == Comparison::Changed && expectation.operand.is_none() {
                    expectation.operand = baseline.clone().or(reading.value.clone().ok());
                }
                Ok(if reading.meets(&expectation) == Some(true) {
                    Attempt::Done(reading)
                } else {
                    Attempt::NotYet(reading)
                })
            })?;
        let observation = self.observation(check, &expectation, &reading, started);
        let is_known = reading.meets(&expectation).is_some() || reading.is_absent;
        if observation.matched {
            return Ok(WaitResult { observation, error: None, is_known });
        }
        let reason = if is_known {
            "semantic_workflow_wait_timeout"
        } else {
            "semantic_workflow_wait_state_unavailable"
        };
        let message = failure_message(check, &expectation, &reading, &observation);
        let error = Error::new(ErrorCode::WaitTimedOut, message)
            .reason(reason)
            .hint(self.hint(check, &reading))
            .lines(reading.candidates);
        Ok(WaitResult { observation, error: Some(error), is_known })
    }

    /// Looks once. Returns the observation for the report, and its unredacted value for use as a baseline.
    pub fn look(&mut self, check: &Check) -> Result<(Observation, Option<String>)> {
        let started = Instant::now();
        let reading = read(&mut self.app, check, &self.cx.rules.privacy.names)?;
        Ok((self.observation(check, &check.expectation, &reading, started), reading.value.ok()))
    }

    /// Waits for a modal window or a system file dialog, and returns its title.
    pub fn wait_for_dialog(
        &mut self,
        title: Option<&str>,
        poll: Duration,
        timeout: Duration,
    ) -> Result<String> {
        self.app.set_deadline(timeout);
        let last_try = self.app.poll(poll, |app| {
            app.reset_deadline();
            let system_dialog = app.call(PickerCall::default())?.title;
            let modal_windows = visible_windows(app)?.into_iter().filter(|window| window.modal);
            let mut titles =
                system_dialog.into_iter().chain(modal_windows.map(|window| window.title));
            Ok(titles
                .find(|open| title.is_none_or(|title| title == open))
                .map_or(Attempt::NotYet(()), Attempt::Done))
        })?;
        if let Attempt::Done(title) = last_try {
            return Ok(title);
        }
        let named = prefixed(" ", title.map(quote));
        Err(error!(WaitTimedOut, "no dialog{named} opened (waited {} s)", timeout.as_secs_f64())
            .reason("semantic_workflow_wait_timeout")
            .hint("for a window that is not modal, wait for top_level_opened"))
    }

    fn observation(
        &self,
        check: &Check,
        expectation: &Expectation,
        reading: &Reading,
        started: Instant,
    ) -> Observation {
        let value = match &reading.value {
            Ok(_) if reading.is_private && check.kind.has_value() => Some(REDACTED.to_owned()),
            value => value.clone().ok(),
        };
        Observation {
            kind: check.kind,
            matched: reading.meets(expectation) == Some(true),
            value,
            unavailable: reading.value.clone().err(),
            target: reading.target.clone(),
            top_level_id: self.app.window.map(Ref),
            candidates: reading.candidates.clone(),
            elapsed_ms: millis_since(started),
        }
    }

    fn hint(&self, check: &Check, reading: &Reading) -> String {
        // A near miss could be an excluded control's text, so it is looked for under the policy.
        if reading.is_absent
            && let Some(target) = &check.target
            && let Ok(mut app) = self.cx.app()
            && let Some(near) = app.near_miss(target)
        {
            format!("did you mean {near}?")
        } else if reading.candidates.len() > 1 {
            "narrow the selector, or name the window".to_owned()
        } else {
            "the trace shows the window; a slow result needs a longer timeoutMs".to_owned()
        }
    }
}

/// Waits for a step's window, as an action waits for its target. Returns `None` if any window will do.
pub fn wait_for_window(cx: &Context, wanted: &Window) -> Result<Option<ElementId>> {
    if wanted.is_any() {
        return Ok(None);
    }
    match Observer::connect(cx)?.app.poll(WINDOW_POLL, |app| windows::find(app, wanted))? {
        Attempt::Done(window) => Ok(window),
        Attempt::NotYet(error) => Err(error),
    }
}

/// Also points `app` at the window that it read.
fn read(app: &mut App, check: &Check, excluded: &[String]) -> Result<Reading> {
    match read_once(app, check, excluded) {
        Err(error) if error.is_handover() => read_once(app, check, excluded),
        reading => reading,
    }
}

fn read_once(app: &mut App, check: &Check, excluded: &[String]) -> Result<Reading> {
    app.reset_deadline();
    let Some(target) = &check.target else { return windows::read(app, check) };
    app.window = None;
    app.window = match windows::find(app, &check.window)? {
        Attempt::Done(window) => window,
        Attempt::NotYet(Error { code, message, details }) => {
            let reading = if code == ErrorCode::NodeNotFound {
                Reading::of_absent(check.kind, message)
            } else {
                Reading::of(Err(message))
            };
            return Ok(Reading { candidates: details.lines, ..reading });
        }
    };
    match elements::read(app, check, target, excluded) {
        Err(error) if matches!(error.code, ErrorCode::StaleRef | ErrorCode::NodeNotFound) => {
            Ok(Reading::of_absent(check.kind, format!("nothing matches {target}")))
        }
        reading => reading,
    }
}

fn failure_message(
    check: &Check,
    expectation: &Expectation,
    reading: &Reading,
    observation: &Observation,
) -> String {
    let expected = if reading.is_private { REDACTED.to_owned() } else { expectation.to_string() };
    let value = observation.value.as_deref().unwrap_or_default();
    let quoted = quote_short(value, 200);
    let mut message = match &reading.value {
        Err(why) => format!("{check} is unknown: {why}"),
        _ if !check.kind.has_value() => format!("{check} is {value}"),
        _ if reading.meets(expectation).is_none() => {
            format!("{check} is {quoted}, which cannot be compared with {expected}")
        }
        _ => format!("{check} is {quoted}, and should be {expected}"),
    };
    if observation.elapsed_ms >= 100 {
        message += &format!(" (waited {} s)", (observation.elapsed_ms / 100) as f64 / 10.0);
    }
    message
}
