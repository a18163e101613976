//! What a window's title bar does, a window's state as a cause, and the clipboard.

use crate::harness::{Running, Setup, User, eventually, is_running};

crate::list! {
    Everywhere: closing_runs_the_handlers, states_and_places, a_state_is_a_cause;
    Launched: the_clipboard;
    Frameworks: closing_the_last_window_ends_the_app, replays_keep_pasted_secrets_out;
    Attached: reading_the_clipboard_needs_input_access;
    Wpf: message_boxes_close;
}

fn closing_runs_the_handlers(setup: Setup) {
    let app = setup.open("closings");
    app.ok("click #about");
    app.fails("window close --window Awkward --timeout 0", "NOT_ACTIONABLE")
        .has("behind the modal dialog Window \"About\"");
    app.ok("window close").has("closed Window \"About\"").has("- Window \"About\"");
    assert_eq!(app.status(), "About closed");

    app.ok("act 'click #plain' 'window close --window Plain'");
    assert_eq!((app.status(), app.shown("#count")), ("Plain closed".into(), "1".into()));
    // A window that has just opened is in front, until input goes to another.
    app.ok("act 'click #plain' 'window close'").has("closed Window \"Plain\"");
    app.ok("act 'click #saving' 'window close --window Saving'");
    assert_eq!(app.status(), "Saving closed");

    app.ok("click #asking");
    app.fails("window close --window Asking", "OUTCOME_NOT_REACHED")
        .has("is still open: the app asks first, in …\"Save changes?\"");
    app.ok("click text=Yes");
    app.ok("wait #status --text 'Asking closed'");

    app.ok("click #stubborn");
    let refused = app.run("window close --window Stubborn");
    assert_eq!(refused.status.code(), Some(1));
    assert_eq!(app.error("window close --window Stubborn")["details"]["reason"], "closeRefused");
    assert_eq!((app.status(), app.shown("#count")), ("Asking closed".into(), "6".into()));
}

fn states_and_places(setup: Setup) {
    let app = setup.open("closings");
    let reported = || {
        app.ok("click #report --window Plain");
        app.status()
    };
    app.ok("click #plain");
    app.ok("window move 120,-5 --window Plain").has("its frame is 300x200 at 120,-5");
    assert_eq!(reported(), "Normal 300 wide at 120,-5");
    app.ok("window maximize --window Plain").has("it is maximized");
    let maximized = reported();
    let width: f64 = maximized.split(' ').nth(1).unwrap().parse().unwrap();
    assert!(maximized.starts_with("Maximized") && width > 1000.0, "{maximized}");
    app.ok("act 'window minimize --window Plain' 'window restore'")
        .has("restored Window \"Plain\"");
    assert_eq!(reported(), maximized);
    app.ok("window restore --window Plain");
    assert_eq!(reported(), "Normal 300 wide at 120,-5");

    for title in ["Awkward", "Plain", "Awkward"] {
        app.ok(&format!("window activate --window {title}"));
        app.ok("windows").has(&format!("\"{title}\" e… active"));
        app.ok("window activate").has(&format!("Window \"{title}\""));
    }
    app.ok("click #fixed");
    app.fails("window maximize --window Fixed", "OUTCOME_NOT_REACHED").has("cannot be maximized");
    app.fails("window close 1,2", "INVALID_ARGUMENT");
}

