use std::fs;

use crate::harness::{Running, Setup, Text, User, is_running};

crate::list! {
    Attached: access_is_granted_in_steps, refusals_name_the_cause, choosing_an_app, another_clients_session;
    Once: another_users_process, a_wrong_token;
}

fn access_is_granted_in_steps(setup: Setup) {
    let user = User::new();
    let app = Running::app(setup.flavor, &user, "form", &[]);
    let pid = app.pid();
    user.ok("apps").has(&format!("process Awkward…xamine attach {pid}"));
    user.ok(&format!("attach {pid}")).has("session awkward-1…access: read");
    user.fails("click #add", "INPUT_DISABLED").has("xamine attach awkward-1 --allow-input");
    user.ok("attach awkward-1 --allow-input").has("access: input");
    user.ok("click #add");
    user.ok(&format!("attach {pid} --enable-mutation")).has("session awkward-1…access: mutate");
    user.fails("restart", "UNSUPPORTED_ACTION");
    user.ok("close").has(&format!("its app runs on as pid {pid}"));
    user.fails("snapshot", "SESSION_NOT_FOUND");
    user.ok(&format!("attach {pid}")).has("session awkward-2…access: read").has("#count \"1\"");
}

fn refusals_name_the_cause(setup: Setup) {
    let user = User::new();
    let processes = [
        (Running::other(&mut user.command("mcp")), "notDotnet", "not a .NET process"),
        (Running::app(setup.flavor, &user, "no-ui", &[]), "noUi", "no running UI"),
        (
            Running::app(setup.flavor, &user, "form", &[("DOTNET_EnableDiagnostics", "0")]),
            "diagnosticsOff",
            "diagnostics switched off",
        ),
    ];
    for (process, reason, words) in &processes {
        let error = user.error(&format!("attach {}", process.pid()));
        assert_eq!(
            (error["code"].as_str(), error["details"]["reason"].as_str()),
            (Some("ATTACH_FAILED"), Some(*reason))
        );
        Text(error["message"].to_string()).has(words);
    }
    assert!(processes.iter().all(|(process, ..)| is_running(process.pid())));
    user.fails("attach 4000000000", "ATTACH_FAILED").has("there is no process");
    user.ok("apps").lacks("session ");
}

fn choosing_an_app(setup: Setup) {
    let user = User::new();
    // Under a name that no other test's process has.
    let twin = setup
        .flavor
        .executable()
        .with_file_name(format!("Twin{:?}", setup.flavor))
        .with_extension(setup.flavor.executable().extension().unwrap_or_default());
    _ = fs::remove_file(&twin);
    fs::hard_link(setup.flavor.executable(), &twin).unwrap();
    let by_name = format!("attach twin{:?}", setup.flavor);
    let first = Running::program(&twin, "form", &user, None, &[]);
    user.ok(&by_name).has("#greet");
    let apps = [first, Running::program(&twin, "popups", &user, None, &[])];
    user.fails(&by_name, "AMBIGUOUS_TARGET")
        .has(&format!("(pid {})", apps[0].pid()))
        .has(&format!("(pid {})", apps[1].pid()));
    user.fails("attach", "AMBIGUOUS_TARGET");
    let name = |number| format!("twin{:?}-{number}", setup.flavor).to_lowercase();
    user.ok(&format!("attach {}", apps[1].pid()));
    user.fails("snapshot", "AMBIGUOUS_SESSION").has(&name(1)).has(&name(2));
    user.ok(&format!("snapshot --session {}", name(2))).has("#combo");
    Text::of(&user.command("snapshot").env("XAMINE_SESSION", name(1)).output().unwrap())
        .has("#greet");
    user.ok("close --all").has("closed twin…-1").has("closed twin…-2");
}

fn another_clients_session(setup: Setup) {
    let app = setup.start("form");
    let button = app.ref_of("#add");
    for target in
        [app.pid.to_string(), app.path("sessions/awkward-1/session.json").display().to_string()]
    {
        let guest = User::new();
        guest.ok(&format!("attach '{target}'"));
        guest.ok(&format!("click {button}"));
        guest.ok("close").has("runs on");
    }
    assert_eq!(app.shown("#count"), "2");
}

fn another_users_process(_: Setup) {
    let user = User::new();
    // Only root can start a process as someone else. For anyone else, process 1 is root's.
    #[cfg(windows)]
    let (others, system_pid) = (Err::<std::process::Child, ()>(()), 4);
    #[cfg(unix)]
    let system_pid = 1;
    #[cfg(unix)]
    let others = std::os::unix::process::CommandExt::uid(
        std::process::Command::new("cat").current_dir("/"),
        65534,
    )
    .stdin(std::process::Stdio::piped())
    .spawn();
    let pid = others.as_ref().map_or(system_pid, |process| process.id());
    user.fails(&format!("attach {pid}"), "ATTACH_FAILED").has("belongs to another user");
    assert!(is_running(pid));
    if let Ok(mut process) = others {
        process.wait().unwrap();
    }
}

fn a_wrong_token(setup: Setup) {
    let app = setup.start("form");
    let path = app.path("sessions/awkward-1/run-1/probe.json");
    let config = fs::read_to_string(&path).unwrap();
    fs::write(&path, config.replace("\"token\":\"", "\"token\":\"0")).unwrap();
    app.fails("snapshot", "UNAUTHORIZED");
    fs::write(&path, config).unwrap();
    app.ok("snapshot");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(
            &fs::metadata(app.path("sessions/awkward-1")).unwrap()
        ) & 0o777,
        0o700
    );
}
