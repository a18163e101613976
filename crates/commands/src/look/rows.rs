//! The rows of a list or grid, read from its items.

use std::str::FromStr;

use xamine_driver::Found;
use xamine_protocol::ItemsCall;
use xamine_tree::{Ref, Summary};

use crate::{prelude::*, printing::table};

const MOST_ROWS: u32 = 10_000;
const ROWS_OF_AN_OPEN_RANGE: u32 = 100;

/// Both ends are included, as in an outline's `showing=0..17`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RowRange {
    first: u32,
    last: u32,
}

impl FromStr for RowRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let number = |text: &str, otherwise| {
            if text.is_empty() {
                Ok(otherwise)
            } else {
                text.trim().parse::<u32>().map_err(|_| "expected rows such as 0..20")
            }
        };
        let first = number(first, 0)?;
        let last = number(last, first.saturating_add(ROWS_OF_AN_OPEN_RANGE - 1))?;
        match last.checked_sub(first) {
            None => Err("the first row is after the last"),
            Some(MOST_ROWS..) => Err("at most 10000 rows can be read at once"),
            Some(_) => Ok(Self { first, last }),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rows {
    pub list: Summary,
    pub total_count: u32,
    pub headers: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    pub index: u32,
    pub cells: Vec<String>,
    pub selected: bool,
    /// How deep the row is, in a grid that shows a tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    /// A row has a ref only while it exists as an element.
    #[serde(rename = "ref")]
    pub id: Option<Ref>,
}

impl Rows {
    pub fn read(app: &mut App, list: &Found, range: RowRange) -> Result<Self> {
        if list.element().extras().item_count.is_none() {
            return Err(error!(UnsupportedAction, "{} has no rows", list.brief())
                .hint("name an element that the outline shows with items="));
        }
        let reply = app.call(ItemsCall {
            element: list.id(),
            start: range.first,
            count: range.last - range.first + 1,
            path: None,
        })?;
        let rows = reply.rows.into_iter().map(|row| Row {
            index: row.index,
            cells: row.cells,
            selected: row.selected,
            level: row.level,
            id: row.container.map(Ref),
        });
        Ok(Self {
            list: list.element().summary(),
            total_count: reply.total,
            headers: reply.headers,
            rows: rows.collect(),
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.list.to_string()];
        if self.rows.is_empty() {
            lines
                .push(format!("no rows there: it has {}", count(self.total_count as usize, "row")));
            return lines;
        }
        let header = chain(["row".to_owned()], self.headers.clone()).collect();
        let rows = self.rows.iter().map(|row| {
            let cells = row.cells.iter().map(|cell| {
                cell.char_indices()
                    .nth(120)
                    .map_or(cell.clone(), |(end, _)| format!("{}…", &cell[..end]))
            });
            let id = row.id.map(|id| id.to_string());
            let level = row.level.filter(|level| *level > 0).map(|level| format!("level={level}"));
            let notes = chain!(id, level, row.selected.then(|| "selected".to_owned())).join(" ");
            chain!([row.index.to_string()], cells, [notes]).collect()
        });
        lines.extend(table(chain([header], rows)));
        lines
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_range_is_ordered_and_bounded(text in "([0-9]{0,5}|4294967295)(\\.\\.)?[0-9]{0,5}") {
            if let Ok(RowRange { first, last }) = text.parse() {
                prop_assert!(first <= last && last - first < MOST_ROWS);
            }
        }
    }

    #[test]
    fn either_end_may_be_left_out() {
        let ends = |text: &str| text.parse::<RowRange>().map(|range| (range.first, range.last));
        assert_eq!(
            [ends("5..7"), ends("..7"), ends("5.."), ends("5")],
            [Ok((5, 7)), Ok((0, 7)), Ok((5, 104)), Ok((5, 5))]
        );
    }
}
