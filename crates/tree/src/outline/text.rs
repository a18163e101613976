//! Writes an outline as lines.

use std::fmt;

use itertools::Itertools;
use xamine_base::text::quote_short;
use xamine_protocol::Role;

use super::{Outline, OutlineEntry};
use crate::{Ref, Summary};

const HEADER_LIMIT: usize = 40;

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut path: Vec<&OutlineEntry> = Vec::new();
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
            let grid =
                path.last().map(|grid| &grid.element).filter(|grid| !grid.columns.is_empty());
            let headers = grid.map_or(0, |_| plain_headers(rest));
            if let Some(grid) = grid.filter(|_| headers > 0) {
                let is_last = !rest[headers..]
                    .iter()
                    .take_while(|next| next.depth >= depth)
                    .any(|next| next.depth == depth && is_header(next));
                let note = if is_last {
                    out_of_view(grid, &self.entries[..self.entries.len() - rest.len() + headers])
                } else {
                    String::new()
                };
                writeln!(f, "{}{note}", header_line(&rest[..headers]))?;
                rest = &rest[headers..];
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

/// Counts the headers at the start that have nothing in them, such as a filter box.
fn plain_headers(entries: &[OutlineEntry]) -> usize {
    let depth = entries[0].depth;
    let is_plain = |(index, entry): &(usize, &OutlineEntry)| {
        entry.depth == depth
            && is_header(entry)
            && entries.get(index + 1).is_none_or(|next| next.depth <= depth)
    };
    entries.iter().enumerate().take_while(is_plain).count()
}

fn header_line(headers: &[OutlineEntry]) -> String {
    let shown = headers.iter().map(|header| {
        let Summary { id, states, column, .. } = &header.element;
        let caption = header.element.caption().or(column.as_deref()).unwrap_or_default();
        let words = [quote_short(caption, HEADER_LIMIT), id.to_string()];
        words.into_iter().chain(states.iter().map(ToString::to_string)).join(" ")
    });
    format!("columns {}", shown.format(" | "))
}

/// `written` ends with the grid's last header.
fn out_of_view(grid: &Summary, written: &[OutlineEntry]) -> String {
    let in_grid = written.iter().rev().take_while(|entry| entry.element.id != grid.id);
    match grid.columns.len().saturating_sub(in_grid.filter(|entry| is_header(entry)).count()) {
        0 => String::new(),
        more => format!(" | ... {more} more: xamine snapshot {} --rows 0..", grid.id),
    }
}

fn is_header(entry: &OutlineEntry) -> bool {
    entry.element.role == Role::HeaderItem
}