fn a_state_is_a_cause(setup: Setup) {
    let app = setup.open("closings");
    app.ok("click #hiding");
    let (window, button) = (app.ref_of("Window[text=Hiding]"), app.ref_of("#report"));
    let restore = format!("xamine window restore --window {window}");
    app.ok("window minimize --window Hiding");
    app.fails("click #report --timeout 0", "NOT_ACTIONABLE")
        .has("which is minimized")
        .has(&restore);
    app.ok("why #report").has(&format!("Window \"Hiding\" {window} is minimized; {restore}"));
    app.fails("screenshot --window Hiding", "ELEMENT_NOT_RENDERABLE").has(&restore);
    app.ok(restore.trim_start_matches("xamine "));

    app.ok("window move 9000,0 --window Hiding").has("which is off the screen");
    app.ok("why #report").has("is off the screen; xamine window move 0,0");
    app.ok("screenshot --window Hiding --out away.png");
    app.ok("click #report");
    assert_eq!(app.status(), "Normal 300 wide at 9000,0");

    app.ok("window close --window Hiding").has("the app has only hidden it");
    app.fails(&format!("click {button} --timeout 0"), "NOT_ACTIONABLE").has("which is hidden");
    app.ok(&format!("why {button}")).has("is hidden; only the app can show it");
    app.fails(&format!("screenshot --window {window}"), "ELEMENT_NOT_RENDERABLE").has("is hidden");
}

fn closing_the_last_window_ends_the_app(setup: Setup) {
    let app = setup.start("closings");
    app.ok("act 'click #add' 'window close'").has("closed MainWindow").has("exit");
    eventually("the app has ended", || !is_running(app.pid));
    app.ok("restart --replay");
    assert_eq!(app.shown("#count"), "1");
}

fn message_boxes_close(setup: Setup) {
    let app = setup.open("closings");
    app.ok("act 'click #notice' 'window move 50,60' 'window close'");
    app.ok("wait #status --text Cancel");
    app.ok("click #asking");
    app.fails("window close --window Asking", "OUTCOME_NOT_REACHED");
    app.fails("window close", "OUTCOME_NOT_REACHED").has("its close button is disabled");
    app.ok("click text=No");
    app.ok("windows").has("\"Asking\"").lacks("Save changes?");
}

fn the_clipboard(setup: Setup) {
    let app = setup.open("closings");
    app.ok("clipboard 'Grüße 你好'").has("set the clipboard");
    app.ok("press Ctrl+V --target #note");
    assert_eq!(app.shown("#note"), "Grüße 你好");
    app.ok("act 'fill #note copied' 'press \"Ctrl+A Ctrl+C\"'");
    assert_eq!(app.value("clipboard")["text"], "copied");
    app.ok("click #copyKey");
    app.ok("clipboard").has("the clipboard holds a secret").lacks("4711");
    app.ok("clipboard --json").lacks("4711");
    app.ok("clipboard ''");
    app.ok("clipboard").has("the clipboard is empty");
}

fn reading_the_clipboard_needs_input_access(setup: Setup) {
    let user = User::new();
    let running = Running::program(&setup.flavor.executable(), "closings", &user, None, &[]);
    user.ok(&format!("attach {}", running.pid()));
    for line in ["clipboard", "clipboard x", "window close"] {
        user.fails(line, "INPUT_DISABLED");
    }
}

fn replays_keep_pasted_secrets_out(setup: Setup) {
    let app = setup.start("closings");
    app.ok("act 'clipboard pears' 'press Ctrl+V --target #note'");
    app.ok("act 'clipboard hunter2-hunter2' 'press Ctrl+V --target #password'");
    app.ok("clipboard").lacks("hunter2");
    app.ok("act 'click #plain' 'window move 70,80 --window Plain' 'click #about'");
    app.ok(&format!("window close --window {}", app.ref_of("Window[text=About]")));
    app.read("sessions/awkward-1/run-1/journal.jsonl")
        .has("pears")
        .has("${PASSWORD}")
        .lacks("hunter2");
    app.ok("record --out flow.json");
    app.read("flow.json")
        .has("window move 70,80")
        .has("window close --window About")
        .lacks("hunter2");

    app.ok("restart --replay --secret PASSWORD=other-other");
    assert_eq!((app.shown("#note"), app.status()), ("pears".into(), "About closed".into()));
    app.ok("click #report");
    assert_eq!(app.status(), "Normal 300 wide at 70,80");
}
