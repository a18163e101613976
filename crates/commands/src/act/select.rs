mod path;

use xamine_base::text;
use xamine_driver::{
    Found,
    action::{ActionReport, ActionResult, Driver, ItemQuery, Needs, Stop, ValueKind},
};
use xamine_protocol::{Operation, Role, State};
use xamine_tree::{Action, Element};

pub(super) use self::path::follow;
use super::{ActionOptions, drive, wait_until_ready};
use crate::prelude::*;

/// Choose an item of a list, grid, combo box, tab control, tree or menu.
///
/// The item is found in the list's data, scrolled to and clicked, so it need not be on screen. A path
/// such as "File > Recent" goes through menus and trees. In a grid's cell, the choice is made and committed.
/// With no item, the target itself is selected.
#[derive(Debug, Clone, clap::Args)]
pub struct Select {
    /// The list, or the item itself
    pub target: Selector,
    /// The item's text, the text of one of its columns, or a path
    #[arg(allow_hyphen_values = true, conflicts_with_all = ["index", "where"])]
    pub item: Option<String>,
    /// The item's position, from 0
    #[arg(long, value_name = "N", conflicts_with = "where")]
    pub index: Option<u32>,
    /// The item whose data has this value
    #[arg(id = "where", long, value_name = "PATH=VALUE", value_parser = member)]
    pub member: Option<Member>,
    /// An `item` that is a whole number means that position, if no item has it as its text.
    #[arg(skip)]
    pub accepts_index: bool,
    #[command(flatten)]
    pub options: ActionOptions,
}

#[derive(Debug, Clone)]
pub struct Member {
    pub path: String,
    pub value: String,
}

fn member(text: &str) -> Result<Member, &'static str> {
    let (path, value) = text
        .split_once('=')
        .filter(|(path, _)| !path.trim().is_empty())
        .ok_or("expected PATH=VALUE, such as Id=1001")?;
    Ok(Member { path: path.trim().to_owned(), value: value.to_owned() })
}

impl Select {
    pub fn new(target: Selector) -> Self {
        Self {
            target,
            item: None,
            index: None,
            member: None,
            accepts_index: false,
            options: ActionOptions::default(),
        }
    }
}

impl Command for Select {
    const NAME: &str = "select";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        let member =
            self.member.clone().map(|Member { path, value }| ItemQuery::Member { path, value });
        let item = self.item.clone().map(|text| match text.parse() {
            Ok(index) if self.accepts_index => ItemQuery::TextOrIndex(index, text),
            _ => ItemQuery::Text(text),
        });
        let query = item.or(self.index.map(ItemQuery::Index)).or(member);
        drive(cx, &self, &self.options, "selected", |driver| {
            let Some(query) = query else { return choose(driver, &self.target, None) };
            let list = match driver.cell_to_edit(&self.target, Action::Select)? {
                Some(cell) => cell,
                None => wait_until_ready(driver, &self.target, Needs::to(Action::Select))?.found,
            };
            if list.element().is_cell() {
                let is_list = |own: Element<'_>| own.extras().item_count.is_some();
                return match driver.open_cell(&list, "list", is_list, |_| false)? {
                    Some(control) => choose_in_cell(driver, &list, &control, query),
                    None => Ok(()),
                };
            }
            let element = list.element();
            if element.extras().item_count.is_none() && !element.holds_choices() {
                return Err(error!(UnsupportedAction, "{} has no items", list.brief())
                    .hint("leave out the item to select the target itself")
                    .into());
            }
            // A dry run stops at its first input, which may only open the list.
            if cx.rules.is_dry_run && element.extras().item_count.is_some() {
                path::next_item(driver, &list, &query)?;
            }
            match edited_cell(element) {
                Some(cell) => {
                    let cell = driver.app.element(cell.id())?;
                    choose_in_cell(driver, &cell, &list, query)
                }
                None => choose_in(driver, &list, query),
            }
        })
    }

    fn arguments(&self) -> Arguments {
        let member = self.member.as_ref().map(|Member { path, value }| format!("{path}={value}"));
        self.options
            .arguments()
            .target(&self.target)
            .setting("item", &self.item)
            .setting("index", self.index)
            .setting("where", member)
    }
}

fn choose_in(driver: &mut Driver, list: &Found, query: ItemQuery) -> ActionResult {
    let chosen = follow(driver, list, query);
    // A drop-down or menu that was opened in vain would block the next action.
    if matches!(chosen, Err(Stop::Failed(_))) && !list.element().is(State::Expanded) {
        _ = close_popups(driver, list);
    }
    chosen
}

