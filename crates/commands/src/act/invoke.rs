use xamine_driver::action::{ActionReport, Needs, ValueKind};
use xamine_protocol::{Operation, Role, State};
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
            let aimed = driver.perform(&self.target, needs, |aimed| {
                // A grid shows a value with a control that is not its editor, and would not commit the change.
                if aimed.passes_through()
                    && aimed.found.element().lineage().any(|above| above.role() == Role::Cell)
                {
                    let error = error!(
                        NotActionable,
                        "{} only shows its cell's value",
                        aimed.found.brief()
                    );
                    return Err(error
                        .reason("ignoresPointer")
                        .hint("xamine toggle, fill and select edit the cell, and commit it"));
                }
                Ok(vec![Operation::Invoke.into()])
            })?;
            if aimed.passes_through() {
                driver.report.notes.push(
                    "it lets the pointer through, so no user could have clicked it".to_owned(),
                );
            }
            if aimed.found.element().is(State::Checkable) {
                driver.confirm_sources(&aimed.found, ValueKind::Check, None)?;
            }
            Ok(())
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target)
    }
}
