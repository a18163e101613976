use xamine_base::text::quote_short;
use xamine_driver::{
    Found,
    action::{ActionReport, ActionResult, Driver, Needs, key, unsupported},
};
use xamine_protocol::{
    Operation, REDACTED, Role, SetDateStep, SetNumberStep, State, Step, TextStep,
};
use xamine_tree::{Action, Element};

use super::{ActionOptions, drive};
use crate::prelude::*;

/// Replace a field's value, and commit it as leaving the field would.
///
/// It works on text boxes, number boxes, editable combo boxes, sliders and DataGrid cells. A date or time
/// picker takes 2030-12-31 or 17:45.
#[derive(Debug, Clone, clap::Args)]
pub struct Fill {
    /// A ref or selector
    pub target: Selector,
    /// The new value; empty to clear the field
    #[arg(allow_hyphen_values = true)]
    pub text: String,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Command for Fill {
    const NAME: &str = "fill";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self, &self.options, "filled", |driver| {
            let aimed = driver.perform(&self.target, Needs::to(Action::Fill), |aimed| {
                let element = aimed.found.element();
                Ok(match element.role() {
                    Role::Slider => vec![Step::SetNumber(SetNumberStep { value: self.number()? })],
                    Role::Calendar => vec![Step::SetDate(SetDateStep { text: self.text.clone() })],
                    Role::Cell if element.editor().is_none() => vec![aimed.click()?],
                    _ => Vec::new(),
                })
            })?;
            let field = aimed.found;
            if field.element().subtree().any(|part| part.is(State::Secret)) {
                driver.conceal(field.id());
            }
            if !matches!(field.element().role(), Role::Slider | Role::Calendar) {
                let editor = editor_of(driver, &field)?;
                self.enter(driver, &editor)?;
                // The text went into the row that took this one's place.
                if editor.element().lineage().all(|above| above != field.element()) {
                    return Ok(());
                }
            }
            let now = driver.reread(field.id())?.and_then(|now| shown_value(now.element()));
            if let Some(value) = now.filter(|value| !self.is_held_by(value)) {
                let quoted = quote_short(&value, 120);
                // An empty field may rightly be empty again, as one that collects tags is.
                if shown_value(field.element()).as_ref() == Some(&value)
                    && (!value.is_empty() || field.element().role() != Role::Edit)
                {
                    let error = error!(
                        OutcomeNotReached,
                        "{} did not keep the value, and holds {quoted} again",
                        field.brief()
                    );
                    let hint = format!(
                        "it may be out of range: xamine inspect {} --properties",
                        field.id()
                    );
                    return Err(error.hint(hint).into());
                }
                driver.report.notes.push(format!("it now holds {quoted}, not what was entered"));
            }
            Ok(())
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target).input("text", &self.text)
    }
}

impl Fill {
    fn number(&self) -> Result<f64> {
        self.text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
            Error::invalid_argument("a slider takes a number").hint("write it as 12.5")
        })
    }

    fn enter(&self, driver: &mut Driver, editor: &Found) -> ActionResult {
        let entry = if self.text.is_empty() {
            Step::Key(key("Delete"))
        } else {
            Step::Text(TextStep { text: self.text.clone() })
        };
        driver.send(editor, vec![Operation::Focus.into(), Operation::SelectAll.into(), entry])?;
        // The text is checked before the commit, which may rightly clear or reformat the field.
        let Some(now) = driver.reread(editor.id())? else { return Ok(()) };
        if let Some(value) = shown_value(now.element())
            && Some(&value) == shown_value(editor.element()).as_ref()
            && !self.is_held_by(&value)
        {
            return Err(error!(
                OutcomeNotReached,
                "{} did not take the text, and still holds {}",
                editor.element().control().summary().brief(),
                quote_short(&value, 120)
            )
            .hint("a mask or a handler may refuse it; xamine type sends it key by key")
            .into());
        }
        driver.send(editor, vec![Operation::Commit.into()])
    }

    fn is_held_by(&self, value: &str) -> bool {
        let is_same_number =
            value.parse::<f64>().is_ok_and(|number| self.number().ok() == Some(number));
        let lines = |text: &str| text.replace("\r\n", "\n");
        // A mask or a format adds signs of its own, and a time its seconds.
        let figures = |text: &str| {
            text.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | ','), "")
        };
        let is_same_but_for_signs = !figures(value).is_empty()
            && value.starts_with('-') == self.text.starts_with('-')
            && figures(value) == figures(&self.text);
        lines(value) == lines(&self.text)
            || is_same_but_for_signs
            || value.strip_suffix(":00") == Some(&self.text)
            || is_same_number
            || value.strip_suffix('…').is_some_and(|start| self.text.starts_with(start))
    }
}

/// Returns `None` for a secret.
fn shown_value(field: Element<'_>) -> Option<String> {
    Some(field.value().or_else(|| field.text()).unwrap_or_default())
        .filter(|value| !value.contains(REDACTED))
}

/// A cell has a text box only while it is being edited.
fn editor_of(driver: &mut Driver, field: &Found) -> ActionResult<Found> {
    let editor_in = |found: &Found| found.element().editor().map(Element::id);
    let current = |driver: &mut Driver| {
        Ok::<_, Error>(driver.reread(field.id())?.as_ref().and_then(editor_in))
    };
    let mut editor = editor_in(field);
    if editor.is_none() && field.element().role() == Role::Cell {
        editor = current(driver)?;
        if editor.is_none() {
            driver.send(field, vec![Step::Key(key("F2"))])?;
            editor = current(driver)?;
        }
        // A grid's empty last row gives way to a new one as editing begins.
        if editor.is_none()
            && driver.reread(field.id())?.is_none_or(|cell| !cell.element().is_visible())
        {
            let focused =
                driver.app.front_window()?.focus.map(|id| driver.app.element(id)).transpose()?;
            if let Some(focused) = focused
                && focused.element().lineage().any(|above| above.role() == Role::Cell)
            {
                editor = editor_in(&focused);
            }
        }
    }
    let found = match editor {
        Some(id) => driver.app.element(id),
        None if field.element().role() == Role::Cell => {
            Err(error!(OutcomeNotReached, "{} opened no text box", field.brief())
                .hint(format!("xamine snapshot {} shows its editor", field.id())))
        }
        None => Err(unsupported(field, Action::Fill)),
    };
    Ok(found?)
}
