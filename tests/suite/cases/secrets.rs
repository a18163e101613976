use std::fs;

use crate::harness::{Picture, Setup, Text, User, with_timeout};

crate::list! {
    Everywhere: appear_in_no_output, follow_their_origin;
    Frameworks: show_in_no_property_of_a_stock_control, stay_out_of_a_custom_action;
    Launched: are_supplied_at_replay;
}

const PASSWORD: &str = "hunter2-hidden";

fn appear_in_no_output(setup: Setup) {
    let app = setup.start("secrets");
    app.ok(&format!("fill #pin {PASSWORD}")).has("-> \"length 14\"").lacks("hidden");
    app.ok("click #signIn").has("error exception").has("could not sign in with [REDACTED]");
    app.ok("hover #shownKey").lacks("-hidden");
    app.ok("type #user 'ada\tx-hidden'");
    // Each command must give its usual answer, because an unrelated failure would show no secret either.
    for (line, answer) in [
        ("snapshot --all", "[REDACTED]"),
        ("snapshot #accounts --rows 0..", "[REDACTED]"),
        ("tree --depth 99 --properties Text,Content,Password,ToolTip.Tip", "[REDACTED]"),
        ("tree --depth 99 --kind logical --properties Text", "[REDACTED]"),
        ("tree --depth 99 --kind automation", "[REDACTED]"),
        ("find TextBlock --properties Text", "[REDACTED]"),
        ("inspect #pin --defaults --limit 1000", "[REDACTED]"),
        ("inspect #echo --defaults --limit 1000", "[REDACTED]"),
        ("inspect #shownKey --defaults --limit 1000", "[REDACTED]"),
        ("inspect #misbound", "misbound"),
        ("why #echo Text", "[REDACTED]"),
        ("why #misbound Width", "[REDACTED]"),
        ("why #pin", "pin"),
        ("problems --all", "misbound"),
        ("logs", "could not sign in with [REDACTED]"),
        ("type #pin 9", "length"),
    ] {
        for line in [format!("{line} --budget 1000000"), format!("{line} --json")] {
            let output = app.run(&with_timeout(&line));
            assert!(output.status.success(), "`{line}` failed:\n{}", Text::of(&output).0);
            Text::of(&output).has(answer).lacks("-hidden");
        }
    }
    for (line, code) in [
        ("wait #pin --text wrong --timeout 0", "WAIT_TIMED_OUT"),
        ("select #accounts token-1-hidde --timeout 0", "ITEM_NOT_FOUND"),
        ("select #accounts --where AccessToken=token --timeout 0", "ITEM_NOT_FOUND"),
    ] {
        app.fails(line, code).lacks("-hidden");
        Text::of(&app.run_with_retry(&format!("{line} --json"))).has(code).lacks("-hidden");
    }
    for selector in [
        "text=key-4711-hidde",
        "[text*=hunter]",
        "[value*=hunter]",
        "[Text*=hunter]",
        "[Text*=4711]",
        "[text*=token-]",
    ] {
        app.ok(&format!("find {selector}")).has("no matches").lacks("-hidden");
        app.ok(&format!("find {selector} --json")).has("\"totalCount\":0").lacks("-hidden");
    }
    assert_eq!(app.picture("").count(Picture::MAGENTA), 0);
    assert_in_no_file(&app);
    app.ok("attach awkward-1 --reveal ApiKey")
        .has("key-4711-hidden")
        .lacks("hunter")
        .lacks("token-1");
    assert!(app.picture("").count(Picture::MAGENTA) > 0);
}

fn are_supplied_at_replay(setup: Setup) {
    let app = setup.start("secrets");
    app.ok(&format!("fill #pin {PASSWORD}"));
    app.fails("restart --replay", "INVALID_ARGUMENT").has("--secret PIN=VALUE");
    assert_eq!(app.status(), "length 14");
    app.ok("restart --replay --secret PIN=abcde").has("\"length 5\"");
}

fn assert_in_no_file(app: &User) {
    // The test app has its secrets as literals in its sources, of which a run keeps plain copies for `reload`.
    for file in app.files("").into_iter().filter(|file| !file.ends_with("sources/texts")) {
        let bytes = fs::read(&file).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("-hidden"), "{}", file.display());
    }
}

