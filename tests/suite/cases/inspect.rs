use serde_json::json;

use crate::harness::Setup;

crate::list! {
    Everywhere: bindings_and_data, styles_resources_and_behaviors;
}

fn bindings_and_data(setup: Setup) {
    let app = setup.open("lab");
    let binding =
        |name: &str| app.value(&format!("inspect #{name} --bindings"))["bindingDetails"][0].take();

    let bound = binding("bound");
    for (field, value) in json!({
        "property": "Text", "bindingType": "Binding", "path": "Count", "mode": "OneWay", "updateSourceTrigger": "PropertyChanged",
        "sourceType": "Model", "status": "active", "error": null, "dataContextIsNull": false, "dataContextType": "Model",
        "resolvedValue": "0 so far", "stringFormat": "{0} so far", "fallbackValue": "none", "childBindings": [],
    }).as_object().unwrap() {
        assert_eq!(&bound[field], value, "{field} in {bound:#}");
    }
    assert_eq!(binding("city")["mode"], "TwoWay");
    assert_eq!(binding("mirror")["elementName"], "city");
    assert!(binding("relative")["relativeSource"].as_str().unwrap().contains("StackPanel"));
    assert_eq!(binding("stalled")["status"], "pathError");
    app.ok("inspect #stalled --bindings").has("    Chosen = null");
    app.ok("inspect #deep --bindings")
        .has("    Items = {…10000 items}")
        .has("    [2] = {Item}")
        .has("    Name = \"…2\"");
    app.ok("inspect #multi --bindings")
        .has("Text: {MultiBinding…gives \"0 and ready\"")
        .has("    {Binding Status}  gives \"ready\"");
    if !setup.flavor.is_wpf() {
        app.ok("inspect #compiled --bindings")
            .has("{CompiledBinding Status}  gives \"ready\"")
            .has("    Status = \"ready\"");
    }

    app.ok("inspect #bench --data")
        .has("    Status = \"ready\"")
        .has("    Broken = (its getter threw …no value while ready)")
        .has("    Note = {Note}");
    app.ok("inspect #bench --path Items")
        .has("Items = {…}  (9990 left out)")
        .has("    [9] = {Item}")
        .lacks("[10]");
    app.ok("inspect #bench --path Note --depth 6")
        .has("      [Colour] = \"red\"")
        .has("    Itself = {Note}")
        .lacks("      Itself");
    app.ok("inspect #bench --path Note.Txet").has("Note has no Txet");
    assert!(app.value("inspect #bench --data --depth 6")["data"].as_array().unwrap().len() <= 300);
    for line in [
        "#bench --data --depth 4",
        "#bench --path ApiKey",
        "#bench --path Note.Settings[AccessToken]",
        "#key --bindings --accessibility",
        "#secretBox --bindings --data",
        "#styled --behaviors",
    ] {
        app.ok(&format!("inspect {line} --budget 100000")).has("[REDACTED]").lacks("-hidden");
    }
}

fn styles_resources_and_behaviors(setup: Setup) {
    let app = setup.open("lab");
    let at = |text| {
        if setup.has_source_positions() {
            setup.flavor.position("Lab", text)
        } else {
            String::new()
        }
    };
    app.ok("inspect #styled --styles")
        .has(&format!(
            "style Button…{}",
            at(if setup.flavor.is_wpf() { "x:Key=\"Painted\"" } else { "Button.painted" })
        ))
        .has("    Background = {DynamicResource Accent}")
        .has("  theme Button…setters)")
        .lacks("FontSize = 20");
    let trigger = at(if setup.flavor.is_wpf() { "<DataTrigger" } else { "Button.large" });
    let condition =
        if setup.flavor.is_wpf() { "DataTrigger {Binding Count}=1" } else { "Button.large" };
    app.ok("inspect #styled --triggers")
        .has(&format!("  idle    style {condition}…{trigger}"))
        .has("    FontSize = 20")
        .has("  idle …ressed");
    app.ok("click #add");
    app.ok("inspect #styled --triggers").has(&format!("  active  style {condition}"));
    app.ok("inspect #bound --triggers --behaviors").has("no triggers").has("no behaviors");

    // Twice, because a resource that throws must be left as it was.
    for _ in 0..2 {
        let resources = app.ok("inspect #inner --resources");
        resources
            .has(&format!("  Accent = #FF00FF00  Border #inner…{}", at("Color=\"Lime\"")))
            .has(&format!("    shadowed  Accent = #FF0066FF  Lab…{}", at("#0066FF")))
            .has(&format!("  Gap = 2,2,2,2  Lab…{}", at("x:Key=\"Gap\"")))
            .has("  Unmakeable = (making it threw InvalidOperationException: cannot be made)");
        assert!(resources.lines().count() < 16, "{}", resources.0);
    }
    app.ok("inspect #inner --resources --filter gap")
        .has("Gap = ")
        .lacks("Unmakeable")
        .lacks("properties:");
    app.ok("inspect #inner --resources --limit 1").has("more: add --cursor").lacks("shadowed");

    let behaviors = app.ok("inspect #styled --behaviors");
    behaviors
        .has(&format!("  Awkward.Nudge (Awkward)…{}", at("Distance=\"3\"")))
        .has("    Distance = 3");
    assert_eq!(behaviors.contains("Distance = 4"), setup.flavor.is_wpf());
    app.ok("inspect #city --accessibility")
        .has("  Edit  name=\"City\"  help=\"Where you live\"  tab stop");
}
