//! Whole outputs of the command line and the MCP server. The scripts are in tests/transcripts.

use std::fs;

use crate::harness::{Setup, Sketches, Transcript, User, root};

crate::list! {
    OnLinux: previews, workflows, look, act, tool_calls, edge_cases, tool_lists, usage, mistakes, plans;
    UnderWine: wpf;
}

fn play_with_app(setup: Setup, user: &User, name: &str) {
    Transcript::play(user, name, &setup.flavor.executable().display().to_string());
}

fn user_with_workflows() -> User {
    let user = User::new();
    for file in fs::read_dir(root().join("tests/workflows")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), user.path("").join(file.file_name())).unwrap();
    }
    user
}

fn previews(setup: Setup) {
    Transcript::play(&Sketches::new(setup), "previews", "");
}

fn workflows(setup: Setup) {
    play_with_app(setup, &user_with_workflows(), "workflows");
}

fn look(setup: Setup) {
    play_with_app(setup, &User::new(), "look");
}

fn act(setup: Setup) {
    play_with_app(setup, &User::new(), "act");
}

fn tool_calls(setup: Setup) {
    play_with_app(setup, &User::new(), "tool_calls");
}

fn wpf(setup: Setup) {
    play_with_app(setup, &User::new(), "wpf");
}

fn edge_cases(_: Setup) {
    Transcript::play(&User::new(), "edge_cases", "");
}

fn tool_lists(_: Setup) {
    Transcript::play(&User::new(), "tool_lists", "");
}

fn usage(_: Setup) {
    Transcript::play(&User::new(), "usage", "");
}

fn mistakes(_: Setup) {
    Transcript::play(&User::new(), "mistakes", "");
}

fn plans(_: Setup) {
    Transcript::play(&user_with_workflows(), "plans", "");
}
