use crate::harness::{
    Setup, eventually,
    scatter::{Tally, compare_verdicts},
};

crate::list! {
    Everywhere: aim_at_the_target_itself, input_that_goes_astray, changes_beyond_the_outline,
        text_that_changes_by_itself, verdicts_agree_with_the_log;
    UnderWine: a_window_decoration_succeeds;
}

fn aim_at_the_target_itself(setup: Setup) {
    let app = setup.open("traps");
    app.ok("click #wire");
    assert_eq!(app.status(), "board got wire");
    app.ok("drag #node --by 5,5");
    assert_eq!(app.status(), "node got node");
    app.ok("click #node --at 40,25").has("Ellipse #connector e…, inside it, took the press");
    assert_eq!(app.status(), "connector got connector");
    for line in ["click #hollow", "click #wire --at 20,100"] {
        app.fails(&format!("{line} --timeout 0"), "NOT_ACTIONABLE")
            .has("lets the pointer through to Canvas #board");
    }
    app.ok("click #label");
    assert_eq!(app.status(), "labelled");
    app.ok("click #flees");
    assert_eq!(app.status(), "flees");
}

fn input_that_goes_astray(setup: Setup) {
    let app = setup.open("traps");
    for (line, code, message) in [
        ("click #disables --timeout 2", "ELEMENT_DISABLED", "Button #disables"),
        ("click #eaten", "OUTCOME_NOT_REACHED", "Border #eater"),
        ("click #refusing", "OUTCOME_NOT_REACHED", "cannot execute"),
    ] {
        let error = app.error(line);
        assert_eq!(
            (&error["code"], &error["details"]["dispatched"]),
            (&code.into(), &"yes".into()),
            "{error}"
        );
        assert!(error["message"].as_str().unwrap().contains(message), "{error}");
        assert_eq!(app.status(), "ready");
    }
    app.fails("click #hollow --force", "OUTCOME_NOT_REACHED")
        .has("the press went to Canvas #board");
    app.ok("click #bystander --force");
    assert_eq!(app.status(), "bystander");
}

fn changes_beyond_the_outline(setup: Setup) {
    let app = setup.open("traps");
    app.ok("click #idle").has("nothing changed in the outline, bounds or pixels");
    app.ok("click #paint").has("no change in the outline; pixels changed in Border #swatch e");
    app.ok("click #paint").has("nothing changed");
    app.ok("click #shift").has("no change in the outline; bounds changed: Border #swatch e… is at");
    app.ok("click #stall").has("clicked Button #stall e…; the UI was blocked for ");
    assert!(app.value("click #stall")["blockedMs"].as_u64().unwrap() >= 600);
}

fn text_that_changes_by_itself(setup: Setup) {
    let app = setup.open("traps");
    app.ok("click #tick");
    let frame: u32 = app.shown("#frames").trim_start_matches("frame ").parse().unwrap();
    eventually("the counter has run by itself", || {
        app.shown("#frames").trim_start_matches("frame ").parse::<u32>().unwrap() > frame + 10
    });
    app.ok("click #add").has("#count e… \"0\" -> \"1\"").lacks("frame").lacks("line ");
}

fn verdicts_agree_with_the_log(setup: Setup) {
    let mut tally = Tally::default();
    compare_verdicts(setup, 1, 20, &mut tally);
    assert!(tally.successes >= 5 && tally.misses + tally.refusals >= 3, "{tally:?}");
}

fn a_window_decoration_succeeds(setup: Setup) {
    setup.open("traps").ok("click #decorate").has("-> \"decorated\"");
}