/// Runs a command that must succeed, as text and as JSON.
#[track_caller]
fn keeps_the_secret(app: &User, line: &str) -> Text {
    app.ok(&format!("{line} --json")).lacks("-hidden");
    let text = app.ok(&format!("{line} --budget 100000000"));
    text.lacks("-hidden");
    text
}

fn follow_their_origin(setup: Setup) {
    let app = setup.start("sign-in");
    app.ok("fill #pw x");
    app.ok("hover #greeted").has("+ ToolTip \"plain greeting\"");
    app.ok("hover #tipped").has("+ ToolTip \"[REDACTED]\"");
    app.ok("select #account ann").has("-> \"ann\"").lacks("-hidden");
    for name in ["shownCode", "inherited", "copied"] {
        assert_eq!(app.shown(&format!("#{name}")), "[REDACTED]", "{name}");
    }
    keeps_the_secret(&app, "inspect #user --data").has("Code = [REDACTED]").has("plain greeting");
    for line in [
        "snapshot --all",
        "snapshot #printed --rows 0..",
        "snapshot #account --rows 0..",
        "snapshot #grid --rows 0..",
        "tree --depth 99 --properties Text,Content,Header",
        "tree --depth 99 --kind automation",
        "why #account Text",
        "why #inherited Text",
        "inspect #inherited --data --bindings",
        "inspect #account --accessibility --properties --defaults --limit 1000",
        "inspect '#printed ListBoxItem:nth(1)' --accessibility --data",
    ] {
        keeps_the_secret(&app, line);
    }
    app.ok("record --out flow.json");
    assert_in_no_file(&app);
}

fn show_in_no_property_of_a_stock_control(setup: Setup) {
    let app = User::new();
    let launch = |secret: &str| {
        let line = format!("launch '{}' -- exposure", setup.flavor.executable().display());
        let (opening, has_launched) = super::replays::with_value(&app, secret, &line);
        assert!(has_launched, "{}", opening.0);
        opening.lacks("-hidden");
    };
    launch("key-3689-hidden");
    let picture = app.picture("");
    let controls = app.value("find '#exposed > Border > *' --limit 1000")["items"].take();
    let names: Vec<_> =
        controls.as_array().unwrap().iter().map(|own| own["name"].as_str().unwrap()).collect();
    assert!(names.len() >= 25, "{names:?}");
    let lines = names.iter().flat_map(|name| {
        let property = match name.split('_').collect::<Vec<_>>()[..] {
            [_, "AutomationProperties", property] => format!("AutomationProperties.{property}"),
            ["Button", "ToolTip", "Tip"] => "ToolTip.Tip".to_owned(),
            [.., property] => property.to_owned(),
            [] => unreachable!(),
        };
        [
            format!(
                "'inspect #{name} --properties --defaults --limit 1000 --bindings --accessibility'"
            ),
            format!("'why #{name} {property}'"),
        ]
    });
    keeps_the_secret(&app, &format!("act {}", lines.collect::<Vec<_>>().join(" ")));
    for line in [
        "snapshot --all",
        "tree --depth 99 --properties Text,Content,Header,Tag",
        "tree --depth 99 --kind logical --properties Text,Content",
        "tree --depth 99 --kind automation",
        "problems --all",
        "audit --level info",
        "logs",
    ] {
        keeps_the_secret(&app, line);
    }
    app.ok("find [text*=3689]").has("no matches");
    let tipped =
        names.iter().find(|name| name.starts_with("Button") && name.ends_with("Tip")).unwrap();
    app.ok(&format!("hover #{tipped}")).has("+ ToolTip \"[REDACTED]\"");
    app.ok("record --out flow.json");
    app.ok("close");
    assert_in_no_file(&app);

    // Only the order of the letters differs, so the masks are as wide, and any pixel that differs is of the secret.
    launch("key-9863-hidden");
    assert!(app.picture("") == picture, "a picture shows the secret");
}

fn stay_out_of_a_custom_action(setup: Setup) {
    let app = setup.start("agent");
    app.ok("action #gauge login user=ann password=word-hidden").has("ann came with [REDACTED]");
    app.ok("record --out flow.json").has("--secret PASSWORD=VALUE");
    app.read("flow.json").has("user=ann");
    assert_in_no_file(&app);
    app.ok("restart --replay --secret PASSWORD=other").has("replayed 1 action");
}
