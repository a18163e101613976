//! `stack`, and what else is said of a frozen app.

use std::fs;

use serde_json::json;

use crate::harness::{Picture, Running, Setup, User, eventually};

crate::list! {
    Everywhere: each_freeze_has_its_cause_and_line;
    Newest: a_frozen_app_is_seen_and_fails_a_run, an_app_that_froze_before_the_attach;
    Once: a_start_that_freezes, an_app_without_diagnostics;
}

/// Each button, what its freeze is called, and the text of its line.
const FREEZES: [(&str, &str, &str); 5] = [
    ("result", "waiting in Task.Result", ".Result"),
    ("lock", "waiting for a lock in Monitor.Enter", "waits for the gate"),
    ("spin", "(running|spinning)", "while (!released.IsCompleted)"),
    ("sleep", "sleeping in Thread.Sleep", "Thread.Sleep"),
    ("read", "waiting for I/O in Socket.Receive", "socket.Receive("),
];

/// Runs `look` while the button's handler holds the UI thread.
fn while_frozen(app: &User, button: &str, look: impl FnOnce()) {
    let mut click = app.command(&format!("click #{button} --timeout 60")).spawn().unwrap();
    eventually("the handler runs", || app.path("blocked").exists());
    look();
    fs::remove_file(app.path("blocked")).unwrap();
    assert!(click.wait().unwrap().success());
}

fn each_freeze_has_its_cause_and_line(setup: Setup) {
    let app = setup.open("troubles");
    let position = |text| setup.flavor.code_position("Freezes.cs", text);
    for (button, cause, text) in FREEZES {
        let method = format!("On{}{}", button[..1].to_uppercase(), &button[1..]);
        let expected = format!(
            "^the UI thread (is|has been) {cause}.*\n  Freezes.{method}  .*{}\n",
            position(text)
        );
        let expected = regex::Regex::new(&expected).unwrap();
        while_frozen(&app, button, || {
            // The handler has a few steps to go from its file to its wait.
            eventually(expected.as_str(), || expected.is_match(&app.ok("stack")));
            if button == "lock" {
                app.ok("stack").has(&format!("Freezes.HoldGate…{}", position("holds the gate")));
            }
        });
    }
    for button in ["result", "lock", "spin", "read"] {
        app.ok(&format!("click #{button}Repaired"));
        eventually("the work has begun", || app.path("blocked").exists());
        eventually("the UI thread is idle", || {
            app.ok("stack").starts_with("the UI thread is idle\n")
        });
        fs::remove_file(app.path("blocked")).unwrap();
        eventually("the work has ended", || !app.ok("stack --all").contains("Freezes."));
    }
    assert!(app.files("sessions").iter().all(|file| file.extension() != Some("nettrace".as_ref())));
}

fn a_frozen_app_is_seen_and_fails_a_run(setup: Setup) {
    let app = setup.start("troubles");
    let line =
        format!("Freezes.OnResult  …{}", setup.flavor.code_position("Freezes.cs", ".Result"));
    app.ok("screenshot --out live.png");
    app.ok("click #result --timeout 2").has("the UI has been blocked for … s: xamine stack");
    app.fails("snapshot --timeout 0.1", "DISPATCHER_BUSY")
        .has("the UI thread has been waiting in Task.Result for … s")
        .has(&line);
    app.ok("screenshot --screen --out frozen.png").has("the app is frozen");
    let [live, frozen] = ["live.png", "frozen.png"].map(|name| Picture::open(&app.path(name)));
    assert_eq!(frozen.size, live.size);
    app.ok("profile --seconds 0.3").has(&line).has("still blocked");

    fs::remove_file(app.path("blocked")).unwrap();
    app.ok("wait #took");

    let request = json!({
        "outputDirectory": "run",
        "evidence": { "includeScreenshot": false, "includeVisualTree": false, "trace": false },
        "steps": [{ "line": "click #result", "maxBlockedMs": 1000 }],
    });
    app.write("flow.json", request.to_string());
    app.fails("run flow.json --timeout 2", "CHECK_FAILED").has("the UI is still blocked after");
    app.read("run/failure/stack.json").has("Freezes.OnResult");
    fs::remove_file(app.path("blocked")).unwrap();

    app.ok("click #showSecret");
    while_frozen(&app, "result", || {
        app.ok("screenshot --screen --out hidden.png").has("too small to read");
    });
    assert!(Picture::open(&app.path("hidden.png")).size.0 * 10 < live.size.0);
}

fn an_app_that_froze_before_the_attach(setup: Setup) {
    let user = User::new();
    let running = Running::app(setup.flavor, &user, "troubles", &[("AWKWARD_FREEZES", "1")]);
    user.write("freeze", "");
    eventually("the app is frozen", || user.path("blocked").exists());
    user.ok(&format!("attach {} --timeout 2", running.pid())).has("access: read");
    user.ok("stack").has("the UI thread…waiting in Task.Result").has("Freezes.OnResult");
}

fn a_start_that_freezes(setup: Setup) {
    let (user, executable) = (User::new(), setup.flavor.executable());
    let line = format!("launch '{}' --timeout 8 -- stuck", executable.display());
    user.fails(&line, "LAUNCH_FAILED").has("waiting in Task.Result").has("Freezes.OnResult");
}

fn an_app_without_diagnostics(setup: Setup) {
    let (user, executable) = (User::new(), setup.flavor.executable());
    user.ok(&format!(
        "launch '{}' --env DOTNET_EnableDiagnostics=0 -- blank",
        executable.display()
    ));
    for command in ["stack", "profile", "leaks"] {
        user.fails(command, "UNSUPPORTED_ACTION").has("no diagnostics port");
    }
}
