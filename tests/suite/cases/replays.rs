use crate::harness::{Setup, Text, User, with_timeout};

crate::list! {
    Frameworks: follow_identity, stop_when_only_the_place_is_known, lose_no_action, skip_an_action, keep_secrets_apart;
}

/// Runs a command whose app gets these words, and gives its output and whether it succeeded.
pub fn with_value(app: &User, value: &str, line: &str) -> (Text, bool) {
    let output = app.command(&with_timeout(line)).env("AWKWARD_VALUE", value).output().unwrap();
    (Text::of(&output), output.status.success())
}

fn follow_identity(setup: Setup) {
    let app = setup.start("accounts");
    for (verb, selector, text) in [
        ("click", "#people Button:nth(1)", ""),
        ("click", "#parcels Button:nth(1)", ""),
        ("fill", "#form TextBox:nth(1)", "x"),
        ("click", "#option", ""),
    ] {
        app.ok(&format!("{verb} {} {text}", app.ref_of(selector)));
    }
    app.ok("select #names --index 0");
    assert_eq!(app.ref_of("TextBox:near(text=Last)"), app.ref_of("#form TextBox:nth(2)"));
    let history = app.shown("#history");
    assert!(history.starts_with("Ann;1;First=x;"), "{history}");

    let (replay, has_passed) = with_value(&app, "swap", "restart --replay");
    assert!(has_passed, "{}", replay.0);
    assert_eq!(app.shown("#history"), history);
    app.ok("wait #option --until checked");
    assert_eq!(app.shown("#names ListBoxItem:selected"), "Ann");
}

fn stop_when_only_the_place_is_known(setup: Setup) {
    let app = setup.start("accounts");
    app.ok(&format!("click {} --timeout 3", app.ref_of("#icons Button:nth(1)")));
    app.ok("record --out icon.json").has("known only by position: step 1");
    app.ok("restart --replay").has("known only by position: action 1");
    assert_eq!(app.shown("#history"), "keep;");
    let (replay, has_passed) = with_value(&app, "swap", "restart --replay");
    replay.has("the replay stopped at action 1").has("known only by position");
    assert!(!has_passed && app.shown("#history").is_empty());
}

fn lose_no_action(setup: Setup) {
    let app = setup.start("accounts");
    app.ok("act 'click #one' 'click #two --timeout 2' 'click #three'");
    with_value(&app, "rename", "restart --replay")
        .0
        .has("stopped at action 2 of 3")
        .has("the remaining 2 actions");
    app.ok("wait #one");
    app.ok("click #add");
    app.ok("record --out part.json").has("left out: 2 actions");
    app.ok("restart --replay").has("replayed 5 actions");
    assert_eq!([app.shown("#history"), app.shown("#count")], ["one;two;three;", "1"]);
}

fn skip_an_action(setup: Setup) {
    let app = setup.start("accounts");
    app.ok("act 'click #one' 'click #two --timeout 2' 'click #three'");
    app.fails("restart --replay --skip", "INVALID_ARGUMENT");
    assert!(!with_value(&app, "rename", "restart --replay").1);
    assert!(with_value(&app, "rename", "restart --replay --skip").1);
    assert_eq!(app.shown("#history"), "one;three;");
}

fn keep_secrets_apart(setup: Setup) {
    let app = setup.start("sign-in");
    app.ok("act 'fill #pw admin' 'click #adminPanel' 'fill #user administrator' 'fill #pw right-hidden' 'fill #pw admin'");
    app.ok("record --out flow.json").has("--secret PW=VALUE --secret PW_2=VALUE");
    let flow = app.read("flow.json");
    flow.has("click #adminPanel")
        .has("fill #user administrator")
        .has("${PW_2}")
        .lacks("-hidden")
        .lacks("PW_3");
    app.fails("restart --replay --secret PW=one", "INVALID_ARGUMENT").has("--secret PW_2=VALUE");
    app.ok("restart --replay --secret PW=one --secret PW_2=two").has("replayed 5 actions");
    assert_eq!(app.shown("#user"), "administrator");
}
