//! What a run leaves behind, and what a policy keeps out of that.

use std::fs;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use crate::harness::{Picture, Setup};

crate::list! {
    Launched: a_policy_keeps_secrets_out;
    Once: reports_agree, retention_and_links;
}

fn a_policy_keeps_secrets_out(setup: Setup) {
    let app = setup.open("desk");
    let policy = |changes: &[(&str, &str)]| app.request("policy", changes);
    let mine = format!("\"authorizedProcessIds\": [{}]", app.pid);
    app.workflow_fails(
        &policy(&[("\"authorizedProcessIds\": []", "\"authorizedProcessIds\": [1]")]),
        "does not authorize the process",
    );
    app.workflow_fails(
        &policy(&[("[\"awkward-1\"]", "[\"other-1\"]")]),
        "does not authorize the session",
    );
    assert_eq!(app.status(), "ready");
    let passed = app.workflow_passes(&policy(&[("\"authorizedProcessIds\": []", &mine)]));
    assert_eq!(
        [&passed["policy"]["storage"], &passed["policy"]["networkUpload"]],
        ["local_filesystem", "disabled"]
    );
    app.workflow_fails(
        &policy(&[("\"expected\": \"preset\"", "\"expected\": \"other\"")]),
        "verify: #status text is \"preset\"",
    );

    let mut leaky = policy(&[("[\"invoke\"]", "[\"invoke\", \"fill\", \"click\", \"hover\"]")]);
    leaky["captureAfterEachStep"] = json!(true);
    leaky["steps"] = json!([
        { "action": "fill", "selector": "#card-number", "text": "4999-7777-zulu", "idempotencyKey": "card", "frameOffsetsMs": [0, 100] },
        { "action": "assert_state", "selector": "#card-number", "assertProperty": "Text", "expected": "4999-7777-zulu" },
        "inspect #card-number --properties --bindings --data", "snapshot", "screenshot #echo", "hover #hoverPanel",
        { "id": "Mme \"Quorvex\"", "action": "fill", "selector": "#name", "text": format!("{} Mme \"Quorvex\"", "x".repeat(110)) },
        "click #greet", "find '[text*=quorv]'",
        { "action": "wait_for_state", "selector": "#status", "timeoutMs": 0, "waitCondition": { "kind": "text", "expected": "hello" } },
    ]);
    let run = app.workflow(&leaky);
    assert_eq!(
        (&run["steps"][9]["failureEvidence"]["status"], &run["diagnostics"]),
        (&json!("complete"), &json!([])),
        "{}",
        run["agentReview"]
    );

    let mut pictures = Vec::new();
    let files = app.files("owned");
    for file in &files {
        let bytes = fs::read(file).unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let (prose, embedded): (Vec<_>, Vec<_>) =
            text.split('"').partition(|part| !part.starts_with("data:image/png;base64,"));
        let readable = format!("{}{}{run}", file.display(), prose.concat());
        for secret in ["Quorvex", "7777-zulu", "4999-777", "hoverPanel"] {
            assert!(!readable.contains(secret), "{} has {secret}", file.display());
        }
        pictures.extend(
            embedded
                .iter()
                .map(|address| STANDARD.decode(address.split_once(',').unwrap().1).unwrap()),
        );
        pictures.extend(file.extension().is_some_and(|end| end == "png").then_some(bytes));
    }
    assert!(
        pictures.len() > 14 && files.iter().any(|file| file.ends_with("failure/visual-tree.json"))
    );
    for bytes in pictures {
        app.write("seen.png", bytes);
        let picture = Picture::open(&app.path("seen.png"));
        assert_eq!(picture.count(Picture::MAGENTA), 0);
        assert!(picture.size != (800, 600) || picture.at(350.0, 90.0) == Picture::MASK);
    }
    // What shows the excluded control's text elsewhere is masked too.
    assert_eq!(
        Picture::open(&app.path("owned/preset/failure/screenshot.png")).count(Picture::CYAN),
        0
    );
    assert!(
        app.picture("").count(Picture::MAGENTA) > 1000 && app.shown("#echo") == "4999-7777-zulu"
    );
    app.read("owned/preset/action-audit.jsonl")
        .has("\"step\":\"choose\",\"action\":\"invoke #preset\",\"event\":\"failed\"")
        .has("fill #card-number");
}

