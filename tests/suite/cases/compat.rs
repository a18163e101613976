//! The tools and commands of SnoopWPF.Agent and AvaScope. The tables are in tests/compat.

use std::{env::consts::EXE_SUFFIX, fs, process::Command};

use serde_json::json;

use crate::harness::{
    Client, Running, Setup, Sketches, Table, Text, User, binary, eventually, table_text,
};

crate::list! {
    Frameworks: avascope_tools, snoop_tools;
    Newest: snoop_commands;
    Once: avascope_commands, avascope_previews, avascope_launches, the_tables_have_everything, snoop_limits, under_other_names;
    Newest: a_preview_host_is_not_the_app;
}

fn table<'u>(
    setup: Setup,
    user: &'u User,
    pid: u32,
    program: &str,
    client: Option<Client>,
) -> Table<'u> {
    let variables = [
        ("pid", pid.to_string()),
        ("version", env!("CARGO_PKG_VERSION").to_owned()),
        (
            "runtime",
            setup.flavor.versions()[1].trim_matches(|c: char| !c.is_ascii_digit()).to_owned(),
        ),
        ("app", setup.flavor.executable().display().to_string()),
    ];
    let variables = variables.map(|(name, value)| (name.to_owned(), value)).to_vec();
    Table { user, program: program.to_owned(), client, variables, flavor: setup.flavor }
}

fn avascope(user: &User) -> Option<Client> {
    Some(Client::start(user, "--tools avascope"))
}

/// The table closes its session and keeps the app, which is then no session's to end.
struct Kept(u32);

impl Drop for Kept {
    fn drop(&mut self) {
        xamine_session::terminate(xamine_session::ProcessId::of(self.0).as_slice());
    }
}

fn avascope_tools(setup: Setup) {
    let app = setup.start("agent-mutable");
    let _kept = Kept(app.pid);
    table(setup, &app, app.pid, "avascope", avascope(&app)).run("avascope");
}

fn avascope_commands(setup: Setup) {
    let app = setup.start("agent-mutable");
    let _kept = Kept(app.pid);
    table(setup, &app, app.pid, "avascope", None).run("avascope");
}

fn avascope_launches(setup: Setup) {
    let user = User::new();
    let running = Running::app(setup.flavor, &user, "form", &[]);
    for client in [avascope(&user), None] {
        table(setup, &user, running.pid(), "avascope", client).run("avascope-launch");
    }
}

fn avascope_previews(setup: Setup) {
    let user = Sketches::new(setup);
    let main = json!({"view": "Card.axaml", "variants": {"dark": {"theme": "dark", "out": "../dark.png"}}});
    user.write("app/avascope.preview.json", json!({"profiles": {"main": main}}).to_string());
    user.ok("preview app/Card.axaml");
    for client in [None, avascope(&user)] {
        table(setup, &user, 0, "avascope", client).run("avascope-previews");
    }
    user.edit("app/Card.axaml.cs", "class", "clas");
    let failed =
        user.run("avascope preview app/Sketches.Avalonia.csproj --view Card.axaml --out a.png");
    let error =
        serde_json::from_slice::<serde_json::Value>(&failed.stdout).unwrap()["error"].take();
    assert_eq!(
        (&error["code"], &error["details"]["phase"]),
        (&json!("build_failed"), &json!("build"))
    );
    user.read(error["details"]["buildLogPath"].as_str().unwrap()).has("Card.axaml.cs…error");
}

fn snoop_tools(setup: Setup) {
    let app = setup.start("lab");
    let client = Client::start(&app, &format!("--tools snoop --pid {} --enable-mutation", app.pid));
    table(setup, &app, app.pid, "snoop", Some(client)).run("snoop");
}

fn snoop_commands(setup: Setup) {
    let app = setup.start("lab");
    table(setup, &app, app.pid, &format!("snoop --pid {} --enable-mutation", app.pid), None)
        .run("snoop");
    Text::of(&app.run("snoop windows --format table")).has("nodeId…title").has("0:…Awkward");
    Text::of(&app.run("snoop tree --node Lab --format tree")).has("  …bench…0:");
}

fn the_tables_have_everything(_: Setup) {
    let user = User::new();
    for (set, tables) in [
        ("snoop", &["snoop"][..]),
        ("avascope", &["avascope", "avascope-launch", "avascope-previews"]),
    ] {
        let text: String = tables.iter().map(|name| table_text(name)).collect();
        let tools = Client::start(&user, &format!("--tools {set}")).tools();
        let help = Text::of(&user.run(&format!("{set} --help")));
        let commands = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .map_while(|line| line.split_whitespace().next());
        let commands: Vec<_> = commands.filter(|name| !["help", "mcp"].contains(name)).collect();
        assert_eq!((tools.len(), commands.len()), if set == "snoop" { (15, 15) } else { (42, 47) });
        let calls = tools.iter().map(|tool| format!("| {} {{", tool["name"].as_str().unwrap()));
        let calls = calls.chain(commands.iter().map(|name| format!("\n> {name} ")));
        assert_eq!(Vec::from_iter(calls.filter(|call| !text.contains(call))), [""; 0]);
    }
}

