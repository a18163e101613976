//! Secrets among an app's arguments and variables.

use std::fs;

use crate::harness::{Setup, User};

crate::list! {
    Once: they_go_with_the_session, a_failed_launch_shows_none;
}

#[track_caller]
fn assert_none_is_stored(user: &User) {
    for file in user.files("sessions") {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains("hush"), "{}: {text}", file.display());
    }
}

fn they_go_with_the_session(setup: Setup) {
    let user = User::new();
    let app = setup.flavor.executable().display().to_string();
    let arguments = "form --api-key hush1 --token=hush2 /password:hush3 KEY=hush4 --theme dark";
    user.ok(&format!("launch '{app}' --env DB_PASSWORD=hush5 -- {arguments}")).lacks("hush");
    user.ok("restart");
    let manifest = "sessions/awkward-1/session.json";
    user.read(manifest).has("hush1");
    user.ok("click #add");
    user.ok("--json apps").lacks("hush");
    user.ok("record --out open.json");
    user.ok("close");
    assert_none_is_stored(&user);
    user.ok("record --out closed.json").has("API_KEY=…DB_PASSWORD=…KEY=…PASSWORD=…TOKEN=");
    user.read("closed.json").has("/password:${PASSWORD}").has("\"dark\"").lacks("hush");
    assert_eq!(user.read("closed.json"), user.read("open.json"));
}

fn a_failed_launch_shows_none(setup: Setup) {
    let user = User::new();
    let app = setup.flavor.executable().display().to_string();
    // The app's exception quotes its first argument.
    let failure = user.fails(&format!("launch '{app}' -- --api-key=hush1"), "LAUNCH_FAILED");
    failure.has("there is no page --api-key=[REDACTED]").lacks("hush");
    user.ok("logs").has("there is no page").lacks("hush");
    user.fails("launch -- KEY=hush2 app", "LAUNCH_FAILED").lacks("hush");
    user.fails("launch app KEY=hush3", "INVALID_ARGUMENT").lacks("hush");
    assert_none_is_stored(&user);
}