fn reports_agree(setup: Setup) {
    let app = setup.open("desk");
    let steps = json!(["click #add", { "line": "click #never --timeout 0.1", "optional": true }, { "id": "a|<b>", "line": "click #greet --timeout 0.3" }, "click #add"]);
    let failed = app.workflow_fails(
        &json!({ "outputDirectory": "out", "steps": steps }),
        "at a|<b>: click #greet  flow.json:1:…ELEMENT_DISABLED…trace.html",
    );
    assert_eq!(app.shown("#count"), "1");
    let report: Value = serde_json::from_str(&app.read("out/workflow-report.json")).unwrap();
    let statuses: Vec<_> = report["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["status"].as_str().unwrap())
        .collect();
    assert_eq!(
        (statuses, &report["failureStage"]),
        (vec!["passed", "skipped", "failed", "skipped"], &json!("workflow"))
    );
    app.read("out/workflow-junit.xml")
        .has("tests=\"4\" skipped=\"2\" failures=\"1\" errors=\"0\"")
        .has("<failure message=\"error[ELEMENT_DISABLED]");
    app.read("out/workflow-report.md")
        .has("1 passed, 1 failed, 2 skipped")
        .has("| a\\|\\<b\\> | click \\#greet | failed |");
    app.read("out/timeline.md").has("~ TextBlock #count e… \"0\" -> \"1\"");

    assert_eq!(failed["failureEvidence"]["status"], "complete");
    app.read("out/failure/inspection.json").has("\"disabled\"").has("GreetCommand");
    app.read("out/failure/active-top-levels.json").has("Awkward");
    app.read("out/failure/workflow-context.json").has("step-4");
    // A file in the way costs the evidence, and not the result.
    app.write("blocked/failure", "");
    let partial = app.workflow_fails(
        &json!({ "outputDirectory": "blocked", "steps": ["click #greet --timeout 0.1"] }),
        "ELEMENT_DISABLED…evidence: ",
    );
    assert_eq!(partial["failureEvidence"]["status"], "unavailable");
}

fn retention_and_links(setup: Setup) {
    let app = setup.open("desk");
    let run_in = |folder: &str, limits: Value| {
        let mut policy = limits;
        policy["ownedEvidenceRoot"] = json!("owned");
        json!({ "outputDirectory": format!("owned/{folder}"), "evidence": { "trace": false, "policy": policy }, "steps": ["find #add"] })
    };
    let left = || {
        fs::read_dir(app.path("owned"))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .filter(|name| !name.starts_with('.'))
            .collect::<std::collections::BTreeSet<_>>()
    };
    app.write("owned/mine/notes.txt", "mine");
    app.write("outside/precious.txt", "precious");
    app.workflow_fails(&run_in("mine", json!({})), "EVIDENCE_REFUSED…is not a run of Xamine's");
    for folder in ["a", "b", "c", "d"] {
        app.workflow_passes(&run_in(folder, json!({})));
    }
    app.write("owned/copy/.xamine-run.json", app.read("owned/a/.xamine-run.json").0);
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(app.path("outside"), app.path("owned/a/link")).unwrap();
        app.write(
            "outside/.xamine-run.json",
            r#"{"version":1,"name":"linked","startedUnixMillis":1}"#,
        );
        symlink(app.path("outside"), app.path("owned/linked")).unwrap();
        app.workflow_fails(&run_in("linked", json!({})), "is a link");
        app.workflow_fails(&run_in("linked/deeper", json!({})), "is a link");
    }
    let runs = || left().into_iter().filter(|name| name.len() == 1).collect::<String>();

    assert_eq!(
        app.workflow_passes(&run_in("e", json!({ "retentionMaxOwnedRuns": 4 })))["policy"]["deletedRuns"],
        1
    );
    assert_eq!(runs(), "bcde");
    app.write("owned/d/.xamine-run.json", r#"{"version":1,"name":"d","startedUnixMillis":1}"#);
    app.workflow_passes(&run_in("f", json!({ "retentionMaxAgeMinutes": 600 })));
    assert_eq!(runs(), "bcef");
    app.workflow_passes(&run_in(
        "g",
        json!({ "retentionMaxAgeMinutes": 600, "retentionMaxOwnedRuns": 1 }),
    ));
    assert_eq!(runs(), "g");
    assert!(
        left().contains("copy")
            && app.read("owned/mine/notes.txt").0 == "mine"
            && app.read("outside/precious.txt").0 == "precious"
    );
    assert_eq!(app.files("outside").len(), 1 + usize::from(cfg!(unix)));
}
