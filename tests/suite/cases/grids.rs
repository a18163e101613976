use crate::harness::{Setup, User};

crate::list! {
    Everywhere: grouped_outline, sorting, cells_are_edited, refused_edits, rows_in_closed_groups, far_columns,
        virtualised_groups;
    Newest: edits_are_recorded;
    Wpf: list_with_columns;
    Avalonia11: tree_grid, tree_grid_cells;
}

fn cell(id: u32, column: &str) -> String {
    format!("'#grid [DataContext.Id={id}] [column={column}]'")
}

fn assert_short(output: &str, most: usize) {
    assert!(output.lines().count() <= most, "more than {most} lines:\n{output}");
}

fn edits_reach_the_data(app: &User) {
    app.ok(&format!("toggle {}", cell(1, "Paid"))).has("[x]");
    assert_eq!(app.status(), "1 paid True");
    app.ok(&format!("toggle {} --to on", cell(1, "Paid"))).has("already checked");
    app.ok(&format!("wait {} --until checked", cell(1, "Paid")));
    app.ok(&format!("toggle {}", cell(1, "Paid")));
    assert_eq!(app.status(), "1 paid False");
    app.ok(&format!("select {} Lee", cell(2, "Owner"))).has("Lee");
    assert_eq!(app.status(), "2 owner Lee");
    app.ok(&format!("fill {} 'a | b'", cell(4, "Note"))).lacks("not read back");
    assert_eq!(app.status(), "4 note a | b");
    app.ok(&format!("fill {} Max", cell(0, "Owner")));
    assert_eq!(app.status(), "0 owner Max");
}

