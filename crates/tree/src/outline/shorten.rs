//! Collapses what is more of the same.

use rustc_hash::{FxHashMap, FxHashSet};
use xamine_protocol::Role;

use super::{Facts, Outline, OutlineEntry};

/// A grouped table shows this many rows in all, and this many of one group.
const GROUPED_ROWS: usize = 6;
const ROWS_OF_A_GROUP: usize = 2;
const GROUPS: usize = 6;

#[derive(Debug, Clone, Copy, Default)]
pub struct OutlineLimits {
    pub depth: Option<usize>,
    /// The caller asked for this very element, so its own children are not collapsed.
    pub spare_top: bool,
    /// Collapse nothing.
    pub all: bool,
}

struct GroupedTable {
    /// One past its last entry.
    end: usize,
    /// How many more of its rows may show, unless all may.
    rows_left: Option<usize>,
}

#[expect(private_bounds, reason = "its methods are private too")]
impl<E: Facts> Outline<E> {
    pub(super) fn collapsed(&self, limits: OutlineLimits) -> Self {
        let ends = self.ends();
        let mut dropped = vec![false; self.entries.len()];
        let mut entries = Vec::new();
        let mut index = 0;
        let mut grouped: Option<GroupedTable> = None;
        while let Some(entry) = self.entries.get(index) {
            if dropped[index] {
                index = ends[index];
                continue;
            }
            let children = children(index, &ends);
            let is_spared = limits.all || (limits.spare_top && entry.depth == 0);
            grouped.take_if(|table| table.end <= index);
            if self.is_grouped(index, &ends) {
                grouped = Some(GroupedTable {
                    end: ends[index],
                    rows_left: if is_spared { None } else { Some(GROUPED_ROWS) },
                });
            }
            let omitted = if limits.depth.is_some_and(|depth| entry.depth >= depth) {
                children
            } else if is_spared {
                Vec::new()
            } else if let Some(table) = &mut grouped {
                self.beyond_budget(&children, &ends, table)
            } else {
                self.repeats(&entry.element, &children, &ends)
            };
            omitted.iter().for_each(|child| dropped[*child] = true);
            entries.push(OutlineEntry { omitted: omitted.len(), ..entry.clone() });
            index += 1;
        }
        Self { entries }
    }

    fn is_grouped(&self, index: usize, ends: &[usize]) -> bool {
        let holds_rows = |child: usize| {
            is_group(&self.entries[child].element)
                && self.entries[child..ends[child]].iter().any(|inner| inner.element.has_cells())
        };
        let table = &self.entries[index].element;
        // A report may show a group without its table.
        if index == 0 && holds_rows(0) {
            return true;
        }
        (table.role() == Role::DataGrid || table.has_columns())
            && children(index, ends).into_iter().any(holds_rows)
    }

    /// Every group keeps its header, so the first groups use up the rows that the table may show.
    fn beyond_budget(
        &self,
        children: &[usize],
        ends: &[usize],
        table: &mut GroupedTable,
    ) -> Vec<usize> {
        let Some(rows_left) = &mut table.rows_left else { return Vec::new() };
        let of_kind = |is: fn(&E) -> bool| {
            children.iter().copied().filter(move |child| is(&self.entries[*child].element))
        };
        let shown = of_kind(E::has_cells).count().min(ROWS_OF_A_GROUP).min(*rows_left);
        *rows_left -= shown;
        let mut omitted = self.past(of_kind(E::has_cells), shown, ends);
        omitted.extend(self.past(of_kind(is_group), GROUPS, ends));
        omitted
    }

    /// Leaves out the entries after the first few. The selection and the focus stay.
    fn past(
        &self,
        alike: impl IntoIterator<Item = usize>,
        keep: usize,
        ends: &[usize],
    ) -> Vec<usize> {
        let stands_out = |child: &usize| {
            self.entries[*child..ends[*child]]
                .iter()
                .any(|entry| entry.element.is_selected_or_focused())
        };
        let (marked, mut plain): (Vec<_>, Vec<_>) =
            alike.into_iter().skip(keep).partition(stands_out);
        plain.extend(marked.into_iter().skip(keep.max(ROWS_OF_A_GROUP)));
        plain
    }

    /// Plain rows that each lead with a button of their own text, as those of a navigation pane do.
    fn are_choices(&self, rows: &[usize], ends: &[usize]) -> bool {
        let mut seen = FxHashSet::default();
        rows.iter().all(|&row| {
            let mut inside = self.entries[row..ends[row]].iter().map(|entry| &entry.element);
            matches!(self.entries[row].element.role(), Role::None | Role::Button)
                && inside
                    .find(|own| own.role() == Role::Button)
                    .and_then(|own| own.text())
                    .is_some_and(|text| seen.insert(text))
        })
    }

    /// The children that are more of the same.
    fn repeats(&self, parent: &E, children: &[usize], ends: &[usize]) -> Vec<usize> {
        // A user chooses among the items of a menu, but only samples the rows of a table.
        let is_table = matches!(parent.role(), Role::List | Role::DataGrid)
            && !self.are_choices(children, ends);
        let is_drawing = |child: &usize| {
            ends[*child] == child + 1 && self.entries[*child].element.is_anonymous()
        };
        let mut kinds = FxHashMap::<_, Vec<usize>>::default();
        for &child in children {
            let element = &self.entries[child].element;
            if element.role() != Role::HeaderItem {
                // Numbered names, such as cell17, are repeats too.
                let stem = element
                    .name()
                    .map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_'));
                kinds.entry((element.type_name(), stem)).or_default().push(child);
            }
        }
        let mut omitted: Vec<usize> = Vec::new();
        for alike in kinds.into_values() {
            let (keep, tolerate) = if alike.iter().all(is_drawing) {
                (2, 4)
            } else if is_table && self.entries[alike[0]].element.level().is_none() {
                (5, 8)
            } else {
                (20, 40)
            };
            if alike.len() > tolerate {
                omitted.extend(self.past(alike, keep, ends));
            }
        }
        omitted
    }
}

fn children(index: usize, ends: &[usize]) -> Vec<usize> {
    std::iter::successors(Some(index + 1), |child| ends.get(*child).copied())
        .take_while(|child| *child < ends[index])
        .collect()
}

fn is_group(element: &impl Facts) -> bool {
    matches!(element.role(), Role::Expander | Role::TreeItem)
}
