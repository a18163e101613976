use std::{fs, process::Command};

use crate::harness::{Picture, Setup, User, eventually};

crate::list! {
    Everywhere: set_and_reset;
    Launched: refusals, states, bindings_outlive_input_and_reset;
    Attached: close_resets;
    Newest: the_diff_keeps_the_experiment;
}

const RED: [u8; 3] = [255, 0, 0];

fn property(user: &User, target: &str, name: &str) -> String {
    user.ok(&format!("why {target} {name}"))
        .lines()
        .next()
        .unwrap()
        .split_once(" = ")
        .unwrap()
        .1
        .to_owned()
}

#[track_caller]
fn looks_like(user: &User, picture: &Picture) {
    eventually("the pixels are the same", || user.picture("") == *picture);
}

fn bindings_outlive_input_and_reset(setup: Setup) {
    let app = setup.open_mutable("ties");
    app.ok("act 'click #follower' 'set #follower IsChecked false' 'set #inTemplate IsChecked true' 'click #inTemplate' 'reset --all'");
    app.ok("act 'click #master' 'wait #inTemplate --until checked'");
    app.ok("act 'click #master' 'wait #follower --until unchecked' 'wait #inTemplate --until unchecked'");
    app.fails("set #ApiKey AutomationProperties.AutomationId other", "PROPERTY_REDACTED");
    if !setup.flavor.is_wpf() {
        app.ok("act 'set #flagged .error on' 'click #master' 'set #writer SelectedIndex 1' 'reset --all' 'wait #flagged.error'");
        assert_eq!(property(&app, "#writer", "SelectedIndex"), "-1");
    }
}

fn set_and_reset(setup: Setup) {
    let app = setup.start_mutable("lab");
    app.ok("fill #loose typed");
    app.ok("focus #add");
    let before = app.picture("");

    app.ok("set #styled Background Red")
        .has("c1 Button #styled e… Background: #FF0066FF -> #FFFF0000");
    app.ok("set #styled Width 120").has("Width: Auto -> 120").has("~ bounds …-> … 120x");
    app.ok("set #styled Width 150").has("c3 ");
    app.ok("set #bound Text '{hello}'").has("~ TextBlock #bound e… \"0 so far\" -> \"{hello}\"");
    app.ok("set #city Text Paris");
    app.ok("set #loose Text other");
    app.ok("set #lever IsChecked true");
    app.ok("set #inner Margin -4,0");
    app.ok("set #inner HorizontalAlignment right");
    app.ok("set #brittle Level 5").has("Level: 1 -> 5");
    app.ok("set #literal Text other");
    app.ok("set #deep FontWeight Bold");
    app.ok("set #deep Foreground {x:Null}");
    app.ok("set #styled Height 9 --dry-run").has("would set …Height: Auto -> 9");
    app.ok("inspect #bench --data").has("City = \"\"").has("IsLoaded = False");
    assert!(app.picture("#styled").count(RED) > 1000);
    app.ok("why #styled Background").has("  wins   experiment c1").has("  loses  Style ");
    app.ok("changes").has("c3 Button").lacks("c2 ").lacks("Height: ").has("1 undone or shadowed");

    app.ok("reset c2");
    assert_eq!(property(&app, "#styled", "Width"), "150");
    app.ok("set #styled Width 170");
    app.ok("reset c14").has("reset c14 Button #styled e… Width");
    assert_eq!(property(&app, "#styled", "Width"), "150");
    app.ok("reset c2").has("nothing to reset");
    app.ok("reset --all").has("reset c1 ").has("reset c13 ");
    app.ok("changes --all").has("c3 (reset) ");
    looks_like(&app, &before);
    assert_eq!(property(&app, "#brittle", "Level"), "1");

    // The binding follows its source both ways, and the style follows its resource.
    app.ok("click #add").has("\"0 so far\" -> \"1 so far\"");
    app.ok("fill #city Rome").has("city Rome");
    app.ok("toggle #lever");
    app.ok("inspect #bench --data").has("IsLoaded = True");
    app.ok("set #styled --resource Accent Yellow").has("resource Accent: #FF0066FF -> #FFFFFF00");
    assert_eq!(property(&app, "#styled", "Background"), "#FFFFFF00");
    assert_eq!(property(&app, "#inner", "Background"), "#FF00FF00");
    app.ok("set #inner --resource Accent --remove");
    assert_eq!(property(&app, "#inner", "Background"), "#FFFFFF00");
    app.ok("set #styled --resource Accent Cyan --local");
    assert_eq!(
        [property(&app, "#styled", "Background"), property(&app, "#inner", "Background")],
        ["#FF00FFFF", "#FFFFFF00"]
    );
    if setup.flavor.is_wpf() {
        app.fails("set #styled .painted off", "UNSUPPORTED_ACTION").has("WPF has no style classes");
    } else {
        app.ok("set #styled .painted toggle").has(".painted: on -> off");
        assert_ne!(property(&app, "#styled", "Background"), "#FF00FFFF");
    }
    app.ok("reset --all");
    assert_eq!(
        [property(&app, "#styled", "Background"), property(&app, "#inner", "Background")],
        ["#FF0066FF", "#FF00FF00"]
    );

    // The source moves on beneath an experiment.
    app.ok("set #bound Text held");
    app.ok("click #add").lacks("#bound");
    app.ok("reset --all");
    assert_eq!(app.shown("#bound"), "2 so far");
    app.ok("logs --source framework").has("Xamine changed Text of e").lacks("Paris");
}

