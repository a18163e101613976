//! AvaScope's tools, through its command line.

use crate::{App, server::SESSION};

cases! {
    nodes: "riddles" on avalonia;
    input: "faults" on avalonia;
    mutations: "riddles" on wpf;
    custom_actions: "agent-mutable" on avalonia;
}

/// The arguments that name the session and its main window.
fn window(app: &App) -> String {
    format!("--session {SESSION} --top-level topLevel:{}", app.id("MainWindow"))
}

fn nodes(app: &mut App) {
    let window = window(app);
    app.run(&format!("avascope list-top-levels --session {SESSION}"));
    app.run(&format!("avascope visual-tree {window} --max-depth 1"));
    app.run(&format!("avascope logical-tree {window} --max-depth 0"));
    app.run(&format!(
        "avascope find-nodes {window} --name greet --include-bindings --include-accessibility"
    ));
    app.run(&format!("avascope inspect-node {window} --node visual:blank"));
    app.fail(&format!("avascope inspect-node {window} --node visual:999999"));
    app.run(&format!("avascope explain-layout {window} --node visual:wide"));
}

fn input(app: &mut App) {
    let input = format!("avascope input {} --action", window(app));
    app.run(&format!("{input} click --target-node visual:add"));
    app.run(&format!("{input} select --target-node visual:tabs --text 1"));
    app.run(&format!(
        "{input} key_down --key Enter --modifiers Control+Shift --target-node visual:print"
    ));
    app.fail(&format!("{input} toggle --target-node visual:add"));
}

fn mutations(app: &mut App) {
    let mutate = format!("avascope mutate-node {} --node visual:styled --operation", window(app));
    app.run(&format!("{mutate} set_property --property Width --value 50"));
    app.fail(&format!("{mutate} set_property --property Width --value wide"));
    app.run(&format!("{mutate} set_resource --resource-key Accent --value Red"));
    app.run(&format!("avascope mutation-review --session {SESSION}"));
    app.run(&format!("{mutate} reset_all"));
}

fn custom_actions(app: &mut App) {
    let gauge = format!("{} --node visual:gauge", window(app));
    app.run(&format!("avascope custom-actions {gauge}"));
    app.run(&format!(
        "avascope invoke-custom-action {gauge} --action confirm --parameters mode=accept"
    ));
    app.fail(&format!("avascope invoke-custom-action {gauge} --action zero"));
}
