use xamine_base::text::{quote_difference, quote_short};
use xamine_driver::{
    Attempt, Found,
    action::{
        ActionReport, ActionResult, Driver, ItemQuery, Likeness, Needs, ValueKind,
        is_source_missed, key, likeness, source_holds, unsupported,
    },
};
use xamine_protocol::{
    Operation, REDACTED, Role, SetDateStep, SetNumberStep, State, Step, TextStep,
};
use xamine_tree::{Action, Element};

use super::{ActionOptions, drag::SHOWN_PRECISION, drive, select};
use crate::prelude::*;

/// Replace a field's value, and commit it as leaving the field would.
///
/// It works on text boxes, number boxes, editable combo boxes, sliders and DataGrid cells. A date or time
/// picker takes 2030-12-31 or 17:45. It fails unless the field and its binding's source then hold the value,
/// in any format.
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
                    Role::Slider => vec![Step::SetNumber(SetNumberStep {
                        value: self.number()?,
                        takes_nearest: false,
                    })],
                    Role::Calendar => vec![Step::SetDate(SetDateStep { text: self.text.clone() })],
                    Role::Cell if element.editor().is_none() => vec![aimed.click()?],
                    _ => Vec::new(),
                })
            })?;
            let field = aimed.found;
            if field.element().subtree().any(|part| part.is(State::Secret)) {
                driver.conceal(field.id());
            }
            if matches!(field.element().role(), Role::Slider | Role::Calendar) {
                return self.confirm(driver, &field, false);
            }
            let editor = editor_of(driver, &field)?;
            let was_taken = self.enter(driver, &field, &editor)?;
            // A commit may replace the field, and an empty last row gives way to a new one.
            let is_own_editor = editor.element().lineage().any(|above| above == field.element());
            let has_stayed = is_own_editor
                && driver.reread(field.id())?.is_some_and(|now| now.element().is_visible());
            if !has_stayed && driver.report.settled {
                let is_confirmed = (was_taken && field.element().role() != Role::Cell)
                    || driver.confirm_former_sources(&field, editor.id(), &self.text)?;
                if !is_confirmed {
                    driver
                        .report
                        .notes
                        .push("the field has gone, so its value was not read back".to_owned());
                }
                return Ok(());
            }
            self.confirm(driver, &field, was_taken)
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

    /// Returns whether the field and its sources held the text before the commit, which may rightly clear them.
    fn enter(&self, driver: &mut Driver, field: &Found, editor: &Found) -> ActionResult<bool> {
        let entry = if self.text.is_empty() {
            Step::Key(key("Delete"))
        } else {
            Step::Text(TextStep { text: self.text.clone() })
        };
        driver.send(editor, vec![Operation::Focus.into(), Operation::SelectAll.into(), entry])?;
        let mut read = driver.read_back(editor.id(), ValueKind::Entry, Some(&self.text))?;
        // A field that completes the text selects what it has added.
        if read.selection_length > 0 && self.is_completed_in(driver, editor)? {
            driver.send(editor, vec![Step::Key(key("Delete"))])?;
            read = driver.read_back(editor.id(), ValueKind::Entry, Some(&self.text))?;
            self.choose_own_item(driver, field)?;
        }
        let Some(now) = driver.reread(editor.id())? else { return Ok(true) };
        let value = shown_value(now.element());
        let is_held = match (&value, &read.secret) {
            (Some(value), _) => likeness(&self.text, value) != Likeness::Different,
            (None, secret) => secret.as_ref().is_none_or(|secret| secret.is_entered),
        };
        if let Some(value) =
            value.filter(|value| !is_held && Some(value) == shown_value(editor.element()).as_ref())
        {
            let (name, value) = (editor.element().control().brief(), quote_short(&value, 120));
            return Err(error!(
                OutcomeNotReached,
                "{name} did not take the text, and still holds {value}"
            )
            .reason("valueDiffers")
            .hint("a mask or a handler may refuse it; xamine type sends it key by key")
            .into());
        }
        driver.send(editor, vec![Operation::Commit.into()])?;
        Ok(is_held && !read.sources.iter().any(|source| is_source_missed(source, Some(&self.text))))
    }

    fn is_completed_in(&self, driver: &mut Driver, editor: &Found) -> Result<bool> {
        let value = driver
            .reread(editor.id())?
            .and_then(|now| shown_value(now.element()))
            .unwrap_or_default();
        Ok(value.len() > self.text.len()
            && value.to_lowercase().starts_with(&self.text.to_lowercase()))
    }

    /// A combo box that has completed the text keeps the other item selected, even without the completion.
    fn choose_own_item(&self, driver: &mut Driver, field: &Found) -> ActionResult {
        if field.element().role() != Role::ComboBox {
            return Ok(());
        }
        let query = ItemQuery::Text(self.text.clone());
        if let Ok(Attempt::Done(row)) = query.find(&mut driver.app, field) {
            if !row.selected {
                select::follow(driver, field, query)?;
                driver.report.target = Some(field.element().summary());
            }
            return Ok(());
        }
        let index = driver
            .app
            .properties_of(field.id(), &["SelectedIndex"])?
            .pop()
            .and_then(|fact| fact.value);
        match index.filter(|index| index != "-1") {
            Some(index) => Err(error!(
                OutcomeNotReached,
                "{} completed the text, and selected item {index}",
                field.brief()
            )
            .reason("valueDiffers")
            .hint("enter the whole text of an item, or a text with which none begins")
            .into()),
            None => Ok(()),
        }
    }

    fn confirm(&self, driver: &mut Driver, field: &Found, was_taken: bool) -> ActionResult {
        let Some(now) = driver.reread(field.id())?.filter(|now| now.element().is_visible()) else {
            return Ok(());
        };
        // A cell's value is in the binding of the text that it shows.
        let is_text =
            |inner: &Element<'_>| now.element().role() == Role::Cell && inner.role() == Role::Text;
        let holder = now.element().subtree().find(is_text).map_or(now.id(), Element::id);
        let read = driver.read_back(holder, ValueKind::Entry, Some(&self.text))?;
        let differs = |how: String| {
            error!(OutcomeNotReached, "{} {how}", field.brief()).reason("valueDiffers").hint(
                format!(
                    "a limit or the app may have changed it: xamine inspect {} --properties",
                    field.id()
                ),
            )
        };
        let Some(value) = shown_value(now.element()) else {
            return match read.secret {
                Some(secret) if secret.length == 0 && was_taken => Ok(()),
                Some(secret) if !secret.is_entered => {
                    Err(differs("holds another text than was entered".to_owned()).into())
                }
                _ => driver.confirm_sources(field, ValueKind::Entry, None),
            };
        };
        let is_in_source = read.sources.iter().any(|source| source_holds(source, Some(&self.text)));
        let [entered, held] = quote_difference(&self.text, &value, 120);
        match self.likeness_in(now.element(), &value) {
            Likeness::Same => {}
            Likeness::Reformatted => {
                driver.report.notes.push(format!("it shows the value as {held}"))
            }
            Likeness::Different if is_in_source && !value.is_empty() => {
                driver.report.notes.push(format!("it shows the value as {held}"));
            }
            // A field that collects tags is empty again.
            Likeness::Different
                if value.is_empty() && was_taken && now.element().role() == Role::Edit =>
            {
                driver
                    .report
                    .notes
                    .push("it took the text, and was cleared by the commit".to_owned());
                return Ok(());
            }
            Likeness::Different if shown_value(field.element()).as_ref() == Some(&value) => {
                return Err(
                    differs(format!("did not keep the value, and holds {held} again")).into()
                );
            }
            Likeness::Different => {
                return Err(differs(format!("holds {held}, not {entered}")).into());
            }
        }
        driver.confirm_sources(field, ValueKind::Entry, Some(&self.text))
    }

    fn likeness_in(&self, field: Element<'_>, value: &str) -> Likeness {
        match (field.role(), value.parse::<f64>(), self.number()) {
            (Role::Slider, Ok(held), Ok(asked)) if (held - asked).abs() <= SHOWN_PRECISION => {
                Likeness::Same
            }
            (Role::Calendar, ..) if value.strip_suffix(":00") == Some(&self.text) => Likeness::Same,
            _ => likeness(&self.text, value),
        }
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
