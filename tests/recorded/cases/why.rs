//! What `why` makes of an element's geometry, states and value sources.

use crate::App;

cases! {
    values: "riddles" on avalonia, wpf;
    causes: "riddles" on avalonia, wpf;
    bindings: "faults" on avalonia, wpf;
}

fn values(app: &mut App) {
    app.run("why #styled Background");
    app.run("--json why #styled Background");
    app.run("why #overridden Background");
    app.run("why #heir FontSize");
    app.run("why #heir Opacity");
    app.run("why #unpainted Background");
    app.run("why #lever FontSize");
    app.run("toggle #lever");
    app.run("why #lever FontSize");
    app.run("set #styled Width 50");
    app.run("why #styled Width");
}

fn causes(app: &mut App) {
    let hidden = ["closeted", "faded"];
    let without_size = ["flat", "capped", "squeezed", "blank", "vacant"];
    let out_of_reach = ["below", "wide", "buried", "ghost"];
    let disabled = ["locked", "greet"];
    let unremarkable = ["styled", "lid", "heir"];
    for name in [&hidden[..], &without_size, &out_of_reach, &disabled, &unremarkable].concat() {
        app.run(&format!("why #{name}"));
    }
    app.run("--json why #closeted");
}

fn bindings(app: &mut App) {
    app.run("why #count Text");
    app.run("why #typo Text");
    app.run("why #broken Text");
    app.run("why #pending Text");
    app.run("why #typo");
}
