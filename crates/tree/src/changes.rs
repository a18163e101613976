//! What an action changed on screen: the difference between two outlines.

mod rows;
mod text;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;
use xamine_base::text::{quote_difference, quote_short};
use xamine_protocol::Role;

use crate::{Field, Outline, OutlineEntry, OutlineLimits, Ref, ShownState, Summary};

/// A row that comes into a list is sampled, like the rows of an outline.
const NEW_ROWS_SHOWN: usize = 5;
const ORDER_SHOWN: usize = 4;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub kind: ChangeKind,
    pub element: Summary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<FieldChange>,
    /// The outline of an element that appeared.
    pub outline: Option<Outline>,
    /// For a row, how many more rows appeared in the same list.
    pub more_rows: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ChangeKind {
    Appeared,
    Disappeared,
    Changed,
}

/// Both values are written as an outline writes them.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct FieldChange {
    pub field: Field,
    /// The column of a cell that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    pub before: String,
    pub after: String,
}

/// Leaves out the text and values of elements that were already changing, such as a clock.
pub fn changes(before: &Outline, after: &Outline) -> Vec<Change> {
    let (old, new) = (by_id(before), by_id(after));
    let mut changes = Vec::new();
    let mut last_row_change: FxHashMap<Option<Ref>, (usize, usize)> = FxHashMap::default();
    // The rows of a table that was put in another order are reported as that, and not one by one.
    let mut reordered = FxHashSet::default();
    let old_ends = before.ends();
    // One past the last entry in a container that became enabled or disabled. Its line says so for all in it.
    let mut inherits_until = 0;
    visit(after, |entry, parent, subtree| {
        if reordered.contains(&entry.element.id) {
            return false;
        }
        if let Some(&index) = old.get(&entry.element.id) {
            let earlier = &before.entries[index];
            let mut fields =
                changed_fields(&earlier.element, &entry.element, earlier.changes_by_itself);
            let place = new[&entry.element.id];
            if place < inherits_until {
                fields.retain(|own| own.field != Field::Enabled);
            } else if entry.element.role != Role::Window
                && fields.iter().any(|own| own.field == Field::Enabled)
            {
                inherits_until = place + subtree.len();
            }
            let reordering =
                rows::Reordering::between(&before.entries[index..old_ends[index]], subtree);
            match &reordering {
                Some(reordering) => {
                    fields.extend(Some(reordering.order()).filter(|own| own.before != own.after))
                }
                None => fields.extend(changed_order(subtree, before, &old)),
            }
            if !fields.is_empty() {
                changes.push(Change { fields, ..Change::new(ChangeKind::Changed, entry) });
            }
            if let Some(reordering) = reordering {
                changes.extend(reordering.first_rows());
                reordered.extend(reordering.ids());
            }
            return true;
        }
        if is_around_known(subtree, &old) {
            let mut earlier = entry.element.clone();
            earlier.scroll = None;
            let fields = changed_fields(&earlier, &entry.element, false);
            if !fields.is_empty() {
                changes.push(Change { fields, ..Change::new(ChangeKind::Changed, entry) });
            }
            return true;
        }
        if entry.comes_and_goes {
            return false;
        }
        if (parent.is_some_and(is_table) || !entry.element.cells.is_empty())
            && entry.element.row.is_some()
        {
            let (seen, last) = last_row_change.entry(parent.map(|parent| parent.id)).or_default();
            *seen += 1;
            if *seen > NEW_ROWS_SHOWN {
                *changes[*last].more_rows.get_or_insert(0) += 1;
                return false;
            }
            *last = changes.len();
        }
        let entries = subtree
            .iter()
            .map(|inner| OutlineEntry { depth: inner.depth - entry.depth, ..inner.clone() });
        let outline = Outline { entries: entries.collect() }.shortened(OutlineLimits::default());
        changes.push(Change { outline: Some(outline), ..Change::new(ChangeKind::Appeared, entry) });
        false
    });
    // A grouped grid says that it has scrolled on its own line, and its rows are further in.
    let mut explained_until = 0;
    visit(before, |entry, parent, subtree| {
        let index = old[&entry.element.id];
        if !entry.element.columns.is_empty()
            && new
                .get(&entry.element.id)
                .is_some_and(|now| explains_lost_rows(&entry.element, &after.entries[*now].element))
        {
            explained_until = explained_until.max(index + subtree.len());
        }
        if reordered.contains(&entry.element.id) {
            return false;
        }
        if new.contains_key(&entry.element.id) || is_around_known(subtree, &new) {
            return true;
        }
        let is_explained = parent.is_some_and(|parent| {
            new.get(&parent.id)
                .is_some_and(|now| explains_lost_rows(parent, &after.entries[*now].element))
        });
        let is_explained = is_explained || (index < explained_until && entry.element.row.is_some());
        if !is_explained && !entry.comes_and_goes {
            changes.push(Change::new(ChangeKind::Disappeared, entry));
        }
        false
    });
    without_redrawing(changes)
}

