//! What only WPF has.

use std::fs;

use crate::harness::{Picture, Setup, eventually};

crate::list! {
    UnderWine: a_launch_leaves_anothers_attach_alone;
    Wpf: right_to_left, documents_and_new_rows, message_box, one_thread_blocked, bindings, inlines_adorners_and_hidden_windows, no_application, runtime_and_theme;
    OtherWpfRuntimes: other_runtimes;
}

fn message_box(setup: Setup) {
    let app = setup.open("special");
    app.ok("click #confirm").has("+ NativeDialog \"Closing\" e… modal").has("MainWindow…blocked");
    app.ok("snapshot")
        .has("Static \"Save the changes?\"")
        .has("Button \"Yes\"")
        .has("Button \"Cancel\"");
    app.fails("click #add --timeout 0", "NOT_ACTIONABLE")
        .has("behind the modal dialog NativeDialog \"Closing\"");
    let picture = app.picture("");
    assert!(
        picture.size.0 < 800
            && (50..picture.size.0 as usize * 20).contains(&picture.count([0, 0, 0]))
    );
    assert_eq!(app.error("press Shift+N")["details"]["dispatched"], "no");
    app.ok("click text=No").has("- NativeDialog").has("-> \"No\"");
    app.ok("act 'click #confirm' 'press Escape' 'wait #status --text Cancel'");
}

fn one_thread_blocked(setup: Setup) {
    let app = setup.start("special");
    app.ok("click #thread --wait-for #block");
    let windows = app.value("windows")["windows"].take();
    assert_ne!(windows[0]["thread"], windows[1]["thread"]);
    app.ok("click #block --timeout 2").has("still busy");
    app.ok("snapshot").has("#confirm").has("the windows of 1 busy UI thread").lacks("Worker");
    app.ok("click #add").has("\"0\" -> \"1\"").lacks("- Window");
    app.fails("wait #block --until hidden --timeout 1", "DISPATCHER_BUSY");
    fs::remove_file(app.path("blocked")).unwrap();
    app.ok("wait #block");
}

fn bindings(setup: Setup) {
    let app = setup.start("special");
    app.ok("problems")
        .has("TextBlock #multi")
        .has("Did you mean 'Status'?")
        .has("TextBlock #curable")
        .lacks("#priority");
    app.ok("inspect #multi").has("Text: {Binding Count}").has("Text: {Binding Staus}  failed");
    app.ok("inspect #priority --filter Text")
        .has("Text = \"ready\"  local  {Binding Chosen.Name, Status}");
    app.ok("find [binding=Chosen.Name]").has("#priority");
    app.ok("click #add");
    app.ok("inspect #triggered --properties")
        .has("FontSize = 20  trigger")
        .has("Background = #FF0000FF  local  {DynamicResource Shadowed}");

    // From here on, applying the binding again would cure it.
    app.ok("click #mend");
    for line in [
        "snapshot",
        "tree --depth 99 --properties Text",
        "tree --kind logical --depth 99",
        "tree --kind automation --depth 99",
        "find [binding=Name]",
        "inspect #curable --defaults",
        "problems",
        "screenshot",
    ] {
        app.ok(line);
        assert_eq!(app.shown("#curable"), "", "after {line}");
    }
    app.ok("problems").has("TextBlock #curable");
}

fn inlines_adorners_and_hidden_windows(setup: Setup) {
    let app = setup.open("special");
    app.opening
        .has("TextBlock \"See the terms\"")
        .has("Hyperlink #link \"the terms\"")
        .has("Veil e");
    app.ok("click #link").has("-> \"followed\"");
    app.fails("click #adorned --timeout 0", "NOT_ACTIONABLE").has("covered by Veil");
    assert!(app.picture("").count(Picture::CYAN) > 1000);
    app.ok("windows").lacks("Unseen");
    let hidden = app.value("windows --all")["windows"][1].take();
    assert_eq!(
        (hidden["title"].as_str(), hidden["visible"].as_bool()),
        (Some("Unseen"), Some(false))
    );
    app.fails(&format!("screenshot {}", hidden["ref"].as_str().unwrap()), "ELEMENT_NOT_RENDERABLE");
}

fn no_application(setup: Setup) {
    setup.start("no-application").ok("click #add").has("\"0\" -> \"1\"");
}

fn other_runtimes(setup: Setup) {
    runtime_and_theme(setup);
}

fn runtime_and_theme(setup: Setup) {
    let app = setup.open("form");
    app.opening.has(&setup.flavor.versions().join("…"));
    app.ok("act 'fill #userName Ada' 'click #greet'").has("-> \"hello Ada\"");
    // The face of a button in Windows' own theme. The classic theme has another grey.
    eventually("the theme is Aero2", || app.picture("#surroundings").count([0xDD; 3]) > 1000);
}

fn right_to_left(setup: Setup) {
    let app = setup.open("mirrored");
    app.ok("select #combo 'Item 3'").has("-> \"chose Item 3\"");
    app.ok("select #menu 'File > Recent > notes.txt'").has("-> \"opened notes\"");
}

fn documents_and_new_rows(setup: Setup) {
    let app = setup.start("documents");
    app.opening
        .has("#terms \"All rights reserved\"")
        .has("#notes e… value=\"[REDACTED]\"")
        .has("#twin e… value=\"[REDACTED]\"")
        .lacks("-hidden");
    let problems = app.ok("problems");
    problems
        .has("KeyBinding.Command binds…'AddCommand'?")
        .has("Run.Text binds…'Count'?")
        .has("Few[0].Nmae…'Name'?")
        .has("Few/Prity…'Parity'?");
    assert_eq!(problems.0.matches("error binding").count(), 4, "{}", problems.0);
    app.ok("fill '#entries DataGridRow:nth(2) DataGridCell' Second");
    app.ok("snapshot #entries --rows 0..").has("1…Second").lacks("NamedObject");
}

/// In every new prefix, the app gets the same process id.
fn a_launch_leaves_anothers_attach_alone(setup: Setup) {
    let user = crate::harness::User::new();
    let cache = user.path("cache");
    let doctor = user.command("doctor").env("XAMINE_CACHE_DIR", &cache).output().unwrap();
    assert!(doctor.status.success());
    // A probe folder of the test's own, beside the Wine that all tests share.
    let shared = user.value("doctor")["checks"][2]["detail"].as_str().unwrap().to_owned();
    fs::create_dir_all(format!("{shared}/wine")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(format!("{shared}/wine"), cache.join("wine")).unwrap();
    let waiting = fs::read_dir(cache.join("probe"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("attach/32.json");
    fs::write(&waiting, "{}").unwrap();
    let line = format!("launch '{}' -- form", setup.flavor.executable().display());
    crate::harness::Text::of(
        &user.command(&line).env("XAMINE_CACHE_DIR", &cache).output().unwrap(),
    )
    .has("#greet");
    let status = fs::read_to_string(user.path("sessions/awkward-1/run-1/status.json")).unwrap();
    assert!(status.contains("\"pid\":32,") && waiting.exists(), "{status}");
}
