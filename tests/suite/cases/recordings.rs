use super::replays::with_value;
use crate::harness::Setup;

crate::list! {
    Frameworks: verify_an_unnamed_list, fail_on_new_problems;
}

fn verify_an_unnamed_list(setup: Setup) {
    let app = setup.start("accounts");
    app.ok("click #filter --timeout 3").has("- TextBlock \"Hammer\"");
    app.ok("click #sort --timeout 3");
    app.ok("record --out goods.json").lacks("not verified").lacks("left out");
    app.ok("record --out sort.json --last 1").has("1 step,").has("left out: 1 earlier action;");
    app.read("sort.json").has("#sort").lacks("#filter");
    app.ok("record --out both.json --last 9").has("2 steps,").lacks("left out");
    app.ok("close");
    for (value, failure) in
        [("swap", None), ("unfiltered", Some("1-click-filter")), ("unsorted", Some("2-click-sort"))]
    {
        let (run, has_passed) = with_value(&app, value, "run goods.json --timeout 3");
        assert_eq!(has_passed, failure.is_none(), "{value}: {}", run.0);
        run.has(failure.unwrap_or("passed"));
    }
}

fn fail_on_new_problems(setup: Setup) {
    let app = setup.start("accounts");
    app.ok("click #save");
    app.ok("record --out save.json");
    app.ok("close");
    app.read("save.json").has("failOn").has("Histori");
    for (value, problem) in
        [("", None), ("throwing", Some("the save failed")), ("misbound", Some("Missing"))]
    {
        let (run, has_passed) = with_value(&app, value, "run save.json");
        assert_eq!(has_passed, problem.is_none(), "{value}: {}", run.0);
        run.has(problem.unwrap_or("passed"));
    }
}
