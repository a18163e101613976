//! The report of what an action changed.

use crate::App;

cases! {
    texts: "faults" on avalonia, wpf;
    windows_and_popups: "popups" on avalonia, wpf;
    secrets_and_exceptions: "secrets" on avalonia;
}

fn texts(app: &mut App) {
    app.run("click #add");
    app.run("--json click #add");
    app.run("hover #add");
    app.run("select #tabs Unsound");
    app.run("select #tabs Sound");
}

fn windows_and_popups(app: &mut App) {
    app.run("click #ask");
    app.run("why #help");
    app.run("click #ok");
    app.run("click #canvas --button right");
    app.run("click text=Copy");
    app.run("--json click #tool");
}

fn secrets_and_exceptions(app: &mut App) {
    app.run("fill #pin hunter2");
    app.run("click #signIn");
}
