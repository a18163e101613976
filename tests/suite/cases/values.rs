use serde_json::json;

use crate::harness::{Setup, User};

crate::list! {
    Everywhere: a_control_changes_the_value, a_source_changes_the_value, a_grid_edits_its_items,
        long_texts_and_pending_tasks, a_number_selects_by_text_first;
}

const MISSED: &str = "OUTCOME_NOT_REACHED";

#[track_caller]
fn member(app: &User, path: &str) -> String {
    let rows = app.value(&format!("inspect #brief --data --path {path}"))["data"].take();
    rows[0]["value"].as_str().unwrap_or_else(|| panic!("{rows}")).to_owned()
}

fn a_control_changes_the_value(setup: Setup) {
    let app = setup.open("entries");
    app.fails("fill #brief abcdef", MISSED).has("holds \"abc\", not \"abcdef\"");
    app.ok("fill #brief xyz");
    app.fails("fill #pin abcdef", MISSED).has("another text").lacks("abc");
    app.ok("fill #pin ab");
    app.fails("type #pin cd", MISSED).has("only a part of the text");
    app.fails("type #first 12", MISSED).has("the typing went to TextBox #second");
    app.fails("fill #stepped 500", MISSED).has("it goes from 0 to 100");
    app.fails("fill #stepped 55", MISSED).has("it snaps to its ticks");
    app.fails("fill #due 2035-05-05", MISSED).has("its last date is 2030-01-01");
    assert_eq!([app.shown("#stepped"), app.shown("#due")], ["0", ""]);
    app.ok("fill #stepped 50");
    app.ok("drag #stepped --direction right --percent 13").has("to the value 60");
    app.ok("fill #due 2029-05-05");
    if !setup.flavor.is_wpf() {
        app.fails("fill #wheels 2035-05-05", MISSED).has("its last date is 2030-12-31");
        app.ok("fill #wheels 2030-05-05");
    }
    app.ok("fill #wood Oak");
    assert_eq!(app.shown("#wood"), "Oak");
    if setup.flavor.is_wpf() {
        app.ok("wait #wood[SelectedItem=Oak]");
        app.fails("fill #wood Pi", MISSED).has("completed the text");
    }
}

fn a_source_changes_the_value(setup: Setup) {
    let app = setup.open("entries");
    app.fails("fill #quantity abc", MISSED).has("'Quantity' refused it");
    app.fails("fill #guarded x", MISSED).has("'Guarded' refused it: \"not x\"");
    app.fails("fill #misbound 5", MISSED).has("leads to no member");
    app.fails("fill #limited 50", MISSED).has("\"10\"");
    app.fails("fill #held 60", MISSED).has("\"10\"");
    app.fails("toggle #vetoed", MISSED);
    app.fails("select #stuck 3", MISSED);
    app.ok("fill #quantity 007");
    app.ok("fill #price 12.5");
    app.ok("fill #shouted abc").has("\"ABC\"");
    app.ok("toggle #agreed");
    app.ok("fill #deferred soon").has("the app has yet to commit the value to 'Delayed'");
    app.ok("fill #delayed later");
    let members =
        ["Quantity", "Price", "Shouted", "Agreed", "Delayed"].map(|path| member(&app, path));
    assert_eq!(members, ["7", "12.5", "ABC", "True", "later"]);
}

fn a_grid_edits_its_items(setup: Setup) {
    let app = setup.open("entries");
    let cell = "'#grid DataGridRow:nth(1) DataGridCell:nth(1)'";
    app.ok(&format!("fill {cell} 7"));
    assert_eq!(member(&app, "Rows[0].Limited"), "7");
    app.fails(&format!("fill {cell} 50"), MISSED).has("\"10\"");
    // Each route may fail, and none may claim what the item does not have.
    for verb in ["toggle", "invoke"] {
        let before = member(&app, "Rows[1].Agreed");
        let output =
            app.run_with_retry(&format!("{verb} '#grid DataGridRow:nth(2) CheckBox' --timeout 1"));
        assert_eq!(output.status.success(), member(&app, "Rows[1].Agreed") != before, "{output:?}");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("xamine invoke"), "{output:?}");
    }
}

fn long_texts_and_pending_tasks(setup: Setup) {
    let app = setup.open("entries");
    app.ok("type #lengthy more").has("zEND\" -> \"…zENDmore\"");
    let whole = format!("{}ENDmore", "z".repeat(5000));
    app.ok(&format!("wait #lengthy --text {whole}"));
    app.ok("wait #lengthy[Text$=ENDmore]");
    app.fails(&format!("wait #lengthy --text {whole}x --timeout 0"), "WAIT_TIMED_OUT");
    assert_eq!(app.shown("#lengthy").chars().count(), 4001);
    assert_eq!(
        [member(&app, "Pending.Result"), member(&app, "Pending.IsCompleted")],
        ["(pending)", "False"]
    );
}

fn a_number_selects_by_text_first(setup: Setup) {
    let app = setup.open("entries");
    let select = |list: &str| json!({ "action": "select", "selector": list, "text": "2" });
    app.workflow_passes(&json!({ "steps": [select("#sizes"), select("#woods")] }));
    assert_eq!(member(&app, "Size"), "2");
    assert_eq!(app.shown("#woods ListBoxItem:selected"), "Pine");
}
