//! A check or a run that should fail does, and its near miss passes.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use serde_json::json;

use crate::harness::{Client, Setup, User, eventually};

crate::list! {
    OnLinux: a_test_that_catches_a_failure_still_hears_of_a_crash;
    Once: a_failed_step_names_each_false_condition;
    Frameworks: problems_can_fail_a_check, an_exception_fails_a_run, quoted_values_compare_as_text;
    Newest: binding_errors_count_from_the_launch;
    Once: subfolders_are_named_or_run, no_stale_report_stays, a_value_is_never_an_option;
}

fn problems_can_fail_a_check(setup: Setup) {
    let app = setup.start("faults");
    app.fails("problems --check --limit 1", "CHECK_FAILED").has("the app has 3 errors");
    app.ok("problems #pending --check --all").has("binding.null");
    app.workflow_fails(&json!({ "steps": ["problems --check"] }), "the app has 3 errors");
    app.ok("problems --provider leaks --check").has("covers bindings only");
    assert!(app.value("problems --provider leaks")["note"].is_string());
    assert!(app.value("problems")["note"].is_null());

    // The errors that the app had before a run are not the run's.
    app.workflow_passes(&json!({ "failOn": ["binding"], "steps": ["click #add"] }));
    let steps = ["select #tabs Unsound", "select #tabs Sound", "problems"];
    app.workflow_fails(&json!({ "failOn": "binding", "steps": steps }), "1 problem…Citty");
}

fn an_exception_fails_a_run(setup: Setup) {
    let app = setup.start("secrets");
    app.write("t.yaml", "steps: ['click #signIn']");
    app.ok("run t.yaml --out out").has("passed t").has("the app had 1 error; --fail-on exception");
    for report in ["suite-junit.xml", "t/workflow-report.md", "t/timeline.md", "t/trace.html"] {
        app.read(&format!("out/{report}")).has("the app had 1 error");
    }
    assert_eq!(app.value("run t.yaml --fail-on binding")["runs"][0]["errorsSeen"], 1);

    let failure = app.fails("run t.yaml --fail-on exception,binding --out out", "CHECK_FAILED");
    app.read("out/suite-junit.xml").has("<failure");
    let entry = failure.lines().find(|line| line.trim().starts_with("- \"exception Timeout"));
    let file = format!(
        "failOn: [exception]\nknownProblems:\n{}\nsteps: ['click #signIn']",
        entry.unwrap()
    );
    app.write("t.yaml", file);
    app.ok("run t.yaml").lacks("warning");
    app.edit("t.yaml", "Timeout", "Other");
    app.fails("run t.yaml", "CHECK_FAILED");
    app.workflow_passes(&json!({ "failOn": ["exception"], "steps": ["snapshot"] }));
}

/// These are the lines that `Xamine.Testing` exchanges with its process.
fn a_test_that_catches_a_failure_still_hears_of_a_crash(setup: Setup) {
    let user = User::new();
    let mut process = user.command("__test").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = process.stdin.take().unwrap();
    let mut replies = BufReader::new(process.stdout.take().unwrap()).lines();
    let mut failure_of = |line: String| {
        writeln!(input, "{line}").unwrap();
        serde_json::from_str::<serde_json::Value>(&replies.next().unwrap().unwrap()).unwrap()["failure"].take()
    };
    let step = |command: &str, arguments| {
        json!({ "source": "Test.cs:1", "work": { "command": command, "arguments": arguments } })
            .to_string()
    };
    let options = json!({
        "arguments": ["form"], "properties": {}, "noBuild": false, "environment": {}, "headed": false,
        "enableMutation": false, "failOnProblems": true, "knownProblems": [], "timeoutSeconds": 60,
    });
    let project = setup.flavor.executable();
    let opening =
        json!({ "test": "T", "sourceFile": "Test.cs", "project": project, "options": options });
    assert_eq!(failure_of(opening.to_string()), json!(null));
    let missing = step("click", json!({ "target": ["#nowhere"], "timeout": ["0"] }));
    assert_eq!(failure_of(missing)["code"], "NODE_NOT_FOUND");
    assert_eq!(failure_of(step("click", json!({ "target": ["#add"] }))), json!(null));

    let pid = user.value("apps")["sessions"][0]["pid"].as_u64().unwrap();
    assert!(Command::new("kill").args(["-KILL", &pid.to_string()]).status().unwrap().success());
    eventually("the app has ended", || !user.value("apps")["sessions"][0]["ending"].is_null());
    assert_eq!(failure_of(String::new())["code"], "APP_EXITED");
    process.wait().unwrap();
}

fn a_failed_step_names_each_false_condition(setup: Setup) {
    let app = setup.open("form");
    let text = |expected| json!({ "kind": "text", "expected": expected });
    let also =
        ["1", "8"].map(|expected| json!({ "selector": "#count", "condition": text(expected) }));
    let verify =
        json!({ "selector": "#count", "condition": text("7"), "also": also, "timeoutMs": 100 });
    let step = app.workflow_fails(
        &json!({ "steps": [{ "line": "click #add", "verify": verify }] }),
        "verify: #count",
    );
    let lines = step["error"]["details"]["lines"].to_string();
    assert!(lines.matches("also: #count").count() == 1 && lines.contains('8'), "{lines}");
}

