use std::fs;

use xamine_session::ProcessId;

use crate::harness::{Setup, Text, User, eventually, is_running, root};

crate::list! {
    Launched: arguments_and_isolation, close_ends_all_it_started, restart_replays, failures_to_start;
    Once: a_replay_survives_failures, restarts_take_turns, doctor, through_a_launcher, edit_and_restart_a_project, the_reference_is_up_to_date;
}

fn arguments_and_isolation(setup: Setup) {
    let user = User::new();
    let dll = setup.flavor.executable().with_file_name("Awkward.dll");
    user.ok(&format!(
        "launch '{}' --env 'AWKWARD_VALUE=a b=c' --isolate -- form '$x; \"é\"'",
        dll.display()
    ));
    for (line, visit) in [
        ("click #surroundings", "first"),
        ("click #surroundings", "again"),
        ("act restart 'click #surroundings'", "first"),
    ] {
        user.ok(line);
        assert_eq!(user.status(), format!("$x; \"é\"|a b=c|{visit}"));
    }
    user.ok("close");
    assert!(!user.path("sessions/awkward-1/isolated").exists());
    Text(fs::read_to_string(user.path("sessions/awkward-1/session.json")).unwrap()).lacks("a b=c");
}

/// The keeper, and all that runs under it.
fn family(user: &User) -> Vec<ProcessId> {
    let record: serde_json::Value = serde_json::from_slice(
        &fs::read(user.path("sessions/awkward-1/run-1/keeper.json")).unwrap(),
    )
    .unwrap();
    let keeper: ProcessId = serde_json::from_value(record["keeper"].clone()).unwrap();
    [keeper.descendants(), vec![keeper]].concat()
}

fn close_ends_all_it_started(setup: Setup) {
    let app = setup.start("form");
    let started = family(&app);
    assert!(started.len() >= 2);
    assert_eq!(app.value("close")["sessions"][0]["outcome"], "terminated");
    assert!(!started.iter().any(|process| process.is_running()));

    let kept = setup.start("faults");
    let started = family(&kept);
    assert_eq!(kept.value("close --keep-app")["sessions"][0]["outcome"], "closed_only");
    kept.ok(&format!("attach {} --allow-input", kept.pid));
    kept.ok("click #quit");
    eventually("its helpers end with it", || !started.iter().any(|process| process.is_running()));
}

fn restart_replays(setup: Setup) {
    let app = setup.start("lists");
    app.ok("select #list 'Item 700'");
    let button = app.ref_of("ListBoxItem:selected Button");
    app.ok(&format!("click {button}"));
    app.ok(&format!("click {}", app.ref_of("#add")));
    app.run("click #nothing --timeout 0");
    app.ok("restart --replay")
        .has("session awkward-1")
        .has("replayed 3 actions")
        .has("\"removed Item 700\"")
        .has("#count \"1\"");
    assert!(!is_running(app.pid));
    app.fails(&format!("click {button}"), "STALE_REF").has("before the restart");
    app.ok("restart").has("#count \"0\"");
    app.ok("logs --previous").has("stdout: shown");
}

fn failures_to_start(setup: Setup) {
    let user = User::new();
    let app = setup.flavor.executable().display().to_string();
    user.fails(&format!("launch '{app}' -- nowhere"), "LAUNCH_FAILED")
        .has("before it showed a window")
        .has("there is no page nowhere");
    user.ok("logs").has("there is no page nowhere");
    user.fails("launch missing.csproj", "LAUNCH_FAILED").has("cannot open missing.csproj");
    user.fails("launch -- no-such-program", "LAUNCH_FAILED").has("cannot run no-such-program");
    user.fails("launch .", "LAUNCH_FAILED").has("no desktop app project");
    user.fails("snapshot", "SESSION_NOT_FOUND");
}

