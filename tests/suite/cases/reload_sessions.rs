//! What `reload` keeps, says and refuses. The checks of a case share one launch.

use std::{
    env::consts,
    io::{BufRead, BufReader},
    process::Command,
};

use serde_json::json;

use crate::harness::{
    Edit, Edits, Running, Setup, Text, is_running, quick_dotnet_settings, with_timeout,
};

crate::list! {
    Frameworks: a_launched_app, an_attached_app;
}

const RELOAD: &str = "reload --no-restart --timeout 300";
const SAME_KEY_TWICE: &str = r#"<Label><Label.Resources><Color x:Key="Twice">Red</Color><Color x:Key="Twice">Blue</Color></Label.Resources></Label>"#;

const FIXTURE: &str = r#"fixture
  <TextBlock x:Name="tinted" Text="tinted" Foreground="{DynamicResource Tint}" />
@ App dictionaries
[avalonia]
  <ResourceInclude Source="Parts/Tints.axaml" />
[wpf]
  <ResourceDictionary Source="Parts/Tints.xaml" />
[both]
@ Parts/Tints
[avalonia]
  <ResourceDictionary xmlns="https://github.com/avaloniaui"
[wpf]
  <ResourceDictionary xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation"
[both]
    xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml">
    <SolidColorBrush x:Key="Tint" Color="Red" />
  </ResourceDictionary>
"#;

fn a_launched_app(setup: Setup) {
    let app = Edits::new(setup.flavor, &[Edit::parse(FIXTURE, setup.flavor)]);
    app.launch("--enable-mutation");
    let pid = app.pid();
    nothing_has_changed(&app);
    refs_and_the_caret_stay(&app);
    nothing_doubles(&app, setup);
    positions_follow_the_lines(&app);
    problems_come_and_go(&app, setup);
    a_dictionary_in_a_folder_takes_each_edit(&app);
    mistakes_leave_the_app_as_it_was(&app);
    match setup.flavor.is_wpf() {
        true => an_edit_that_throws_is_taken_back(&app),
        false => a_compiled_binding_keeps_its_property(&app),
    }
    an_experiment_gives_way(&app);
    code_that_does_not_run_again_is_named(&app);
    files_in_any_encoding(&app);
    each_save_is_watched(&app);
    assert_eq!(app.pid(), pid);
    a_restart_is_the_last_resort(&app);
    rows_keep_their_refs(&app);
}

fn nothing_has_changed(app: &Edits) {
    app.ok(RELOAD).has("nothing has changed");
    app.change("Board", "Title 0", "Title 0");
    app.change("Model/Shop.cs", "greeting 0", "greeting 0");
    let reply = app.value(RELOAD);
    assert_eq!([&reply["outcome"], &reply["files"]], [&json!("unchanged"), &json!([])]);
}

fn a_dictionary_in_a_folder_takes_each_edit(app: &Edits) {
    for (old, new) in [("Red", "Blue"), ("Blue", "Green")] {
        app.change("Parts/Tints", old, new);
        app.ok(RELOAD).lacks("no window has");
        assert_eq!(app.shown(&format!("#tinted[Foreground={new}]")), "tinted");
    }
    app.change("Parts/Tints", "Green", "{DynamicResource NoSuchColor}");
    app.ok(RELOAD);
    let missing = "The SolidColorBrush in its Foreground uses the resource 'NoSuchColor'";
    app.ok("problems").has(missing).has("resource.missing…Tints.");
    app.ok("why #tinted").has(missing);
    app.change("Parts/Tints", "{DynamicResource NoSuchColor}", "Red");
    app.ok(RELOAD);
    app.ok("problems").lacks("NoSuchColor");
}

