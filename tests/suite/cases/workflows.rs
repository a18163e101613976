//! Workflows in a running app: each kind of request passes, and fails when what it expects is not so.

use serde_json::{Value, json};

use crate::harness::{Picture, Setup, root};

crate::list! {
    Launched: two_windows, forms_and_window_aliases, composed_steps, validations_and_states, animations_and_pointer_paths;
    Newest: each_wait, destructive_actions, idempotency_keys, verified_input;
    Once: files_as_they_are_saved;
}

fn two_windows(setup: Setup) {
    let app = setup.open("desk");
    app.ok(&format!("run '{}'", root().join("tests/workflows/two-windows.yaml").display()))
        .has("passed two-windows: 30 steps");
}

fn statuses(run: &Value) -> String {
    let step = |step: &Value| {
        format!("{} {}", step["executionPath"].as_str().unwrap(), step["status"].as_str().unwrap())
    };
    run["steps"].as_array().unwrap().iter().map(step).collect::<Vec<_>>().join(", ")
}

fn forms_and_window_aliases(setup: Setup) {
    let app = setup.open("desk");
    app.workflow_passes(&app.request("form", &[]));
    assert_eq!(
        (
            app.files("results/form/steps").len(),
            Picture::open(&app.path("results/form/end.png")).size
        ),
        (6, (800, 600))
    );
    app.workflow_fails(
        &app.request("form", &[(r#""expected": "Grace H.""#, r#""expected": "Grace""#)]),
        "at name-is-there…is \"Grace H.\", and should be \"Grace\"",
    );
    app.workflow_fails(
        &app.request("form", &[("Grace H.", "")]),
        "at can-greet…command_executable is false",
    );

    app.workflow_fails(
        &app.request("aliases", &[(r#""id": "send","#, r#""timeoutMs": 200,"#)]),
        "no window is \"side\"…MainWindow \"Awkward\"",
    );
    app.ok("click #tool");
    let sent = app.workflow_passes(&app.request("aliases", &[]))["steps"].take();
    assert!(
        sent[0]["topLevelAlias"] == "side"
            && sent[0]["resolvedTopLevelId"] != sent[1]["resolvedTopLevelId"],
        "{sent}"
    );
    app.workflow_fails(
        &app.request("aliases", &[("Applied", "Refused")]),
        "at arrives…is \"Applied\"",
    );
}

fn composed_steps(setup: Setup) {
    let app = setup.open("desk");
    let composed = app.workflow_passes(&app.request("composed", &[]));
    assert_eq!(app.shown("#count"), "1");
    assert!(statuses(&composed).ends_with("until-loaded passed, branch passed, branch/check passed, branch/check/read passed, branch/maybe skipped"), "{}", statuses(&composed));
    let other_way = app.workflow_passes(
        &app.request("composed", &[(r#""word": "Loaded""#, r#""word": "Other""#)]),
    );
    assert!(
        other_way["steps"][0]["idempotencyReplay"] == true
            && statuses(&other_way).ends_with("branch/check skipped, branch/maybe skipped")
    );
    assert_eq!(other_way["steps"][5]["error"]["code"], "WAIT_TIMED_OUT");
    app.workflow_fails(
        &app.request("composed", &[(r#""what": "${word}""#, r#""what": "Other""#)]),
        "at branch/check/read",
    );
    let never = app.request(
        "composed",
        &[
            (r#""kind": "visible""#, r#""kind": "hidden""#),
            (r#""maxAttempts": 10"#, r#""maxAttempts": 2"#),
        ],
    );
    assert!(
        statuses(&app.workflow(&never)).contains("until-loaded retried")
            && app.workflow_fails(&never, "after 2 attempts")["attempt"] == 2
    );
    assert_eq!(app.shown("#count"), "1");
}

fn validations_and_states(setup: Setup) {
    let app = setup.open_mutable("desk");
    app.workflow_fails(
        &app.request(
            "validations",
            &[(r#""inputAction": "select""#, r#""inputAction": "toggle""#)],
        ),
        "at could-select…UNSUPPORTED_ACTION",
    );
    app.workflow_fails(
        &app.request("validations", &[("180", "wide")]),
        "at could-widen…TYPE_CONVERSION_FAILED",
    );
    app.workflow_passes(&app.request("validations", &[]));
    app.ok("wait #DeployTab --until selected");
    app.ok("changes").has("no changes");

    app.workflow_passes(&app.request("state-matrix", &[]));
    assert!(
        Picture::open(&app.path("results/states/sheet.png")).size.0 > 400
            && app.files("results/states/states").len() >= 4
    );
    app.workflow_fails(&app.request("state-matrix", &[("Button", "Slider")]), "NODE_NOT_FOUND");
}

fn animations_and_pointer_paths(setup: Setup) {
    let app = setup.open("desk");
    let grown = app.workflow_passes(&app.request("animation", &[]));
    assert!(
        grown["assertions"][0]["samples"][2]["bounds"]["height"].as_f64() > Some(20.0)
            && app.files("results/grow/frames").len() == 6,
        "{grown}"
    );
    assert!(app.path("results/grow/strip.png").exists());
    app.workflow_fails(
        &app.request("animation", &[("\"expectedValue\": 16", "\"expectedValue\": 18")]),
        "fails: keeps-left: x is 16",
    );

    // The last step takes a picture of each top level: the main window, this one and the popup.
    app.ok("click #tool");
    let path = app.workflow_passes(&app.request("pointer-path", &[]))["steps"].take();
    assert_eq!(
        (
            &path[1]["result"]["pointer"]["hoverParent"]["isHovered"],
            path[3]["screenshots"].as_array().unwrap().len()
        ),
        (&json!(false), 3)
    );
    app.workflow_fails(
        &app.request("pointer-path", &[("\"x\": 600", "\"x\": 480")]),
        "at in-popup…layer is window, and should be popup",
    );
}

fn each_wait(setup: Setup) {
    let app = setup.open("desk");
    let wait = |selector: &str, condition: Value| json!({ "action": "wait_for_state", "selector": selector, "waitCondition": condition });
    let is = |kind: &str, expected: &str| json!({ "kind": kind, "expected": expected });
    let window = |kind: &str| json!({ "kind": kind, "topLevelTitle": "Controls" });
    // Each is false at first, and true once the line beside it has run.
    let cases = [
        ("#loaded", json!("visible"), None),
        ("#loaded", json!("rendered"), None),
        ("#loaded", json!("exists"), Some("click #load")),
        ("#greet", json!("enabled"), None),
        ("#greet", json!("command_executable"), None),
        (
            "#name",
            json!({ "kind": "binding_value", "bindingPath": "UserName", "propertyName": "Text", "expected": "Ada", "valueType": "string" }),
            None,
        ),
        ("#name", json!("focused"), None),
        ("#name", is("text", "Ada"), Some("type #name Ada")),
        ("#greet", json!("disabled"), Some("fill #name ''")),
        ("#agree", json!("checked"), Some("toggle #agree")),
        ("#agree", json!("unchecked"), Some("toggle #agree")),
        ("#few", is("selected_value", "Item 2"), Some("select #few --index 1")),
        ("#volume", json!({ "kind": "value", "comparison": "greater_than", "expected": 9 }), None),
        (
            "#volume",
            json!({ "kind": "value", "comparison": "not_equals", "expected": "0.0" }),
            None,
        ),
        (
            "#volume",
            json!({ "kind": "change_from_baseline", "propertyName": "Value", "baseline": 0 }),
            Some("fill #volume 10"),
        ),
        ("#more", json!("expanded"), Some("expand #more")),
        ("text=First", json!("hidden"), None),
        ("text=First", json!("disappears"), None),
        ("#DeployTab", json!("selected"), Some("select #DeployTab")),
        ("#apply", is("count", "1"), None),
        ("Window", window("top_level_opened"), Some("click #tool")),
        ("Window", window("top_level_closed"), Some("click #shut")),
    ];
    let mut steps = Vec::new();
    for group in cases.split_inclusive(|(.., line)| line.is_some()) {
        let waits = group.iter().map(|(selector, condition, _)| wait(selector, condition.clone()));
        steps.extend(waits.clone().map(|mut early| {
            (early["optional"], early["timeoutMs"]) = (json!(true), json!(0));
            early
        }));
        steps.extend(group.iter().filter_map(|(.., line)| line.map(Value::from)).chain(waits));
    }
    let run = app.workflow_passes(&json!({ "evidence": { "trace": false }, "steps": steps }));
    for (written, result) in steps
        .iter()
        .zip(run["steps"].as_array().unwrap())
        .filter(|(written, _)| written["optional"] == true)
    {
        assert_eq!(
            result["error"]["details"]["reason"], "semantic_workflow_wait_timeout",
            "{written} {result}"
        );
    }

    let reason = |mut step: Value, said: &str| {
        step["timeoutMs"] = json!(0);
        app.workflow_fails(&json!({ "steps": [step] }), said)["error"]["details"]["reason"].take()
    };
    for (step, said) in [
        (wait("#add", json!("checked")), "it cannot be checked"),
        (wait("Button", json!("enabled")), "matches…Button #add"),
        (wait("#password", is("text", "")), "it is a secret"),
        (
            wait("#add", json!({ "kind": "property", "propertyName": "Widht", "expected": 1 })),
            "did you mean Width?",
        ),
    ] {
        app.ok("fill #password hunter2");
        assert_eq!(reason(step, said), "semantic_workflow_wait_state_unavailable");
    }
    assert_eq!(
        reason(wait("#ad", json!("enabled")), "did you mean #add?"),
        "semantic_workflow_wait_timeout"
    );
    assert_eq!(
        reason(json!({ "action": "wait_for_dialog" }), "no dialog opened"),
        "semantic_workflow_wait_timeout"
    );
    let late = app.workflow_fails(
        &json!({ "timeoutMs": 300, "steps": [{ "line": "wait #never", "optional": true }] }),
        "300 ms are used up",
    );
    assert_eq!(late["failureEvidence"]["status"], "partial");
}

fn destructive_actions(setup: Setup) {
    let app = setup.open("desk");
    let button = app.value("inspect #clearAll")["bounds"].take();
    let at = json!({ "action": "click", "x": button["x"].as_f64().unwrap() + 20.0, "y": button["y"].as_f64().unwrap() + 10.0 });
    let ways = [
        json!({ "action": "invoke", "selector": "#clearAll" }),
        at,
        json!("click #clearAll --force"),
        json!("press Enter --target #clearAll"),
        json!("hold #clearAll"),
        json!("frames 'click #clearAll'"),
    ];
    for step in ways {
        let refused = app.workflow_fails(
            &json!({ "evidence": { "captureOnFailure": false }, "steps": [step] }),
            "#clearAll…looks destructive",
        );
        assert_eq!(refused["error"]["details"]["dispatched"], "no");
    }
    app.workflow_fails(
        &json!({ "steps": ["press 'Shift+Tab Tab Enter' --target #clearAll"] }),
        "#clearAll…looks destructive",
    );
    app.workflow_passes(&json!({ "steps": ["click #preset", "wait #status --text preset"] }));
    let titled =
        json!({ "kind": "top_level_opened", "topLevelId": "main", "topLevelTitle": "Saved" });
    app.workflow_fails(
        &json!({ "steps": [{ "action": "assert_state", "waitCondition": titled }] }),
        "with the title \"Saved\"",
    );
    let changing = json!({ "action": "retry_until", "selector": "#name", "waitCondition": "change_from_baseline", "maxAttempts": 1, "steps": [{ "line": "fill #name Ada", "idempotencyKey": "name" }] });
    app.workflow_passes(&json!({ "steps": [changing] }));
    app.workflow_passes(&json!({ "allowDestructive": true, "steps": ["click #clearAll", "wait #status --text deleted", "click #preset"] }));
    app.workflow_fails(
        &json!({ "isolatedStateDirectory": "state", "steps": ["click #clearAll"] }),
        "looks destructive…not isolated",
    );
}

fn idempotency_keys(setup: Setup) {
    let app = setup.open("desk");
    let once = |line: &str, life: u32| json!({ "steps": [{ "line": line, "idempotencyKey": format!("key {life}"), "idempotencyTtlMs": life }] });
    assert_eq!(
        app.workflow_passes(&once("click #add", 600_000))["steps"][0].get("idempotencyReplay"),
        None
    );
    assert_eq!(
        app.workflow_passes(&once("click #add", 600_000))["steps"][0]["idempotencyReplay"],
        true
    );
    let conflict = app.workflow_fails(&once("click #preset", 600_000), "still live");
    assert_eq!(
        (conflict["error"]["details"]["reason"].as_str(), app.shown("#count").as_str()),
        (Some("semantic_workflow_idempotency_conflict"), "1")
    );
    crate::harness::eventually("a key expired", || {
        app.workflow_passes(&once("click #add", 100));
        app.shown("#count") == "3"
    });
}

fn verified_input(setup: Setup) {
    let app = setup.open("desk");
    let unproven = json!({ "steps": [{ "line": "click #add", "verify": { "selector": "#count", "condition": { "kind": "text", "expected": 9 }, "timeoutMs": 300 } }] });
    let failed = app.workflow_fails(&unproven, "verify: #count text is \"1\"");
    let (verification, dispatched) =
        (&failed["verification"], &failed["error"]["details"]["dispatched"]);
    assert_eq!(
        [&verification["before"][0]["value"], &verification["after"][0]["value"], dispatched],
        ["0", "1", "yes"]
    );

    app.workflow_passes(&json!({ "steps": [
        { "action": "focus", "selector": "#keys" },
        { "action": "key_down", "key": "F6", "modifiers": "Control+Shift" },
        { "action": "key_up", "key": "F6", "verify": { "selector": "#status", "condition": { "kind": "text", "expected": "F6 up, Control, Shift" } } },
        { "action": "select", "selector": "#tabs", "text": 1, "verify": { "selector": "#DeployTab", "condition": "selected" } },
        { "action": "scroll", "selector": "#scroller", "y": 120 },
        { "action": "expand", "selector": "#more" }, { "action": "collapse", "selector": "#more", "verify": { "condition": "collapsed" } },
        { "action": "long_press", "selector": "#card", "durationMs": 800, "verify": { "selector": "#status", "condition": { "kind": "text", "expected": "held" } } },
        { "action": "click", "selector": "#add", "execution": { "strategy": "synthetic", "clickCount": 2 }, "verify": { "selector": "#count", "condition": { "kind": "text", "expected": 3 } } },
        { "action": "pointer_down", "selector": "#card" },
    ]}));
    app.ok("wait #status --text cancelled --timeout 20");
    app.ok("inspect #scroller").has("scroll=0,120");
}

fn files_as_they_are_saved(setup: Setup) {
    let app = setup.open("desk");
    let clean = r##"{
  "outputDirectory": "out/deep",
  "steps": [
    { "id": "a", "action": "fill", "selector": { "name": "name" }, "text": "Zoë" },
    { "id": "b", "action": "assert_state", "selector": "#name", "assertProperty": "Text", "expected": "Zoë" },
    { "id": "c", "action": "screenshot", "screenshotPath": "out/deep/end.png" }
  ]
}"##;
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let pascal =
        ["outputDirectory", "steps", "action", "selector", "assertProperty", "screenshotPath"]
            .iter()
            .fold(clean.to_owned(), |text, key| {
                text.replace(
                    &format!("\"{key}\":"),
                    &format!("\"{}{}\":", key[..1].to_uppercase(), &key[1..]),
                )
            });
    let commented = clean.replace("{\n", "{ // why\n").replace("\" }\n", "\", }, /* last */\n");
    let all_at_once = pascal.replace('/', "\\\\").replace('\n', "\r\n");
    let files = [
        clean.into(),
        format!("\u{feff}{clean}").into(),
        utf16(clean, u16::to_be_bytes),
        clean.replace('\n', "\r\n").into(),
        commented.into(),
        pascal.into(),
        utf16(&all_at_once, u16::to_le_bytes),
    ];
    for bytes in files {
        app.write("flows/a.json", &bytes);
        app.ok("fill #name other");
        let run = app.value("run flows/a.json")["runs"][0].take();
        assert_eq!(statuses(&run), "a passed, b passed, c passed");
        assert!(run["steps"][1]["source"].as_str().unwrap().ends_with("a.json:5:5"));
        std::fs::remove_file(app.path("flows/out/deep/end.png")).unwrap();
    }

    app.write("bad.yaml", "outputDirectory: never\nsteps:\n  - 'click #add'\n  - acton: click\n  - { action: fill, selector: '#a' }\n");
    app.fails("run bad.yaml flows/a.json", "INVALID_FILE")
        .has("bad.yaml:4:5: unknown key \"acton\"; did you mean action?")
        .has("bad.yaml:5:5: fill needs text");
    assert!(
        app.shown("#count") == "0"
            && !app.path("never").exists()
            && !app.path("flows/out/deep/end.png").exists()
    );
}
