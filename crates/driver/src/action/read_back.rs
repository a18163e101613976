//! Confirms that a value which an action has set is in its control, and has reached the sources of its bindings.

use xamine_base::{
    prelude::*,
    text::{prefixed, quote_short},
};
use xamine_protocol::{ElementId, Flow, MethodName, ReadBackCall, ReadBackReply, SourceValue};

use super::{
    driver::{ActionResult, Driver, OUTCOME_WITHIN},
    likeness::{Likeness, is_another_number, likeness},
};
use crate::{
    app::{App, Attempt},
    target::Found,
};

/// The properties through which a control of some kind takes its value.
#[derive(Debug, Clone, Copy)]
pub enum ValueKind {
    Entry,
    Check,
    Selection,
}

impl ValueKind {
    fn properties(self) -> Vec<String> {
        let names: &[&str] = match self {
            Self::Entry => &["Text", "Value", "SelectedDate", "SelectedTime"],
            Self::Check => &["IsChecked"],
            Self::Selection => &["SelectedItem", "SelectedIndex", "SelectedValue"],
        };
        names.iter().map(ToString::to_string).collect()
    }
}

impl Driver {
    /// Returns nothing for an element that has gone, and when the app is too busy to say.
    pub fn read_back(
        &mut self,
        id: ElementId,
        kind: ValueKind,
        entered: Option<&str>,
    ) -> Result<ReadBackReply> {
        if !self.report.settled {
            return Ok(ReadBackReply::default());
        }
        read(&mut self.app, id, kind, entered)
    }

    /// Checks the sources of an editor that has gone with its commit. Returns whether it had any to check.
    pub fn confirm_former_sources(
        &mut self,
        control: &Found,
        editor: ElementId,
        entered: Option<&str>,
    ) -> ActionResult<bool> {
        if !self.report.settled || !self.app.can(MethodName::ReadBack) {
            return Ok(false);
        }
        let call = ReadBackCall { element: editor, uses_known_sources: true, ..Default::default() };
        let mut sources = self.app.call(call)?.sources;
        // A grid holds its bindings back until the commit, which is over by now.
        if control.element().is_cell() {
            for source in sources.iter_mut().filter(|source| source.flow == Flow::Deferred) {
                source.flow = Flow::Due;
            }
        }
        match sources.iter().find(|source| is_missed(source, entered)) {
            Some(missed) => Err(not_reached(control, missed).into()),
            None => Ok(sources.iter().any(|source| source.flow == Flow::Due)),
        }
    }

    /// Fails unless each binding that is due to write has brought the control's value to its source.
    pub fn confirm_sources(
        &mut self,
        control: &Found,
        kind: ValueKind,
        entered: Option<&str>,
    ) -> ActionResult {
        let mut sources = self.read_back(control.id(), kind, entered)?.sources;
        if sources.iter().any(|source| is_missed(source, entered)) {
            let delay = sources.iter().map(|source| source.delay_ms).max().unwrap_or(0);
            self.app.set_deadline(
                self.app.options.timeout.min(OUTCOME_WITHIN) + Duration::from_millis(delay.into()),
            );
            let confirmed = self.app.retry(|app| {
                let now = read(app, control.id(), kind, entered)?.sources;
                Ok(match now.iter().find(|source| is_missed(source, entered)) {
                    Some(missed) => Attempt::NotYet(not_reached(control, missed)),
                    None => Attempt::Done(now),
                })
            });
            self.app.reset_deadline();
            sources = confirmed?;
        }
        self.report.notes.extend(sources.iter().filter(|source| !source.is_in_step).map(note));
        Ok(())
    }
}

/// Whether the binding was due to write the value, and its source does not hold it.
pub fn is_missed(source: &SourceValue, entered: Option<&str>) -> bool {
    // A conversion may take "1,5" for 15, and the binding then looks in step.
    let is_misread = entered.zip(source.raw_value.as_deref()).is_some_and(|(entered, raw)| {
        source.value == source.raw_value && is_another_number(entered, raw)
    });
    source.flow == Flow::Due && (is_misread || !(source.is_in_step || holds(source, entered)))
}

/// Whether the source has the entered value, in any format.
pub fn holds(source: &SourceValue, entered: Option<&str>) -> bool {
    let mut forms = source.value.iter().chain(&source.raw_value);
    entered.is_some_and(|entered| forms.any(|held| likeness(entered, held) != Likeness::Different))
}

fn read(
    app: &mut App,
    element: ElementId,
    kind: ValueKind,
    entered: Option<&str>,
) -> Result<ReadBackReply> {
    if !app.can(MethodName::ReadBack) {
        return Ok(ReadBackReply::default());
    }
    let call = ReadBackCall {
        element,
        properties: kind.properties(),
        entered: entered.map(str::to_owned),
        uses_known_sources: false,
    };
    match app.call(call) {
        Err(error) if error.code == ErrorCode::StaleRef || error.is_busy() => {
            Ok(ReadBackReply::default())
        }
        reply => reply,
    }
}

fn not_reached(control: &Found, source: &SourceValue) -> Error {
    let path = &source.path;
    if source.is_null && !source.is_broken && source.refusal.is_none() {
        let name = control.brief();
        return error!(OutcomeNotReached, "the value of {name} is not in its source: '{path}' holds null")
            .reason("sourceDiffers")
            .hint("the app has refused the value or reset it; if it resets a choice on purpose, expand the list and click the item");
    }
    let why = match (&source.refusal, held(source)) {
        _ if source.is_broken => format!("its binding to '{path}' leads to no member"),
        (Some(refusal), _) => format!("'{path}' refused it: {}", quote_short(refusal, 200)),
        (None, Some(held)) => format!("'{path}' holds {held}"),
        (None, None) => format!("'{path}' holds another value"),
    };
    error!(OutcomeNotReached, "the value of {} did not reach its source: {why}", control.brief())
        .reason("sourceDiffers")
        .hint(format!("xamine inspect {} --bindings", control.id()))
}

fn note(source: &SourceValue) -> String {
    let (path, holds) = (&source.path, prefixed(", which holds ", held(source)));
    match source.flow {
        Flow::Due => format!("the value reached '{path}'{holds}"),
        Flow::Deferred => format!("the app has yet to commit the value to '{path}'{holds}"),
        Flow::OneWay => {
            format!("the binding is one-way, so the value does not go to '{path}'{holds}")
        }
    }
}

fn held(source: &SourceValue) -> Option<String> {
    source.raw_value.as_ref().or(source.value.as_ref()).map(|value| quote_short(value, 120))
}
