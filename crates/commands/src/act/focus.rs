use xamine_driver::action::{ActionReport, Needs};
use xamine_protocol::{Operation, State};
use xamine_tree::{Action, Element};

use super::{ActionOptions, drive, wait_until_ready};
use crate::prelude::*;

/// Give an element the keyboard focus
#[derive(Debug, Clone, clap::Args)]
pub struct Focus {
    /// A ref or selector
    pub target: Selector,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Command for Focus {
    const NAME: &str = "focus";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self, &self.options, "focused", |driver| {
            let found = wait_until_ready(driver, &self.target, Needs::to(Action::Focus))?.found;
            let taker = driver.app.element(keyboard_target(found.element()).id())?;
            driver.send(&taker, vec![Operation::Focus.into()])?;
            driver.confirm(found.id(), "focused", |element| {
                element.subtree().any(|inner| inner.is(State::Focused))
            })
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target)
    }
}

/// Where the keyboard goes for this element: its editor, the part that takes the focus, or itself.
pub fn keyboard_target(element: Element<'_>) -> Element<'_> {
    let editor = if element.supports(Action::Type) { element.editor() } else { None };
    editor.or(element.focus_taker()).unwrap_or(element)
}
