//! Drag and drop, windows that follow the pointer, and docking.

use crate::harness::{Setup, eventually};

crate::list! {
    Everywhere: drops_reach_the_handlers, refused_drops_fail, drops_between_windows, a_window_follows_the_pointer,
        points_of_the_target, a_drag_may_begin_at_once;
    Launched: no_drag_is_left_running;
    Newest: drags_are_replayed, drops_on_a_scaled_screen;
    Avalonia: panes_of_the_dock_library;
    Wpf: the_source_has_its_say, a_pane_is_moved_by_the_system;
}

fn drops_reach_the_handlers(setup: Setup) {
    let app = setup.open("drops");
    app.ok("drag #card --to #basket").has("Border #basket e… took the drop, to move");
    assert_eq!(app.status(), "ended Move");
    assert_eq!(
        app.shown("#events"),
        "enter tray; over tray; leave tray; enter basket; over basket; basket got card at 100,20"
    );
    app.ok("drag #card --at 5,5 --to #basket --to-at 190,30 --modifiers Ctrl").has("to copy");
    assert_eq!(app.status(), "ended Copy");
    assert!(app.shown("#events").ends_with("basket got card at 190,30"));
    app.ok("drag #row --to #basket");
    assert!(app.shown("#events").ends_with("basket got entry at 100,20"));
    app.ok("drag #card --by 0,40");
    assert!(app.shown("#events").ends_with("tray got card at 100,20"));

    app.ok("act 'pointer down #card' 'pointer move #card --at 110,20' 'pointer move #tray'")
        .has("a drag and drop is running; Border #tray e… would take the drop");
    app.ok("pointer up #basket");
    assert!(app.shown("#events").ends_with("over basket; basket got card at 100,20"));
    app.ok("click #add").has("\"0\" -> \"1\"");
}

fn a_drag_may_begin_at_once(setup: Setup) {
    let app = setup.open("traps");
    app.ok("drag #card --to #basket");
    assert_eq!(app.status(), "drag ended with Move");
    app.ok("swipe #card --to #basket --duration 50").has("took the drop");
    app.fails("drag #card --to #floor", "OUTCOME_NOT_REACHED").has("nothing accepted the drop");
    assert_eq!(app.status(), "drag ended with None");
}

fn drops_on_a_scaled_screen(setup: Setup) {
    let app = setup.start_scaled("drops", Some(2.0));
    app.ok("act 'click #open' 'window move 900,300 --window Shelf'");
    app.ok("drag #card --to #shelf --to-at 150,10");
    assert!(app.shown("#events").ends_with("shelf got card at 150,10"));
    app.ok("drag #book --to #basket --to-at 8,30");
    assert!(app.shown("#events").ends_with("basket got book at 8,30"));
}

fn refused_drops_fail(setup: Setup) {
    let app = setup.open("drops");
    for (way, message) in [
        ("--to #pad", "nothing accepted the drop: Border #pad e… allows none"),
        ("--by 3000,0", "nothing accepted the drop"),
        ("--to #picky", "Border #picky e… refused the drop in its DragOver handler"),
    ] {
        app.fails(&format!("drag #card {way}"), "OUTCOME_NOT_REACHED").has(message);
        assert_eq!(app.status(), "ended None");
        assert!(!app.shown("#events").contains("got"));
    }
    app.fails("drag #card --to #faulty", "OUTCOME_NOT_REACHED")
        .has("a drag handler of Border #faulty e… threw")
        .has("told to throw");
    app.fails("drag #card --via #tray --to #never --timeout 3", "NODE_NOT_FOUND")
        .has("the drag was cancelled");
    assert_eq!(app.status(), "ended None");
    assert!(app.shown("#events").ends_with("leave tray"));
    app.ok("drag #card --to #basket");
    assert_eq!(app.status(), "ended Move");
}

fn drops_between_windows(setup: Setup) {
    let app = setup.open("drops");
    app.ok("click #open");
    app.ok("drag #card --to #shelf --window Awkward");
    assert!(app.shown("#events").ends_with("over shelf; shelf got card at 100,20"));
    // The shelf's window covers the basket.
    app.ok("drag #book --to #basket");
    assert!(app.shown("#events").ends_with("basket got book at 100,20"));
    app.ok("window move 1000,300 --window Shelf");
    app.ok("drag #book --to #tray --to-at 7,9");
    assert!(app.shown("#events").ends_with("tray got book at 7,9"));
    app.ok("act 'pointer down #card' 'pointer move #card --at 110,20' 'pointer up #shelf'");
    assert!(app.shown("#events").ends_with("shelf got card at 100,20"));
    assert_eq!(app.status(), "ended Move");
}

