use std::fs;

use walkdir::WalkDir;

use crate::harness::{Picture, Setup, Text, with_timeout};

crate::list! {
    Everywhere: appear_in_no_output;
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
    for file in WalkDir::new(app.path("sessions"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        Text(String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned())
            .lacks("-hidden");
    }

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
