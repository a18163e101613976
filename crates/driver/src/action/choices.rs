//! Finds an item among the elements of a control that has no list of items to ask, such as a navigation pane.

use itertools::chain;
use xamine_base::{
    prelude::*,
    text::{did_you_mean, nearest, quote_short},
};
use xamine_protocol::{ElementId, REDACTED, Role};
use xamine_tree::Element;

use super::items::ItemQuery;
use crate::app::Attempt;

const ITEMS_LISTED: usize = 8;

impl ItemQuery {
    pub fn find_element(&self, container: Element<'_>) -> Result<Attempt<ElementId>> {
        let items = items(container);
        let with_text = |wanted: &str| {
            let wanted = [wanted.trim().to_owned(), wanted.trim().replacen('_', "", 1)];
            items
                .iter()
                .filter(|item| texts(**item).iter().any(|own| wanted.contains(own)))
                .collect_vec()
        };
        let at = |index: u32| Vec::from_iter(items.get(index as usize));
        let mut matching = match self {
            Self::Text(text) => with_text(text),
            Self::Index(index) => at(*index),
            Self::TextOrIndex(index, text) => Some(with_text(text))
                .filter(|found| !found.is_empty())
                .unwrap_or_else(|| at(*index)),
            Self::Member { .. } => {
                return Err(error!(
                    UnsupportedAction,
                    "{} has no list of data to search",
                    container.brief()
                )
                .hint("name the item by its text, or select '[DataContext.Id=7]' itself"));
            }
        };
        // A wrapper has the text of the item in it.
        if matching.iter().any(|item| item.is_choice()) {
            matching.retain(|item| item.is_choice());
        }
        let name = container.brief();
        match matching.as_slice() {
            [only] => Ok(Attempt::Done(only.id())),
            [] => {
                let known = items.iter().flat_map(|item| texts(*item)).collect_vec();
                let near = match self {
                    Self::Text(wanted) => nearest(wanted, known.iter().map(String::as_str)),
                    _ => None,
                };
                let error = error!(
                    ItemNotFound,
                    "{name} has no item {self} among the {} that exist as elements",
                    items.len()
                );
                let hint = did_you_mean(
                    near.map(|near| quote_short(near, 80)),
                    "scroll to it, or name the item that opens it first, as in 'Parent > Item'",
                );
                let listed = items.iter().take(if near.is_none() { ITEMS_LISTED } else { 0 });
                Ok(Attempt::NotYet(error.lines(listed.map(|item| item.brief())).hint(hint)))
            }
            several => Err(error!(AmbiguousTarget, "{name} has {} items {self}", several.len())
                .lines(several.iter().take(ITEMS_LISTED).map(|item| item.brief()))
                .hint("select one of these refs")),
        }
    }
}

/// A library's menu may have buttons or plain controls for its rows.
fn items(container: Element<'_>) -> Vec<Element<'_>> {
    let is_item = |inner: &Element<'_>| {
        inner.is_choice()
            || (inner.extras().row.is_some()
                && matches!(inner.role(), Role::Button | Role::CheckBox | Role::Custom) && !texts(*inner).is_empty())
    };
    container
        .subtree()
        .skip(1)
        .filter(|inner| inner.is_visible() && !inner.is_template_part() && is_item(inner))
        .collect()
}

fn texts(item: Element<'_>) -> Vec<String> {
    let mut pieces = item.text_pieces();
    // A control with no role does not own the text in it.
    if pieces.is_empty() {
        let drawn = item.subtree().filter(|inner| inner.role() == Role::Text && inner.is_visible());
        pieces.extend(drawn.flat_map(Element::text_pieces).next());
    }
    let extras = item.extras();
    let others = [&extras.label, &extras.tip, &extras.icon].into_iter().flatten().cloned();
    let all = chain!(pieces.into_iter().map(str::to_owned), item.text(), others);
    all.filter(|text| !text.contains(REDACTED)).collect()
}