/// A scroll viewer has a line only while it scrolls, and a plain row only while it has several things in it. Such a
/// container has not come or gone if the other outline has some of its content.
fn is_around_known(subtree: &[OutlineEntry], other: &FxHashMap<Ref, usize>) -> bool {
    let Summary { role, name, .. } = &subtree[0].element;
    matches!(role, Role::ScrollViewer | Role::None)
        && name.is_none()
        && subtree[1..].iter().any(|inner| other.contains_key(&inner.element.id))
}

/// A control that draws through elements of its own replaces them as it pleases.
fn without_redrawing(mut changes: Vec<Change>) -> Vec<Change> {
    let is_anonymous = |change: &Change| {
        change.element.is_anonymous()
            && change.outline.as_ref().is_none_or(|outline| outline.entries.len() == 1)
    };
    let types = |kind| -> FxHashSet<_> {
        let of_kind = changes.iter().filter(|change| change.kind == kind && is_anonymous(change));
        of_kind.map(|change| change.element.type_name.clone()).collect()
    };
    let redrawn = &types(ChangeKind::Appeared) & &types(ChangeKind::Disappeared);
    changes.retain(|change| {
        change.kind == ChangeKind::Changed
            || !is_anonymous(change)
            || !redrawn.contains(&change.element.type_name)
    });
    changes
}

fn is_table(element: &Summary) -> bool {
    matches!(element.role, Role::List | Role::DataGrid)
}

/// The list's own line already says that it closed, scrolled or was refilled.
fn explains_lost_rows(before: &Summary, after: &Summary) -> bool {
    let lost_several =
        before.items.zip(after.items).is_some_and(|(before, after)| before.abs_diff(after) > 3);
    (before.has(ShownState::Expanded) && after.has(ShownState::Collapsed))
        || lost_several
        || (before.items == after.items && before.showing.is_some())
}

fn by_id(outline: &Outline) -> FxHashMap<Ref, usize> {
    outline.entries.iter().enumerate().map(|(index, entry)| (entry.element.id, index)).collect()
}

/// Reports children that are the same elements as before, in another order.
fn changed_order(
    subtree: &[OutlineEntry],
    before: &Outline,
    old: &FxHashMap<Ref, usize>,
) -> Option<FieldChange> {
    let (parent, inside) = subtree.split_first()?;
    let children = inside.iter().filter(|entry| entry.depth == parent.depth + 1);
    // A virtualising panel keeps its rows in any order, so a list goes by their numbers.
    let mut places: Vec<_> = children
        .filter_map(|entry| Some((entry.element.row, *old.get(&entry.element.id)?)))
        .collect();
    places.sort_by_key(|(row, _)| *row);
    let now: Vec<_> = places.into_iter().map(|(_, index)| index).collect();
    let former_place = |index: &usize| (before.entries[*index].element.row, *index);
    if now.is_sorted_by_key(former_place) || parent.changes_by_itself {
        return None;
    }
    let earlier: Vec<_> = now.iter().copied().sorted_by_key(former_place).collect();
    let same = earlier.iter().zip(&now).take_while(|(one, other)| one == other).count();
    let listed = |indexes: &[usize]| {
        let named = indexes[same..].iter().take(ORDER_SHOWN).map(|index| caption(before, *index));
        named.format(", ").to_string()
    };
    Some(FieldChange {
        field: Field::Order,
        column: None,
        before: listed(&earlier),
        after: listed(&now),
    })
}

