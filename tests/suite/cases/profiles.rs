//! `profile`, and budgets for stalls.

use std::panic;

use serde_json::{Value, json};
use xamine_session::ProcessId;

use crate::harness::{Route, Setup, Text, User, eventually};

crate::list! {
    Everywhere: slow_code_has_its_time_and_line, a_list_that_is_not_virtualised;
    Newest: a_step_has_a_budget, a_killed_client_leaves_no_trace;
    Once: files_and_mistakes;
    UnderWine: an_unexplained_end_names_the_limit_of_wine;
}

const WINE_LIMIT: &str = "under Wine, sampling can crash a busy app";

/// Gives a case one more try if it has met that limit.
fn despite_wine(setup: Setup, case: fn(Setup)) {
    let Err(failure) = panic::catch_unwind(|| case(setup)) else { return };
    if !failure.downcast_ref::<String>().is_some_and(|text| text.contains(WINE_LIMIT)) {
        panic::resume_unwind(failure);
    }
    println!("the app crashed under Wine during a profile, so the case runs once more");
    case(setup);
}

fn cost_of<'p>(profile: &'p Value, name: &str) -> Option<&'p Value> {
    profile["costs"].as_array().unwrap().iter().find(|cost| cost["name"] == name)
}

fn slow_code_has_its_time_and_line(setup: Setup) {
    despite_wine(setup, profile_slow_code);
}

fn profile_slow_code(setup: Setup) {
    let app = setup.open("troubles");
    let export = app.value("profile 'click #export'");
    let cost = cost_of(&export, "Report.FormatRows").unwrap_or_else(|| panic!("{export:#}"));
    let (reported, real) =
        (cost["ms"].as_f64().unwrap(), app.shown("#took").parse::<f64>().unwrap());
    assert!((reported / real - 1.0).abs() < 0.1, "{real} ms were reported as {export:#}");
    assert_eq!(
        [&cost["caller"], &export["stalls"][0]["cause"]],
        ["Report.Export", "Report.FormatRows"]
    );
    let source = format!("{}:{}", cost["source"]["file"].as_str().unwrap(), cost["source"]["line"]);
    assert!(source.ends_with(&setup.flavor.code_position("Report.cs", "while (clock")), "{source}");

    let sleep = setup.flavor.code_position("SlowConverter.cs", "Thread.Sleep");
    app.ok("profile 'click #convert'")
        .has(&format!("ms  SlowConverter.Convert  …{sleep}  sleeping in Thread.Sleep"));
    let measure = app.ok("profile 'click #measure'");
    let spin = setup.flavor.code_position("SlowGauge.cs", "while (clock");
    measure.has(&format!("ms  SlowGauge.MeasureOverride  …{spin}")).lacks("Xamine.");
    if !setup.flavor.is_wpf() {
        let markup = setup.flavor.position("Troubles", "SlowGauge");
        measure.has(&format!("ms  layout of SlowGauge #gauge e…{markup}"));
    }
    app.ok("profile 'click #exportRepaired' 'click #convertRepaired' 'click #measureRepaired' --limit 100")
        .lacks("FormatRows")
        .lacks("SlowConverter")
        .lacks("SlowGauge");
}

fn a_list_that_is_not_virtualised(setup: Setup) {
    despite_wine(setup, profile_lists);
}

fn profile_lists(setup: Setup) {
    let app = setup.open("troubles");
    app.ok("profile 'click #fillRepaired' --limit 100").lacks("not virtualised");
    let profile = app.ok("profile 'click #fill'");
    profile.has("ms  layout…of ItemsControl #lines e…2,000 rows, not virtualised");
    if setup.has_source_positions() {
        profile.has(&format!("#lines e…{}", setup.flavor.position("Troubles", "\"lines\"")));
    }
}

fn a_step_has_a_budget(setup: Setup) {
    let app = setup.open("troubles");
    app.ok("click #export").has("the UI was blocked for … s: xamine profile 'click #export'");
    let step = |line: &str, most: u32| json!({ "steps": [{ "line": line, "maxBlockedMs": most }] });
    app.workflow_passes(&step("click #export", 30_000));
    app.workflow_fails(
        &step("click #export", 300),
        "the UI was blocked for … ms, and the limit is 300 ms",
    );
    app.workflow_fails(&step("snapshot", 300), "takes no maxBlockedMs");
    app.workflow_fails(&step("clipboard text", 300), "clipboard sends no input");
}

fn is_traced(app: &User) -> bool {
    app.ok("invoke #askRuntime");
    app.shown("#tracing") == "traced"
}

fn a_killed_client_leaves_no_trace(setup: Setup) {
    let app = setup.open("troubles");
    let is_trace = |file: &std::path::PathBuf| file.extension() == Some("nettrace".as_ref());
    let has_file = || app.files("sessions").iter().any(is_trace);
    for line in ["profile --seconds 60", "leaks", "stack"] {
        let mut client = app.command(line).spawn().unwrap();
        // A quick command may end before it is seen.
        while !has_file() && client.try_wait().unwrap().is_none() {}
        if line.starts_with("profile") {
            eventually("the runtime traces", || is_traced(&app));
        }
        client.kill().unwrap();
        client.wait().unwrap();
        eventually("the trace has ended", || !is_traced(&app) && !has_file());
    }
}

fn an_unexplained_end_names_the_limit_of_wine(setup: Setup) {
    let app = Setup { route: Route::Attached, ..setup }.start("troubles");
    let client = app.command("profile 'wait #never' --timeout 60").spawn().unwrap();
    eventually("the runtime traces", || is_traced(&app));
    xamine_session::terminate(ProcessId::of(app.pid).as_slice());
    Text::of(&client.wait_with_output().unwrap()).has("error[APP_EXITED]").has(WINE_LIMIT);
}

fn files_and_mistakes(setup: Setup) {
    let app = setup.open("troubles");
    app.ok("profile 'click #export' --out profile.json").has("saved profile.json");
    let file: Value = serde_json::from_str(&app.read("profile.json")).unwrap();
    let frames = file["shared"]["frames"].as_array().unwrap();
    let slow =
        |index: &Value| frames[index.as_u64().unwrap() as usize]["name"] == "Report.FormatRows";
    let [samples, weights] =
        ["samples", "weights"].map(|key| file["profiles"][0][key].as_array().unwrap());
    let times =
        samples.iter().zip(weights).filter(|(stack, _)| stack.as_array().unwrap().iter().any(slow));
    assert!(times.map(|(_, ms)| ms.as_f64().unwrap()).sum::<f64>() > 500.0);
    app.ok("profile 'click #convert' --out profile.html");
    app.read("profile.html").has("class=\"app\"…>SlowConverter.Convert</button>");

    app.fails("profile --out profile.svg", "INVALID_ARGUMENT");
    app.fails("profile 'click #export' close", "INVALID_ARGUMENT")
        .has("line 2 of 2: this close cannot");
    app.fails("profile leaks", "INVALID_ARGUMENT");
    app.fails("profile 'act close'", "INVALID_ARGUMENT");
    app.fails("profile 'click #nothing --timeout 0.1'", "NODE_NOT_FOUND");
}
