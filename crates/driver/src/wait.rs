//! Waits until the elements that a selector matches are in a state.

use xamine_base::{
    prelude::*,
    text::{count, did_you_mean, quote_short},
};
use xamine_protocol::State;
use xamine_tree::{Element, ElementState, Selector, Summary};

use crate::app::{App, Attempt};

#[derive(Debug, Clone, Default)]
pub struct Condition {
    pub until: ElementState,
    /// The element's text or value must also be exactly this.
    pub text: Option<String>,
    /// This many matches must be visible, whatever their state.
    pub count: Option<u32>,
}

pub fn until(app: &mut App, selector: &Selector, condition: &Condition) -> Result<Option<Summary>> {
    let accepts_none = condition.until == ElementState::Hidden || condition.count == Some(0);
    let waited = app.retry(|app| {
        let matches = match app.matches(selector) {
            Err(error) if error.code == ErrorCode::StaleRef && accepts_none => {
                return Ok(Attempt::Done(None));
            }
            matches => matches?,
        };
        let visible = matches.visible();
        if condition.holds(app, &visible)? {
            return Ok(Attempt::Done(
                visible.iter().exactly_one().ok().map(|element| element.summary()),
            ));
        }
        let mut error = error!(WaitTimedOut, "{selector} did not become {}", condition.describe());
        let seen = matches.candidates();
        if seen.is_empty() {
            error = error.reason("noMatch").lines(["nothing matches it".to_owned()]);
        }
        let total = (seen.len() > 1).then(|| format!("{}:", count(seen.len(), "match")));
        let listing = seen.iter().take(5).map(|element| element.summary().to_string());
        Ok(Attempt::NotYet(error.lines(total).lines(listing)))
    });
    waited.map_err(|error| match error.code {
        ErrorCode::WaitTimedOut => {
            let near = if error.has_reason("noMatch") { app.near_miss(selector) } else { None };
            error.hint(did_you_mean(near, "xamine snapshot, or a longer --timeout"))
        }
        _ => error,
    })
}

impl Condition {
    fn holds(&self, app: &mut App, visible: &[Element<'_>]) -> Result<bool> {
        let element = match (self.count, self.until, visible) {
            (Some(count), ..) => return Ok(visible.len() == count as usize),
            (_, ElementState::Hidden, _) => return Ok(visible.is_empty()),
            (_, ElementState::Visible, _) if self.text.is_none() => return Ok(!visible.is_empty()),
            (.., [only]) => *only,
            _ => return Ok(false),
        };
        let has_text =
            |text: &String| !element.is(State::Secret) && shown_text(element).trim() == text.trim();
        Ok(self.text.as_ref().is_none_or(has_text) && self.until.holds_for(app, element)?)
    }

    pub fn describe(&self) -> String {
        match (self.count, &self.text) {
            (Some(number), _) => count(number as usize, "match"),
            (_, Some(text)) => {
                format!("{} with the text {}", self.until, quote_short(text, 80))
            }
            _ => self.until.to_string(),
        }
    }
}

/// Returns the element's value, or its text if it has none.
pub fn shown_text(element: Element<'_>) -> String {
    element.value().or_else(|| element.text()).unwrap_or_default()
}
