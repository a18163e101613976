//! Finds an item among a list's data, where most items have no element.

use std::fmt;

use xamine_base::{
    Result, error,
    text::{count, did_you_mean, nearest, quote_short},
};
use xamine_protocol::{ElementId, ItemRow, ItemsCall, ItemsReply, REDACTED};

use crate::{
    app::{App, Attempt},
    target::Found,
};

const ROWS_AT_ONCE: u32 = 2000;

#[derive(Debug, Clone)]
pub enum ItemQuery {
    Text(String),
    Index(u32),
    /// The item whose text is this number, or else the one at this position.
    TextOrIndex(u32, String),
    Member {
        path: String,
        value: String,
    },
}

/// A part of the rows of a grid that shows a tree.
#[derive(Debug, Clone, Copy)]
pub enum Rows<'r> {
    All,
    Roots,
    ChildrenOf(&'r ItemRow),
}

impl Rows<'_> {
    fn pick(self, rows: Vec<ItemRow>) -> Vec<ItemRow> {
        let rows = rows.into_iter();
        match self {
            Self::All => rows.collect(),
            Self::Roots => rows.filter(|row| row.level == Some(0)).collect(),
            Self::ChildrenOf(parent) => rows
                .skip_while(|row| row.index <= parent.index)
                .take_while(|row| row.level > parent.level)
                .filter(|row| row.level == parent.level.map(|level| level + 1))
                .collect(),
        }
    }
}

impl fmt::Display for ItemQuery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(&quote_short(text, 80)),
            Self::Index(index) => write!(f, "at index {index}"),
            Self::TextOrIndex(index, text) => {
                write!(f, "with the text {} or at index {index}", quote_short(text, 80))
            }
            Self::Member { path, value } => write!(f, "where {path} is {}", quote_short(value, 80)),
        }
    }
}

impl ItemQuery {
    fn matches(&self, row: &ItemRow) -> bool {
        let is = |cell: &str, wanted: &str| {
            cell != REDACTED
                && (cell.trim() == wanted.trim()
                    || cell.trim() == wanted.trim().replacen('_', "", 1))
        };
        match self {
            Self::Text(text) | Self::TextOrIndex(_, text) => {
                row.cells.iter().any(|cell| is(cell, text))
                    || ["  ", " | "].iter().any(|between| is(&row.cells.join(between), text))
            }
            Self::Index(index) => row.index == *index,
            Self::Member { value, .. } => row.cells.iter().any(|cell| {
                let is_same_number =
                    cell.parse::<f64>().is_ok_and(|number| value.parse() == Ok(number));
                cell != REDACTED
                    && (cell == value
                        || is_same_number
                        || (matches!(cell.as_str(), "True" | "False")
                            && cell.eq_ignore_ascii_case(value)))
            }),
        }
    }

    pub fn find(&self, app: &mut App, list: &Found) -> Result<Attempt<ItemRow>> {
        self.find_among(app, list, Rows::All)
    }

    pub fn find_among(
        &self,
        app: &mut App,
        list: &Found,
        among: Rows<'_>,
    ) -> Result<Attempt<ItemRow>> {
        let ItemsReply { mut rows, mut total, members, .. } = self.read(app, list.id())?;
        if !matches!(among, Rows::All) {
            rows = among.pick(rows);
            total = rows.len() as u32;
        }
        let matching: Vec<_> = rows.iter().filter(|row| self.matches(row)).collect();
        let line =
            |row: &ItemRow| format!("{}: {}", row.index, quote_short(&row.cells.join("  "), 120));
        match matching.as_slice() {
            [only] => Ok(Attempt::Done((*only).clone())),
            [] if let Self::TextOrIndex(index, _) = self
                && let Some(row) = rows.get(*index as usize) =>
            {
                Ok(Attempt::Done(row.clone()))
            }
            [] => {
                if let Self::Member { path, .. } = self
                    && let Some(first) = path.split(['.', '[']).next()
                    && !first.is_empty()
                    && total > 0
                    && !members.iter().any(|member| member == first)
                {
                    let near = nearest(first, members.iter().map(String::as_str));
                    let error =
                        error!(ItemNotFound, "the items of {} have no {first}", list.brief());
                    return Err(error
                        .hint(did_you_mean(near, &format!("they have {}", members.join(", ")))));
                }
                let near = match self {
                    Self::Text(wanted) | Self::Member { value: wanted, .. } => {
                        nearest(wanted, rows.iter().flat_map(|row| &row.cells).map(String::as_str))
                    }
                    Self::Index(_) | Self::TextOrIndex(..) => None,
                };
                let items = count(total as usize, "item");
                let hint = did_you_mean(
                    near.map(|near| quote_short(near, 80)),
                    &format!("xamine snapshot {} --rows 0..", list.id()),
                );
                let mut error =
                    error!(ItemNotFound, "{} has no item {self} among its {items}", list.brief())
                        .hint(hint);
                if near.is_none() {
                    error = error.lines(rows.iter().take(5).map(line));
                }
                Ok(Attempt::NotYet(error))
            }
            several => {
                Err(error!(AmbiguousTarget, "{} has {} items {self}", list.brief(), several.len())
                    .lines(several.iter().take(5).map(|row| line(row)))
                    .hint("choose one with --index N or --where Path=Value"))
            }
        }
    }

    /// Returns a text that finds the same row wherever it is, unless the list is long or has none for it.
    pub fn text_of(app: &mut App, list: &Found, row: &ItemRow) -> Result<Option<String>> {
        let all =
            app.call(ItemsCall { element: list.id(), start: 0, count: ROWS_AT_ONCE, path: None })?;
        let is_unique = |text: &String| {
            let query = Self::Text(text.clone());
            !text.trim().is_empty()
                && all
                    .rows
                    .iter()
                    .filter(|other| query.matches(other))
                    .map(|own| own.index)
                    .eq([row.index])
        };
        let texts = row.cells.iter().cloned().chain([row.cells.join(" ")]);
        Ok(texts
            .filter(|text| {
                all.total <= ROWS_AT_ONCE && !text.contains(REDACTED) && !text.starts_with('{')
            })
            .find(is_unique))
    }

    fn read(&self, app: &mut App, element: ElementId) -> Result<ItemsReply> {
        let path = match self {
            Self::Index(index) => {
                return app.call(ItemsCall { element, start: *index, count: 1, path: None });
            }
            Self::Member { path, .. } => Some(path.clone()),
            Self::Text(_) | Self::TextOrIndex(..) => None,
        };
        let mut rows = Vec::new();
        loop {
            let start = rows.len() as u32;
            let reply =
                app.call(ItemsCall { element, start, count: ROWS_AT_ONCE, path: path.clone() })?;
            let is_last = reply.rows.len() < ROWS_AT_ONCE as usize;
            rows.extend(reply.rows);
            if is_last {
                return Ok(ItemsReply { rows, ..reply });
            }
        }
    }
}
