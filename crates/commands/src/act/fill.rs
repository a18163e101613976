use xamine_base::text::{quote_difference, quote_short};
use xamine_driver::{
    Attempt, Found,
    action::{
        ActionReport, ActionResult, Driver, ItemQuery, Likeness, Needs, ValueKind,
        is_source_missed, key, likeness, source_holds, unsupported,
    },
};
use xamine_protocol::{
    OperateStep, Operation, REDACTED, Role, SetDateStep, SetNumberStep, State, Step, TextStep,
};
use xamine_tree::{Action, Element};

use super::{ActionOptions, drag::SHOWN_PRECISION, drive, select};
use crate::prelude::*;

/// Replace a field's value, and commit it as leaving the field would.
///
/// It works on text boxes and editors, number boxes, editable combo boxes, sliders and grid cells. A date or
/// time picker takes 2030-12-31 or 17:45. It fails unless the field and its binding's source then hold the value,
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
                self.direct_steps(element)
            })?;
            let field = match aimed
                .found
                .element()
                .wrapped_field()
                .filter(|_| !aimed.found.element().is(State::TakesValue))
            {
                Some(inner) => driver.app.element(inner.id())?,
                None => aimed.found,
            };
            if field.element().subtree().any(|part| part.is(State::Secret)) {
                driver.conceal(field.id());
            }
            if field.element().is(State::TakesValue) {
                driver.report.notes.push(
                    "it has no text box, so the value was set through its automation peer"
                        .to_owned(),
                );
            }
            if !self.direct_steps(field.element())?.is_empty() {
                return self.confirm(driver, &field, false);
            }
            let control = if field.element().is_cell() {
                let takes_text =
                    |own: Element<'_>| own.supports(Action::Fill) || own.role() == Role::ComboBox;
                driver.open_cell(&field, "text box", takes_text, |_| false)?
            } else {
                None
            };
            let holder = control.as_ref().unwrap_or(&field);
            let Some(editor) = holder.element().editor() else {
                return match &control {
                    Some(control) => self.fill_without_text(driver, &field, control),
                    None => Err(unsupported(&field, Action::Fill).into()),
                };
            };
            let editor = driver.app.element(editor.id())?;
            let was_taken = self.enter(driver, &field, &editor)?;
            // A commit may replace the field, and an empty last row gives way to a new one.
            let is_own_editor = editor.element().lineage().any(|above| above == field.element());
            let has_stayed = is_own_editor
                && driver.reread(field.id())?.is_some_and(|now| now.element().is_visible());
            if !has_stayed && driver.report.settled {
                let is_confirmed = (was_taken && !field.element().is_cell())
                    || driver.confirm_former_sources(&field, editor.id(), Some(&self.text))?;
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

    /// Returns no steps for a field that is typed into.
    fn direct_steps(&self, field: Element<'_>) -> Result<Vec<Step>> {
        let text = self.text.clone();
        Ok(match field.role() {
            Role::Slider => {
                vec![Step::SetNumber(SetNumberStep { value: self.number()?, takes_nearest: false })]
            }
            Role::Calendar => vec![Step::SetDate(SetDateStep { text })],
            _ if field.is(State::TakesValue) => {
                vec![Step::Operate(OperateStep {
                    operation: Operation::SetValue,
                    text,
                    ..Default::default()
                })]
            }
            _ => Vec::new(),
        })
    }

    /// Fills a cell whose editor is a list, a slider or a date picker.
    fn fill_without_text(
        &self,
        driver: &mut Driver,
        cell: &Found,
        control: &Found,
    ) -> ActionResult {
        if control.element().role() == Role::ComboBox {
            return select::choose_in_cell(
                driver,
                cell,
                control,
                ItemQuery::Text(self.text.clone()),
            );
        }
        driver.send(control, self.direct_steps(control.element())?)?;
        driver.finish_edit(cell, control.id(), ValueKind::Entry)?;
        self.confirm(driver, cell, false)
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
        // A cell's value is in the binding of the text or the field that it shows.
        let is_text = |inner: &Element<'_>| {
            now.element().is_cell()
                && (inner.role() == Role::Text
                    || (!inner.is_cell() && inner.supports(Action::Fill)))
        };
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
    let in_cell = || field.controls_in_cell().find_map(Element::value).filter(|_| field.is_cell());
    Some(field.value().or_else(in_cell).or_else(|| field.text()).unwrap_or_default())
        .filter(|value| !value.contains(REDACTED))
}
