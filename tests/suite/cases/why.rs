use crate::harness::Setup;

crate::list! {
    Everywhere: template_parts, unannounced_changes, missing_templates_and_bypassed_styles,
        shadowed_styles;
    Wpf: broken_triggers_and_bindings_outside_the_tree;
    Launched: values, planted_faults, transparent_text;
}

fn values(setup: Setup) {
    let app = setup.open("riddles");
    let at = |text| setup.flavor.position("Riddles", text);
    app.ok("why #styled Background")
        .has("Background = #FF0066FF")
        .has(&format!(
            "  wins   Style …{}  {{DynamicResource Accent}} from …{}",
            at("{DynamicResource Accent}"),
            at("x:Key=\"Accent\"")
        ))
        .has("  loses  …Button")
        .has("  loses  default");
    app.ok("why #overridden Background")
        .has(&format!("  wins   local  …{}", at("\"overridden\"")))
        .has("  loses  Style …{DynamicResource Accent} = #FF0066FF");
    app.ok("why #lever FontSize").has(&format!("  idle   …{}  30", at("Value=\"30\"")));
    app.ok("toggle #lever");
    app.ok("why #lever FontSize")
        .has("FontSize = 30")
        .has(&format!("  wins   …{}", at("Value=\"30\"")));
    app.ok("why #heir FontSize")
        .has(&format!("  wins   local on UserControl #family e…{}", at("\"family\"")));
    app.ok("why #unpainted Background").has("{DynamicResource Acent}, which nothing defines");
    app.ok("why #blank Text").has("{Binding Staus}  failed");
    app.ok("why #heir Opacity").has("  wins   default");
    app.fails("why #heir FontSise", "INVALID_ARGUMENT").has("did you mean FontSize?");
}

fn planted_faults(setup: Setup) {
    let app = setup.open("riddles");
    for (target, cause, culprit) in [
        ("closeted", "hidden: Border #closet e… is switched off", "closet"),
        ("faded", "hidden: Border #mist e… is fully transparent", "mist"),
        ("flat", "no height: it has Height 0", "flat"),
        ("capped", "no width: Border #cap e… has MaxWidth 0", "cap"),
        ("squeezed", "no height: it is in row 1 of Grid #rows e…defined as 0", "rows"),
        ("blank", "no width: it has no text", "blank"),
        ("vacant", "no height: it has no items", "vacant"),
        ("below", "out of view: ScrollViewer #viewer e… is scrolled to 0,0", "viewer"),
        ("wide", "clipped to 50x20 of its 200x20: it reaches outside Border #frame", "frame"),
        ("buried", "covered by Border #lid", "lid"),
        ("ghost", "the pointer passes through it", "ghost"),
        ("locked", "disabled: Border #latch e… is not enabled", "latch"),
        ("greet", "disabled: it has a command that cannot execute now", "greet"),
        ("styled", "width 90: set by Width", "styled"),
        ("lid", "width …: stretched to column 0 (*) of Grid #stack", "stack"),
    ] {
        app.ok(&format!("why #{target}")).has(&format!(
            "{cause}…{}",
            setup.flavor.position("Riddles", &format!("x:Name=\"{culprit}\""))
        ));
    }
    app.ok("why #closeted").has("{Binding IsLoaded}");
    app.ok("why #greet").has("{Binding GreetCommand}");
    app.ok("why #add").has("height …: ").lacks("hidden").lacks("clipped").lacks("covered");
}

fn transparent_text(setup: Setup) {
    let app = setup.open_mutable("form");
    app.ok("why #count").lacks("hidden");
    app.ok("set #count Foreground Transparent");
    app.ok("why #count").has("hidden: the colour of its text is fully transparent");
}

fn template_parts(setup: Setup) {
    let app = setup.open("puzzles");
    app.ok("why #plain Background").has("Background = #FF00FF00").lacks("but the screen shows");
    app.ok("hover #hot");
    let hot = app.ok("why #hot Background");
    hot.has("Background = #FFFF0000").has("but the screen shows #…of its template paints");
    assert_eq!(app.picture("").count([255, 0, 0]), 0);
    app.ok("why #faint Background").has("Background = #FF0000FF (opacity 0.4)");
    if setup.flavor.is_wpf() {
        hot.has("edit the Template of Button");
    } else {
        hot.has(
            "a style for \"Button:pointerover /template/ ContentPresenter#PART_ContentPresenter\"",
        );
        app.ok("inspect #item --triggers")
            .has("theme ListBoxItem:selected:pressed /template/ ContentPresenter#");
    }
}

fn unannounced_changes(setup: Setup) {
    let app = setup.open("puzzles");
    let reads = app.ok("inspect #go --data --path Reads");
    app.ok("problems").lacks(".stale");
    app.ok("why #go").has("has a command that cannot execute now");
    app.ok("toggle #agree");
    app.ok("why #go").has("can execute now. The change was never announced");
    app.ok("why #answer Text").has("Text = \"not agreed\"").has("which is now \"agreed\"");
    app.ok("problems")
        .has("binding.stale  TextBlock #answer")
        .has("command.stale  Button #go")
        .lacks("#reads");
    let number = |text: &str| text.rsplit(' ').next().unwrap().trim().parse::<u32>().unwrap();
    assert_eq!(number(&app.ok("inspect #go --data --path Reads")), number(&reads) + 1);
}

fn missing_templates_and_bypassed_styles(setup: Setup) {
    let app = setup.open("puzzles");
    for name in ["bare", "sized"] {
        app.ok(&format!("why #{name}"))
            .has("It has no template…typeof(TextBox)")
            .lacks("passes through");
        app.ok("problems")
            .has(&format!("error template.missing  Unthemed #{name}"))
            .lacks("#styled");
    }
    app.ok("why #lone FontSize").has("bypassed…Label…21…no BasedOn");
    app.ok("why #styled FontSize").has("FontSize = 21").lacks("bypassed");
    app.ok("problems --all").has("Label #lone").has("BasedOn");
}

fn shadowed_styles(setup: Setup) {
    let app = setup.open("shadowed-keys");
    for (name, value) in [("merged", 75), ("derived", 75), ("inner", 120)] {
        let why = app.ok(&format!("why #{name} MinWidth"));
        why.has("MinWidth = 0")
            .has(&format!("shadowed…Border…{value}  another style with its key"));
        if setup.has_source_positions() {
            why.has(&setup.flavor.position("ShadowedKeys", &format!("Value=\"{value}\"")));
        }
    }
    app.ok("why #outer MinWidth").has("MinWidth = 120").lacks("shadowed  ");
    app.ok("why #merged Height").lacks("shadowed  ");
}

fn broken_triggers_and_bindings_outside_the_tree(setup: Setup) {
    let app = setup.open("puzzles");
    app.ok("why #hot FontWeight").has("broken  DataTrigger…Did you mean 'IsActive'?");
    app.ok("why #hot FontSize").has("idle   DataTrigger").lacks("broken");
    let problems = app.ok("problems");
    problems
        .has("DataTrigger binds to 'IsActiv'")
        .has("ItemsSource binds to 'Owners', but a column is outside the tree")
        .has("MenuItem.Header binds to 'Content', but a ContextMenu is outside the tree");
    if setup.has_source_positions() {
        problems.has(&setup.flavor.position("Puzzles", "DataGridComboBoxColumn"));
    }
    assert_eq!(app.ok("snapshot #chores --rows 0..").0.matches("Kim").count(), 1);
}
