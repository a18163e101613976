//! Isolated apps, and the destructive steps that isolation allows.

use serde_json::{Value, json};

use crate::harness::{Setup, Text, User};

crate::list! {
    Newest: data_lasts_for_one_run, a_link_closes_the_gate;
    OnLinux: a_variable_closes_the_gate, a_named_folder_is_checked;
}

fn deleting() -> Value {
    json!({ "evidence": { "captureOnFailure": false }, "steps": ["click #clearAll"] })
}

fn launch(setup: Setup, user: &User, options: &str, page: &str) -> Text {
    user.ok(&format!("launch '{}' {options} -- {page}", setup.flavor.executable().display()))
}

fn data_lasts_for_one_run(setup: Setup) {
    let user = User::new();
    launch(setup, &user, "--isolate", "form").has("its data folders are in …isolated");
    for (line, visit) in [
        ("click #surroundings", "first"),
        ("click #surroundings", "again"),
        ("act restart 'click #surroundings'", "first"),
    ] {
        user.ok(line);
        assert!(user.status().ends_with(visit));
    }
    let written = user.files("sessions/awkward-1/isolated");
    assert!(written.iter().any(|file| file.ends_with("awkward-was-here")));
    user.ok("close");
    assert!(!user.path("sessions/awkward-1/isolated").exists());
}

fn a_link_closes_the_gate(setup: Setup) {
    let user = User::new();
    let launched = format!("launch '{}' --isolate -- desk", setup.flavor.executable().display());
    assert_eq!(user.value(&launched)["isolation"]["confirmed"], true);
    assert_eq!(user.workflow_passes(&deleting())["isolated"], true);
    assert_eq!(user.status(), "deleted");

    // Making a link takes a privilege on Windows.
    #[cfg(unix)]
    {
        // Only a folder that the user has named keeps its contents across a restart.
        user.ok("close");
        let mut kept = deleting();
        kept["launch"] = json!({ "projectPath": setup.flavor.executable(), "arguments": "desk" });
        kept["isolatedStateDirectory"] = json!("state");
        kept["terminateLaunchedProcess"] = json!(false);
        user.workflow_passes(&kept);
        let entries = walkdir::WalkDir::new(user.path("state")).into_iter();
        let documents = entries.flatten().find(|entry| entry.file_name() == "Documents").unwrap();
        user.write("real/letter.txt", "");
        std::fs::remove_dir(documents.path()).unwrap();
        std::os::unix::fs::symlink(user.path("real"), documents.path()).unwrap();
        user.fails("restart --replay", "ACTION_REFUSED").has("MyDocuments…real), outside");
        user.workflow_fails(&deleting(), "looks destructive…MyDocuments…real), outside");
        assert_eq!(user.status(), "ready");
        user.ok("close");
        assert!(user.path("real/letter.txt").exists());
    }
}

fn a_variable_closes_the_gate(setup: Setup) {
    let user = User::new();
    user.write("real/kept", "");
    let environment = json!({ "XDG_DATA_HOME": user.path("real") });
    let mut scenario = deleting();
    scenario["launch"] = json!({ "projectPath": setup.flavor.executable(), "argumentList": ["agent"], "environment": environment });
    let refused =
        user.workflow_fails(&scenario, "LocalApplicationData…real, outside…allowDestructive");
    assert_eq!(refused["error"]["details"]["dispatched"], "no");
    user.workflow_fails(
        &json!({ "steps": ["action #gauge zero"] }),
        "is destructive…real, outside",
    );
    assert_eq!(user.status(), "ready");
    let allowed =
        user.workflow_passes(&json!({ "allowDestructive": true, "steps": ["click #clearAll"] }));
    assert!(allowed["isolated"] == false && user.status() == "deleted");
    user.ok("close");

    launch(setup, &user, "--isolate --env XDG_CONFIG_HOME=/no/such/folder", "desk")
        .has("not isolated: its ApplicationData folder does not exist")
        .lacks("its data folders are in");
    user.workflow_fails(&deleting(), "looks destructive…ApplicationData folder does not exist");
}

fn a_named_folder_is_checked(setup: Setup) {
    let user = User::new();
    for folder in [".config", ".local/share", "Documents"] {
        user.write(&format!("state/{folder}/kept"), "");
    }
    let unset = "--env XDG_CONFIG_HOME= --env XDG_DATA_HOME= --env XDG_DOCUMENTS_DIR=";
    launch(
        setup,
        &user,
        &format!("--env 'HOME={}' {unset}", user.path("state").display()),
        "agent",
    );
    let within = |folder: &str| json!({ "isolatedStateDirectory": folder, "steps": ["action #gauge zero", "click #clearAll"] });
    user.workflow_fails(&deleting(), "looks destructive");
    user.workflow_fails(&within("other"), "is destructive…outside…other");
    assert_eq!(user.status(), "ready");
    user.workflow_passes(&within("state"));
    assert_eq!(user.status(), "deleted");
}
