use xamine_base::text::quote_difference;
use xamine_driver::action::{ActionReport, Needs, ValueKind, took_typing, typing, unsupported};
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
            // Taking the focus drops a selection, so only a field that has it can lose text.
            let known = driver.read_back(editor.id(), ValueKind::Entry, None)?;
            let replaced =
                if editor.element().is(State::Focused) { known.selection_length } else { 0 };
            driver
                .send(&editor, [vec![Step::from(Operation::Focus)], typing(&self.text)].concat())?;
            // Enter and Tab do things that need not show in the field.
            if editor.element().role() != Role::Edit || self.text.contains(['\n', '\r', '\t']) {
                return Ok(());
            }
            let Some(now) = driver.reread(editor.id())? else { return Ok(()) };
            let [before, after] =
                [&editor, &now].map(|found| found.element().value().unwrap_or_default());
            let secret =
                known.secret.zip(driver.read_back(editor.id(), ValueKind::Entry, None)?.secret);
            let (took_all, took_none) = match secret {
                Some((was, is)) => (
                    (is.length + replaced) as usize
                        >= was.length as usize + self.text.encode_utf16().count(),
                    is.length == was.length,
                ),
                None if now.element().is(State::Secret) => (true, false),
                None => (took_typing(&self.text, &before, &after, replaced > 0), before == after),
            };
            if !took_all {
                let [_, held] = quote_difference(&before, &after, 120);
                let what = if took_none {
                    "none of the text".to_owned()
                } else {
                    format!("only a part of the text, and holds {held}")
                };
                return Err(error!(OutcomeNotReached, "{} took {what}", field.brief())
                    .reason("valueDiffers")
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
