//! The in-app package.

use std::fs;

use serde_json::json;

use crate::harness::{Running, Setup, User, eventually, is_running};

crate::list! {
    Launched: custom_actions_and_debug_state;
    Newest: ceiling_and_switches, with_hooks_off;
}

fn custom_actions_and_debug_state(setup: Setup) {
    let app = setup.start("agent");
    app.ok("action #gauge")
        .has("confirm mode=accept|reject [note=TEXT]  \"Takes the reading\"")
        .has("zero  destructive")
        .has("undo  unavailable: nothing is confirmed")
        .has("unlisted  not allowed");
    app.fails("action #gauge undo", "ELEMENT_DISABLED").has("nothing is confirmed");
    app.fails("action #gauge confirm", "INVALID_ARGUMENT").has("needs mode");
    app.fails("action #gauge confirm mode=maybe", "INVALID_ARGUMENT").has("mode=accept|reject");
    app.fails("action #gauge confrim", "UNSUPPORTED_ACTION").has("did you mean confirm?");
    app.fails("action #gauge unlisted", "ACTION_REFUSED").has("AllowedCustomActions");
    app.fails("action #gauge zero", "ACTION_REFUSED").has("--allow-destructive");
    assert_eq!(app.status(), "ready");

    app.ok("action #gauge confirm mode=accept").has("ran confirm on…\"confirmed accept 1\"");
    app.ok("action #gauge zero --allow-destructive").has("-> \"zeroed\"");
    app.fails("action #gauge jam", "OUTCOME_NOT_REACHED").has("it is stuck");
    app.fails("action #gauge trip", "OUTCOME_NOT_REACHED").has("it tripped");
    app.ok("inspect #gauge").has("debug confirmed: \"1\"").has("debug apiKey: \"[REDACTED]\"");
    app.ok("click #again").has("-> \"refused\"");

    let zero =
        json!({ "action": "custom_action", "selector": "#gauge", "customActionName": "zero" });
    let confirm = json!({ "action": "custom_action", "selector": "#gauge", "customActionName": "confirm", "customActionParameters": { "mode": "reject" } });
    let listed = app.workflow_passes(
        &json!({ "steps": [{ "action": "custom_actions", "selector": "#gauge" }, confirm] }),
    );
    assert_eq!(
        (&listed["steps"][0]["result"]["actions"][1]["destructive"], app.status()),
        (&json!(true), "confirmed reject 2".to_owned())
    );
    app.workflow_fails(
        &json!({ "steps": ["action #gauge zero --allow-destructive"] }),
        "ACTION_REFUSED",
    );
    let under = |allows: bool| {
        let policy = json!({ "ownedEvidenceRoot": "owned", "allowedActions": ["custom_action"], "allowedCustomActions": ["zero"], "allowDestructiveActions": allows });
        json!({ "allowDestructive": true, "evidence": { "policy": policy }, "steps": [zero] })
    };
    app.workflow_fails(&under(false), "ACTION_REFUSED");
    assert_eq!(app.status(), "confirmed reject 2");
    app.workflow_passes(&under(true));
    assert_eq!(app.status(), "zeroed");

    app.run("click #stop");
    eventually("the session has ended", || !app.run("snapshot").status.success());
    assert!(is_running(app.pid));
}

fn ceiling_and_switches(setup: Setup) {
    let strict = setup.start("agent-strict");
    strict.opening.has("access: read");
    strict.fails("click #add", "ACTION_REFUSED").has("at most read access");
    strict.fails("attach awkward-1 --allow-input", "ACTION_REFUSED");
    strict.ok("action #gauge").has("confirm…not allowed");
    drop(strict);

    let open = setup.start("agent-open");
    open.ok("fill #password hunter2");
    open.ok("inspect #gauge").has("key-0815-hidden");
    assert_eq!(open.shown("#password"), "hunter2");
    open.fails("action #gauge zero --allow-destructive", "ACTION_REFUSED")
        .has("AllowDestructiveCustomActions");
}

fn with_hooks_off(setup: Setup) {
    let (user, built) = (User::new(), setup.flavor.executable());
    for file in walkdir::WalkDir::new(built.parent().unwrap())
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let copy =
            user.path("app").join(file.path().strip_prefix(built.parent().unwrap()).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::hard_link(file.path(), &copy)
            .or_else(|_| fs::copy(file.path(), &copy).map(drop))
            .unwrap();
    }
    let mut settings: serde_json::Value =
        serde_json::from_str(&user.read("app/Awkward.runtimeconfig.json")).unwrap();
    settings["runtimeOptions"]["configProperties"]["System.StartupHookProvider.IsSupported"] =
        json!(false);
    fs::remove_file(user.path("app/Awkward.runtimeconfig.json")).unwrap();
    user.write("app/Awkward.runtimeconfig.json", settings.to_string());
    let program = user.path("app").join(built.file_name().unwrap());

    let running =
        Running::program(&program, "agent", &user, None, &[("DOTNET_EnableDiagnostics", "0")]);
    user.ok(&format!("attach {} --allow-input", running.pid())).has("#gauge");
    user.ok("action #gauge confirm mode=accept").has("confirmed accept 1");
    user.ok("close");
    drop(running);
    user.ok(&format!("launch '{}' -- agent", program.display())).has("#gauge");
    user.ok("click #add").has("\"0\" -> \"1\"");
}
