use xamine_driver::{
    Attempt, Found,
    action::{ActionReport, ActionResult, Driver, ItemQuery, Needs, Stop, ValueKind},
};
use xamine_protocol::{
    ElementId, ItemRow, ItemsCall, Operation, RevealItemStep, Role, State, Step,
};
use xamine_tree::Action;

use super::{ActionOptions, drive, expand::expand, wait_until_ready};
use crate::prelude::*;

/// Choose an item of a list, grid, combo box, tab control, tree or menu.
///
/// The item is found in the list's data, scrolled to and clicked, so it need not be on screen. A path
/// such as "File > Recent" goes through menus and trees. With no item, the target itself is selected.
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
            let list = wait_until_ready(driver, &self.target, Needs::to(Action::Select))?.found;
            if list.element().extras().item_count.is_none() {
                return Err(error!(UnsupportedAction, "{} has no items", list.brief())
                    .hint("leave out the item to select the target itself")
                    .into());
            }
            // A dry run stops at its first input, which may only open the list.
            if cx.rules.is_dry_run {
                next_item(driver, &list, &query)?;
            }
            let chosen = follow(driver, &list, query);
            // A drop-down or menu that was opened in vain would block the next action.
            if matches!(chosen, Err(Stop::Failed(_))) && !list.element().is(State::Expanded) {
                _ = close_popups(driver, &list);
            }
            chosen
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

pub(super) fn follow(driver: &mut Driver, root: &Found, mut query: ItemQuery) -> ActionResult {
    let mut list = driver.app.element(root.id())?;
    loop {
        if list.element().is(State::Expandable) {
            expand(driver, &Selector::of(list.id()))?;
        }
        let (row, rest) = next_item(driver, &list, &query)?;
        if matches!(query, ItemQuery::Index(_) | ItemQuery::TextOrIndex(..)) {
            journal_by_identity(driver, &list, &row)?;
        }
        let container = realize(driver, &list, &row)?;
        let Some(rest) = rest else {
            choose(driver, &Selector::of(container), Some(root))?;
            confirm_in_closed_list(driver, &list, &row)?;
            return driver.confirm_sources(root, ValueKind::Selection, None);
        };
        (list, query) = (driver.app.element(container)?, ItemQuery::Text(rest));
    }
}

/// An item that was chosen by its position is replayed by its text, where that finds it.
fn journal_by_identity(driver: &mut Driver, list: &Found, row: &ItemRow) -> Result<()> {
    let text = ItemQuery::text_of(&mut driver.app, list, row)?;
    if text.is_none() {
        driver.entry.mark_positional();
    }
    let index = text.is_none().then_some(row.index);
    let arguments = Arguments::default().setting("item", text).setting("index", index);
    driver.entry.restate(Select::NAME, &["item", "index"], arguments);
    Ok(())
}

/// Returns the item, and what is left of the path. An item's own text may hold a `>`.
fn next_item(
    driver: &mut Driver,
    list: &Found,
    query: &ItemQuery,
) -> Result<(ItemRow, Option<String>)> {
    let is_nested =
        matches!(list.element().role(), Role::Menu | Role::MenuItem | Role::Tree | Role::TreeItem);
    let path = match query {
        ItemQuery::Text(text) if is_nested => text.split_once('>'),
        _ => None,
    };
    driver.app.reset_deadline();
    driver.app.retry(|app| {
        Ok(match (query.find(app, list)?, path) {
            (Attempt::NotYet(_), Some((first, rest))) => ItemQuery::Text(first.trim().to_owned())
                .find(app, list)?
                .map(|row| (row, Some(rest.trim().to_owned()))),
            (whole, _) => whole.map(|row| (row, None)),
        })
    })
}

fn realize(driver: &mut Driver, list: &Found, row: &ItemRow) -> ActionResult<ElementId> {
    if let Some(container) = row.container {
        return Ok(container);
    }
    driver.send(list, vec![Step::RevealItem(RevealItemStep { index: row.index })])?;
    let missing =
        || error!(OutcomeNotReached, "{} did not show its item {}", list.brief(), row.index);
    Ok(driver.app.retry(|app| {
        let container = reread_row(app, list, row)?.and_then(|now| now.container);
        Ok(container.map_or_else(|| Attempt::NotYet(missing()), Attempt::Done))
    })?)
}

fn reread_row(app: &mut App, list: &Found, row: &ItemRow) -> Result<Option<ItemRow>> {
    let call = ItemsCall { element: list.id(), start: row.index, count: 1, path: None };
    Ok(app.call(call)?.rows.pop())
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
            _ if element.is(State::Selectable) => {
                let click = aimed.click();
                was_invoked = click.is_err();
                Ok(vec![click.unwrap_or(Operation::Invoke.into())])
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
        element.is(State::Selected)
            || !element.is(State::Selectable)
            || element.text() != chosen.text()
    })?;
    match chosen.ancestors().find(|above| above.extras().item_count.is_some()) {
        Some(own_list) if list.is_none() => match driver.reread(own_list.id())? {
            Some(own_list) => driver.confirm_sources(&own_list, ValueKind::Selection, None),
            None => Ok(()),
        },
        _ => Ok(()),
    }
}

/// A drop-down takes its items off the screen as it closes, so only its data can tell.
fn confirm_in_closed_list(driver: &mut Driver, list: &Found, row: &ItemRow) -> Result<()> {
    if list.element().role() == Role::ComboBox
        && driver.reread(list.id())?.is_some()
        && let Some(now) = reread_row(&mut driver.app, list, row)?
        && !now.selected
        && now.cells == row.cells
    {
        return Err(error!(OutcomeNotReached, "{} did not keep the item selected", list.brief())
            .hint("the app may have refused it: xamine snapshot"));
    }
    Ok(())
}

fn close_popups(driver: &mut Driver, list: &Found) -> ActionResult {
    let Some(now) = driver.reread(list.id())? else { return Ok(()) };
    let open = now.element().subtree().find(|inner| {
        inner.is(State::Expanded) && matches!(inner.role(), Role::ComboBox | Role::MenuItem)
    });
    let Some(open) = open else { return Ok(()) };
    let open = driver.app.element(open.id())?;
    driver.send(&open, vec![Operation::Collapse.into()])
}
