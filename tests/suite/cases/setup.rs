//! `init`, `doctor`, `capabilities`, completions and Xamine's own log.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Setup, Text, User, eventually, is_owner_only, is_running};

crate::list! {
    Once: init_keeps_what_is_there, each_state_of_a_session, doctor_on_projects, capabilities_and_completions;
    Newest: the_log_has_no_secrets;
}

fn init_keeps_what_is_there(_: Setup) {
    let user = User::new();
    let code =
        "\u{feff}{\r\n  // ours\r\n  \"servers\": { \"other\": { \"command\": \"x\" }, },\r\n}\r\n";
    let codex = "# ours\nmodel = \"m\"\n\n[mcp_servers.other]\ncommand = \"x\"\n";
    user.write(".vscode/mcp.json", code);
    user.write(".codex/config.toml", codex);
    user.write(".cursor/mcp.json", "{ \"mcpServers\": ");
    user.fails("init", "INVALID_FILE").has("mcp.json");
    assert!(user.read(".vscode/mcp.json").0 == code && !user.path(".mcp.json").exists());

    let own = r#"{"mcpServers": {"xamine": {"command": "mine"}}}"#;
    user.write(".cursor/mcp.json", own);
    user.ok("init --dry-run").has(".mcp.json");
    assert!(!user.path(".mcp.json").exists());
    user.ok("init");
    assert_eq!(
        serde_json::from_str::<Value>(&user.read(".mcp.json")).unwrap()["mcpServers"]["xamine"]["args"],
        json!(["mcp"])
    );
    let edited = user.read(".vscode/mcp.json");
    edited.has("// ours").has("\"other\": { \"command\": \"x\" }").has("\"xamine\"");
    assert!(edited.starts_with('\u{feff}') && !edited.replace("\r\n", "").contains('\n'));
    assert!(user.read(".codex/config.toml").has("[mcp_servers.xamine]").starts_with(codex));
    user.read(".codex/config.toml")
        .has(r#"env_vars = ["DISPLAY", …"XDG_STATE_HOME", "DOTNET_ROOT", "#);
    assert_eq!(user.read(".cursor/mcp.json").0, own);
    user.read(".claude/skills/xamine/SKILL.md").has("xamine launch");

    user.write(".agents/skills/xamine/SKILL.md", "mine");
    let again = user.value("init")["files"].take();
    assert!(
        again
            .as_array()
            .unwrap()
            .iter()
            .all(|file| ["unchanged", "kept"].contains(&file["outcome"].as_str().unwrap()))
    );
    assert!(
        user.read(".agents/skills/xamine/SKILL.md").0 == "mine"
            && user.read(".vscode/mcp.json") == edited
    );

    let mut at_home = user.command("init claude --user");
    at_home
        .envs(["HOME", "USERPROFILE"].map(|name| (name, user.path("home"))))
        .env_remove("CLAUDE_CONFIG_DIR");
    assert!(at_home.output().unwrap().status.success());
    user.read("home/.claude.json").has("\"xamine\"");
}

fn each_state_of_a_session(setup: Setup) {
    let app = setup.start("form");
    let folder = app.path("sessions/awkward-1");
    let copy = |name: &str, change: &dyn Fn(&str, String) -> String| {
        for file in app.files("sessions/awkward-1") {
            let inner = file.strip_prefix(&folder).unwrap().to_str().unwrap().to_owned();
            let text = fs::read_to_string(&file).unwrap_or_default();
            app.write(&format!("sessions/{name}/{inner}"), change(&inner, text));
        }
    };
    let (probe, token) = (probe_settings(&app), "0".repeat(64));
    copy("twin", &|_, text| text.replacen("\"startedUnixMillis\":1", "\"startedUnixMillis\":2", 1));
    copy("stranger", &|_, text| text.replace(probe["token"].as_str().unwrap(), &token));
    copy("deaf", &|_, text| text.replace("awkward-1", "elsewhere").replace(".sock", ".gone"));
    copy("torn", &|file, text| if file == "session.json" { "{".to_owned() } else { text });
    app.write("sessions/newer/session.json", "{\"version\": 999}");
    app.ok("doctor")
        .has("active…session awkward-1: Avalonia")
        .has("duplicate…session twin: awkward-1 has its app")
        .has("next: xamine close --keep-app --session twin")
        .has("unauthorized…session stranger")
        .has("unavailable…session deaf")
        .has("invalid…session torn")
        .has("incompatible…session newer");
    app.fails("doctor --strict --timeout 20", "OUTCOME_NOT_REACHED")
        .has("need attention")
        .lacks("attention…awkward-1");
    ["twin", "stranger", "deaf", "newer"]
        .iter()
        .for_each(|name| fs::remove_dir_all(app.path("sessions").join(name)).unwrap());

    xamine_session::terminate(xamine_session::ProcessId::of(app.pid).as_slice());
    eventually("the session is stale", || {
        !is_running(app.pid) && app.ok("doctor").contains("stale")
    });
    app.ok("clean --only apps");
    app.ok("doctor --strict").lacks("session awkward-1").lacks("session torn");
}

fn probe_settings(user: &User) -> Value {
    let file = user.files("sessions").into_iter().find(|file| file.ends_with("probe.json"));
    serde_json::from_slice(&fs::read(file.unwrap()).unwrap()).unwrap()
}

fn doctor_on_projects(_: Setup) {
    let user = User::new();
    user.write("plain/Plain.csproj", "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>");
    user.fails("doctor plain", "OUTCOME_NOT_REACHED")
        .has("ok…build")
        .has("missing launch")
        .has("missing preview");
    user.write("plain/global.json", r#"{"sdk": {"version": "9.9.900"}}"#);
    user.fails("launch plain", "BUILD_FAILED")
        .has("global.json asks for SDK 9.9.900")
        .lacks("could not be loaded");
    user.ok(&format!(
        "doctor '{}'",
        crate::harness::root().join("samples/Orders.Avalonia").display()
    ))
    .has("ok…launch")
    .has("ok…preview:…Avalonia 12");
}

fn capabilities_and_completions(setup: Setup) {
    let app =
        crate::harness::Setup { route: crate::harness::Route::Attached, ..setup }.start("form");
    assert_eq!(
        app.value("capabilities")["commands"].as_array().unwrap().len(),
        xamine_workflow::REGISTRY.all().len()
    );
    app.ok("capabilities --require set,preview.watch").has("has preview.watch");
    app.fails("capabilities --require clik", "CHECK_FAILED").has("did you mean click?");
    app.fails("capabilities --session awkward-1 --require click,set", "CHECK_FAILED")
        .has("has click")
        .has("set needs mutate access");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        app.ok(&format!("completions {shell}")).has("wait-for").has("avascope");
    }
}

fn the_log_has_no_secrets(setup: Setup) {
    let user = User::new();
    let launch = format!(
        "launch '{}' --enable-mutation --env KEY=value-1 -- desk",
        setup.flavor.executable().display()
    );
    for line in [
        &launch,
        "fill #password value-2",
        "fill #name value-3",
        "set #gripper Text value-4",
        "set #card value-5 1",
        "set #card Width value-6",
        "find text=value-7",
        "reset --all",
    ] {
        user.command(&format!("--timeout 20 {line}")).env("XAMINE_LOG", "trace").output().unwrap();
    }
    let (log, probe) = (user.read("sessions/_log/xamine.log"), probe_settings(&user));
    log.has(&format!("awkward-1 set {} Property \"Text\"", user.ref_of("#gripper")))
        .has("reset all")
        .has("command fill ok");
    log.lacks("value-").lacks(".sock").lacks("pipe").lacks(probe["token"].as_str().unwrap());
    assert!(log.lines().all(|line| !line.contains(['/', '\\'])), "{}", log.0);
    assert!(is_owner_only(&user.path("sessions/_log/xamine.log")));
    Text::of(&user.run("close")).has("ended its app");
}
