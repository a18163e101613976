//! Apps with no window, tray icons, and the menus that the system draws.

use crate::harness::Setup;

crate::list! {
    Everywhere: a_tray_icon_and_its_menu;
    Newest: an_app_with_no_window_keeps_running;
    Avalonia: a_native_menu_with_and_without_a_bar, the_menu_of_the_application;
    Wpf: a_context_menu_that_an_icon_opens;
}

fn a_tray_icon_and_its_menu(setup: Setup) {
    let app = setup.start("tray");
    app.opening
        .has("Icon \"Kettle\" e… items=5 collapsed")
        .has("MenuItem \"Pause\" e… checked")
        .has("MenuItem \"Locked\" e… disabled")
        .has("shows no window")
        .lacks("High");
    app.ok("windows").has("no windows");
    app.ok("click text=Kettle");
    app.ok("click text=Pause").has("unchecked");
    app.ok("select 'TrayIcon[text=Kettle]' 'Heat > High'");
    app.fails("click text=Locked --timeout 0", "ELEMENT_DISABLED");
    app.fails("click text=Locked --force", "OUTCOME_NOT_REACHED").has("disabled");
    app.fails("click text=Low --timeout 0", "NOT_ACTIONABLE").has("hidden");
    app.fails("click text=Kettle --strategy native", "UNSUPPORTED_ACTION");
    app.fails("screenshot text=Kettle", "ELEMENT_NOT_RENDERABLE").has("system");
    assert_eq!(app.read("events.txt").lines().collect::<Vec<_>>(), ["icon Left", "Pause", "High"]);

    app.ok("click text=Kettle --button right").has("expanded");
    app.ok("click 'text=\"Open panel\"'").has("+ MainWindow").has("collapsed");
    app.ok("click #add").has("\"0\" -> \"1\"");
    app.ok("audit").lacks("Kettle");
}

fn an_app_with_no_window_keeps_running(setup: Setup) {
    let app = setup.start("windowless");
    app.opening.has("the app runs, and shows no window").has("tray icon of another library");
    app.write("show", "");
    app.ok("wait Window");
    app.ok("click #add").has("\"0\" -> \"1\"");
}

fn a_native_menu_with_and_without_a_bar(setup: Setup) {
    let app = setup.open("window-menu");
    app.opening.has("  NativeMenu e").has("NativeMenuItem \"File\" e… collapsed");
    app.ok("select Menu 'File > Export'").has("-> \"chose Export\"");
    app.fails("select Menu 'File > Locked' --timeout 0", "ELEMENT_DISABLED");
    app.ok("select Menu 'File > Recent > notes.txt'").has("-> \"chose notes.txt\"");

    app.ok("click #addBar").has("- NativeMenu e");
    app.ok("select Menu 'File > Export'").has("-> \"chose Export\"");
}

fn the_menu_of_the_application(setup: Setup) {
    let app = setup.start("tray");
    app.opening.has("TrayIcon \"Spare\"");
    app.ok("select Menu About");
    // The app disables this item only as its menu opens.
    app.fails("click text=Stop", "OUTCOME_NOT_REACHED").has("disabled while its menu is open");
    assert_eq!(app.read("events.txt").trim(), "About");
}

fn a_context_menu_that_an_icon_opens(setup: Setup) {
    let app = setup.start("tray");
    app.fails("click text=Stop", "OUTCOME_NOT_REACHED").has("disabled while its menu is open");
    app.ok("click text=Teapot --button right").has("MenuItem \"Brew\"");
    assert!(app.picture("").size.1 > 15);
    app.ok("click text=Brew");
    app.ok("click text=Kettle --count 2");
    assert_eq!(
        app.read("events.txt").lines().collect::<Vec<_>>(),
        ["Brew", "icon Left", "icon twice"]
    );
}
