//! What `close` and `clean` remove, and what they leave.

use std::{path::Path, process::Command};

use serde_json::{Value, json};
use xamine_base::files;
use xamine_session::{ProcessId, terminate};

use crate::harness::{Setup, Text, User, eventually, with_timeout};

crate::list! {
    Newest: close_after_a_killed_keeper;
    OnLinux: no_pipes_stay;
    Once: clean_leaves_the_user_s_folders, a_run_leaves_the_user_s_files;
}

fn keeper(user: &User, run: &str) -> ProcessId {
    let mut record: Value =
        serde_json::from_str(&user.read(&format!("sessions/{run}/keeper.json"))).unwrap();
    serde_json::from_value(record["keeper"].take()).unwrap()
}

fn kill(process: ProcessId) {
    if cfg!(unix) {
        let killing = Command::new("kill").args(["-KILL", &process.pid.to_string()]).status();
        assert!(killing.unwrap().success());
    } else {
        terminate(&[process]);
    }
    eventually("it has ended", || !process.is_running());
}

/// Runs a command with a temporary folder that nothing else uses.
fn run_in(temp: &Path, user: &User, line: &str) -> Text {
    Text::of(&user.command(&with_timeout(line)).env("TMPDIR", temp).output().unwrap())
}

fn pipes_in(temp: &Path) -> Vec<String> {
    let names = files::entries(temp).into_iter().map(|path| xamine_base::paths::file_name(&path));
    names.filter(|name| name.starts_with("clr-debug") || name.starts_with("dotnet-diag")).collect()
}

fn close_after_a_killed_keeper(setup: Setup) {
    let (user, temp) = (User::new(), tempfile::tempdir().unwrap());
    let app = setup.flavor.executable();
    run_in(temp.path(), &user, &format!("launch '{}' -- relaunch", app.display())).has("#helper");
    user.ok("click #helper");
    eventually("the helper runs", || user.ok("logs").contains("helping"));
    let keeper = keeper(&user, "awkward-1/run-1");
    let started = keeper.descendants();
    assert!(started.len() >= 2);

    kill(keeper);
    user.ok("close").has("closed awkward-1");
    let running: Vec<_> = started.into_iter().filter(|process| process.is_running()).collect();
    terminate(&running);
    assert_eq!((running, pipes_in(temp.path())), (vec![], vec![]));
    assert!(!user.path("sessions/awkward-1/run-1/wine").exists());
}

fn no_pipes_stay(setup: Setup) {
    let (user, temp) = (User::new(), tempfile::tempdir().unwrap());
    let (app, temp) = (setup.flavor.executable().display().to_string(), temp.path());
    let run = |line: &str| run_in(temp, &user, line);
    // This stands for another program's socket.
    let other = "dotnet-diagnostic-1-1-socket";
    std::fs::write(temp.join(other), "").unwrap();

    run(&format!("launch '{app}' -- nowhere")).has("LAUNCH_FAILED");
    assert_eq!(pipes_in(temp), [other]);

    // The helper leaves the session and its parent, and has none of the app's variables.
    let detached = r#"(env -i TMPDIR="$TMPDIR" setsid "$(command -v dotnet)" "$0.dll" helper &)"#;
    run(&format!(r#"launch -- sh -c '{detached}; exec "$0" form' '{app}'"#)).has("#greet");
    eventually("both have their pipes", || pipes_in(temp).len() == 7);
    let first = pipes_in(temp);
    run("restart").has("#greet");
    eventually("both have their pipes again", || pipes_in(temp).len() == 7);
    assert!(pipes_in(temp).iter().all(|pipe| pipe == other || !first.contains(pipe)));

    let session = user.value("apps")["sessions"][0].take();
    let keeper = keeper(&user, &format!("{}/run-2", session["session"].as_str().unwrap()));
    let started = keeper.descendants();
    kill(keeper);
    kill(ProcessId::of(session["pid"].as_u64().unwrap() as u32).unwrap());
    // Only the session's record can still lead to the display and the helper.
    user.ok("clean --dry-run").lacks("ended session");
    run("close").has("its app had ended");
    assert!(!started.iter().any(|process| process.is_running()));
    assert_eq!(pipes_in(temp), [other]);
}

fn clean_leaves_the_user_s_folders(_: Setup) {
    let user = User::new();
    let theirs = [
        "cache/builds/nightly/app.zip",
        "cache/builds/0123456789ab/app.zip",
        "cache/builds/notes.txt",
        "cache/previews/cover/page.png",
        "cache/probe/sensor/readings.csv",
        "sessions/_output/20240101.png",
        "sessions/_runs/monday/log.txt",
        "sessions/trial-1/session.json",
        "sessions/trial-1/run-1/probe.json",
    ];
    let of_the_release = ["cache/builds/ba9876543210/lock", "cache/builds/ba9876543210/build.log"];
    for file in theirs.iter().chain(&of_the_release) {
        user.write(file, "");
    }
    xamine_session::mark::create(&user.path("cache/previews/marked")).unwrap();
    // A run with no --out removes the oldest results.
    for number in 0..25 {
        user.write(&format!("sessions/_runs/{number}/log.txt"), "");
    }
    let run = user.workflow_fails(&json!({ "steps": ["snapshot"] }), "SESSION_NOT_FOUND");
    let results = Path::new(run["outputDirectory"].as_str().unwrap());
    assert!(results.is_dir());

    let cleaning = user.command("clean --all").env("XAMINE_CACHE_DIR", user.path("cache")).output();
    Text::of(&cleaning.unwrap()).has("deleted 3 folders");
    assert!(!results.exists() && theirs.iter().all(|file| user.path(file).exists()));
    assert_eq!(user.files("cache").len() + user.files("sessions").len(), theirs.len() + 25);
}

fn a_run_leaves_the_user_s_files(setup: Setup) {
    let app = setup.open("form");
    app.write("own/failure/notes.json", "");
    let run = |step: &str| json!({ "outputDirectory": "own", "steps": [step] });
    app.workflow_fails(&run("click #nothing --timeout 0"), "NODE_NOT_FOUND");
    assert!(app.files("own/failure").len() > 5);
    app.workflow_passes(&run("snapshot"));
    assert_eq!(app.files("own/failure"), [app.path("own/failure/notes.json")]);
}
