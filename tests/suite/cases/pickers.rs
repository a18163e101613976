//! File dialogs: Avalonia's storage provider and GTK's chooser, and the system's dialog under WPF.

use crate::harness::{Setup, eventually, request, with_timeout};

crate::list! {
    Launched: prepared_results;
    Newest: an_open_dialog, only_the_named_file_is_overwritten;
}

fn prepared_results(setup: Setup) {
    let app = setup.open("desk");
    app.write("in é.txt", "kept");
    for (prepared, button, status) in [
        ("'in é.txt'", "open", "file in é.txt"),
        ("--outcome cancelled", "open", "no path"),
        ("--outcome deleted_path gone.txt", "open", "missing gone.txt"),
        ("--outcome unavailable_path far/away/a.txt", "open", "missing folder"),
        ("new.txt", "saveAs", "missing new.txt"),
        ("'in é.txt'", "saveAs", "file in é.txt"),
        ("sessions", "folder", "folder sessions"),
    ] {
        app.ok(&format!("picker prepare {prepared} --ttl 300000")).has("prepared: ").lacks(".txt");
        app.ok(&format!("click #{button}"));
        app.ok(&format!("wait #status --text '{status}'"));
        app.ok("picker result").has("delivered: ");
    }
    assert!(
        !app.path("gone.txt").exists()
            && !app.path("far").exists()
            && app.read("in é.txt").0 == "kept"
    );
    assert_eq!(app.error("picker result")["details"]["reason"], "not_prepared");
    app.fails("picker prepare 'in é.txt' --outcome deleted_path", "INVALID_ARGUMENT")
        .has("the path exists");

    app.ok("picker prepare new.txt --id mine --show-path").has("new.txt");
    assert_eq!(app.error("picker result --id other")["details"]["reason"], "not_prepared");
    eventually("a result expired", || {
        app.ok("picker prepare new.txt --ttl 100");
        app.run_with_retry("wait #never --timeout 0.2");
        app.run("picker result").stdout.starts_with(b"expired")
    });

    assert_eq!(
        app.workflow_passes(&request("picker", &[]))["steps"][0]["result"]["outcome"],
        "deleted_path"
    );
    let twice = request(
        "picker",
        &[(r#"{ "id": "take","#, r#"{ "action": "picker_result" }, { "id": "again","#)],
    );
    assert_eq!(
        app.workflow_fails(&twice, "at again")["error"]["details"]["reason"],
        "not_prepared"
    );
}

fn an_open_dialog(setup: Setup) {
    let app = setup.start("desk");
    app.write("in.txt", "");
    app.fails("picker find --timeout 0.2", "NODE_NOT_FOUND");
    if cfg!(target_os = "macos") {
        return;
    }
    // A result that has been used must not answer the next dialog too.
    app.ok("act 'picker prepare --outcome cancelled' 'click #open' 'wait #status --text \"no path\"' 'click #open'");
    app.ok("picker find").has("found the file dialog \"Pick\"");
    app.ok("picker fill in.txt").lacks("in.txt");
    app.ok("wait #status --text 'file in.txt'");
    app.workflow_passes(&serde_json::json!({ "steps": [
        "click #saveAs", { "action": "wait_for_dialog", "text": "Keep" }, "picker fill out.txt", "wait #status --text 'missing out.txt'",
        "click #open", "picker cancel", "wait #status --text 'no path'",
    ]}));
}

fn only_the_named_file_is_overwritten(setup: Setup) {
    if cfg!(target_os = "macos") {
        return;
    }
    let app = setup.start("overwriting");
    app.write("default.txt", "");
    app.write("mine.txt", "");
    app.ok("click #saveAs");
    app.ok("picker find");
    let refused = |line: &str| app.fails(&with_timeout(line), "OUTCOME_NOT_REACHED");
    refused("picker confirm").has("no path was entered");
    if setup.flavor.is_wpf() {
        app.ok("picker enter mine.txt");
        // The dialog would make this default.txt.
        refused("picker fill default").has("other than the given one");
    } else {
        app.ok("picker enter default.txt");
        app.fails("picker enter missing/new.txt --timeout 1", "OUTCOME_NOT_REACHED");
    }
    refused("picker confirm").has("no longer holds the entered path");
    if setup.flavor.is_wpf() {
        // The question about default.txt must not be taken for one about the path.
        app.ok("click 'Button[text=Save]'");
        app.ok("wait 'Button[text=Yes]'");
        app.ok("picker fill mine.txt");
        app.ok("wait #status --text 'file mine.txt'");
        app.ok("click #saveAs");
    }
    app.write("second.txt", "");
    app.ok("picker enter second.txt");
    app.ok("picker confirm");
    app.ok("wait #status --text 'file second.txt'");
}
