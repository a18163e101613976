//! Writes an outline as lines.

use std::fmt;

use itertools::{Itertools, chain};
use xamine_base::text::quote_short;
use xamine_protocol::Role;

use super::{Outline, OutlineEntry};
use crate::{Ref, Summary};

const HEADER_LIMIT: usize = 40;

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut path: Vec<&OutlineEntry> = Vec::new();
        let mut previous = None;
        let mut rest = self.entries.as_slice();
        loop {
            let depth = rest.first().map_or(0, |entry| entry.depth);
            while let Some(finished) = path.pop_if(|outer| outer.depth >= depth) {
                if finished.omitted > 0 {
                    let (indent, id) = (finished.depth * 2 + 2, lister(finished, &path));
                    writeln!(
                        f,
                        "{:indent$}... {} more: xamine snapshot {id}",
                        "", finished.omitted
                    )?;
                }
            }
            let Some(entry) = rest.first() else { return Ok(()) };
            write!(f, "{:indent$}", "", indent = depth * 2)?;
            // Once one header has a line of its own, the others do too.
            let is_first = previous.is_none_or(|earlier: &OutlineEntry| {
                earlier.element.role != Role::HeaderItem && earlier.depth <= depth
            });
            let headers = if is_first { plain_headers(rest) } else { &[] };
            previous = Some(entry);
            if let Some(grid) =
                path.last().filter(|grid| !grid.element.columns.is_empty() && !headers.is_empty())
            {
                writeln!(f, "columns {}", header_line(&grid.element.columns, headers))?;
                rest = &rest[headers.len()..];
            } else {
                writeln!(f, "{}", entry.element)?;
                path.push(entry);
                rest = &rest[1..];
            }
        }
    }
}

/// A row that is put under another is not inside it, so only its grid can list it.
fn lister(entry: &OutlineEntry, path: &[&OutlineEntry]) -> Ref {
    let lineage = [entry].into_iter().chain(path.iter().rev().copied());
    lineage.map(|own| &own.element).find(|own| own.level.is_none()).unwrap_or(&entry.element).id
}

/// Returns the headers at the start, unless one of them has something in it, such as a filter box.
fn plain_headers(entries: &[OutlineEntry]) -> &[OutlineEntry] {
    let depth = entries[0].depth;
    let is_header = |entry: &&OutlineEntry| {
        entry.depth == depth
            && entry.element.role == Role::HeaderItem
            && entry.element.column.is_some()
    };
    let count = entries.iter().take_while(is_header).count();
    if entries.get(count).is_some_and(|next| next.depth > depth) { &[] } else { &entries[..count] }
}

/// A column that is out of view may have no header yet, and so no ref.
fn header_line(columns: &[String], headers: &[OutlineEntry]) -> String {
    let mut headers = headers.iter().map(|header| &header.element).collect_vec();
    let described = columns.iter().map(|column| {
        let Some(place) = headers.iter().position(|header| header.column.as_ref() == Some(column))
        else {
            return quote_short(column, HEADER_LIMIT);
        };
        let Summary { id, states, text, .. } = headers.remove(place);
        let shown = text.as_ref().filter(|text| *text != column);
        let words = chain!(
            [quote_short(column, HEADER_LIMIT), id.to_string()],
            shown.map(|text| format!("text={}", quote_short(text, HEADER_LIMIT))),
            states.iter().map(ToString::to_string)
        );
        words.format(" ").to_string()
    });
    described.format(" | ").to_string()
}
