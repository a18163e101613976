use xamine_driver::action::{ActionReport, Needs, typing, unsupported};
use xamine_protocol::{Operation, Role, State, Step};
use xamine_tree::Action;

use super::{ActionOptions, drive, focus::keyboard_target, wait_until_ready};
use crate::prelude::*;

/// Type into a field key by key, at its caret, without committing
#[derive(Debug, Clone, clap::Args)]
pub struct Type {
    /// A ref or selector; :focused for wherever the caret is
    pub target: Selector,
    /// The text; a line break presses Enter
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Command for Type {
    const NAME: &str = "type";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self, &self.options, "typed into", |driver| {
            let field = wait_until_ready(driver, &self.target, Needs::to(Action::Focus))?.found;
            let editor = driver.app.element(keyboard_target(field.element()).id())?;
            if editor.element().is(State::ReadOnly) {
                return Err(unsupported(&field, Action::Type).into());
            }
            driver
                .send(&editor, [vec![Step::from(Operation::Focus)], typing(&self.text)].concat())?;
            // Enter and Tab do things that need not show in the field, and a secret never shows.
            let before = editor.element();
            let must_show = before.role() == Role::Edit
                && !before.is(State::Secret)
                && !self.text.contains(['\n', '\r', '\t']);
            if must_show
                && let Some(now) = driver.reread(editor.id())?
                && now.element().value() == before.value()
                && !before.value().unwrap_or_default().ends_with(&self.text)
            {
                return Err(error!(OutcomeNotReached, "{} took none of the text", field.brief())
                    .hint("a mask, a length limit or a handler may refuse it")
                    .into());
            }
            Ok(())
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target).input("text", &self.text)
    }
}
