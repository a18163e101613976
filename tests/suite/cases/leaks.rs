//! `leaks`, on windows that hand themselves to what lives longer.

use serde_json::json;

use crate::harness::{Flavor, Setup, Text};

crate::list! {
    Everywhere: each_leak_has_its_path_and_line;
}

/// The start of each leak's report, its path, and the file and the text of its line.
const LEAKS: [[&str; 4]; 9] = [
    [
        "LeakyWindow are closed",
        "static Rates.Changed > LeakyWindow.OnRates",
        "LeakyWindow.cs",
        "Changed += ",
    ],
    [
        "LeakyWindow are closed",
        "static Rates.Current > Rates.Updated > LeakyWindow.OnRates",
        "LeakyWindow.cs",
        "Updated += ",
    ],
    [
        "LeakyWindow are closed",
        " > DispatcherTimer.Tick > LeakyWindow.OnTick",
        "LeakyWindow.cs",
        "Tick += ",
    ],
    ["LeakyWindow are closed", "static Rates.Recent > LeakyWindow", "LeakyWindow.cs", "Recent.Add"],
    [
        "LeakyWindow are closed",
        "static Rates.Callbacks > a lambda in LeakyWindow.Capture > its captured window",
        "LeakyWindow.cs",
        "Callbacks.Add",
    ],
    [
        "LeakyWindow are closed",
        "static Topic.Published > LeakyWindow.OnTopic",
        "LeakyWindow.cs",
        "Published += ",
    ],
    [
        "LeakyWindow are closed",
        "this in LeakyWindow.Poll, which awaits",
        "LeakyWindow.cs",
        "await Next",
    ],
    [
        "LeakyView are detached",
        "static Rates.Changed > LeakyView.OnRates",
        "LeakyView.cs",
        "Changed += ",
    ],
    [
        "LeakyWindow.Checkout are in no view",
        "Rates.Opened > LeakyWindow.Checkout.OnOpened",
        "LeakyWindow.cs",
        "Opened += ",
    ],
];

fn has_every_leak(report: &Text, leaks: &[[&str; 4]], flavor: Flavor, growth: &str) {
    let lines: Vec<_> = report.lines().collect();
    for [start, path, file, text] in leaks {
        let is_it = |pair: &[&str]| {
            pair[0].starts_with(&format!("3 {start} and still alive{growth}, holding "))
                && pair[1].contains(path)
                && pair[1].ends_with(&flavor.code_position(file, text))
        };
        assert!(lines.windows(2).any(is_it), "no leak has the path {path} in:\n{}", report.0);
    }
    report
        .has(&format!("the app has {} leaks", leaks.len()))
        .has("holding 6.… MB")
        .lacks("heap-value");
}

fn each_leak_has_its_path_and_line(setup: Setup) {
    let app = setup.start("troubles");
    let repaired = app.value("leaks 'click #openAllRepaired' 'invoke #closeAll' --repeat 2");
    assert_eq!([&repaired["leaks"], &repaired["heldByProbe"]], [&json!([]), &json!(0)]);

    // Only the first round is in the journal.
    app.ok(&format!("record --out rounds.json --app '{}'", setup.flavor.executable().display()))
        .has("2 steps");

    let leaking =
        app.fails("--timeout 20 leaks 'click #openAll' 'invoke #closeAll'", "CHECK_FAILED");
    has_every_leak(&leaking, &LEAKS, setup.flavor, ", one for each of 3 rounds");
    if setup.flavor != Flavor::Avalonia11 {
        // With no rounds, nothing shows that the last one is a view model.
        has_every_leak(
            &app.fails("--timeout 20 leaks", "CHECK_FAILED"),
            &LEAKS[..8],
            setup.flavor,
            "",
        );
        let line = "leaks 'click #details' 'window close --window ${title}' --repeat 2";
        let request = json!({ "variables": { "title": "Leaky" }, "steps": [line] });
        let step = app.workflow_fails(&request, "the app has 1 leak");
        Text(step.to_string())
            .has("5 LeakyWindow are closed and still alive, one more for each of 2");
    }
}
