//! Grids, from their outline to their changes and selectors.

use insta::assert_snapshot;
use itertools::Itertools;
use proptest::prelude::*;

use crate::{Change, NoFacts, Outline, OutlineLimits, Selector, changes, fixture::tree};

const HEAD: &str = "Window\n  DataGrid items=45 columns=Id,Paid,Far\n    Header 'Id' column=Id";

/// A row with the ref `first`, whose parts have the refs after it.
fn row(indent: usize, number: usize, id: usize, first: usize) -> String {
    let lines = [
        format!("Row row={number}"),
        "  Cell column=Id".to_owned(),
        format!("    TextBlock '{id}'"),
        "  Cell column=Paid".to_owned(),
        "    CheckBox checked".to_owned(),
    ];
    lines.iter().zip(first..).map(|(line, own)| format!("\n{:indent$}{line} e{own}", "")).join("")
}

/// WPF puts a group's rows inside it, and Avalonia beside it.
fn grouped(
    sort: &str,
    sizes: &[usize],
    is_nested: bool,
    ids: &[usize],
    first_ref: usize,
) -> String {
    let mut source = format!("{HEAD} {sort}");
    let mut rows = ids.iter().enumerate();
    for (group, size) in sizes.iter().enumerate() {
        let kind = if is_nested { "Expander" } else { "Group level=0" };
        source += &format!("\n    {kind} 'g{group}' expanded e{}", first_ref + 500 + group);
        for (number, id) in rows.by_ref().take(*size) {
            source += &row(if is_nested { 6 } else { 4 }, number, *id, first_ref + number * 5);
        }
    }
    source
}

fn outline(source: &str) -> String {
    let (tree, limits) = (tree(source), OutlineLimits::default());
    let outline = Outline::short_of(&tree, limits);
    assert_eq!(outline, Outline::of(&tree).shortened(limits));
    outline.to_string()
}

fn report(before: &str, after: &str) -> String {
    changes(&Outline::of(&tree(before)), &Outline::of(&tree(after)))
        .iter()
        .map(Change::to_string)
        .collect()
}

#[test]
fn a_group_beside_its_rows_is_outlined_around_them() {
    let ids = (0..45).collect_vec();
    assert_snapshot!(outline(&grouped("ascending", &[1, 44], false, &ids, 100)), @r#"
    Window e1
      DataGrid e2 items=45
        columns "Id" e3 ascending | "Paid" | "Far"
        Group "g0" e600 expanded
          Row "0 | [x] | …" e100
        Group "g1" e601 expanded
          Row "1 | [x] | …" e105
          Row "2 | [x] | …" e110
          ... 42 more: xamine snapshot e2
    "#);
}

#[test]
fn a_cell_that_changes_is_named_by_its_column() {
    let before = format!("{HEAD}{}", row(4, 0, 7, 10));
    assert_snapshot!(report(&before, &before.replace("'7'", "'8'")), @r#"~ Row e10 Id: "7" -> "8""#);
}

#[test]
fn a_cell_that_ticks_does_not_hide_a_change_in_another() {
    let before = format!("{HEAD}{}", row(4, 0, 7, 10)).replace("'7'", "'7' ticks=9");
    let after = before.replace("'7'", "'8'").replace("CheckBox checked", "TextBlock 'no'");
    assert_eq!(report(&before, &after), "~ Row \"8 | no | …\" e10 Paid: \"[x]\" -> \"no\"\n");
}

#[test]
fn plain_group_headers_add_no_lines_to_a_sort() {
    let plain = |sort, first_ref| {
        grouped(sort, &[5; 9], false, &(0..45).collect_vec(), first_ref)
            .replace("Group level=0", "TextBlock")
    };
    assert_eq!(report(&plain("", 100), &plain("ascending", 1000)).lines().count(), 5);
}

#[test]
fn a_column_has_cells_unless_the_selector_names_a_kind() {
    let tree = tree(&format!("{HEAD}{}", row(4, 0, 7, 10)));
    let found = |source: &str| {
        let matches = source.parse::<Selector>().unwrap().matches(&tree, &mut NoFacts).unwrap();
        matches.iter().map(|element| element.type_name()).join(" ")
    };
    assert_eq!(found("[column=Id]"), "Cell");
    assert_eq!(found("Header[column=Id]"), "Header");
    assert_eq!(found("CheckBox[column=Paid]"), "CheckBox");
    assert_eq!(found("[column=Paid]:checked"), "Cell");
    assert_eq!(found(":checked"), "CheckBox");
    assert_eq!(found("Row:has([column=Id][text=7])"), "Row");
    assert_eq!(found("text=7 | [x] | …"), "Row");
}

#[test]
fn the_layout_of_a_library_folds_away() {
    let source = "Window\n  Stroke #dock library\n    ItemsControl #PART_Items ^1 items=1\n      Stroke library row=0\n        Stroke #PART_Content ^1 library\n          Button #save\n  Stroke library";
    assert_eq!(outline(source), "Window e1\n  Stroke #dock e2\n    Button #save e6\n  Stroke e7\n");
}

#[test]
fn a_large_control_with_an_inferred_role_does_not_take_the_texts_in_it() {
    let lines = |texts: usize| {
        let source =
            "Window\n  ListBoxItem inferred".to_owned() + &"\n    TextBlock 'a'".repeat(texts);
        Outline::of(&tree(&source)).entries.len()
    };
    assert_eq!([lines(3), lines(70)], [2, 72]);
}

fn group_sizes() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::btree_set(1..45usize, 0..44).prop_map(|cuts| {
        [0].into_iter()
            .chain(cuts)
            .chain([45])
            .tuple_windows()
            .map(|(from, to)| to - from)
            .collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn a_grouped_grid_is_short_however_it_is_grouped(sizes in group_sizes(), is_nested: bool) {
        let lines = outline(&grouped("", &sizes, is_nested, &(0..45).collect_vec(), 100));
        prop_assert!(lines.lines().count() <= 25, "{lines}");
    }

    #[test]
    fn a_sort_is_reported_in_a_few_lines(
        sizes in group_sizes(), is_nested: bool, order in Just((0..45).collect_vec()).prop_shuffle(),
    ) {
        let before = grouped("", &sizes, is_nested, &(0..45).collect_vec(), 100);
        let lines = report(&before, &grouped("ascending", &sizes, is_nested, &order, 1000));
        prop_assert!(lines.lines().count() <= 9 && lines.contains("unsorted -> ascending"), "{lines}");
    }

    #[test]
    fn a_row_is_under_the_nearest_row_of_a_lower_level(levels in prop::collection::vec(0u32..4, 0..12)) {
        let rows = levels.iter().map(|level| format!("\n    Row level={level}")).join("");
        let entries = Outline::of(&tree(&format!("Window\n  DataGrid{rows}"))).entries;
        let rows = &entries[2..];
        for (index, row) in rows.iter().enumerate() {
            let parent = rows[..index].iter().rfind(|above| above.element.level < row.element.level);
            prop_assert_eq!(row.depth, parent.map_or(2, |parent| parent.depth + 1));
        }
    }
}
