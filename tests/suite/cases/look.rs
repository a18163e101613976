use serde_json::json;

use crate::harness::{Picture, Setup};

crate::list! {
    Everywhere: snapshot_and_find, tree_pages, inspect, screenshot, scaled_display;
    Launched: large_and_deep_trees;
    Frameworks: homemade_controls, transparent_windows;
}

fn snapshot_and_find(setup: Setup) {
    let app = setup.open("form");
    let [framework, runtime] = setup.flavor.versions();
    app.opening
        .has(&format!("session awkward-1  pid {}  {framework}…{runtime}…access: input", app.pid));
    app.ok("snapshot")
        .has("MainWindow \"Awkward\" e…800x600")
        .has("Button #greet \"Greet\" e… disabled")
        .has("TextBox #locked e… value=\"fixed\" readonly")
        .has("RadioButton #small \"Small\" e… checked")
        .has("Button #closeAll e… label=\"Close all\"")
        .has(r#"TextBlock #hostile "a\u{1b}[31m\"b\nWindow \"fake\" e1""#)
        .lacks("ContentPresenter")
        .lacks("PART_")
        .lacks("#details");
    app.ok("snapshot #fields").has("#greet").lacks("#pad");
    app.ok("snapshot --depth 1").has("more: xamine snapshot e").lacks("#greet");
    app.ok("snapshot --budget 500").has("past the budget; the whole is in");
    app.ok("windows").has("MainWindow \"Awkward\" e…800x600 main");

    let found = |selector: &str| {
        let matches = app.value(&format!("find '{selector}'"))["items"].take();
        matches
            .as_array()
            .unwrap()
            .iter()
            .map(|element| element["name"].as_str().unwrap_or("?"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    for selector in [
        "#greet",
        "text=Greet",
        "text=_Greet",
        "[text*=REET]",
        "Button[command=GreetCommand]",
        "Button[Width>100]",
        "#fields > Button:disabled",
        r"Grid\StackPanel\Button:nth(1)",
    ] {
        assert_eq!(found(selector), "greet", "{selector}");
    }
    if !setup.flavor.is_wpf() {
        assert_eq!(found(".primary"), "greet");
    }
    assert_eq!(found("[binding=UserName]"), "userName");
    assert_eq!(found("#fields ToggleButton"), "agree maybe small big");
    assert_eq!(found("[role=RadioButton]:checked"), "small");
    assert_eq!(found("StackPanel:has(#greet) > [role=Button]:actionable"), "closeAll");
    assert_eq!(found(&format!("{} Slider", app.ref_of("#fields"))), "volume");
    app.ok("find #greet --properties Width").has("Width=120");
    app.ok("find #gret").has("no matches; did you mean #greet?");
    app.ok("find [Widht>100]").has("did you mean Width?");
    app.ok("wait #stauts --until hidden").has("did you mean #status?");
    app.fails("find Button[", "INVALID_SELECTOR");
    app.fails("inspect #nothing", "NODE_NOT_FOUND");
}

fn tree_pages(setup: Setup) {
    let app = setup.open("form");
    app.ok("tree #greet --depth 9").has("ContentPresenter");
    app.ok("tree #fields --kind logical --depth 1 --properties MaxLength")
        .has("  TextBox #code e…MaxLength=3")
        .lacks("ContentPresenter");
    app.ok("tree --kind automation --depth 20")
        .has("Button #greet…controlType=Button")
        .lacks("StackPanel");
    app.ok("tree #fields --depth 1 --format table --properties Width")
        .has("depth  ref…type…Width")
        .has("Button…greet…disabled…120");

    let whole = app.value("tree --depth 99 --limit 5000")["items"].take();
    let refs = |page: &serde_json::Value| {
        Vec::from_iter(page["items"].as_array().unwrap().iter().map(|item| item["ref"].clone()))
    };
    let (all, first) =
        (app.value("tree #fields --children"), app.value("tree #fields --children --limit 3"));
    let next = app.value(&format!(
        "tree #fields --children --limit 2 --cursor {}",
        first["nextCursor"].as_str().unwrap()
    ));
    assert_eq!([refs(&first), refs(&next)].concat(), refs(&all)[..5]);
    assert_eq!((&next["totalCount"], &next["stale"]), (&json!(refs(&all).len()), &json!(false)));
    let lost = app.value("tree #fields --children --cursor 4:e999999");
    assert_eq!((&lost["stale"], refs(&lost)), (&json!(true), refs(&all)[4..].to_vec()));

    let (mut paged, mut cursor) = (Vec::new(), String::new());
    loop {
        let page = app.value(&format!("tree --depth 99 --limit 100 {cursor}"));
        paged.extend(page["items"].as_array().unwrap().iter().cloned());
        let Some(next) = page["nextCursor"].as_str() else { break };
        cursor = format!("--cursor {next}");
    }
    assert!(paged.len() > 100);
    assert_eq!(json!(paged), whole);
}

fn inspect(setup: Setup) {
    let app = setup.open("form");
    let text = app.ok("inspect #greet --ancestors");
    text.has("bounds: … 120x")
        .has("DataContext: Model")
        .has("actions: click hover focus invoke")
        .has("Command: {Binding GreetCommand}")
        .has("StackPanel #fields");
    if setup.has_source_positions() {
        text.has(&format!("source: …{}", setup.flavor.position("Form", "\"greet\"")));
    }
    app.ok("inspect #greet --properties")
        .has("Width = 120  local")
        .has("FontSize = 17  ")
        .lacks("FontSize = 17  local")
        .has("DataContext = {Model}  inherited")
        .lacks("MaxHeight");
    app.ok("inspect #greet --defaults --limit 1000").has("MaxHeight = Infinity  default");
    app.ok("inspect #greet --filter maxh").has("MaxHeight").lacks("Width =");
    app.ok("inspect #pad --category color").has("Background = #FF00FF00  local").lacks("Width =");
    let first = app.value("inspect #greet --properties --limit 2")["properties"].take();
    let second = app.value(&format!(
        "inspect #greet --limit 2 --cursor {}",
        first["nextCursor"].as_str().unwrap()
    ))["properties"]
        .take();
    assert!(first["items"][1]["name"].as_str() < second["items"][0]["name"].as_str());
}

fn screenshot(setup: Setup) {
    let app = setup.open("form");
    let window = app.picture("");
    assert_eq!((window.size, window.count(Picture::LIME)), ((800, 600), 6000));
    let pad = app.picture("#pad --scale 2");
    assert_eq!((pad.size, pad.count(Picture::LIME)), ((200, 120), 24_000));
    assert!((4000..5900).contains(&app.picture("--labels").count(Picture::LIME)));
    app.fails("screenshot #far", "ELEMENT_NOT_RENDERABLE").has("scrolled out of view");
    app.fails("screenshot --out notes.txt", "INVALID_ARGUMENT");
}

fn scaled_display(setup: Setup) {
    let app = setup.start_scaled("form", Some(1.5));
    app.ok("windows").has("800x600 scaling=1.5");
    app.ok("click #pad --at 90,50");
    assert_eq!(app.status(), "Left x1 None at 90,50");
    let bounds = app.value("inspect #pad")["bounds"].take();
    let (x, y) = (bounds["x"].as_f64().unwrap(), bounds["y"].as_f64().unwrap());
    app.ok(&format!("click --at {},{}", x + 10.0, y + 20.0));
    assert_eq!(app.status(), "Left x1 None at 10,20");
    let picture = app.picture("");
    assert_eq!((picture.size, picture.at(x + 98.0, y + 58.0)), ((800, 600), Picture::LIME));
    assert_eq!(app.picture("#pad --scale 1.5").count(Picture::LIME), 13_500);
}

fn large_and_deep_trees(setup: Setup) {
    let large = setup.start("large");
    large.opening.has("... 4980 more: xamine snapshot");
    large.ok("find text=4999").has("TextBlock #cell4999");
    assert_eq!(large.value("find TextBlock[FontSize=4]")["totalCount"], 5000);
    drop(large);
    let deep = setup.start("deep");
    deep.opening.has("TextBlock #bottom");
    assert!(
        deep.value("inspect #bottom")["depth"].as_u64()
            > Some(if setup.flavor.is_wpf() { 200 } else { 1500 })
    );
    deep.ok("click #bottom");
}

fn homemade_controls(setup: Setup) {
    let app = setup.open("homemade");
    app.opening
        .has("Button #drawn \"By hand\"")
        .has("Lettering #key \"[REDACTED]\"")
        .has("#fetch e…tip=\"Fetch\"")
        .has("Button #home \"Home\"");
    app.ok("type #notepad ab").has("Lettering e…-> \"ab\"");
    app.ok("audit --rule contrast")
        .has(&format!("Button #themed…{}", setup.flavor.position("Homemade", "\"themed\"")));
    if setup.flavor.is_wpf() {
        app.ok("why #contrasted FontSize").has("{Binding (SystemParameters.HighContrast)}");
    }
}

fn transparent_windows(setup: Setup) {
    let app = setup.open("glass");
    let colors = if setup.flavor.is_wpf() { [0x20, 0xFA] } else { [0, 0xFF] };
    for (name, color) in ["dark", "light"].into_iter().zip(colors) {
        app.ok(&format!("click #{name}"));
        app.ok(&format!("screenshot --window {name} --out glass.png"))
            .has(&format!("transparent, and is shown on #{color:02X}{color:02X}{color:02X}"));
        let picture = Picture::open(&app.path("glass.png"));
        assert!(picture.is_opaque() && picture.at(150.0, 50.0) == [color; 3], "{name}");
        app.ok(&format!("audit --window {name} --rule accessibility.contrast"))
            .has("#faint")
            .lacks("#plain");
        app.ok(&format!("window close --window {name}"));
    }
    app.ok("screenshot").lacks("transparent");
    if setup.flavor.is_wpf() {
        app.ok("click #overlay");
        app.ok("screenshot --window overlay").has("shown on #808080");
        // Nothing is known of the desktop behind it.
        app.ok("audit --window overlay --rule accessibility.contrast").has("no findings");
    }
}
