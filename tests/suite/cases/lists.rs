use crate::harness::Setup;

crate::list! {
    Everywhere: rows_are_read_without_scrolling, selection_reaches_any_item, recycled_rows, data_grid, tree_paths;
}

fn rows_are_read_without_scrolling(setup: Setup) {
    let app = setup.open("lists");
    app.opening
        .has("ListBox #list e… items=10000 showing=0..")
        .has("ListBoxItem \"Item 1  odd\"")
        .has("Button \"Remove\"");
    let before = app.ok("snapshot");
    app.ok("snapshot #list --rows 9998..10005")
        .has("row…Name…Parity")
        .has("9999…Item 9999…odd")
        .lacks("9997");
    app.ok("snapshot #grid --rows 5000..5001").has("row…Number…Title").has("5001…5001…Item 5001");
    assert_eq!(app.ok("snapshot"), before);
    app.fails("snapshot #add --rows 0..1", "UNSUPPORTED_ACTION");
}

fn selection_reaches_any_item(setup: Setup) {
    let app = setup.open("lists");
    for (arguments, name) in [
        ("'Item 9321'", "Item 9321"),
        ("--index 12", "Item 12"),
        ("--where Id=9999", "Item 9999"),
        ("'Item 0'", "Item 0"),
    ] {
        app.ok(&format!("select #list {arguments}"))
            .has(&format!("selected ListBoxItem \"{name}  "));
        assert_eq!(app.status(), format!("chose {name}"));
    }
    app.fails("select #list odd", "AMBIGUOUS_TARGET").has("5000 items");
    app.fails("select #list --index 10000 --timeout 0", "ITEM_NOT_FOUND");
    app.fails("select #list --where Di=1 --timeout 0", "ITEM_NOT_FOUND").has("have no Di");
    app.ok("inspect #list").has("items=10000");
}

fn recycled_rows(setup: Setup) {
    let app = setup.open("lists");
    let button = app.ref_of("ListBoxItem:has(text=Item 2) Button");
    app.ok("scroll #list --row 5000").has("showing=0..");
    app.fails(&format!("click {button}"), "STALE_REF");
    assert_eq!(app.status(), "ready");
    let button = app.ref_of("ListBoxItem:has(text=Item 5000) Button");
    app.ok(&format!("click {button}")).has("items=1000… -> ").has("-> \"removed Item 5000\"");
    app.fails(&format!("click {button}"), "STALE_REF");
    app.ok(&format!("wait {button} --until hidden"));
    app.ok("scroll #list --to bottom");
    app.ok("wait '#list [text=Item 9999]'");
}

fn data_grid(setup: Setup) {
    let app = setup.open("lists");
    app.ok("fill 'DataGridCell[text=Item 2]' Renamed")
        .has("~ ListBoxItem e… \"Item 2  even\" -> \"Renamed  even\"");
    app.ok("snapshot #grid --rows 2").has("2…Renamed");
    app.fails("fill 'DataGridCell[text=3]' 4", "UNSUPPORTED_ACTION").has("read-only");
    app.ok("select #grid 'Item 7000'").has("selected DataGridRow \"7000 | Item 7000\"");
    app.ok("fill 'DataGridRow:selected DataGridCell:nth(2)' Далеко");
    app.ok("snapshot #list --rows 7000").has("Далеко");
    app.ok("scroll #grid --to top");
    app.ok("wait DataGridCell[text=Renamed]");
}

fn tree_paths(setup: Setup) {
    let app = setup.open("lists");
    app.ok("select #tree 'src > views > Main'").has("selected TreeViewItem \"Main\"");
    app.ok("select #tree 'src > a > b'");
    app.ok("find TreeViewItem:selected").has("\"a > b\"").lacks("Main");
    app.ok("collapse text=src").has("expanded -> collapsed");
    app.ok("wait text=views --until hidden");
}
