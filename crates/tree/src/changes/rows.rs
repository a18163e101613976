//! The changes that are particular to the rows of a table.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xamine_base::text::{quote_difference, quote_short};
use xamine_protocol::Role;

use super::{Change, ChangeKind, FieldChange, ORDER_SHOWN, is_table};
use crate::{Field, Outline, OutlineEntry, Ref, ShownState, Summary};

/// When fewer rows than this have been replaced, each is reported.
const FEWEST_REPLACED: usize = 4;
const FIRST_ROWS_SHOWN: usize = 3;

/// Compares the cells of the columns that are in view both times, apart from those that were already changing.
pub(super) fn changed_cells(before: &Summary, after: &Summary) -> Vec<FieldChange> {
    let mut earlier = before.cells.iter().collect_vec();
    let changes = after.cells.iter().filter_map(|cell| {
        // Two columns may have one name.
        let was = earlier.remove(earlier.iter().position(|own| own.column == cell.column)?);
        let [before, after] = quote_difference(&was.text, &cell.text, 120);
        let column = Some(cell.column.clone());
        (was.text != cell.text && !was.changes_by_itself).then_some(FieldChange {
            field: Field::Cell,
            column,
            before,
            after,
        })
    });
    changes.collect()
}

/// A table that has as many items as before, and others of them in its rows.
pub(super) struct Reordering<'o> {
    before: Vec<&'o OutlineEntry>,
    after: Vec<&'o OutlineEntry>,
    /// The rows of both, and the groups that they are in.
    parts: Vec<Ref>,
}

impl<'o> Reordering<'o> {
    /// Each slice is a table's entry with all that is in it.
    pub(super) fn between(before: &'o [OutlineEntry], after: &'o [OutlineEntry]) -> Option<Self> {
        let (was, is) = (&before.first()?.element, &after.first()?.element);
        if !is_table(is) || was.items != is.items || before[0].changes_by_itself {
            return None;
        }
        let (old, new) = (rows(before), rows(after));
        let by_number: FxHashMap<_, _> =
            old.iter().map(|row| (row.element.row, &row.element)).collect();
        let is_replaced = |row: &&&OutlineEntry| {
            by_number.get(&row.element.row).is_some_and(|earlier| {
                earlier.id != row.element.id && caption(earlier) != caption(&row.element)
            })
        };
        let replaced = new.iter().filter(is_replaced).count();
        let is_sorted_anew = !sorts(before).eq(sorts(after));
        if !is_sorted_anew && replaced < FEWEST_REPLACED {
            return None;
        }
        let is_part = |entry: &&OutlineEntry| {
            entry.element.row.is_some()
                || matches!(entry.element.role, Role::Expander | Role::TreeItem)
                // A group may have a plain text for its header.
                || (entry.element.role == Role::Text && entry.element.name.is_none())
        };
        let parts = before[1..].iter().chain(&after[1..]).filter(is_part).map(|own| own.element.id);
        Some(Self { before: old, after: new, parts: parts.collect() })
    }

    pub(super) fn ids(self) -> Vec<Ref> {
        self.parts
    }

    pub(super) fn order(&self) -> FieldChange {
        let listed = |rows: &[&OutlineEntry]| {
            let first = rows.iter().take(ORDER_SHOWN).map(|row| {
                let cell = row
                    .element
                    .cells
                    .iter()
                    .map(|cell| cell.text.as_str())
                    .find(|text| text.chars().any(char::is_alphanumeric) && *text != "[x]");
                let text = cell.or(row.element.text.as_deref());
                text.map_or(row.element.id.to_string(), |text| quote_short(text, 30))
            });
            first.format(", ").to_string()
        };
        FieldChange {
            field: Field::Order,
            column: None,
            before: listed(&self.before),
            after: listed(&self.after),
        }
    }

    /// Reports the first rows, if they have new refs.
    pub(super) fn first_rows(&self) -> Vec<Change> {
        let is_new =
            |row: &&&OutlineEntry| self.before.iter().all(|old| old.element.id != row.element.id);
        let new = self.after.iter().filter(is_new).collect_vec();
        let appeared = |row: &&&OutlineEntry| {
            let outline = Outline { entries: vec![OutlineEntry { depth: 0, ..(**row).clone() }] };
            Change { outline: Some(outline), ..Change::new(ChangeKind::Appeared, row) }
        };
        let mut changes = new.iter().take(FIRST_ROWS_SHOWN).map(appeared).collect_vec();
        if let Some(last) = changes.last_mut() {
            last.more_rows = new.len().checked_sub(FIRST_ROWS_SHOWN).filter(|more| *more > 0);
        }
        changes
    }
}

/// Lists a table's own rows in their order, through its groups, and without those of the lists in them.
fn rows(table: &[OutlineEntry]) -> Vec<&OutlineEntry> {
    let mut inside = usize::MAX;
    let own = table[1..].iter().filter(|entry| {
        if entry.depth > inside {
            return false;
        }
        inside = if entry.element.items.is_some() { entry.depth } else { usize::MAX };
        entry.element.row.is_some()
    });
    own.sorted_by_key(|row| row.element.row).collect()
}

fn caption(row: &Summary) -> (&Option<String>, &[crate::CellSummary]) {
    (&row.text, &row.cells)
}

fn sorts(table: &[OutlineEntry]) -> impl Iterator<Item = (&Option<String>, bool)> {
    let headers =
        table.iter().filter(|entry| entry.depth == table[0].depth + 1).map(|entry| &entry.element);
    headers
        .filter(|header| header.has(ShownState::Ascending) || header.has(ShownState::Descending))
        .map(|header| (&header.column, header.has(ShownState::Ascending)))
}