fn refs_and_the_caret_stay(app: &Edits) {
    app.ok("act 'type #notes ac' 'press Left'");
    let refs = || ["#title", "#notes", "#wired", "#rows [row=0]"].map(|target| app.ref_of(target));
    let before = refs();
    app.change(
        "Board",
        r#""Title 0" />"#,
        r#""Title 1" /><TextBlock x:Name="added" Text="new" />"#,
    );
    app.change("Board", r#"x:Name="notes""#, r#"x:Name="notes" Margin="2""#);
    app.change("Board", r#"x:Name="wired""#, r#"x:Name="wired" Margin="2""#);
    app.ok(RELOAD)
        .has("reloaded …Board.…xaml in … ms")
        .has(r#"#title e… "Title 0" -> "Title 1""#)
        .has("+ TextBlock #added");
    assert_eq!(refs(), before);
    app.ok("act 'type :focused b' 'invoke #wired'");
    assert_eq!([app.shown("#notes"), app.shown("#wired")], ["abc", "wired+"]);
}

fn rows_keep_their_refs(app: &Edits) {
    let list = r#"<ListBox x:Name="items" ItemsSource="{Binding Items}"><ListBox.ItemTemplate><DataTemplate>
        <TextBlock Text="{Binding Name}" /></DataTemplate></ListBox.ItemTemplate></ListBox><!-- parts -->"#;
    let other = list.replace("ListBox", "ComboBox");
    app.change("Board", "<!-- parts -->", &other);
    app.ok(RELOAD);
    app.change("Board", &other, list);
    app.ok(RELOAD).has("+ ListBox #items");
    let row = app.ref_of("#items [row=1]");
    app.change("Board", "{Binding Name}", "{Binding Price}");
    app.ok(RELOAD);
    assert_eq!(app.shown(&row), "70");
}

fn nothing_doubles(app: &Edits, setup: Setup) {
    let (slot, start) = match setup.flavor.is_wpf() {
        true => ("<!-- resources -->", r#"<Style TargetType="CheckBox">"#),
        false => ("<!-- styles -->", r#"<Style Selector="CheckBox">"#),
    };
    app.change("Board", slot, &format!(r#"{start}<Setter Property="Tag" Value="x" /></Style>"#));
    app.change(
        "Board",
        "<!-- keys -->",
        r#"<KeyBinding Gesture="F2" CommandParameter="x" Command="{Binding GreetCommand}" />"#,
    );
    app.change("Board", "x:Class", r#"Tag="x" Button.Click="OnAnyClick" x:Class"#);
    let handler =
        r#"private void OnAnyClick(object? sender, RoutedEventArgs e) => agreed.Content += "!";"#;
    app.change("Board.cs", "// members", handler);
    app.ok(RELOAD);
    let styles = || app.ok("inspect #agreed --styles").lines().count();
    let styles_before = styles();
    for _ in 0..3 {
        let file = app.file("Board");
        app.write(&file, app.read(&file).replace(r#"="x"#, r#"="xx"#));
        app.ok(RELOAD).has("reloaded");
    }
    app.ok("act 'press Ctrl+K --target #notes' 'invoke #wired'");
    assert_eq!(
        ["#keys", "#wired", "#agreed"].map(|own| app.shown(own)),
        ["1", "wired++", "Agreed!"]
    );
    app.ok("wait '#agreed[Tag=xxxx]'");
    assert_eq!(styles(), styles_before);
    app.change("Board", r#"Button.Click="OnAnyClick""#, "");
    app.ok(RELOAD);
}

fn positions_follow_the_lines(app: &Edits) {
    let are_right = || {
        for name in ["title", "added", "late", "status"] {
            let position = app.position("Board", &format!(r#"x:Name="{name}""#));
            app.ok(&format!("find #{name}")).has(&position);
        }
    };
    app.change("Board", "<DockPanel>", "\n\n<DockPanel>\n<TextBlock x:Name=\"late\" />");
    app.ok(RELOAD);
    are_right();
    app.change("Board", "<DockPanel>", "<!-- Only\nthe lines\nmove. -->\n<DockPanel>");
    app.ok(RELOAD);
    are_right();
}

fn problems_come_and_go(app: &Edits, setup: Setup) {
    // A compiled binding would not build.
    let binding = if setup.flavor.is_wpf() { "Binding" } else { "ReflectionBinding" };
    app.change("Board", r#"x:Name="late""#, &format!(r#"x:Name="late" Text="{{{binding} Cty}}""#));
    let broken = app.value(RELOAD);
    Text(broken["problems"].to_string()).has("Cty");
    app.ok("problems").has("Cty").has(&app.position("Board", "Cty"));
    app.change("Board", "Cty", "City");
    let mended = app.value(RELOAD);
    Text(mended["solvedProblems"].to_string()).has("Cty");
    Text(mended["problems"].to_string()).lacks("Cty");
    assert_eq!(app.shown("#late"), "Oslo");
}

/// Each mistake comes with good edits in both languages, and none of them may be applied.
fn mistakes_leave_the_app_as_it_was(app: &Edits) {
    app.ok("invoke #greet");
    let before = app.appearance("Board").unwrap();
    app.change("Board", "Title 1", "Title 2");
    app.change("Model/Shop.cs", "greeting 0", "greeting 1");
    for (file, good, bad, word) in [
        ("Board", r#"Content="greet""#, r#"Content="greet" Content="twice""#, "Content"),
        ("Board", r#"Content="greet""#, r#"Contnet="greet""#, "Contnet"),
        ("Board", r#"<Button x:Name="greet""#, r#"<Buton x:Name="greet""#, "Buton"),
        ("Board", r#"Content="greet""#, r#"Content="greet" Width="wide""#, ""),
        ("Board", r#"Content="greet""#, r#"Content="greet" Click="OnNothing""#, ""),
        ("Board", "<!-- parts -->", r#"<Label x:Name="title" />"#, "title"),
        ("Board", "<!-- parts -->", "<Border><Label /><Label /></Border>", ""),
        ("Board", "<!-- parts -->", SAME_KEY_TWICE, "Twice"),
        ("Model/Shop.cs", "Status = Greeting()", "Status = Greting()", "Greting"),
        ("Board.cs", "wired.Click += OnPlus;", "wired.Click += (OnPlus;", ") expected"),
    ] {
        app.change(file, good, bad);
        app.fails("reload --timeout 300", "BUILD_FAILED")
            .has(&format!("{}:…: …{word}", app.position(file, bad)));
        app.change(file, bad, good);
    }
    app.ok("invoke #greet");
    assert_eq!(app.appearance("Board").unwrap().outline, before.outline);
    assert!(app.appearance("Board").unwrap() == before, "the pixels have changed");
    app.ok(RELOAD).has("reloaded …Board.").has("reloaded …Shop.cs");
    app.shows_title_and_greeting("Title 2", "greeting 1");
}

/// WPF finds a missing resource only while it loads the element, after the earlier steps of the same reload.
fn an_edit_that_throws_is_taken_back(app: &Edits) {
    let (file, before) = (app.file("Board"), app.appearance("Board").unwrap());
    let text = app.read(&file);
    app.change("Board", "Title 2", "Title 9");
    app.change("Board", "<!-- parts -->", r#"<Border Background="{StaticResource Missing}" />"#);
    app.fails(RELOAD, "BUILD_FAILED")
        .has(&format!("{}:…Missing", app.position("Board", "Missing")));
    assert!(app.appearance("Board").unwrap() == before, "the app has changed");
    app.write(&file, &text.0);
    let style = r#"<Style x:Key="Round" TargetType="Button"><Setter Property="CornerRadius" Value="4" /></Style>"#;
    app.change("Board", "</UserControl.Resources>", &format!("{style}</UserControl.Resources>"));
    app.fails(RELOAD, "BUILD_FAILED").has(&app.position("Board", "CornerRadius"));
    app.write(&file, text.0);
    app.ok(RELOAD).has("nothing has changed");
}

fn a_compiled_binding_keeps_its_property(app: &Edits) {
    app.change("Model/Shop.cs", "> Rows {", "> Lines {");
    Text(app.attempt(RELOAD).unwrap_err()).has("Rows");
    app.change("Model/Shop.cs", "> Lines {", "> Rows {");
    app.ok(RELOAD).has("nothing has changed");
}

fn an_experiment_gives_way(app: &Edits) {
    app.ok("set #added Text tried");
    app.change("Board", r#"Text="new""#, r#"Text="kept""#);
    app.ok(RELOAD);
    assert_eq!(app.shown("#added"), "kept");
    app.ok("changes").lacks("tried");
}

fn code_that_does_not_run_again_is_named(app: &Edits) {
    app.change("Board.cs", "// constructor", r#"Tag = "made";"#);
    app.change("Model/Shop.cs", "Oslo", "Rome");
    Text(app.value(RELOAD)["notes"].to_string()).has("constructor of Board").has("Shop");
}

fn files_in_any_encoding(app: &Edits) {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "\r\n").into_bytes(),
        |text| text.into(),
    ];
    let files = ["Board", "Model/Shop.cs"].map(|name| app.file(name));
    let texts = files.each_ref().map(|file| app.read(file));
    let position = app.position("Board", r#"x:Name="status""#);
    for (number, encode) in encodings.iter().enumerate() {
        let word = format!("Grüße {number}");
        for (file, text) in files.iter().zip(&texts) {
            app.write(file, encode(&text.replace("Title 2", &word).replace("greeting 1", &word)));
        }
        app.ok(RELOAD);
        app.shows_title_and_greeting(&word, &word);
        app.ok("find #status").has(&position);
    }
}

fn each_save_is_watched(app: &Edits) {
    let mut watching = Running::spawn(&mut app.command(&with_timeout("reload --watch 120")));
    let mut messages = BufReader::new(watching.process.stderr.take().unwrap()).lines();
    let mut hears =
        |word: &str| assert!(messages.any(|line| line.unwrap().contains(word)), "{word}");
    hears("watching");
    app.change("Board", r#"Text="Grüße 3""#, r#"Txet="Title 3""#);
    hears("Txet");
    app.change("Board", "Txet", "Text");
    hears("reloaded");
    app.change("Model/Shop.cs", "Grüße 3", "greeting 2");
    hears("Shop.cs");
    app.shows_title_and_greeting("Title 3", "greeting 2");
    drop(watching);
    app.ok("reload --watch 1");
}

fn a_restart_is_the_last_resort(app: &Edits) {
    let pid = app.pid();
    app.change("Board", "Title 3", "Title 4");
    app.change("Model/Departures.cs", "class Departures", "class Departures : EventArgs");
    let position = app.position("Model/Departures.cs", "EventArgs");
    app.fails(RELOAD, "RESTART_NEEDED").has(&position);
    app.shows_title_and_greeting("Title 3", "greeting 2");
    app.ok("reload --timeout 300")
        .has(&format!("restarted, because …{position}: "))
        .has("replayed");
    assert!(!is_running(pid));
    assert_eq!([app.shown("#title"), app.shown("#notes")], ["Title 4", "abc"]);

    app.ok(RELOAD).has("nothing has changed");
    app.change("Board", "Title 4", "Title 5");
    app.ok(RELOAD).has(r#""Title 4" -> "Title 5""#);
}

fn an_attached_app(Setup { flavor, .. }: Setup) {
    let app = Edits::new(flavor, &[]);
    let (runtime, output) = match flavor.is_wpf() {
        true => ("--runtime=win-x64", "net10.0-windows/win-x64/Edits.exe".to_owned()),
        false => ("--nologo", format!("net10.0/Edits{}", consts::EXE_SUFFIX)),
    };
    let build = Command::new("dotnet")
        .args(["build", "-nodeReuse:false", "--no-self-contained", runtime])
        .current_dir(app.path(app.folder()))
        .envs(quick_dotnet_settings())
        .output()
        .unwrap();
    assert!(build.status.success(), "{}", Text::of(&build).0);
    let executable = app.path(app.folder()).join("bin/Debug").join(output);
    let running = Running::program(&executable, "", &app, None, &[]);

    app.change("Board", "first page", "edited early");
    app.ok(&format!("attach {} --allow-input", running.pid()));
    app.ok("type #notes unsaved");
    app.change("Board", "Title 0", "Title 1");
    app.fails(RELOAD, "MUTATION_DISABLED").has("--enable-mutation");
    assert_eq!(app.shown("#title"), "Title 0");
    app.ok(&format!("attach {} --enable-mutation", running.pid()));
    // The text that the app was built from is unknown, so the view is filled again.
    app.ok(RELOAD).has("Title 1").has("edited early").has("Board…again");
    app.change("Board", "Title 1", "Title 2");
    app.ok(RELOAD).has(r#""Title 1" -> "Title 2""#);
    app.change("Library/Badge", "<!-- content -->", r#"<TextBlock x:Name="badge" Text="new" />"#);
    app.change("Board", "<!-- parts -->", "<library:Badge />");
    app.ok(RELOAD);
    assert_eq!([app.shown("#badge"), app.shown("#notes")], ["new", "unsaved"]);

    // Xamine did not start this app, so it can neither change its code nor restart it.
    app.change("Model/Shop.cs", "greeting 0", "greeting 1");
    app.fails("reload --timeout 300", "RESTART_NEEDED").has("Shop.cs");
    app.shows_title_and_greeting("Title 2", "greeting 0");
}
