use crate::harness::Setup;

crate::list! {
    Everywhere: recycled_rows_are_in_screen_order, navigation, toggles_and_values, text_editor, icon_buttons;
    Avalonia: docking_plumbing_is_folded;
}

fn recycled_rows_are_in_screen_order(setup: Setup) {
    let app = setup.open("foreign");
    app.ok("click #next");
    app.ok("click #next");
    let outline = app.ok("snapshot #rows").0;
    let texts: Vec<_> = outline.lines().filter_map(|line| line.split('"').nth(1)).collect();
    assert_eq!(texts, ["Item 2", "Item 3", "Item 4", "Item 5"]);
    app.ok("select #rows --index 2").has("\"Item 4\"");
    assert_eq!(app.status(), "chose Item 4");
    app.ok("find Choice:selected").has("\"Item 4\"");
    app.fails("select #rows 'Item 9' --timeout 0", "ITEM_NOT_FOUND")
        .has("among the 4 that exist as elements");
}

fn navigation(setup: Setup) {
    let app = setup.open("foreign");
    app.opening.has("Branch \"Settings\" e… collapsed");
    app.ok("select #nav Home").has("selected Choice \"Home\"");
    assert_eq!(app.status(), "chose Home");
    app.ok("select #nav 'Settings > About'").has("collapsed -> expanded");
    assert_eq!(app.status(), "chose About");
    app.ok("collapse Branch").has("expanded -> collapsed");
    app.fails("select #nav Settings --timeout 1", "OUTCOME_NOT_REACHED");
}

fn toggles_and_values(setup: Setup) {
    let app = setup.open("foreign");
    app.opening.has("Switch #switch \"Wi-Fi\" e… unchecked").has("Rating #rating e… value=\"1\"");
    app.opening.has("Rating #password e… value=\"[REDACTED]\"");
    app.ok("toggle #switch --to on").has("unchecked -> checked");
    assert_eq!(app.status(), "on True");
    app.ok("toggle #lamp").has("unchecked -> checked");
    assert_eq!(app.status(), "lit True");
    app.ok("fill #rating 4").has("through its automation peer");
    assert_eq!(app.status(), "stars 4");
    app.fails("fill #rating 9", "OUTCOME_NOT_REACHED").has("holds \"5\"");
    app.fails("fill #rating many", "OUTCOME_NOT_REACHED").has("FormatException");
}

fn text_editor(setup: Setup) {
    let app = setup.open("foreign");
    app.opening.has("Editor #code e… value=\"let a\"");
    app.ok("type #code ' = 1'").has("\"let a\" -> \"let a = 1\"");
    assert_eq!(app.status(), "text let a = 1");
    app.ok("fill #code 'one\ntwo'");
    app.ok("wait '#code[value*=two]:focused'");
    assert_eq!(app.status(), "text one\ntwo");
}

fn icon_buttons(setup: Setup) {
    let app = setup.open("foreign");
    app.opening
        .has("Button e… icon=SaveIcon")
        .has("Button e… icon=Share")
        .has("Button e… command=AddCommand")
        .has("Button e… handler=OnUndo");
    app.ok("click [icon=SaveIcon]");
    assert_eq!(app.status(), "saved");
    app.ok("click [handler=OnUndo]").has("clicked Button e… handler=OnUndo");
    assert_eq!(app.status(), "undone");
}

fn docking_plumbing_is_folded(setup: Setup) {
    let app = setup.open("docking");
    app.ok("snapshot")
        .has("ToolTabStripItem #Files")
        .has("TextBlock \"Dear Ann\"")
        .lacks("DeferredContentControl")
        .lacks("ItemsControl")
        .lacks("DocumentControl");
}