fn a_window_follows_the_pointer(setup: Setup) {
    let app = setup.open("drops");
    app.ok("click #open");
    app.ok("click #grip");
    app.ok("drag #grip --by 300,40").has("Window \"Shelf\" e… followed the pointer");
    assert_eq!(app.status(), "shelf moved 300,40");
    app.ok("act 'pointer down #grip' 'pointer move --at 400,400 --window Shelf'");
    assert_ne!(app.status(), "shelf moved 300,40");
    app.ok("pointer cancel");
    assert_eq!(app.status(), "shelf moved 300,40");
}

fn points_of_the_target(setup: Setup) {
    let app = setup.open("drops");
    app.ok("scroll #pad --wheel 0,1 --at 12,34");
    assert_eq!(app.status(), "wheel at 12,34");
    app.ok("drag #pad --at 21,8 --by 10,0");
    assert_eq!(app.status(), "pressed at 21,8");
    app.fails("drag #pad --at 201,8 --by 10,0", "INVALID_ARGUMENT").has("is outside Border #pad");
    app.fails("drag #card --to #pad --to-at 0,40", "INVALID_ARGUMENT").has("--to-at counts from");
    assert_eq!(app.status(), "pressed at 21,8");
}

fn no_drag_is_left_running(setup: Setup) {
    let app = setup.open("drops");
    let line = "drag #card --via #basket --to #never --timeout 25";
    let mut client = app.command(line).spawn().unwrap();
    eventually("the data is over the basket", || app.shown("#events").ends_with("over basket"));
    client.kill().unwrap();
    client.wait().unwrap();
    app.ok("wait #status --text 'ended None' --timeout 20");
    assert!(app.shown("#events").ends_with("leave basket"));

    app.ok("act 'pointer down #card' 'pointer move #card --at 110,20' 'pointer move #tray'");
    app.ok("press Escape");
    assert_eq!(app.status(), "ended None");
    app.ok("pointer cancel");
    app.ok("click #add").has("\"0\" -> \"1\"");
}

fn drags_are_replayed(setup: Setup) {
    let app = setup.start("drops");
    app.ok("click #open");
    let (tray, shelf) = (app.ref_of("#tray"), app.ref_of("#shelf"));
    app.ok(&format!("drag #card --at 3,4 --via {tray} --to {shelf} --to-at 5,6"));
    app.ok("record --out drag.json");
    app.read("drag.json").has("--via…#tray").has("--to-at 5,6");
    app.ok("restart --replay");
    assert!(app.shown("#events").ends_with("shelf got card at 5,6"));
}

fn panes_of_the_dock_library(setup: Setup) {
    let app = setup.open("docking");
    let has_layout = |layout: &str| app.ok(&format!("wait #layout --text '{layout}'"));
    app.ok("drag #Search --by 900,-200");
    has_layout("Files, Letter+Notes, floating Search");
    app.fails(
        "drag 'HostWindow #PART_Title' --via #letterPage --to #never --timeout 3",
        "NODE_NOT_FOUND",
    )
    .has("during the drag the app showed …#PART_RightSelector");
    has_layout("Files, Letter+Notes, floating Search");
    app.ok("drag 'HostWindow #PART_Title' --via #letterPage --to 'DockTarget #PART_RightSelector'");
    has_layout("Files, Letter+Notes, Search");
    app.ok("windows").lacks("HostWindow");

    app.ok("drag #Notes --by 700,300");
    has_layout("Files, Letter, Search, floating Notes");
    app.ok("drag #Notes --via #letterPage --to 'DockTarget #PART_CenterSelector'");
    has_layout("Files, Letter+Notes, Search");
}

fn the_source_has_its_say(setup: Setup) {
    let app = setup.open("drops");
    app.ok("drag #eager --to #basket");
    assert_eq!(app.shown("#feedback"), "feedback Move");
    assert!(app.shown("#events").ends_with("basket got eager at 100,20"));
    app.ok("click #eager");
    assert_eq!(app.status(), "ended None");
    app.fails("drag #shy --to #basket", "OUTCOME_NOT_REACHED").has("cancelled before the drop");

    app.ok("drag #card --to #asking").has("+ …\"Asking\"");
    app.ok("click text=OK");
    app.ok("wait #status --text 'ended Move'");

    app.ok("click #openApart --wait-for #apart");
    app.ok("drag #card --to #apart");
    assert!(app.shown("#events").ends_with("apart got card at 100,20"));
    app.ok("window close --window Apart");
}

fn a_pane_is_moved_by_the_system(setup: Setup) {
    let app = setup.open("docking");
    app.ok("drag #tab --by 900,0").has("Window \"Files\" e… followed the pointer");
    assert_eq!(app.shown("#layout"), "floating");
    app.fails("drag #caption --to #letterPage", "OUTCOME_NOT_REACHED")
        .has("did not dock")
        .has("the indicators that showed: #rightTarget");
    assert_eq!(app.shown("#layout"), "floating");
    app.ok("drag #caption --via #letterPage --to #rightTarget");
    assert_eq!(app.shown("#layout"), "right");
    app.ok("windows").lacks("Files");
}
