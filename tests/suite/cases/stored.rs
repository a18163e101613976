//! Files that an earlier release wrote still open whole. They are in tests/stored.

use std::fs;

use serde_json::Value;
use walkdir::WalkDir;

use crate::harness::{Setup, User, root};

crate::list! {
    Once: a_journal_and_a_recording_replay, baselines_and_findings_hold, results_are_listed;
}

fn user_with_stored_files() -> User {
    let (user, folder) = (User::new(), root().join("tests/stored"));
    for entry in WalkDir::new(&folder) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = path.strip_prefix(&folder).unwrap().to_str().unwrap();
            user.write(name, fs::read(&path).unwrap());
        }
    }
    user
}

fn a_journal_and_a_recording_replay(setup: Setup) {
    let (user, app) = (user_with_stored_files(), setup.flavor.executable());
    let steps =
        |name: &str| serde_json::from_str::<Value>(&user.read(name)).unwrap()["steps"].take();
    user.ok(&format!("launch '{}' -- desk", app.display()));
    user.write("sessions/awkward-1/run-1/journal.jsonl", user.read("journal.jsonl").0);
    user.ok("record --out again.json");
    assert_eq!(steps("again.json"), steps("recording.json"));
    user.ok("restart --replay --secret PASSWORD=hunter2")
        .has("replayed 13 actions")
        .has("#count \"2\"")
        .has("#status \"hello Ada")
        .has("#volume…value=\"40\"")
        .has("#few…value=\"Item 2\"")
        .has("#DeployTab…selected")
        .has("#scroller…scroll=0,50");
    user.ok("close");

    user.ok("run recording.json --validate").has("13-click-greet");
    user.ok(&format!("run recording.json --app '{}' --secret PASSWORD=hunter2", app.display()))
        .has("passed recording: 13 steps");
}

fn baselines_and_findings_hold(_: Setup) {
    let user = user_with_stored_files();
    user.ok("baseline check baseline.json").has("2 of 2");
    let preview = "preview --profile tile --variant dark --profile-file xamine.preview.json";
    user.ok(preview).has("(80x40)");

    // Only the stored tree can say what has moved.
    user.edit("views/Tile.axaml", "Width=\"20\"", "Width=\"20\" Margin=\"4,0,0,0\"");
    user.fails("baseline check baseline.json --timeout 20", "CHECK_FAILED")
        .has("Border #tile moved 4 px right, Margin unset -> 4,0,0,0");

    let known =
        user.value("preview views/Form.axaml --size 60x40 --diagnostics-baseline diagnostics.json");
    let counts = ["newCount", "existingCount", "resolvedCount"];
    assert_eq!(counts.map(|count| &known["diagnosticSummary"][count]), [0, 3, 0]);
    user.ok("audit --baseline findings.json --check").has("2 remain and 0 are gone");
}

fn results_are_listed(_: Setup) {
    let user = user_with_stored_files();
    user.ok("runs latest runs --task form")
        .has("2026-12-26 21:40:43Z audit \"form\" passed")
        .has("accessibility.name  Button #nameless")
        .has("findings.json");
    user.ok("runs list runs").has("20261226-214043-f2f822c9");
    user.fails("run --merge shards --out all", "CHECK_FAILED")
        .has("passed one: 1 step")
        .has("FAILED two at step-1: toggle #add")
        .has("1 of 2 passed");
}