fn through_a_launcher(setup: Setup) {
    let user = User::new();
    let app = setup.flavor.executable().display().to_string();
    // The shell runs another .NET program first, and leaves the app behind.
    user.ok(&format!(r#"launch -- sh -c 'dotnet --version; "$0" faults &' '{app}'"#)).has("#typo");
    user.fails("click #fail --timeout 20", "APP_EXITED").has("exit status 134");
    user.fails("launch --timeout 0.5 -- sleep 600", "LAUNCH_FAILED")
        .has("started no…UI within 0.5 s");
}

fn edit_and_restart_a_project(_: Setup) {
    let user = User::new();
    user.copy_sample("Orders.Avalonia");
    // As PublishTrimmed and PublishAot have it.
    user.edit(
        "samples/Orders.Avalonia/Orders.Avalonia.csproj",
        "<OutputType>",
        "<StartupHookSupport>false</StartupHookSupport><OutputType>",
    );
    fs::write(
        user.path("Orders.slnx"),
        r#"<Solution><Project Path="samples\Orders.Avalonia\Orders.Avalonia.csproj"/></Solution>"#,
    )
    .unwrap();
    let launched = user.run("launch Orders.slnx --timeout 20");
    Text::of(&launched).has("building Orders.Avalonia").has("1 binding error");
    assert!(launched.stdout.len() < 2000);
    assert!(!user.path("samples/Orders.Avalonia/obj").exists());
    user.ok("fill #quantity 0").has("invalid=none -> \"Enter 1 to 999.\"").lacks("ItemsControl");
    user.ok("fill #quantity 3");
    user.ok("why #total").has("empty: it has no text").has("{Binding Totl}  failed");

    let view = user.path("samples/Orders.Avalonia/Views/OrderView.axaml");
    let source = fs::read_to_string(&view).unwrap();
    fs::write(&view, source.replace("ReflectionBinding Totl", "Binding Totl")).unwrap();
    user.ok("problems").has("  samples/Orders.Avalonia/Views/OrderView.axaml:23 (stale");
    user.fails("restart", "BUILD_FAILED")
        .has("OrderView.axaml(23,…Totl")
        .has("the whole log is …build.log");
    assert_eq!(user.shown("#quantity"), "3");

    fs::write(&view, source.replace("Totl", "Total")).unwrap();
    user.ok("restart --replay").has("TextBlock #total \"126.00\"").lacks("binding error");
    user.ok("inspect #total").lacks("stale");
}

fn the_reference_is_up_to_date(_: Setup) {
    let generated = User::new().run("help reference").stdout;
    assert!(
        fs::read(root().join("docs/commands.md")).unwrap() == generated,
        "run `cargo xtask codegen`"
    );
}

fn a_replay_survives_failures(setup: Setup) {
    let app = setup.start("popups");
    app.ok("click #add");
    app.fails("click #add --wait-for #nothing --timeout 3", "WAIT_TIMED_OUT")
        .has("the input was delivered");
    app.ok("click #tool");
    app.ok("act 'click #add' --window Tool");
    fs::write(app.path("broken"), "").unwrap();
    app.fails("restart --replay", "LAUNCH_FAILED");
    fs::remove_file(app.path("broken")).unwrap();
    app.ok("restart --replay").has("replayed 4 actions").has("#count \"2\"").has("from the tool");
}

fn restarts_take_turns(setup: Setup) {
    let app = setup.start("form");
    let restarts = [(); 2].map(|()| app.command("restart").spawn().unwrap());
    assert!(
        restarts
            .map(|restart| restart.wait_with_output().unwrap())
            .iter()
            .all(|output| output.status.success())
    );
    let restart = app.command("restart").spawn().unwrap();
    eventually("the fourth run begins", || app.path("sessions/awkward-1/run-4").exists());
    app.ok("close").has("ended its app");
    restart.wait_with_output().unwrap();
    assert!(
        ["run-3", "run-4"]
            .iter()
            .all(|run| app.path(&format!("sessions/awkward-1/{run}/exit.json")).exists())
    );
}

fn doctor(_: Setup) {
    let user = User::new();
    user.ok("doctor").has("ok      sdk: .NET SDK");
    #[cfg(unix)]
    {
        let old_wine = user.path("wine");
        fs::write(&old_wine, "#!/bin/sh\necho 'wine-8.0 (Debian 8.0~repack-4)'\n").unwrap();
        fs::set_permissions(&old_wine, std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
        fs::write(user.path("App.exe"), "").unwrap();
        for line in ["doctor --wpf", "launch App.exe"] {
            let output = user.command(line).env("XAMINE_WINE", &old_wine).output().unwrap();
            Text::of(&output).has("wine-8.0, which is too old").has("install Wine 10");
            assert_eq!(output.status.code(), Some(1));
        }
    }
}