/// Chooses in the list that edits a cell, and ends the edit whether or not that worked.
pub(super) fn choose_in_cell(
    driver: &mut Driver,
    cell: &Found,
    list: &Found,
    query: ItemQuery,
) -> ActionResult {
    let chosen = choose_in(driver, list, query);
    // What was noted of the list's binding no longer holds after the commit.
    driver.report.notes.clear();
    driver.report.target = Some(cell.element().summary());
    let is_unchanged = driver
        .reread(list.id())?
        .is_some_and(|now| now.element().value() == list.element().value());
    let remains = driver.finish_edit(cell, list.id(), ValueKind::Selection);
    chosen?;
    let Some(now) = remains? else { return Ok(()) };
    // The cell may write the item differently than the list does, so any change counts.
    let was = cell.element().cell_text();
    let outcome = format!("other than {}", text::quote_short(&was, 80));
    driver.confirm(cell.id(), &outcome, |now| is_unchanged || now.cell_text() != was)?;
    let shown = now.element().controls_in_cell().find(|own| own.role() == Role::ComboBox);
    let Some(shown) = shown.map(|own| driver.app.element(own.id())).transpose()? else {
        return Ok(());
    };
    driver.confirm_sources(&shown, ValueKind::Selection, None)
}

/// A list in a grid's cell gives its value to the source only when the cell is committed.
fn edited_cell(list: Element<'_>) -> Option<Element<'_>> {
    list.cell().filter(|cell| cell.role() == Role::Cell)
}

/// In a grid that selects cells, a click on a row selects only one of them.
fn is_chosen(item: Element<'_>) -> bool {
    let row =
        item.ancestors().find(|above| above.extras().row.is_some()).filter(|_| item.is_cell());
    chain!([item], item.cells(), row).any(|own| own.is(State::Selected))
}

fn choose(driver: &mut Driver, item: &Selector, list: Option<&Found>) -> ActionResult {
    let needs = Needs::to(if list.is_some() { Action::Click } else { Action::Select });
    let mut was_invoked = false;
    let aimed = driver.perform(item, needs, |aimed| {
        let element = aimed.found.element();
        let is_in_drop_down = element.lineage().any(|above| above.role() == Role::ComboBox);
        match element.role() {
            // A second click would start editing, or undo the selection.
            _ if element.is(State::Selected) && !is_in_drop_down => Ok(Vec::new()),
            Role::MenuItem if element.is(State::Expanded) => Ok(Vec::new()),
            Role::MenuItem => Ok(vec![aimed.click()?]),
            Role::RadioButton if element.is(State::Checked) => Ok(Vec::new()),
            _ if element.is_cell() => Ok(vec![aimed.click()?]),
            _ if element.is(State::Selectable) => {
                let click = aimed.click();
                was_invoked = click.is_err();
                Ok(vec![click.unwrap_or(Operation::Invoke.into())])
            }
            // A library's menu may have any control for an item.
            Role::Button | Role::CheckBox | Role::Custom | Role::RadioButton if list.is_some() => {
                Ok(vec![aimed.click()?])
            }
            _ if list.is_some() => {
                Err(error!(UnsupportedAction, "the items of this list cannot be selected")
                    .hint(format!("xamine click {}", element.id())))
            }
            _ => Err(error!(InvalidArgument, "no item of {} was named", aimed.found.brief())
                .hint("add its text, --index N or --where Path=Value")),
        }
    })?;
    let chosen = aimed.found.element();
    driver.report.target = Some(chosen.summary());
    if was_invoked {
        driver
            .report
            .notes
            .push("its own controls fill it, so it was selected with no click".to_owned());
    }
    driver.confirm(chosen.id(), "selected", |element| {
        // A picker's wheel gives the container another item as it turns.
        let has_state = element.is(State::Selectable) || element.is_cell();
        let is_left_off = element.role() == Role::RadioButton && !element.is(State::Checked);
        (is_chosen(element) || !has_state || element.text() != chosen.text()) && !is_left_off
    })?;
    match chosen.ancestors().find(|above| above.extras().item_count.is_some()) {
        Some(own_list) if list.is_none() => match driver.reread(own_list.id())? {
            Some(own_list) => driver.confirm_sources(&own_list, ValueKind::Selection, None),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

fn close_popups(driver: &mut Driver, list: &Found) -> ActionResult {
    let Some(now) = driver.reread(list.id())? else { return Ok(()) };
    let open = now.element().subtree().find(|inner| {
        inner.is(State::Expanded)
            && matches!(inner.role(), Role::Button | Role::ComboBox | Role::Menu | Role::MenuItem)
    });
    let Some(open) = open else { return Ok(()) };
    let open = driver.app.element(open.id())?;
    driver.send(&open, vec![Operation::Collapse.into()])
}