/// Names an entry by its own text, or by the first text in it.
fn caption(outline: &Outline, index: usize) -> String {
    let entry = &outline.entries[index];
    let inside = outline.entries[index + 1..].iter().take_while(|inner| inner.depth > entry.depth);
    let text = [entry].into_iter().chain(inside).find_map(|own| own.element.text.as_deref());
    text.map_or(entry.element.id.to_string(), |text| quote_short(text, 30))
}

/// Calls `enter` with each entry, its parent and its subtree, and goes into it when that returns true.
fn visit(
    outline: &Outline,
    mut enter: impl FnMut(&OutlineEntry, Option<&Summary>, &[OutlineEntry]) -> bool,
) {
    let ends = outline.ends();
    let mut path: Vec<&Summary> = Vec::new();
    let mut index = 0;
    while let Some(entry) = outline.entries.get(index) {
        path.truncate(entry.depth);
        let descend = enter(entry, path.last().copied(), &outline.entries[index..ends[index]]);
        path.push(&entry.element);
        index = if descend { index + 1 } else { ends[index] };
    }
}

fn changed_fields(before: &Summary, after: &Summary, changes_by_itself: bool) -> Vec<FieldChange> {
    let mut fields = Vec::new();
    if before == after {
        return fields;
    }
    let mut note = |field, differs: bool, before: String, after: String| {
        if differs {
            fields.push(FieldChange { field, column: None, before, after });
        }
    };
    let quoted = |old: &Option<String>, new: &Option<String>| {
        quote_difference(
            old.as_deref().unwrap_or_default(),
            new.as_deref().unwrap_or_default(),
            120,
        )
    };
    let [old, new] = quoted(&before.text, &after.text);
    let cells = rows::changed_cells(before, after);
    // A row's text also changes when a column scrolls into view, or a cell is being edited.
    let is_row = !before.cells.is_empty() && !after.cells.is_empty();
    note(
        Field::Text,
        !changes_by_itself && before.text != after.text && !(is_row && cells.is_empty()),
        old,
        new,
    );
    if let (Some(old), Some(new)) = (before.size, after.size) {
        note(Field::Size, old != new, old.to_string(), new.to_string());
    }
    for ((field, old), (_, new)) in before.attributes().into_iter().zip(after.attributes()) {
        let differs = match field {
            Field::Value => !changes_by_itself && before.value != after.value,
            Field::Showing => before.items == after.items && old != new,
            Field::Items => !changes_by_itself && old != new,
            _ => old != new,
        };
        let [old, new] = match field {
            Field::Value => quoted(&before.value, &after.value),
            _ => [old, new].map(|text| text.unwrap_or_else(|| "none".to_owned())),
        };
        note(field, differs, old, new);
    }
    for (field, states, otherwise) in [
        (Field::Enabled, &[ShownState::Disabled][..], "enabled"),
        (Field::ReadOnly, &[ShownState::ReadOnly], "editable"),
        (Field::Checked, &[ShownState::Checked, ShownState::Mixed], "unchecked"),
        (Field::Expanded, &[ShownState::Expanded], "collapsed"),
        (Field::Selected, &[ShownState::Selected], "unselected"),
        (Field::Sort, &[ShownState::Ascending, ShownState::Descending], "unsorted"),
        (Field::Blocked, &[ShownState::Blocked], "unblocked"),
    ] {
        let word = |summary: &Summary| {
            let state = states.iter().find(|state| summary.has(**state));
            state.map_or(otherwise.to_owned(), ShownState::to_string)
        };
        note(field, word(before) != word(after), word(before), word(after));
    }
    // Only the element that gained the focus is reported.
    let gained_focus = after.has(ShownState::Focused) && !before.has(ShownState::Focused);
    note(Field::Focused, gained_focus, "unfocused".to_owned(), "focused".to_owned());
    fields.extend(cells);
    fields
}

impl Change {
    fn new(kind: ChangeKind, entry: &OutlineEntry) -> Self {
        let element = entry.element.clone();
        Self { kind, element, fields: Vec::new(), outline: None, more_rows: None }
    }
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;
    use proptest::prelude::*;

    use super::*;
    use crate::fixture::{any_tree, tree};

    fn report(before: &str, after: &str) -> String {
        changes(&Outline::of(&tree(before)), &Outline::of(&tree(after)))
            .iter()
            .map(Change::to_string)
            .collect()
    }

