use xamine_driver::wait::{self, Condition};
use xamine_tree::{ElementState, Summary};

use crate::prelude::*;

/// Wait until an element is in a state.
///
/// No match counts as hidden. Visible needs at least one match; every other state needs exactly one.
/// It exits 1 when the time is up.
#[derive(Debug, Clone, clap::Args)]
pub struct Wait {
    /// A ref or selector
    pub target: Selector,
    /// The state
    #[arg(long, default_value = "visible", value_parser = choice::<ElementState>())]
    pub until: ElementState,
    /// Its text or value must also be exactly this
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    /// Wait for this many visible matches instead
    #[arg(long, value_name = "N", conflicts_with_all = ["until", "text"])]
    pub count: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Waited {
    pub selector: String,
    pub condition: String,
    pub element: Option<Summary>,
    pub waited_ms: u128,
    /// A similar selector, when nothing matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
}

impl Command for Wait {
    const NAME: &str = "wait";
    const GROUP: Group = Group::Act;
    const EFFECT: Effect = Effect::Reads;
    const ACCESS: Access = Access::Read;
    type Output = Waited;

    fn run(self, cx: &Context) -> Result<Waited> {
        if self.until == ElementState::Hidden && self.text.is_some() {
            return Err(Error::invalid_argument("what is hidden has no text")
                .hint("put the text in the selector: [text=...]"));
        }
        let started = Instant::now();
        let mut app = cx.app()?;
        let condition = Condition { until: self.until, text: self.text.clone(), count: self.count };
        let element = wait::until(&mut app, &self.target, &condition)?;
        let mut entry = super::journal_entry(cx, &self);
        if let Some(element) = &element
            && entry.uses_refs()
        {
            let screen = app.screen()?;
            entry.pin_target(&mut app, &screen, element.id.0);
        }
        if !entry.uses_refs() {
            entry.save(&mut app, None)?;
        }
        let may_be_misspelt = element.is_none()
            && self.target.root().is_none()
            && app.matches(&self.target)?.all().next().is_none();
        Ok(Waited {
            suggestion: may_be_misspelt.then(|| app.near_miss(&self.target)).flatten(),
            selector: self.target.to_string(),
            condition: condition.describe(),
            element,
            waited_ms: started.elapsed().as_millis(),
        })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target)
            .setting("until", [self.until])
            .setting("text", &self.text)
            .setting("count", self.count)
    }

    fn changes_app(&self) -> bool {
        false
    }
}

impl Report for Waited {
    fn lines(&self) -> Vec<String> {
        vec![match (&self.element, &self.suggestion) {
            (Some(element), _) => element.to_string(),
            (None, Some(near)) => format!(
                "{}: {} (nothing matches it; did you mean {near}?)",
                self.selector, self.condition
            ),
            (None, None) => format!("{}: {}", self.selector, self.condition),
        }]
    }
}