fn binding_errors_count_from_the_launch(setup: Setup) {
    let user = User::new();
    let mut request = json!({
        "launch": { "projectPath": setup.flavor.executable(), "argumentList": ["faults"] },
        "terminateLaunchedProcess": true,
        "failOn": ["binding"],
        "steps": ["click #add"],
    });
    let run =
        user.workflow_fails(&request, "3 problems…binding.path TextBlock #typo Text=UserNmae");
    let problems = run["problems"].as_array().unwrap();
    request["knownProblems"] = problems.iter().map(|seen| seen["entry"].clone()).collect();
    assert_eq!(user.workflow_passes(&request)["errorsSeen"], 3);
}

fn quoted_values_compare_as_text(setup: Setup) {
    let app = setup.open("form");
    app.ok("act 'fill #userName 007' 'fill #volume 7'");
    for (target, keys, holds) in [
        ("#userName", "waitCondition: { kind: value, expected: '7' }", false),
        ("#userName", "waitCondition: value, expected: '7'", false),
        (
            "#userName",
            "waitCondition: { kind: property, propertyName: Text, expected: '7' }",
            false,
        ),
        ("#userName", "waitCondition: { kind: change_from_baseline, baseline: '7' }", true),
        ("#userName", "waitCondition: { kind: value, expected: '007' }", true),
        ("#userName", "waitCondition: { kind: value, expected: 7 }", true),
        ("#userName", "assertProperty: IsEnabled, expected: 'TRUE'", true),
        ("#volume", "waitCondition: { kind: value, expected: '7.0' }", true),
        ("#volume", "assertProperty: Value, expected: '7.0'", true),
    ] {
        let step = format!("{{ action: assert_state, selector: '{target}', {keys} }}");
        app.write(
            "t.yaml",
            format!("evidence: {{ trace: false, captureOnFailure: false }}\nsteps: [{step}]"),
        );
        if holds {
            app.ok("run t.yaml")
        } else {
            app.fails("run t.yaml", "CHECK_FAILED")
        };
    }
}

fn subfolders_are_named_or_run(setup: Setup) {
    let app = setup.open("form");
    app.write("ui/top.yaml", "steps: ['wait #add']");
    for folder in ["deep/er", "bin", "obj", ".hidden"] {
        app.write(&format!("ui/{folder}/bad.yaml"), "steps: ['wait #nothing --timeout 0']");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", app.path("ui/deep/loop")).unwrap();
    app.ok("run ui --out ui/first")
        .has("not run without --recursive: ui…er…bad.yaml")
        .has("1 of 1");
    assert_eq!(app.value("run ui")["notRun"].as_array().unwrap().len(), 1);
    app.fails("run ui --recursive --out ui/second", "CHECK_FAILED")
        .has("1 of 2 passed")
        .lacks("not run");
    app.fails("run ui/deep", "INVALID_ARGUMENT").has("add --recursive");
}

fn no_stale_report_stays(setup: Setup) {
    let app = setup.open("form");
    let reports = [
        "out/suite-junit.xml",
        "out/a/workflow-junit.xml",
        "out/a/trace.html",
        "own/workflow-junit.xml",
        "own/timeline.md",
    ];
    let left = || reports.iter().filter(|report| app.path(report).exists()).count();
    let pass = || {
        app.write("a.yaml", "steps: ['wait #add']");
        app.write("b.yaml", "outputDirectory: own\nsteps: ['wait #add']");
        app.ok("run a.yaml b.yaml --out out");
    };
    pass();
    app.write("own/notes.md", "mine");
    app.ok("run a.yaml b.yaml --out out --validate");
    assert_eq!(left(), reports.len());
    app.edit("b.yaml", "wait", "wiat");
    app.fails("run a.yaml b.yaml --out out", "INVALID_FILE");
    assert_eq!(left(), 0);
    app.read("own/notes.md").has("mine");

    pass();
    std::fs::remove_file(app.path("a.yaml")).unwrap();
    app.fails("run a.yaml --out out", "IO_ERROR");
    assert!(app.files("out").iter().all(|file| file.extension().is_none_or(|kind| kind != "xml")));
}

fn a_value_is_never_an_option(setup: Setup) {
    let app = setup.open("form");
    app.ok("act 'fill #userName -h'");
    assert_eq!(app.shown("#userName"), "-h");
    app.ok("act \"fill #userName '--force' --force\"");
    assert_eq!(app.shown("#userName"), "--force");
    app.ok("run --inline 'steps: [\"fill #userName ${V}\"]' --var V=--help");
    assert_eq!(app.shown("#userName"), "--help");
    let mut client = Client::start(&app, "--tools all");
    client.call("fill", json!({ "target": "#userName", "text": "-h", "timeout": 20 }));
    assert_eq!(app.shown("#userName"), "-h");
    client.call("command", json!({ "line": "fill --help" })).has("Usage: xamine fill");
    app.ok("fill -h").has("Usage: xamine fill");
}
