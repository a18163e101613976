use xamine_driver::Found;
use xamine_driver::action::{ActionReport, ActionResult, Aimed, Driver, Needs, ValueKind};
use xamine_protocol::{Role, State};
use xamine_tree::{Action, Element};

use super::{ActionOptions, drive};
use crate::prelude::*;

/// Switch a check box, toggle, radio button or grid cell, by clicking it
#[derive(Debug, Clone, clap::Args)]
pub struct Toggle {
    /// A ref or selector
    pub target: Selector,
    /// The state to end in; nothing is clicked if it holds already
    #[arg(long)]
    pub to: Option<Check>,
    #[command(flatten)]
    pub options: ActionOptions,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Check {
    #[value(aliases = ["checked", "true"])]
    On,
    #[value(aliases = ["unchecked", "false"])]
    Off,
    Mixed,
}

impl Check {
    fn of(element: Element<'_>) -> Self {
        let element = element.switch().unwrap_or(element);
        match (element.is(State::Checked), element.is(State::Mixed)) {
            (true, _) => Self::On,
            (_, true) => Self::Mixed,
            _ => Self::Off,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::On => "checked",
            Self::Off => "unchecked",
            Self::Mixed => "mixed",
        }
    }
}

impl Toggle {
    pub fn new(target: Selector) -> Self {
        Self { target, to: None, options: ActionOptions::default() }
    }
}

impl Command for Toggle {
    const NAME: &str = "toggle";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self, &self.options, "toggled", |driver| {
            if let Some(cell) = driver.cell_to_edit(&self.target, Action::Toggle)? {
                return self.toggle_cell(driver, &cell);
            }
            self.toggle(driver, &self.target)
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target).subject("to", self.to)
    }
}

impl Toggle {
    fn toggle(&self, driver: &mut Driver, target: &Selector) -> ActionResult {
        let needs = Needs::to(Action::Toggle);
        let is_cell = |element: Element<'_>| element.is_cell() && !element.is(State::Checkable);
        let plan = |aimed: &Aimed| match Check::of(aimed.found.element()) {
            state if Some(state) == self.to || is_cell(aimed.found.element()) => Ok(Vec::new()),
            Check::On if aimed.found.element().role() == Role::RadioButton => Err(error!(
                UnsupportedAction,
                "{} is checked, and a radio button cannot be switched off",
                aimed.found.brief()
            )
            .hint("toggle another of its group")),
            _ => Ok(vec![aimed.click()?]),
        };
        let found = driver.perform(target, needs, plan)?.found;
        if is_cell(found.element()) {
            return self.toggle_cell(driver, &found);
        }
        let first = Check::of(found.element());
        if Some(first) == self.to {
            driver.report.action = format!("already {}:", first.word());
            return Ok(());
        }
        driver.confirm(found.id(), &format!("other than {}", first.word()), |element| {
            Check::of(element) != first
        })?;
        let Some(wanted) = self.to else { return confirm_switch(driver, &found) };
        // A box with three states can be two clicks away.
        if driver
            .reread(found.id())?
            .is_some_and(|now| now.element().is_visible() && Check::of(now.element()) != wanted)
        {
            driver.perform(&Selector::of(found.id()), needs, |aimed| Ok(vec![aimed.click()?]))?;
        }
        driver.confirm(found.id(), wanted.word(), |element| Check::of(element) == wanted)?;
        confirm_switch(driver, &found)
    }

    fn toggle_cell(&self, driver: &mut Driver, cell: &Found) -> ActionResult {
        let first = Check::of(cell.element());
        if Some(first) == self.to {
            driver.report.action = format!("already {}:", first.word());
            return Ok(());
        }
        let has_arrived = |element: Element<'_>| {
            element.switch().is_some()
                && self
                    .to
                    .map_or(Check::of(element) != first, |wanted| Check::of(element) == wanted)
        };
        let control =
            driver.open_cell(cell, "check box", |own| own.is(State::Checkable), has_arrived)?;
        let switch = |driver: &mut Driver| {
            let now = driver.reread(cell.id())?;
            Ok::<_, Error>(
                now.and_then(|now| now.element().switch().map(|own| (own.id(), Check::of(own)))),
            )
        };
        // A box with three states can be two clicks away.
        for _ in 0..2 {
            if let Some(control) = &control
                && driver.reread(control.id())?.is_some_and(|now| !has_arrived(now.element()))
            {
                let click = |aimed: &Aimed| Ok(vec![aimed.click()?]);
                driver.perform(&Selector::of(control.id()), Needs::to(Action::Toggle), click)?;
            }
        }
        let outcome = self
            .to
            .map_or(format!("other than {}", first.word()), |wanted| wanted.word().to_owned());
        let Some((editor, state)) = switch(driver)? else {
            driver
                .report
                .notes
                .push("the cell has gone, so its value was not read back".to_owned());
            return Ok(());
        };
        // The app may have refused the click already, and the edit must end even so.
        let was_taken = driver.confirm(cell.id(), &outcome, has_arrived);
        let remains = driver.finish_edit(cell, editor, ValueKind::Check);
        was_taken?;
        driver.entry.restate(Self::NAME, &[], Arguments::default().subject("to", Some(state)));
        if remains?.is_some() {
            driver.confirm(cell.id(), &outcome, has_arrived)?;
            if let Some((shown, _)) = switch(driver)? {
                let shown = driver.app.element(shown)?;
                driver.confirm_sources(&shown, ValueKind::Check, None)?;
            }
        }
        Ok(())
    }
}

/// Fails unless the element's new state has reached its source. The action is journalled as a toggle to that state,
/// since a replay may find the element in the other one.
pub(super) fn confirm_switch(driver: &mut Driver, before: &Found) -> ActionResult {
    let Some(now) = driver.reread(before.id())?.filter(|now| now.element().is(State::Checkable))
    else {
        return Ok(());
    };
    let state = Check::of(now.element());
    if state == Check::of(before.element()) {
        return Ok(());
    }
    driver.confirm_sources(before, ValueKind::Check, None)?;
    // A menu item also closes its menu, which a toggle that has nothing to do would not.
    if before.element().role() != Role::MenuItem {
        driver.entry.restate(Toggle::NAME, &[], Arguments::default().subject("to", Some(state)));
    }
    Ok(())
}
