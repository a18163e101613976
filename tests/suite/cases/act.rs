use crate::harness::Setup;

crate::list! {
    Everywhere: clicks, text_entry, keys, switches_and_sections, scroll_and_resize, batches;
    Avalonia: fields_with_rules;
}

fn clicks(setup: Setup) {
    let app = setup.open("form");
    app.ok("click #add").has("clicked Button #add e").has("~ TextBlock #count e… \"0\" -> \"1\"");
    app.ok("invoke #add").has("\"1\" -> \"2\"");
    assert_eq!(app.value("click #add")["dispatched"], "yes");
    for (arguments, status) in [
        ("", "Left x1 None at 50,30"),
        ("--count 2", "Left x2 None at 50,30"),
        ("--button right --at 5,6", "Right x1 None at 5,6"),
        ("--button middle --modifiers Ctrl+Shift", "Middle x1 Control, Shift at 50,30"),
    ] {
        app.ok(&format!("click #pad {arguments}"));
        assert_eq!(app.status(), status);
    }
    app.fails("click #pad --at 101,0", "INVALID_ARGUMENT").has("outside Border #pad");
    app.ok("click 'text=Close all'").has("-> \"closed all\"");
    app.ok("click #far").has("-> \"far\"");
    app.fails("toggle #add", "UNSUPPORTED_ACTION").has("it supports click, hover, focus, invoke");
}

fn text_entry(setup: Setup) {
    let app = setup.open("form");
    app.ok("fill #userName 'Zoë 日本語 👩‍👩‍👧'").has("~ Button #greet e… disabled -> enabled");
    app.ok("type #userName ' שלום 😀!'");
    app.ok("click #greet");
    assert_eq!(app.status(), "hello Zoë 日本語 👩‍👩‍👧 שלום 😀!");
    app.ok("fill #userName ''").has("enabled -> disabled");
    app.ok("fill #userName -5");
    assert_eq!(app.shown("#userName"), "-5");

    app.ok("type #city Os").lacks("#status");
    app.ok("fill #city Oslo").has("-> \"city Oslo\"");
    app.fails("type #digits a1b2", "OUTCOME_NOT_REACHED").has("only a part of the text");
    assert_eq!(app.shown("#digits"), "712");
    app.fails("fill #digits abc", "OUTCOME_NOT_REACHED").has("still holds \"712\"");
    app.fails("type #digits xyz", "OUTCOME_NOT_REACHED").has("took none of the text");
    app.ok("fill #due 2030-12-31").has("-> \"2030-12-31\"");
    app.fails("fill #code abcdef", "OUTCOME_NOT_REACHED").has("holds \"abc\", not \"abcdef\"");
    app.fails("fill #locked x", "UNSUPPORTED_ACTION").has("read-only");
    app.ok("fill #volume 7.5").has("value=\"0\" -> \"7.5\"");
}

fn keys(setup: Setup) {
    let app = setup.open("form");
    app.ok("focus #userName");
    app.ok("press 'a b Shift+c Left Backspace'");
    assert_eq!(app.shown("#userName"), "aC");
    app.ok("press Tab").has("~ Button #greet e… focused");
    app.ok("press Enter").has("-> \"hello aC\"");
    app.ok("press Ctrl+K").has("-> \"shortcut\"");
    app.ok("press Space --target #add --count 3").has("\"0\" -> \"3\"");
    app.fails("press Entr", "INVALID_ARGUMENT").has("did you mean Enter?");
}

fn switches_and_sections(setup: Setup) {
    let app = setup.open("form");
    app.ok("toggle #agree").has("unchecked -> checked");
    assert_eq!(app.value("toggle #agree --to on")["dispatched"], "no");
    app.ok("toggle #maybe --to mixed").has("unchecked -> mixed");
    app.ok("toggle #big").has("#small e… checked -> unchecked").has("#big e… unchecked -> checked");
    app.ok("expand #more").has("+ TextBlock #details");
    app.ok("expand #more").has("already expanded");
    app.ok("collapse #more").has("expanded -> collapsed");
    app.ok("wait #details --until hidden");
    app.ok("select #tabs Two").has("+ TextBlock #second").has("- TextBlock #first");
    app.ok("select text=One").has("+ TextBlock #first");
}

fn scroll_and_resize(setup: Setup) {
    let app = setup.open("form");
    app.ok("scroll #viewer --by 0,250").has("from 0,0 to 0,250 (the end is 0,900)");
    app.ok("scroll #viewer --to bottom").has("to 0,900");
    assert!(
        app.value("scroll #viewer --wheel 0,-1")["scroll"]["after"]["y"].as_f64().unwrap() < 900.0
    );
    app.ok("scroll #viewer --to top").has("to 0,0");
    app.ok("inspect #far").has("out of view");
    app.ok("scroll #far");
    app.ok("inspect #far").lacks("out of view");
    app.ok("resize 640x520").has("800x600 -> 640x520");
    assert_eq!(app.picture("").size, (640, 520));
    app.fails("resize 100x520", "OUTCOME_NOT_REACHED");
}

fn batches(setup: Setup) {
    let app = setup.open("form");
    app.ok(
        r#"act "fill #userName 'Ada L'" "click text=Greet" "wait #status --text 'hello Ada L'""#,
    )
    .has("filled")
    .has("clicked");
    app.fails("act 'click #add' 'clack #add'", "INVALID_ARGUMENT").has("line 2 of 2");
    assert_eq!(app.shown("#count"), "0");
    app.fails("act 'click #add' 'click #none --timeout 0' 'click #add'", "NODE_NOT_FOUND")
        .has("clicked Button #add")
        .has("line 2 of 3");
    assert_eq!(app.shown("#count"), "1");
}

fn fields_with_rules(setup: Setup) {
    let app = setup.open("form");
    app.fails("fill #number 99", "OUTCOME_NOT_REACHED").has("holds \"3\" again");
    app.ok("act 'fill #number 1' 'type #number 0' 'press Enter'");
    assert_eq!(app.shown("#number"), "10");
    app.ok("act 'type #masked 12' 'fill #masked 654321'")
        .has("-> \"12_-___\"")
        .has("-> \"654-321\"");
}