fn refusals(setup: Setup) {
    let app = setup.start("lab");
    for line in
        ["set #styled Width 1", "set #styled Width 1 --dry-run", "reset --all", "states #styled"]
    {
        app.fails(line, "MUTATION_DISABLED").has("--enable-mutation");
    }
    app.ok(&format!("attach {} --enable-mutation", app.pid));
    let before = app.picture("");
    for (line, code, words) in [
        ("#styled IsPressed true", "PROPERTY_READ_ONLY", "IsPressed is read-only"),
        ("#styled FontFamily Arial", "UNSUPPORTED_PROPERTY_TYPE", "holds a FontFamily"),
        ("#styled Template x", "UNSUPPORTED_PROPERTY_TYPE", "ControlTemplate"),
        ("#page Content x", "UNSUPPORTED_PROPERTY_TYPE", "holds a Lab"),
        ("#styled DataContext x", "UNSUPPORTED_PROPERTY_TYPE", "DataContext"),
        ("#styled Width wide", "TYPE_CONVERSION_FAILED", "expected a number such as 12.5"),
        ("#styled Width 1,5", "TYPE_CONVERSION_FAILED", "expected a number"),
        ("#styled Width -5", "TYPE_CONVERSION_FAILED", "outside the range of Width"),
        ("#styled Opacity NaN", "TYPE_CONVERSION_FAILED", "outside the range"),
        ("#styled Margin 1,NaN", "TYPE_CONVERSION_FAILED", "expected 1, 2 or 4 numbers"),
        ("#styled Background reddish", "TYPE_CONVERSION_FAILED", "expected a colour such as"),
        ("#styled HorizontalAlignment 7", "TYPE_CONVERSION_FAILED", "expected one of …Center"),
        ("#styled .painted maybe", "TYPE_CONVERSION_FAILED", "on, off or toggle"),
        ("#secretBox Text x", "PROPERTY_REDACTED", "Text holds a secret"),
        ("#key Text x", "PROPERTY_REDACTED", "Text holds a secret"),
        ("#key --resource ApiKey x", "PROPERTY_REDACTED", "ApiKey holds a secret"),
        ("#styled Widht 1", "INVALID_ARGUMENT", "did you mean Width?"),
        ("#styled --resource Nowhere --remove", "INVALID_ARGUMENT", "defines no resource Nowhere"),
        ("#brittle Width 13", "OUTCOME_NOT_REACHED", "was undone, because it threw …unlucky width"),
    ] {
        app.fails(&format!("set {line} --timeout 20"), code).has(words);
    }
    app.fails("reset c9", "INVALID_ARGUMENT").has("no change c9");
    app.ok("changes --all").has("no changes in force");
    looks_like(&app, &before);
    app.ok("set #brittle Width 14").has("~ bounds ");
}

fn close_resets(setup: Setup) {
    let app = setup.start_mutable("lab");
    let before = app.picture("");
    app.ok("set #styled Background Red");
    app.ok("set #inner --resource Gap 20");
    app.ok("close");
    app.ok(&format!("attach {}", app.pid));
    looks_like(&app, &before);
    app.ok("changes --all").has("no changes in force");
}