fn grouped_outline(setup: Setup) {
    let app = setup.open("invoices");
    let outline = app.ok("snapshot");
    outline
        .has("DataGrid #grid e… items=45")
        .has(r#"columns "Id" e… | "Paid" e… | "Owner" e… | "Note" e… | "Urgent" e"#)
        .has("Region 0…expanded")
        .has(r#"DataGridRow "1 | [ ] | Kim | note 1 | [ ]" e"#)
        .lacks("CheckBox");
    assert_short(&outline.0, 25);
    app.ok("snapshot #grid").has(r#""12 | [ ] | Kim | note 12 | [ ]""#);
    app.ok("snapshot '#grid [row=1]'")
        .has(r#"DataGridCell "note 1" e… column=Note"#)
        .has("CheckBox");
    app.ok("find '[column=Note][text=note 2]'").has("DataGridCell");
    app.ok("find 'DataGridRow[text=\"2 | [ ] | Kim | note 2 | [ ]\"]'").has("DataGridRow");
    app.ok("snapshot #grid --rows 44")
        .has("row…Id…Paid…Owner…Note…Urgent")
        .has("44…False…Kim…note 44…False");
    app.fails("click [column=Payd] --timeout 0", "NODE_NOT_FOUND").has("[column=Paid]");
    // The columns are narrower than the grid, so the middle of a row is in no cell.
    app.ok("select #grid --index 2");
    assert_eq!(app.status(), "chose 2");
    app.ok("click '#grid [row=5]'");
    assert_eq!(app.status(), "chose 5");
}

fn sorting(setup: Setup) {
    let app = setup.open("invoices");
    let first = app.ok("click text=Id");
    assert_short(&first.has("unsorted -> ascending").0, 10);
    let second = app.ok("click text=Id");
    assert_short(&second.has("ascending -> descending").has("order=").0, 10);
    app.ok("snapshot").has(r#"columns "Id" e… descending"#);
    app.ok("find :descending").has("\"Id\"");
    let rows = app.ok("find '#grid [column=Id]'");
    let ids: Vec<u32> =
        rows.0.lines().filter_map(|line| line.split('"').nth(1)?.parse().ok()).take(10).collect();
    assert!(ids.len() == 10 && ids.is_sorted_by(|upper, lower| upper > lower), "{ids:?}");
}

fn cells_are_edited(setup: Setup) {
    let app = setup.open("invoices");
    edits_reach_the_data(&app);
    app.ok(&format!("toggle {}", cell(5, "Urgent"))).has(r#"Urgent: "[ ]" -> "[x]""#);
    assert_eq!(app.status(), "5 urgent True");
    app.ok("toggle '#grid [row=6] CheckBox[column=Paid]'");
    assert_eq!(app.status(), "6 paid True");
    app.ok("snapshot #grid").lacks("TextBox").lacks("ComboBox");
}

fn refused_edits(setup: Setup) {
    let app = setup.open("invoices");
    app.fails(&format!("toggle {}", cell(3, "Paid")), "OUTCOME_NOT_REACHED");
    app.fails(&format!("select {} Zed --timeout 3", cell(2, "Owner")), "ITEM_NOT_FOUND");
    app.fails(&format!("fill {} 9", cell(2, "Id")), "UNSUPPORTED_ACTION").has("read-only");
    app.fails(&format!("fill {} yes", cell(2, "Paid")), "UNSUPPORTED_ACTION").has("CheckBox");
    app.fails(&format!("select {} Lee", cell(2, "Note")), "UNSUPPORTED_ACTION").has("TextBox");
    app.ok("snapshot #grid --rows 2..3").has("2…False…Kim…note 2").has("3…False…Kim");
    app.ok("snapshot #grid").lacks("TextBox").lacks("ComboBox");
}

fn rows_in_closed_groups(setup: Setup) {
    let app = setup.open("invoices");
    let group = |name: &str| format!("'#grid :expanded[text*=\"{name}\"]'");
    assert_short(
        &app.ok(&format!("collapse {}", group("Region 0"))).has("expanded -> collapsed").0,
        12,
    );
    app.ok("wait '[text=\"note 7\"]' --until hidden");
    app.ok("select #grid 'note 7'");
    assert_eq!(app.status(), "chose 7");
    app.ok("select #grid --where Id=44");
    assert_eq!(app.status(), "chose 44");
    app.ok("scroll #grid --row 0");
    app.ok("wait '[text=\"note 0\"]' --until actionable");
}

fn far_columns(setup: Setup) {
    let app = setup.open("wide");
    app.opening.has(r#"DataGridRow "1 | Region 0 | …" e… header="No. 1""#).lacks("TextBlock \"No.");
    app.ok("select #grid --index 1").has("+ TextBlock \"Year 0\"");
    app.ok(&format!("fill {} near", cell(2, "Remark")));
    assert_eq!(app.status(), "2 remark near");
}

fn virtualised_groups(setup: Setup) {
    let app = setup.open("many-invoices");
    assert_short(&app.ok("snapshot #grid --depth 9").has("Year 0").has("Region 0").0, 80);
    for id in [2222, 31] {
        assert_short(&app.ok(&format!("select #grid --where Id={id}")).0, 30);
        assert_eq!(app.status(), format!("chose {id}"));
    }
    app.ok(&format!("fill {} far", cell(31, "Note")));
    assert_eq!(app.status(), "31 note far");
}

fn edits_are_recorded(setup: Setup) {
    let app = setup.start("invoices");
    for line in ["click text=Id", "click text=Id", "scroll #grid --to top"] {
        app.ok(line);
    }
    let first = app.ref_of("#grid [row=0] [column=Paid]");
    app.ok(&format!("toggle {first}"));
    let status = app.status();
    app.ok("record --out grid.json");
    app.read("grid.json").has(":descending").has("[column=").has("checked");
    app.ok("restart --replay");
    assert_eq!(app.status(), status);
    app.ok("close");
    app.ok("run grid.json");
}

fn list_with_columns(setup: Setup) {
    let app = setup.open("details");
    app.opening
        .has(r#"columns "Id" e… | "Paid" e"#)
        .has(r#"ListViewItem "1 | [ ] | Kim | note 1" e"#);
    app.ok("snapshot #grid --rows 150").has("row…Id…Paid…Owner…Note").has("150…False…Kim…note 150");
    edits_reach_the_data(&app);
    assert_short(&app.ok("click text=Id").has("unsorted -> descending").has("\"199 | ").0, 10);
    app.ok("select #grid 'note 20'");
    assert_eq!(app.status(), "chose 20");
}

fn tree_grid(setup: Setup) {
    let app = setup.open("tree-grids");
    app.opening
        .has("TreeDataGrid #grid e… items=90")
        .has(r#"| "Region" | "Remark""#)
        .has(r#"TreeDataGridRow "note 1 | 1 | [ ] | Kim | …" e… collapsed"#);
    app.ok("expand '#grid [row=1]'")
        .has(r#"+ TreeDataGridRow "note 100 | 100 | [ ] | Kim | …" e… level=1"#);
    app.ok("select #grid 'note 1 > note 101 > note 200'");
    assert_eq!(app.status(), "chose 200");
    app.ok("snapshot #grid --rows 4")
        .has("note 200…200…False…Kim…Region 13…far 200…[REDACTED]…level=2 selected");
    app.ok("collapse '#grid [row=1]'").has("expanded -> collapsed").lacks("- TreeDataGridRow");
    app.fails("select #grid 'note 1 > note 2' --timeout 1", "ITEM_NOT_FOUND");
    app.ok("select #grid 'note 80'");
    assert_eq!(app.status(), "chose 80");
    app.ok("scroll #grid --by 0,-100");
    let rows = app.ok("snapshot #grid");
    let ids: Vec<u32> =
        rows.0.lines().filter_map(|line| line.split(" | ").nth(1)?.parse().ok()).collect();
    assert!(ids.len() > 10 && ids.is_sorted(), "{ids:?}");
    app.ok("scroll #grid --to top");
    app.ok("click text=Id");
    assert_short(&app.ok("click text=Id").has("ascending -> descending").has("order=").0, 10);
}

fn tree_grid_cells(setup: Setup) {
    let app = setup.open("tree-grids");
    edits_reach_the_data(&app);
    app.ok("snapshot #grid").lacks("TextBox").lacks("ComboBox");
    app.fails(&format!("fill {} 9", cell(2, "Id")), "UNSUPPORTED_ACTION").has("read-only");
    app.ok(&format!("fill {} near", cell(2, "Remark")));
    assert_eq!(app.status(), "2 remark near");
    app.ok("scroll #grid --to right");
    app.ok("snapshot #grid").has("[REDACTED]").lacks("token-");
}
