//! Apps that go on in a new process.

use xamine_session::ProcessId;

use crate::harness::{Setup, Text, User, eventually, is_running};

crate::list! {
    Frameworks: the_session_follows_a_restart;
    Newest: the_next_reply_says_so, an_updater_and_a_helper, a_launcher_with_a_ui,
        a_helper_that_is_ended_is_named, a_process_that_takes_no_probe_is_named,
        a_process_that_fails_to_start;
    Attached: an_attached_app_is_not_followed;
}

const FOLLOWED: &str = "the app handed over to Awkward (pid …), and the session follows it";

fn app_pid(user: &User) -> u32 {
    user.value("apps")["sessions"][0]["pid"].as_u64().unwrap() as u32
}

/// Lists all that the keeper of the first run has started.
fn kept_processes(user: &User) -> Vec<ProcessId> {
    let record: serde_json::Value =
        serde_json::from_str(&user.read("sessions/awkward-1/run-1/keeper.json")).unwrap();
    serde_json::from_value::<ProcessId>(record["keeper"].clone()).unwrap().descendants()
}

/// A new process may take `seconds` to show a UI.
fn launch(setup: Setup, page: &str, seconds: u32) -> (User, Text) {
    let user = User::new();
    let line = format!("launch '{}' --timeout 90 -- {page}", setup.flavor.executable().display());
    let output = user.command(&line).env("XAMINE_HANDOVER_SECONDS", seconds.to_string()).output();
    let opening = Text::of(&output.unwrap());
    opening.has("session awkward-1");
    (user, opening)
}

fn the_session_follows_a_restart(setup: Setup) {
    let (user, _) = launch(setup, "relaunch", 60);
    let (first, old_button) = (app_pid(&user), user.ref_of("#apply"));
    user.ok("click #again").has("clicked Button #again").has(FOLLOWED).has("+ MainWindow");
    let second = app_pid(&user);
    assert!(second != first && is_running(second) && !is_running(first));
    assert_ne!(user.ref_of("#apply"), old_button);
    user.fails(&format!("click {old_button}"), "STALE_REF").lacks("handed over");

    user.ok("click #apply --wait-for #greet").has(FOLLOWED).has("Button #greet");
    user.ok("click #add").has("\"0\" -> \"1\"").lacks("handed over");
    assert!(user.ok("logs --source stdout").contains("stdout: shown  x"));
    let third = app_pid(&user);

    let replayed = user.run("restart --replay --timeout 90");
    Text::of(&replayed).has("replayed 3 actions").lacks("replaying");
    assert!(user.shown("#count") == "1" && !is_running(third));
    let last = app_pid(&user);
    user.ok("close").has("ended its app");
    assert!(!is_running(last));
}

fn the_next_reply_says_so(setup: Setup) {
    let (user, _) = launch(setup, "relaunch", 60);
    let first = app_pid(&user);
    user.ok("click #later").lacks("handed over");
    let waiting = user.command("wait #greet --timeout 90 --json").spawn().unwrap();
    user.write("go", "");
    let reply: serde_json::Value =
        serde_json::from_slice(&waiting.wait_with_output().unwrap().stdout).unwrap();
    assert!(reply["success"] == true && reply["handover"]["pid"] == app_pid(&user), "{reply}");
    assert!(!is_running(first));
    user.ok("snapshot").has("Button #greet").lacks("handed over");
}

fn an_updater_and_a_helper(setup: Setup) {
    let (user, _) = launch(setup, "relaunch", 60);
    let first = app_pid(&user);
    user.ok("click #helper");
    eventually("the helper runs", || user.ok("logs").contains("helping"));
    assert_eq!(app_pid(&user), first);
    user.ok("click #update").has(FOLLOWED);
    user.ok("click #add").has("\"0\" -> \"1\"");
    user.ok("record --out update.json");
    let kept = kept_processes(&user);
    assert!(kept.len() > 2 && kept.iter().any(|process| process.pid == app_pid(&user)));
    user.ok("close").has("ended its app");
    assert!(!kept.iter().any(|process| process.is_running()));
    let run =
        user.command("run update.json").env("XAMINE_HANDOVER_SECONDS", "60").output().unwrap();
    assert!(run.status.success(), "{}", Text::of(&run).0);
}

fn a_launcher_with_a_ui(setup: Setup) {
    let (user, opening) = launch(setup, "launcher", 60);
    opening.has(FOLLOWED).has(&format!("session awkward-1  pid {} ", app_pid(&user)));
    user.ok("click #add").has("\"0\" -> \"1\"").lacks("handed over");
}

fn a_helper_that_is_ended_is_named(setup: Setup) {
    let (user, _) = launch(setup, "relaunch", 2);
    user.ok("click #helper");
    eventually("the helper runs", || user.ok("logs").contains("helping"));
    let kept = kept_processes(&user);
    let quit = user.ok("click #quit");
    quit.has("exited with exit status 0").has("Awkward (pid …showed no UI and was ended");
    assert_eq!(quit.lines().count(), 3, "{}", quit.0);
    assert!(!kept.iter().any(|process| process.is_running()));
    user.fails("snapshot", "APP_EXITED").lacks("handed over");
}

fn a_process_that_takes_no_probe_is_named(setup: Setup) {
    let (user, _) = launch(setup, "relaunch", 60);
    user.ok("click #hidden")
        .has("could not be followed, and was ended: Awkward…diagnostics")
        .lacks("no UI");
}

fn a_process_that_fails_to_start(setup: Setup) {
    let (user, _) = launch(setup, "relaunch", 60);
    user.fails("click #broken --timeout 60", "APP_EXITED")
        .has("crashed")
        .has("there is no page no-such-page");
}

fn an_attached_app_is_not_followed(setup: Setup) {
    let app = setup.start("relaunch");
    let reply = app.ok("click #apply");
    reply.has("exited").has("has started since, and is not in this session").lacks("handed over");
    let pid = reply.split_whitespace().last().unwrap().parse().unwrap();
    let successor = ProcessId::of(pid).unwrap();
    eventually("it takes the probe", || app.run(&format!("attach {pid}")).status.success());
    app.ok("wait #greet");
    app.ok("close --all");
    assert!(successor.is_running() && xamine_session::terminate(&[successor]));
}