fn states(setup: Setup) {
    let app = setup.open_mutable("lab");
    let before = app.picture("");
    let changed = |line: &str| {
        let states = app.value(&format!("states {line}"))["states"].take();
        let differs = states
            .as_array()
            .unwrap()
            .iter()
            .filter(|state| state["changedPixels"].as_u64() > Some(0));
        differs
            .map(|state| state["state"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(changed("#styled --out sheet.png --each each"), "hover pressed focused disabled");
    assert_eq!(changed("#lever"), "hover pressed focused disabled checked checked+hover");
    assert_eq!(
        changed("'#list ListBoxItem:nth(2)' normal pointerover selected selected+hover"),
        "hover selected selected+hover"
    );
    assert_eq!(changed("#city focused hover"), "focused hover");
    app.ok("states #styled selected normal").has("  selected: it cannot be selected");
    app.fails("states #styled hovver", "INVALID_ARGUMENT").has("expected normal, hover");

    let [sheet, normal, hover, difference] =
        ["sheet.png", "each/normal.png", "each/hover.png", "each/hover.diff.png"]
            .map(|name| Picture::open(&app.path(name)));
    assert!(
        normal.count([0, 0x66, 0xFF]) > 1000
            && hover.count([0, 0x66, 0xFF]) == 0
            && difference.count([230, 20, 60]) > 1000
    );
    assert!(sheet.count([0, 0x66, 0xFF]) >= normal.count([0, 0x66, 0xFF]));
    looks_like(&app, &before);

    eventually("a client was killed while it forced a state", || {
        let line = format!("states #styled {} --timeout 60", "hover ".repeat(32));
        let mut client = app.command(&line).spawn().unwrap();
        let mut is_forced = false;
        while !is_forced && client.try_wait().unwrap().is_none() {
            is_forced = app.picture("") != before;
        }
        client.kill().unwrap();
        !client.wait().unwrap().success() && is_forced
    });
    looks_like(&app, &before);
    app.ok("inspect #bench --data")
        .has("Status = \"ready\"")
        .has("Count = 0")
        .has("IsLoaded = False")
        .has("Chosen = null");
    app.ok("toggle #lever");
    app.ok("inspect #bench --data").has("IsLoaded = True");
}

/// On a copy of the sample, saved as Windows editors do.
fn the_diff_keeps_the_experiment(setup: Setup) {
    let user = User::new();
    let (project, end) =
        if setup.flavor.is_wpf() { ("Orders.Wpf", "xaml") } else { ("Orders.Avalonia", "axaml") };
    user.copy_sample(project);
    let project = format!("samples/{project}");
    let (view, window) = (
        user.path(&format!("{project}/Views/OrderView.{end}")),
        user.path(&format!("{project}/Views/MainWindow.{end}")),
    );
    let fixed = fs::read_to_string(&view).unwrap().replace("Totl", "Total").replace('\n', "\r\n");
    fs::write(&view, format!("\u{feff}{fixed}")).unwrap();
    let wide = format!("\u{feff}{}", fs::read_to_string(&window).unwrap());
    fs::write(&window, wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    user.ok(&format!("launch {project} --enable-mutation"));
    user.ok("audit --level info").has("no findings");
    assert_eq!(user.ok("problems --level info").trim(), "no problems");

    let before = user.picture("");
    for line in [
        "#heading Foreground #B42318",
        "#heading Text '{Tom} & \"Jérry\"'",
        "#customer Margin 0,9",
        "#express FontWeight bold",
        "#search Width 200",
        "#delete Content Remove",
        "MainWindow --resource Quiet DarkGreen",
        "#orders --resource Quiet Navy --local",
        "MainWindow Background Linen",
        "#message FontSize 1",
        "#message FontSize 19",
    ] {
        user.ok(&format!("set {line}"));
    }
    if !setup.flavor.is_wpf() {
        user.ok("set #total .quiet on");
        user.ok("set #delete .danger off");
    }
    let experiment = user.picture("");
    assert!(experiment != before);
    user.ok("changes")
        .has("it replaces {Binding Heading}")
        .has("+    <TextBlock x:Name=\"heading\"")
        .lacks("not in the diff");
    assert_eq!(fs::read_to_string(&view).unwrap(), format!("\u{feff}{fixed}"));

    fs::write(user.path("keep.diff"), user.run("changes --diff --timeout 20").stdout).unwrap();
    let git = Command::new("git")
        .args(["-c", "core.autocrlf=false", "apply", "keep.diff"])
        .current_dir(user.path(""))
        .output()
        .expect("git is installed");
    assert!(git.status.success(), "{}", String::from_utf8_lossy(&git.stderr));
    let kept = fs::read_to_string(&view).unwrap();
    assert!(
        kept.starts_with('\u{feff}') && kept.matches("\r\n").count() == fixed.matches('\n').count()
    );
    user.ok("restart");
    user.ok("changes").has("no changes in force");
    looks_like(&user, &experiment);

    user.ok("set '#save > *' Opacity 0.5");
    user.fails("changes --diff", "OUTCOME_NOT_REACHED").has("the diff leaves out c1");
}
