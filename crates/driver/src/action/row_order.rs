//! Tells how the rows of a list have changed, so that a recording checks the order only where an action made it.

use itertools::Itertools;
use xamine_base::text::quote;
use xamine_protocol::{REDACTED, Role};
use xamine_tree::{Element, is_data_row};

const ROWS_CHECKED: usize = 10;
const TEXTS_OF_A_ROW: usize = 2;

#[derive(Debug, PartialEq)]
pub enum RowChange {
    /// Rows came or went, and the others kept their order.
    Membership,
    /// The same items are there, and others of them are in view.
    Scrolled,
    /// The list has other items, of which only some are in view.
    Refilled,
    /// It holds a test for each of the first rows, such as `[row=0]:has(text="Ann")`.
    Reordered(Vec<String>),
}

struct Row<'t> {
    number: u32,
    texts: Vec<&'t str>,
}

impl RowChange {
    pub fn between(before: Element<'_>, after: Element<'_>) -> Self {
        let (old, new) = (rows(before), rows(after));
        let (was, is) = (before.summary(), after.summary());
        let former_places = new.iter().filter_map(|row| {
            old.iter()
                .filter(|earlier| earlier.texts == row.texts)
                .exactly_one()
                .ok()
                .map(|earlier| earlier.number)
        });
        let newcomers =
            new.iter().filter(|row| old.iter().all(|earlier| earlier.texts != row.texts)).count();
        let has_other_place = |row: &&Row<'_>| {
            old.iter().any(|earlier| earlier.number == row.number && earlier.texts != row.texts)
        };
        let is_rewritten = was.items == is.items && new.iter().filter(has_other_place).count() > 1;
        let growth = is.items.unwrap_or(0).abs_diff(was.items.unwrap_or(0)) as usize;
        if !former_places.is_sorted() || is_rewritten {
            let first =
                new.iter().filter(|row| is.showing.is_none_or(|(start, _)| row.number >= start));
            Self::Reordered(first.take(ROWS_CHECKED).filter_map(Row::test).collect())
        } else if was.items == is.items && was.showing != is.showing {
            Self::Scrolled
        } else if is.showing.is_some() && growth > 1 && newcomers > 0 {
            Self::Refilled
        } else {
            Self::Membership
        }
    }
}

/// Lists the visible rows in their order, without those of the lists inside them.
fn rows(list: Element<'_>) -> Vec<Row<'_>> {
    let list_of = |row: Element<'_>| {
        row.ancestors().find(|above| above.extras().item_count.is_some()).map(Element::id)
    };
    let own = list
        .subtree()
        .skip(1)
        .filter(|row| is_data_row(*row) && row.is_visible() && list_of(*row) == Some(list.id()));
    let rows = own.filter_map(|row| {
        let blocks = row.subtree().filter(|inner| {
            inner.role() == Role::Text && inner.is_visible() && !inner.is_template_part()
        });
        let texts =
            blocks.flat_map(Element::text_pieces).filter(|text| !text.contains(REDACTED)).collect();
        Some(Row { number: row.extras().row?, texts })
    });
    rows.sorted_by_key(|row| row.number).collect()
}

impl Row<'_> {
    fn test(&self) -> Option<String> {
        let texts = self
            .texts
            .iter()
            .take(TEXTS_OF_A_ROW)
            .map(|text| format!(":has(text={})", quote(text)))
            .join("");
        (!texts.is_empty()).then(|| format!("[row={}]{texts}", self.number))
    }
}
