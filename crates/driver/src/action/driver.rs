//! The stages of every action: take the input lock, wait for the target, send and settle.

use xamine_base::prelude::*;
use xamine_protocol::{ElementId, LockCall, ProblemsCall, Receipt, Rect, SettleCall};
use xamine_tree::{Element, Selector};

use super::{
    aim::{self, Aim, Aimed, Needs},
    journal::PendingEntry,
    observation::Before,
    report::ActionReport,
    strategy::Strategy,
};
use crate::{
    app::{App, Attempt},
    target::Found,
};

/// How long after its input a control may take to show the result.
pub(super) const OUTCOME_WITHIN: Duration = Duration::from_secs(1);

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
    pub(super) unconfirmed_error: Option<Error>,
    /// The pointer was moved, and nothing was sent that a replay would need.
    pub(super) has_only_moved: bool,
    pub(super) known_problems: u32,
    has_delivered: bool,
    pub(super) longest_stall_ms: u32,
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
            unconfirmed_error: None,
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
        let unconfirmed_error = self.unconfirmed_error.take();
        Ok(confirmed.map_err(|error| unconfirmed_error.unwrap_or(error))?)
    }
}

fn read_if_available(app: &mut App, id: ElementId) -> Result<Option<Found>> {
    match app.element(id) {
        Err(error) if error.code == ErrorCode::StaleRef || error.is_busy() => Ok(None),
        found => found.map(Some),
    }
}
