//! Finds the item that `select` names, one step of its path at a time.

use xamine_driver::{
    Attempt, Found,
    action::{ActionResult, Driver, ItemQuery, Needs, Rows, ValueKind},
};
use xamine_protocol::{ElementId, ItemRow, ItemsCall, RevealItemStep, Role, State, Step};
use xamine_tree::{Action, Element};

use super::{Select, choose, edited_cell};
use crate::{act::expand::expand, prelude::*};

pub(super) enum Item {
    /// It was found in the list's data, and need not have an element.
    Row(ItemRow),
    Element(ElementId),
}

pub(in crate::act) fn follow(
    driver: &mut Driver,
    root: &Found,
    mut query: ItemQuery,
) -> ActionResult {
    let mut list = driver.app.element(root.id())?;
    // A grid that shows a tree has the rows of all levels in one list.
    let mut branch: Option<ItemRow> = None;
    loop {
        if branch.is_none() && list.element().is(State::Expandable) {
            expand(driver, &Selector::of(list.id()))?;
        }
        let (item, rest) = next_item_under(driver, &list, branch.as_ref(), &query)?;
        let container = match &item {
            Item::Row(row) => {
                if matches!(query, ItemQuery::Index(_) | ItemQuery::TextOrIndex(..)) {
                    journal_by_identity(driver, &list, row)?;
                }
                realize(driver, &list, row)?
            }
            Item::Element(id) => {
                if matches!(query, ItemQuery::Index(_)) {
                    driver.entry.mark_positional();
                }
                *id
            }
        };
        let container = driver.app.element(container)?;
        let Some(rest) = rest else {
            choose(driver, &Selector::of(choice_in(container.element()).id()), Some(root))?;
            if let Item::Row(row) = &item {
                confirm_in_closed_list(driver, &list, row)?;
            }
            if edited_cell(root.element()).is_some() {
                return Ok(());
            }
            return driver.confirm_sources(root, ValueKind::Selection, None);
        };
        query = ItemQuery::Text(rest);
        match item {
            Item::Row(row) if row.level.is_some() => {
                if container.element().is(State::Expandable) {
                    expand(driver, &Selector::of(container.id()))?;
                }
                branch = Some(row);
            }
            _ => {
                open_by_click(driver, container.element())?;
                list = container;
            }
        }
    }
}

/// A plain list wraps each item in a presenter, and the control in it is what can be selected.
fn choice_in(container: Element<'_>) -> Element<'_> {
    let inner = container.children().filter(|inner| inner.is_choice()).exactly_one().ok();
    inner.filter(|_| container.role() == Role::None).unwrap_or(container)
}

/// A library's item may open a submenu and say so in no property.
fn open_by_click(driver: &mut Driver, item: Element<'_>) -> ActionResult {
    let is_open = item.subtree().any(|inner| inner.role() == Role::Popup);
    if item.is(State::FromLibrary)
        && item.role() == Role::Custom
        && !item.is(State::Expandable)
        && !is_open
    {
        driver.perform(&Selector::of(item.id()), Needs::to(Action::Click), |aimed| {
            Ok(vec![aimed.click()?])
        })?;
    }
    Ok(())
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

pub(super) fn next_item(
    driver: &mut Driver,
    list: &Found,
    query: &ItemQuery,
) -> Result<(Item, Option<String>)> {
    next_item_under(driver, list, None, query)
}

/// Returns the item, and what is left of the path. An item's own text may hold a `>`.
fn next_item_under(
    driver: &mut Driver,
    list: &Found,
    branch: Option<&ItemRow>,
    query: &ItemQuery,
) -> Result<(Item, Option<String>)> {
    let element = list.element();
    let has_levels =
        element.subtree().any(|row| row.role() == Role::DataItem && row.extras().level.is_some());
    let is_flat =
        matches!(element.role(), Role::ComboBox | Role::DataGrid | Role::List | Role::Tab)
            && !has_levels
            && !element.is(State::FromLibrary);
    let path = match query {
        ItemQuery::Text(text) if !is_flat => text.split_once('>'),
        _ => None,
    };
    let among = |otherwise| branch.map_or(otherwise, Rows::ChildrenOf);
    driver.app.reset_deadline();
    driver.app.retry(|app| {
        Ok(match (find(app, list, query, among(Rows::All))?, path) {
            (Attempt::NotYet(_), Some((first, rest))) => {
                let rows = among(if has_levels { Rows::Roots } else { Rows::All });
                find(app, list, &ItemQuery::Text(first.trim().to_owned()), rows)?
                    .map(|item| (item, Some(rest.trim().to_owned())))
            }
            (whole, _) => whole.map(|item| (item, None)),
        })
    })
}

/// A library's list may hold items whose text only their elements show.
fn find(app: &mut App, list: &Found, query: &ItemQuery, among: Rows<'_>) -> Result<Attempt<Item>> {
    let among_elements = |app: &mut App| {
        Ok::<_, Error>(query.find_element(app.element(list.id())?.element())?.map(Item::Element))
    };
    if list.element().extras().item_count.is_none() {
        return among_elements(app);
    }
    let in_data = query.find_among(app, list, among)?.map(Item::Row);
    let is_custom = list
        .element()
        .subtree()
        .any(|inner| inner.is(State::FromLibrary) || inner.role() == Role::Custom);
    if matches!((&in_data, query), (Attempt::NotYet(_), ItemQuery::Text(_)))
        && is_custom
        && matches!(among, Rows::All)
        && let Attempt::Done(item) = among_elements(app)?
    {
        return Ok(Attempt::Done(item));
    }
    Ok(in_data)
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
