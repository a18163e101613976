use crate::harness::Setup;

crate::list! {
    Launched: values, planted_faults;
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
