use crate::harness::{Setup, eventually};

crate::list! {
    Everywhere: each_has_its_own_error, waiting, slow_handler_runs_once, two_clients;
}

fn each_has_its_own_error(setup: Setup) {
    let app = setup.open("obstacles");
    app.ok("wait #uncover --until actionable");
    app.fails("click #covered --timeout 0.3", "NOT_ACTIONABLE")
        .has("is covered by Border #overlay e…(waited")
        .has("xamine wait '#overlay' --until hidden");
    app.fails("click #disabled --timeout 0", "ELEMENT_DISABLED");
    app.fails("click #hidden --timeout 0", "NOT_ACTIONABLE").has("hidden, inside Border #closet");
    app.fails("click text=Twin --timeout 0", "AMBIGUOUS_TARGET")
        .has("2 matches")
        .has("  Button \"Twin\" e");
    app.fails("click #uncovr --timeout 0", "NODE_NOT_FOUND").has("did you mean #uncover?");
    for (target, reason) in [("#ghost", "ignoresPointer"), ("#moving", "moving")] {
        let answer = app.run_with_retry(&format!("--json click {target} --timeout 2"));
        let details = serde_json::from_slice::<serde_json::Value>(&answer.stdout).unwrap()["error"]
            ["details"]
            .take();
        assert_eq!(
            (details["reason"].as_str(), details["dispatched"].as_str()),
            (Some(reason), Some("no"))
        );
    }
    app.fails("click #covered --force", "OUTCOME_NOT_REACHED")
        .has("the press went to Border #overlay");
    assert_eq!((app.shown("#count"), app.status()), ("0".into(), "ready".into()));

    app.ok("click #moving --force").has("-> \"caught\"");
    app.ok("click [text=Twin]:nth(2)").has("-> \"second twin\"");
    app.ok("click #uncover").has("- Border #overlay");
    app.ok("click #covered").has("\"0\" -> \"1\"");
}

fn waiting(setup: Setup) {
    let app = setup.open("obstacles");
    app.fails("wait #loaded --timeout 0.2", "WAIT_TIMED_OUT").has("Button #loaded…hidden");
    app.ok("wait #nothing --until hidden");
    app.ok("wait text=Twin --count 2");
    app.ok("wait #disabled --until disabled");
    app.fails("wait #covered --until actionable --timeout 0", "WAIT_TIMED_OUT");

    let ticks: u64 = app.shown("#clock").parse().unwrap();
    app.ok(&format!("wait #clock[text>{}]", ticks + 5));
    let report = app.ok("click #load --wait-for #loaded");
    report.has("+ Button #loaded").lacks("#clock").lacks("still busy");
    app.ok("click #loaded").has("-> \"loaded\"");
}

fn slow_handler_runs_once(setup: Setup) {
    let app = setup.open("obstacles");
    let blocked = app.path("blocked");
    let release = || {
        eventually("the handler runs", || blocked.exists());
        std::fs::remove_file(&blocked).unwrap();
    };
    std::thread::scope(|scope| {
        scope.spawn(release);
        app.ok("click #slow").has("#count e… \"0\" -> \"1\"");
    });
    let report = app.value("click #slow --timeout 3");
    assert_eq!(
        (report["dispatched"].as_str(), report["settled"].as_bool()),
        (Some("yes"), Some(false))
    );
    release();
    app.ok("click #add");
    assert_eq!(app.shown("#count"), "3");
}

fn two_clients(setup: Setup) {
    let app = setup.open("form");
    let (first, second) = ("a".repeat(25), "b".repeat(25));
    let clients = [
        format!("type #userName {first}"),
        format!("type #city {second}"),
        "click #add".into(),
        "click #add".into(),
    ]
    .map(|line| app.command(&format!("{line} --timeout 60")).spawn().unwrap());
    let reports = clients.map(|client| client.wait_with_output().unwrap());
    assert!(reports.iter().all(|report| report.status.success()), "{reports:?}");
    assert_eq!(
        [app.shown("#userName"), app.shown("#city"), app.shown("#count")],
        [first, second, "2".into()]
    );
    let counted = |change: &str| {
        reports
            .iter()
            .filter(|report| String::from_utf8_lossy(&report.stdout).contains(change))
            .count()
    };
    assert_eq!((counted("\"0\" -> \"1\""), counted("\"1\" -> \"2\"")), (1, 1));
}
