use std::fs;

use walkdir::WalkDir;

use crate::harness::{Picture, Setup, Text};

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
    let lines = [
        "snapshot --all",
        "snapshot #accounts --rows 0..",
        "tree --depth 99 --properties Text,Content,Password,ToolTip.Tip",
        "tree --depth 99 --kind logical --properties Text",
        "tree --depth 99 --kind automation",
        "find TextBlock --properties Text",
        "inspect #pin --defaults --limit 1000",
        "inspect #echo --defaults --limit 1000",
        "inspect #shownKey --defaults --limit 1000",
        "inspect #misbound",
        "why #echo Text",
        "why #misbound Width",
        "why #pin",
        "problems --all",
        "logs",
        "wait #pin --text wrong --timeout 0",
        "find text=key-4711-hidde",
        "select #accounts token-1-hidde --timeout 0",
        "select #accounts --where AccessToken=token --timeout 0",
        "type #pin 9",
    ];
    for line in lines.iter().flat_map(|line| [line.to_string(), format!("{line} --json")]) {
        Text::of(&app.run(&line)).lacks("-hidden").lacks("INVALID_").lacks("INTERNAL_ERROR");
    }
    for selector in
        ["[text*=hunter]", "[value*=hunter]", "[Text*=hunter]", "[Text*=4711]", "[text*=token-]"]
    {
        app.ok(&format!("find {selector}")).has("no matches");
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
