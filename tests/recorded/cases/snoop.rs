//! Snoop's tools, through its command line.

use crate::App;

cases! {
    elements: "riddles" on wpf;
    properties: "lab" on wpf;
    diagnostics: "faults" on avalonia;
}

fn elements(app: &mut App) {
    let grid = app.id("#stack");
    app.run("snoop session");
    app.run("snoop windows --include-hidden");
    app.run("snoop find --name styled --type Button");
    app.run(r#"snoop find --type TextBlock --conditions '{"property": "Text", "operator": "Contains", "value": "hei"}'"#);
    app.run(&format!("snoop ancestors --node-id 0:{grid} --max-levels 2"));
    app.run(&format!(
        "snoop tree --node 0:{grid} --max-depth 1 --include-properties Height --format tree"
    ));
    app.run(&format!("snoop children --node-id 0:{grid} --take 1"));
    app.run(r"snoop inspect --node-id 'Riddles\StackPanel\Button'");
    app.fail("snoop inspect --node-id 0:999999");
}

fn properties(app: &mut App) {
    let [styled, inner, bound, key] =
        ["#styled", "#inner", "#bound", "#key"].map(|name| format!("--node-id 0:{}", app.id(name)));
    app.run(&format!("snoop properties {inner} --filter height --category layout"));
    app.run(&format!("snoop binding {bound} --property-name Text"));
    app.run(&format!("snoop binding {inner} --property-name Height"));
    app.run(&format!("snoop binding {key} --property-name Text"));
    app.run(&format!("snoop resources {inner} --resource-key Gap"));
    app.run(&format!("snoop triggers {styled}"));
    app.run(&format!("snoop behaviors {styled}"));
    let set = "snoop --enable-mutation set-property";
    app.run(&format!("{set} {inner} --property-name Height --value 30"));
    app.fail(&format!("{set} {inner} --property-name Height --value tall"));
    app.fail(&format!("{set} {styled} --property-name IsPressed --value true"));
    app.fail(&format!("{set} {key} --property-name Text --value x"));
}

fn diagnostics(app: &mut App) {
    let typo = app.id("#typo");
    app.run("snoop diagnostics --min-level Info");
    app.run("snoop diagnostics --min-level Critical");
    app.run(&format!("snoop binding --node-id 0:{typo} --property-name Text"));
}