fn snoop_limits(setup: Setup) {
    let user = User::new();
    let running = Running::app(setup.flavor, &user, "form", &[]);
    let mut client = Client::start(&user, &format!("--tools snoop --pid {}", running.pid()));
    let mut text = |tool: &str, arguments| {
        Text(client.result(tool, arguments)["content"][0]["text"].as_str().unwrap().to_owned())
    };
    text("wpf_get_session_info", json!({})).has("\"mutationEnabled\":false");
    text(
        "wpf_set_property",
        json!({"nodeId": "MainWindow", "propertyName": "Width", "value": "9"}),
    )
    .has("[MUTATION_DISABLED]");
    let page = text("wpf_get_children", json!({"nodeId": "Form\\Grid", "take": 1}));
    let cursor = serde_json::from_str::<serde_json::Value>(&page).unwrap()["nextCursor"].take();
    let (made, rest) = cursor.as_str().unwrap().split_once('.').unwrap();
    let aged = format!("{}.{rest}", made.parse::<u64>().unwrap() - 30_001);
    text("wpf_get_children", json!({"nodeId": "Form\\Grid", "cursor": aged})).has("\"stale\":true");

    user.ok("close");
    text("wpf_get_windows", json!({})).has("Awkward");
    Client::start(&user, &format!("--pid {}", running.pid()))
        .call("restart", json!({}))
        .has("ends with its app");

    drop(running);
    eventually("the server has ended with its app", || {
        client.server.process.try_wait().unwrap().is_some()
    });
}

fn under_other_names(_: Setup) {
    let user = User::new();
    let named = |name: &str| {
        let (own, path) = (binary(), user.path(&format!("{name}{EXE_SUFFIX}")));
        #[cfg(unix)]
        let made = std::os::unix::fs::symlink(own, &path);
        #[cfg(windows)]
        let made = fs::copy(own, &path);
        assert!(made.is_ok() || fs::exists(&path).unwrap());
        let mut command = Command::new(path);
        command.env("XAMINE_SESSION_DIR", user.path("sessions"));
        command
    };
    assert_eq!(
        Text::of(&named("avascope").arg("-v").output().unwrap()).trim(),
        env!("CARGO_PKG_VERSION")
    );
    Text::of(&named("snoop-cli").args(["windows", "--pid", "999999999"]).output().unwrap())
        .has("[ATTACH_FAILED]");
    assert_eq!(Client::of(&mut named("snoop-mcp")).tools()[0]["name"], "wpf_get_session_info");
    let mut client = Client::of(named("avascope").arg("mcp"));
    let health = client.result("health", json!({"verbose": true}))["structuredContent"].take();
    assert_eq!(
        (&health["success"], &health["warnings"]),
        (&json!(true), &json!(["this tool has no argument \"verbose\""]))
    );
}

fn a_preview_host_is_not_the_app(setup: Setup) {
    let (sketches, user) = (Sketches::shared(setup), User::new());
    sketches.render("Card", "");
    let host = sketches.value("apps")["sessions"][0]["pid"].clone();
    let listed = user.value("apps")["processes"].take();
    assert!(listed.as_array().unwrap().iter().all(|process| process["pid"] != host), "{listed}");
    let stored = format!("--preview-session-store '{}'", sketches.path("sessions").display());
    Text::of(&user.run(&format!("avascope doctor {stored}"))).has("preview-1");
    if setup.flavor.is_wpf() {
        return;
    }

    user.fails("attach Sketches", "ATTACH_FAILED").lacks(&format!("(pid {host})"));
    let namesake = setup.flavor.executable().with_file_name(format!("Sketches{EXE_SUFFIX}"));
    _ = fs::remove_file(&namesake);
    fs::hard_link(setup.flavor.executable(), &namesake).unwrap();
    let first = Running::program(&namesake, "blank", &user, None, &[]);
    user.ok("attach Sketches").has(&format!("pid {} ", first.pid()));
    let second = Running::program(&namesake, "blank", &user, None, &[]);
    user.fails("attach Sketches", "AMBIGUOUS_TARGET").has("2 processes");
    // The preview is the only session of its user. With two apps running, neither command attaches to any.
    for line in ["attach", "snoop windows"] {
        Text::of(&sketches.run(line)).has("AMBIGUOUS_TARGET").lacks(&format!("(pid {host})"));
    }
    // The host that this starts is the newest process of that name.
    sketches.ok("close");
    sketches.render("Card", "");
    let attached = user.run("avascope attach --latest true --process-name Sketches");
    Text::of(&attached).has(&format!("\"processId\":…{}", second.pid()));
}
