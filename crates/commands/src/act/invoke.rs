use xamine_driver::action::{ActionReport, Needs};
use xamine_protocol::Operation;
use xamine_tree::Action;

use super::{ActionOptions, drive};
use crate::prelude::*;

/// Run an element's default action as a screen reader would, with no pointer
#[derive(Debug, Clone, clap::Args)]
pub struct Invoke {
    /// A ref or selector
    pub target: Selector,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Command for Invoke {
    const NAME: &str = "invoke";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self, &self.options, "invoked", |driver| {
            let needs = Needs { uses_pointer: false, ..Needs::to(Action::Invoke) };
            driver.perform(&self.target, needs, |_| Ok(vec![Operation::Invoke.into()])).map(drop)
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target)
    }
}