    #[test]
    fn a_drawing_that_is_redrawn_has_not_changed() {
        let (before, after) = ("Window\n  Stroke e5", "Window\n  Stroke e6\n  Stroke e7");
        assert_eq!(report(before, after), "");
        assert_eq!(report("Window", before), "+ Stroke e5\n");
    }

    #[test]
    fn reports_fields_arrivals_and_departures() {
        assert_snapshot!(report(
            "Window\n  Button #save disabled\n  TextBlock #status 'Ready'\n  TextBox #name\n  Border #busy e9",
            "Window blocked\n  Button #save\n  TextBlock #status 'Saved'\n  TextBox #name value=Ada focused\nWindow 'Sure?' e20 modal\n  Button e21\n    TextBlock 'OK' e22",
        ), @r#"
        ~ Window e1 blocked
        ~ Button #save e2 disabled -> enabled
        ~ TextBlock #status e3 "Ready" -> "Saved"
        ~ TextBox #name e4 value="" -> "Ada", focused
        + Window "Sure?" e20 modal
            Button "OK" e21
        - Border #busy e9
        "#);
    }

    #[test]
    fn a_container_that_is_disabled_speaks_for_its_content() {
        let before =
            "Window\n  Border #form\n    TextBlock 'Name'\n    TextBox value=Ada\n  Button";
        let after = "Window\n  Border #form disabled\n    TextBlock 'Name' disabled\n    TextBox disabled\n  Button disabled";
        assert_snapshot!(report(before, after), @r#"
        ~ Border #form e2 enabled -> disabled
        ~ TextBox e4 value="Ada" -> ""
        ~ Button e5 enabled -> disabled
        "#);
    }

    #[test]
    fn content_that_starts_to_scroll_has_not_appeared() {
        let fits = "Window\n  ScrollViewer\n    TextBlock 'Unit'\n    TextBlock 'One'";
        let scrolls = "Window\n  ScrollViewer scroll=0\n    TextBlock 'Unit'\n    TextBlock 'Two'";
        assert_snapshot!(report(fits, scrolls), @r#"
        ~ ScrollViewer e2 scroll=none -> 0,0
        ~ TextBlock e4 "One" -> "Two"
        "#);
        assert_eq!(report(scrolls, fits), "~ TextBlock e4 \"Two\" -> \"One\"\n");
    }

    #[test]
    fn leaves_out_a_clock_but_not_its_state() {
        assert_eq!(
            report("Window\n  TextBlock '1' ticks=3", "Window\n  TextBlock '2' ticks=3"),
            ""
        );
        assert_eq!(
            report("Window\n  TextBlock '1' ticks=2", "Window\n  TextBlock '2'"),
            "~ TextBlock e2 \"1\" -> \"2\"\n"
        );
        assert!(
            report("Window\n  TextBlock '1' ticks=9", "Window\n  TextBlock '2' disabled")
                .contains("enabled -> disabled")
        );
    }

    #[test]
    fn a_scrolled_list_is_sampled() {
        let list = |first: u32| {
            let rows = (first..first + 9)
                .map(|row| format!("    ListBoxItem 'r{row}' e{} row={row}\n", row + 10));
            format!("Window\n  ListBox items=900\n{}", rows.collect::<String>())
        };
        assert_snapshot!(report(&list(0), &list(100)), @r#"
        ~ ListBox e2 showing=0..8 -> 100..108
        + ListBoxItem "r100" e110
        + ListBoxItem "r101" e111
        + ListBoxItem "r102" e112
        + ListBoxItem "r103" e113
        + ListBoxItem "r104" e114
        + ... 4 more rows
        "#);
    }

    proptest! {
        #[test]
        fn nothing_changes_between_equal_trees(tree in any_tree()) {
            prop_assert_eq!(changes(&Outline::of(&tree), &Outline::of(&tree)), []);
        }

        #[test]
        fn every_window_of_a_new_ui_appears(tree in any_tree()) {
            let outline = Outline::of(&tree);
            let windows = outline.entries.iter().filter(|entry| entry.depth == 0).count();
            prop_assert_eq!(changes(&Outline::default(), &outline).len(), windows);
            prop_assert_eq!(changes(&outline, &Outline::default()).len(), windows);
        }
    }
}
