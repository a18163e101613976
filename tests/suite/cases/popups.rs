use crate::harness::{Picture, Setup, eventually};

crate::list! {
    Everywhere: combo_box, menus, tooltip, modal_dialog, second_window;
}

fn combo_box(setup: Setup) {
    let app = setup.open("popups");

    app.ok("expand #combo").has("collapsed -> expanded").has("ComboBoxItem \"Item 1\"");
    app.ok("snapshot").has("ComboBoxItem \"Item 2\"");
    let bounds = app.value("inspect 'TextBlock[text=Item 2]'")["bounds"].take();
    let corner = |side: &str, length: &str| {
        bounds[side].as_f64().unwrap() + bounds[length].as_f64().unwrap() - 1.5
    };
    let origin = app.value("screenshot")["bounds"].take();
    let (x, y) = (
        corner("x", "width") - origin["x"].as_f64().unwrap(),
        corner("y", "height") - origin["y"].as_f64().unwrap(),
    );
    eventually("the drop-down is drawn in its place", || {
        app.picture("").at(x, y) == Picture::MAGENTA
    });
    app.ok("collapse #combo").has("expanded -> collapsed");

    app.ok("select #combo 'Item 9876'").has("-> \"chose Item 9876\"");
    app.ok("select #combo --index 3").has("value=\"Item 9876\" -> \"Item 3\"");
    app.fails("select #combo 'Itme 4' --timeout 0", "ITEM_NOT_FOUND")
        .has("did you mean \"Item 4\"?");
    app.ok("inspect #combo").has("collapsed");
}

fn menus(setup: Setup) {
    let app = setup.open("popups");
    app.ok("select #menu 'File > Recent > notes.txt'").has("-> \"opened notes\"");
    app.fails("select #menu 'File > Print' --timeout 2", "ELEMENT_DISABLED");
    app.ok("snapshot").lacks("Recent");
    app.ok("expand text=File").has("MenuItem \"Recent\"");
    app.ok("collapse text=File").has("expanded -> collapsed");

    app.ok("click #canvas --button right").has("MenuItem \"Copy\"");
    app.ok("snapshot").has("MenuItem \"Copy\"");
    eventually("the context menu is drawn", || app.picture("").count(Picture::CYAN) > 100);
    app.fails("click #add --timeout 0", "NOT_ACTIONABLE").has("covered by an open popup");
    app.ok("press Escape").has("- ContextMenu");
    app.ok("act 'click #canvas --button right' 'click text=Copy'").has("-> \"copied\"");
}

fn tooltip(setup: Setup) {
    let app = setup.open("popups");
    app.ok("hover #help").has("+ ToolTip \"Explains it\"");
    app.ok("snapshot").has("ToolTip \"Explains it\"");
    eventually("the tooltip is drawn", || app.picture("").count(Picture::YELLOW) > 100);
    app.ok("hover #add");
    app.ok("wait ToolTip --until hidden");
}

fn modal_dialog(setup: Setup) {
    let app = setup.open("popups");
    app.ok("click #ask")
        .has("+ Window \"Question\" e… modal")
        .has("Button #ok")
        .has("MainWindow \"Awkward\" e… blocked");
    app.ok("windows").has("MainWindow…blocked by e").has("Window \"Question\"…modal…owner=e");
    for line in ["click #add", "click #add --force", "invoke #add", "press Ctrl+K --window Awkward"]
    {
        app.fails(&format!("{line} --timeout 0"), "NOT_ACTIONABLE")
            .has("behind the modal dialog Window \"Question\"");
    }
    assert_eq!(app.picture("").size, (200, 100));
    let button = app.ref_of("#ok");
    app.ok("click #ok").has("- Window \"Question\"").has("-> \"answered\"");
    app.fails(&format!("click {button}"), "STALE_REF");
    app.ok("click #add").has("\"0\" -> \"1\"");
    app.ok("act 'click #ask' 'press Enter'").has("- Window \"Question\"");
}

fn second_window(setup: Setup) {
    let app = setup.open("popups");
    app.ok("click #tool").has("+ Window \"Tool\"");
    app.fails("click #add --timeout 0", "AMBIGUOUS_TARGET").has("in Window \"Tool\"");
    app.ok("click #add --window Tool").has("-> \"from the tool\"");
    app.ok("snapshot --window Tool").lacks("Awkward");
    app.fails("snapshot --window Toll --timeout 0", "NODE_NOT_FOUND").has("Window \"Tool\"");
}
