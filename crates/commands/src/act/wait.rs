use std::time::Instant;

use serde::Serialize;
use xamine_base::{
    Error, ErrorCode, Result,
    text::{count, quote_short},
};
use xamine_protocol::State;
use xamine_tree::{Element, LazyFacts, Selector, Summary};

use super::recording::Recording;
use crate::{
    Context, Effect, Group,
    app::{App, Attempt},
    command::{Command, Report},
};

/// Wait until an element is in a state.
///
/// No match counts as hidden. Visible needs at least one match; every other state needs exactly one.
/// It exits 1 when the time is up.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Wait {
    /// A ref or selector
    target: Selector,
    #[command(flatten)]
    condition: Condition,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub(super) struct Condition {
    /// The state
    #[arg(long, default_value = "visible")]
    until: Until,
    /// Its text or value must also be exactly this
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Wait for this many visible matches instead
    #[arg(long, value_name = "N", conflicts_with_all = ["until", "text"])]
    count: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Until {
    #[default]
    Visible,
    Hidden,
    Enabled,
    Disabled,
    Actionable,
    Focused,
    Checked,
    Unchecked,
    Selected,
    Expanded,
    Collapsed,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Waited {
    selector: String,
    condition: String,
    element: Option<Summary>,
    waited_ms: u128,
    /// With no match at all, what may have been meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<String>,
}

impl Command for Wait {
    const NAME: &'static str = "wait";
    const GROUP: Group = Group::Act;
    const EFFECT: Effect = Effect::Reads;
    const ACCESS: xamine_protocol::Access = xamine_protocol::Access::Read;
    type Output = Waited;

    fn run(self, cx: &Context) -> Result<Waited> {
        if self.condition.until == Until::Hidden && self.condition.text.is_some() {
            return Err(Error::invalid_argument("what is hidden has no text")
                .hint("put the text in the selector: [text=...]"));
        }
        let started = Instant::now();
        let mut app = cx.app()?;
        let element = until(&mut app, &self.target, &self.condition)?;
        let mut recording = Recording::new(cx);
        if let Some(element) = element.as_ref().filter(|_| recording.uses_refs()) {
            recording.pin_target(&app.screen()?, element.id.0);
        }
        if !recording.uses_refs() {
            recording.save(&mut app, None)?;
        }
        let may_be_misspelt = element.is_none()
            && self.target.root().is_none()
            && app.matches(&self.target)?.all().next().is_none();
        Ok(Waited {
            suggestion: may_be_misspelt.then(|| app.near_miss(&self.target)).flatten(),
            selector: self.target.to_string(),
            condition: self.condition.describe(),
            element,
            waited_ms: started.elapsed().as_millis(),
        })
    }
}

pub(super) fn until(
    app: &mut App,
    selector: &Selector,
    condition: &Condition,
) -> Result<Option<Summary>> {
    let accepts_none = condition.until == Until::Hidden || condition.count == Some(0);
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
                visible.first().filter(|_| visible.len() == 1).map(|element| element.summary()),
            ));
        }
        let error = Error::new(
            ErrorCode::WaitTimedOut,
            format!("{selector} did not become {}", condition.describe()),
        );
        let seen: Vec<_> = if visible.is_empty() { matches.all().collect() } else { visible };
        let error = if seen.is_empty() {
            error.reason("noMatch").lines(["nothing matches it".to_owned()])
        } else {
            error
        };
        let total = (seen.len() > 1).then(|| format!("{}:", count(seen.len(), "match")));
        Ok(Attempt::NotYet(
            error
                .lines(total)
                .lines(seen.iter().take(5).map(|element| element.summary().to_string())),
        ))
    });
    waited.map_err(|error| match error.code {
        ErrorCode::WaitTimedOut => {
            let near = error.details.reason.and_then(|_| app.near_miss(selector));
            error.hint(near.map_or("xamine snapshot, or a longer --timeout".to_owned(), |near| {
                format!("did you mean {near}?")
            }))
        }
        _ => error,
    })
}

impl Condition {
    fn holds(&self, app: &mut App, visible: &[Element<'_>]) -> Result<bool> {
        let element = match (self.count, self.until, visible) {
            (Some(count), ..) => return Ok(visible.len() == count as usize),
            (_, Until::Hidden, _) => return Ok(visible.is_empty()),
            (_, Until::Visible, _) if self.text.is_none() => return Ok(!visible.is_empty()),
            (.., [only]) => *only,
            _ => return Ok(false),
        };
        let shown = element.value().or_else(|| element.text()).unwrap_or_default();
        let has_text = self
            .text
            .as_ref()
            .is_none_or(|text| !element.is(State::Secret) && shown.trim() == text.trim());
        Ok(has_text
            && match self.until {
                Until::Visible | Until::Hidden => true,
                Until::Enabled => !element.is(State::Disabled),
                Until::Actionable => {
                    !element.is(State::Disabled)
                        && !element.window().is(State::Blocked)
                        && app.is_reachable(element)?
                }
                _ => element.summary().has(&self.state_word()),
            })
    }

    fn state_word(&self) -> String {
        format!("{:?}", self.until).to_lowercase()
    }

    fn describe(&self) -> String {
        match (self.count, &self.text) {
            (Some(number), _) => count(number as usize, "match"),
            (_, Some(text)) => {
                format!("{} with the text {}", self.state_word(), quote_short(text, 80))
            }
            _ => self.state_word(),
        }
    }
}

impl Report for Waited {
    fn lines(&self) -> Vec<String> {
        vec![match &self.element {
            Some(element) => element.to_string(),
            None => {
                let doubt = self
                    .suggestion
                    .as_ref()
                    .map(|near| format!(" (nothing matches it; did you mean {near}?)"));
                format!("{}: {}{}", self.selector, self.condition, doubt.unwrap_or_default())
            }
        }]
    }
}
