use std::fs;

use crate::harness::{Route, Setup, eventually, is_running};

crate::list! {
    Everywhere: binding_errors, blocked_ui_thread, killed_client, crash, stack_overflow, quit;
}

fn binding_errors(setup: Setup) {
    let app = setup.start("faults");
    app.opening.has("binding errors: xamine problems");
    let problems = app.ok("problems");
    problems
        .has("error binding.path  TextBlock #typo e")
        .has("Text binds to 'UserNmae', which Model does not have. Did you mean 'UserName'?")
        .has("error binding.path  TextBlock e…x3")
        .has("Did you mean 'Parity'?")
        .has("error binding.failed  TextBlock #broken")
        .has("no value while ready")
        .lacks("#pending");
    if setup.has_source_positions() {
        problems.has(&format!("#typo…{}", setup.flavor.position("Faults", "UserNmae")));
    }
    app.ok("problems --all").has("info binding.null  TextBlock #pending");
    app.ok("inspect #typo").has("Text: {Binding UserNmae}  failed");
    app.ok("inspect #touchy --properties")
        .has("Mood = (the getter threw InvalidOperationException: do not ask touchy)")
        .has("Height = 10");
    app.ok("find [Mood=calm]").has("no matches");
    app.ok("select #tabs Unsound");
    app.ok("problems").has("Did you mean 'City'?");
    app.ok("click #print").lacks("binding.");
    if setup.route == Route::Launched {
        eventually("the output is logged", || app.ok("logs").contains("stderr: complained"));
        app.ok("logs --source stdout").has("stdout: printed ready").lacks("complained");
        app.ok("act 'click #print' 'click #print'");
        eventually("it is folded", || {
            app.ok("logs --filter printed").contains("printed ready  x3")
        });
        assert_eq!(app.value("logs --filter printed")["records"].as_array().unwrap().len(), 3);
        app.ok("logs --source framework --filter citty").has("framework: …Citty");
    }
}

fn blocked_ui_thread(setup: Setup) {
    let app = setup.start("faults");
    app.ok("hover #block");
    app.ok("click #block --timeout 3").has("still busy");
    app.fails("snapshot --timeout 1", "DISPATCHER_BUSY");
    let error = app.error("click #add --timeout 1");
    assert_eq!(
        (error["code"].as_str(), error["details"]["dispatched"].as_str()),
        (Some("DISPATCHER_BUSY"), Some("no"))
    );
    app.ok("logs");
    fs::remove_file(app.path("blocked")).unwrap();
    app.ok("wait text=unblocked");
    assert_eq!(app.shown("#count"), "0");
}

fn killed_client(setup: Setup) {
    let app = setup.start("faults");
    // The first press blocks the app, so the client dies with the lock held and two presses to go.
    let mut client =
        app.command("press Space --target #block --count 3 --timeout 60").spawn().unwrap();
    eventually("the app is blocked", || app.path("blocked").exists());
    app.fails("click #add --timeout 1", "SESSION_BUSY");
    client.kill().unwrap();
    client.wait().unwrap();
    eventually("the lock is free", || {
        app.error("click #add --timeout 1")["code"] == "DISPATCHER_BUSY"
    });
    fs::remove_file(app.path("blocked")).unwrap();
    app.ok("click #add").has("\"0\" -> \"1\"");
    assert!(!app.path("blocked").exists());
}

fn crash(setup: Setup) {
    let app = setup.start("faults");
    app.fails("click #fail --timeout 20", "APP_EXITED").has("crashed").has("the input…delivered");
    let next = app.fails("snapshot", "APP_EXITED");
    next.has("InvalidOperationException: thrown while ready").has("at Awkward.Model.Throw()");
    assert_eq!(app.ok("logs --tail 500").matches("at Awkward.Model.Throw()").count(), 1);
    if setup.route == Route::Launched {
        next.has("crashed with exit status");
    }
    app.ok("logs --source exception").has("thrown while ready").has("the app crashed");
    app.ok("apps").has("session awkward-1…crashed");
    app.ok("close").has("its app had ended");
}

fn stack_overflow(setup: Setup) {
    let app = setup.start("faults");
    app.run("click #overflow --timeout 5");
    eventually("the app has ended", || !is_running(app.pid));
    let next = app.fails("windows", "APP_EXITED");
    if setup.route == Route::Launched {
        next.has("crashed with exit status").has("Stack overflow");
        // Wine ends the thread before the runtime can list its frames.
        if !setup.flavor.is_wpf() {
            next.has("Awkward.Model.Recurse");
        }
    }
}

fn quit(setup: Setup) {
    let app = setup.start("faults");
    app.ok("click #quit");
    eventually("the app has ended", || !is_running(app.pid));
    let next = app.fails("snapshot", "APP_EXITED");
    next.lacks("crashed");
    if setup.route == Route::Launched {
        next.has("exited with exit status 0");
    }
}
