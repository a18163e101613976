use std::time::Instant;

use serde::Serialize;
use xamine_base::{Error, ErrorCode, Result, text::{count, quote_short}};
use xamine_driver::{action::journal::Recording, app::{App, Attempt}};
use xamine_protocol::State;
use xamine_tree::{Element, LazyFacts, Selector, Summary};

use crate::{Context, Effect, Group, Command, Report};





/// Wait until an element is in a state.
///
/// No match counts as hidden. Visible needs at least one match; every other state needs exactly one.
/// It exits 1 when the time is up.
#[derive(Debug, Clone, clap::Args)]
pub struct Wait {
    /// A ref or selector
    pub target: Selector,
    #[command(flatten)]
    pub condition: Condition,
}



#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Waited {
    pub selector: String,
    pub condition: String,
    pub element: Option<Summary>,
    pub waited_ms: u128,
    /// With no match at all, what may have been meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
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
