//! Views rendered without their app.

use serde_json::json;

use crate::harness::{
    Flavor, Picture, Setup, Sketches, Text, eventually, is_running, quick_dotnet_settings,
};

crate::list! {
    Frameworks: edits_show_without_a_build;
    Newest: libraries_and_loose_files;
    Once: profiles_sessions_and_watching;
    Launched: a_ready_build;
    Frameworks: a_preview_is_a_session, animation, themes_sizes_and_cultures, states_and_data, diagnostics,
        data_types, mistakes_in_a_view, the_host_recovers, data_as_written, transparent_windows, larger_than_the_screen;
    UnderWine: avalonia_for_windows;
}

fn edits_show_without_a_build(setup: Setup) {
    let user = Sketches::new(setup);
    let (first, result) = user.render("Card", "");
    assert_eq!(
        (first.size, first.count(Picture::LIME), &result["warm"]),
        ((320, 240), 38 * 18, &json!(false))
    );
    assert_eq!(
        (&result["pictures"][0]["dataType"], &result["pictures"][0]["diagnostics"]),
        (&json!("Basket"), &json!([]))
    );
    assert!(!user.path("app/bin").exists() && !user.path("app/obj").exists());

    let edits = [
        ("Card", "Content=\"Add\"", "Content=\"Put in\""),
        ("Badge", "Width=\"40\"", "Width=\"60\""),
        ("Colors", "Lime", "Cyan"),
        ("Styles", "Value=\"1\"", "Value=\"2\""),
        ("App", "Gray", "Yellow"),
    ];
    let mut last = first;
    for (name, old, new) in edits {
        user.edit(&user.file(name), old, new);
        let (edited, result) = user.render("Card", "");
        assert!(edited != last && result["warm"] == true, "{name}");
        last = edited;
    }
    assert_eq!(
        [Picture::CYAN, Picture::YELLOW].map(|color| last.count(color)),
        [56 * 16, 60 * 20 - 56 * 16]
    );
    user.ok("click #add").has("\"made\" -> \"added\"");
    user.ok("inspect #add").has("Card.…xaml:10").lacks("stale");
    user.ok("close");
    assert!(user.render("Card", "").0 == last);

    // A change that shows nothing, so that the build must give what the edits gave.
    user.edit("Sketches.Model/Basket.cs", "\"Untitled\"", "\"Rebuilt\"");
    user.render("Card", "--culture de-DE");
    assert!(user.render("Card", "").0 == last);
    user.render("Card", "--data-type Basket");
    assert_eq!(user.shown("#title"), "Rebuilt");
}

fn a_preview_is_a_session(setup: Setup) {
    let user = Sketches::shared(setup);
    let first = user.render("Card", "").0;
    user.ok("snapshot").has("TextBlock #title \"Groceries\"").has("\"Tea\"");
    user.ok("why #badge Background").has("Styles.…xaml:");
    user.ok("audit");
    user.ok("click #add").has("\"made\" -> \"added\"");
    user.ok("set #badge Width 100");
    for _ in 0..8 {
        let (again, result) = user.render("Card", "");
        assert!(again == first && result["warm"] == true);
    }
}

fn animation(setup: Setup) {
    let user = Sketches::shared(setup);
    let shell = user.file("Shell");
    let (frame, _) = user.render("Shell", "--at 500");
    assert_eq!(
        (frame.size, frame.count(Picture::MAGENTA), user.status().as_str()),
        ((300, 100), 1100, "0 lines")
    );
    assert!((0..8).all(|_| user.render("Shell", "--at 500").0 == frame));
    let film = user.value(&format!(
        "preview {shell} --at 0,250,1000,1000 --size 250x40 --out film/f.png --viewer film/f.html"
    ));
    let widths = ["0ms", "250ms", "1000ms"].map(|time| {
        Picture::open(&user.path(&format!("film/f-{time}.png"))).count(Picture::MAGENTA) / 10
    });
    assert_eq!(
        (widths, &film["isFinalFrameStable"], user.read("film/f.html").matches("<img").count()),
        ([10, 60, 210], &json!(true), 4)
    );
    assert!(
        Picture::open(&user.path("film/f-sheet.png")).size.0 > 1000
            && film["viewerUrl"].as_str().unwrap().starts_with("file:///")
    );
    assert_eq!(user.render("Shell", "--size 3000x100 --dpi 48").0.size, (1500, 50));
}

fn themes_sizes_and_cultures(setup: Setup) {
    let user = Sketches::shared(setup);
    let card = user.file("Card");
    let first = user.render("Card", "").0;
    user.ok(&format!(
        "preview {card} --theme dark,sepia,light --size 200x150,100x90 --dpi 192 --out v.png"
    ))
    .lacks("not_applied");
    let paper = ["dark", "sepia", "light"]
        .map(|theme| Picture::open(&user.path(&format!("v-100x90-{theme}.png"))))
        .map(|picture| (picture.size, picture.at(2.0, 2.0)));
    assert_eq!(paper, [[0x20; 3], [0xf0, 0xe0, 0xc0], [0xff; 3]].map(|color| ((200, 180), color)));
    user.ok(&format!("preview {card} --theme neon")).has("preview.theme_not_applied");
    assert!(
        user.render("Card", "--culture de-DE").0 != first && user.shown("#price") == "1.234,50"
    );
}

fn states_and_data(setup: Setup) {
    let user = Sketches::shared(setup);
    let card = user.file("Card");
    let first = user.render("Card", "").0;
    assert!(
        user.render("Card", "--state empty").0 != first && user.shown("#title") == "Nothing yet"
    );
    user.write("data.yaml", "Title: <b>Fruit</b>\nlines: [{ name: Fig, amount: 3 }]");
    user.render("Card", "--data data.yaml");
    user.ok("snapshot").has("\"<b>Fruit</b>\"").has("\"Fig\"");
    user.write("data.yaml", "lines: [{ nam: Fig }]");
    user.fails(&format!("preview {card} --data data.yaml"), "PREVIEW_FAILED")
        .has("$.lines[0].nam is not a member of Line");
    assert!(user.render("Card", "").0 == first);
}

fn diagnostics(setup: Setup) {
    let user = Sketches::shared(setup);
    let trial = user.file("Trial");
    let declared = match setup.flavor.is_wpf() {
        true => {
            "xmlns:d='http://schemas.microsoft.com/expression/blend/2008' xmlns:mc='http://schemas.openxmlformats.org/markup-compatibility/2006' mc:Ignorable='d' d:DataContext='{d:DesignInstance local:Basket}'"
        }
        false => "x:DataType='local:Basket' x:CompileBindings='False'",
    };
    let flawed = "<StackPanel Width='300'>
        <TextBlock x:Name='typo' Text='{Binding Titel}' />
        <TextBlock x:Name='dynamic' Text='a' Background='{DynamicResource Papr}' />
        <TextBlock x:Name='static' Text='a' Background='{StaticResource Nothing}' />
        <TextBlock x:Name='absent' Text='{Binding Title, Converter={StaticResource Upper}}' />
        <TextBlock x:Name='wrong' Text='{Binding Title, Converter={StaticResource Edge}}' />
        <TextBlock x:Name='cut' Width='40' Text='Far too long for its place' />
        <Border Height='20' ClipToBounds='True'><Canvas><Button x:Name='half' Width='60' Height='40' Content='a' /><Button x:Name='lost' Canvas.Top='90' Content='b' /></Canvas></Border>
        <Grid><TextBlock Text='Underneath' /><TextBlock x:Name='over' Text='On top of it' /></Grid>
        <StackPanel Orientation='Horizontal'><Button x:Name='tiny' Width='9' Height='9' Padding='0' /><Button Width='9' Height='9' Padding='0' /></StackPanel>
        </StackPanel>";
    user.write(
        &trial,
        user.view(
            "",
            "<StackPanel><Border Height='900' /><Button x:Name='low' Content='a' /></StackPanel>",
        ),
    );
    user.ok(&format!("preview {trial}")).has("warning preview.cut_off").lacks("layout.");
    user.ok(&format!("preview {trial} --size 200x100")).has("layout.unreachable  Button #low");
    user.write(&trial, user.view(declared, flawed));
    user.ok(&format!("preview {trial} --diagnostics known.json"))
        .has("warning binding.context")
        .has("warning binding.data_type  TextBlock #typo…Trial.…xaml:3")
        .has("Did you mean 'Title'?")
        .has("resource.missing  TextBlock #dynamic…xaml:4")
        .has("error resource.missing  TextBlock #static…xaml:5")
        .has("error resource.converter  TextBlock #absent…xaml:6")
        .has("the converter 'Edge', which is a SolidColorBrush")
        .has("layout.text_clipped  TextBlock #cut")
        .has("layout.content_clipped  Button #half")
        .has("layout.unreachable  Button #lost")
        .has("layout.overlap  TextBlock #over")
        .has("target_size  Button #tiny");
    user.ok(&format!("preview {trial} --culture de-DE"))
        .has("error resource.missing  TextBlock #static…xaml:5")
        .has("the converter 'Edge', which is a SolidColorBrush");
    user.ok(&format!("preview {trial} --data-type Basket --level error"))
        .has("error binding.path  TextBlock #typo")
        .lacks("binding.data_type")
        .lacks("warning layout.");
    user.write(
        &trial,
        user.view(
            declared,
            &format!("\n{}", flawed.replace("Papr", "Paper").replace("Nothing", "Nowhere")),
        ),
    );
    let compared = user.value(&format!("preview {trial} --diagnostics-baseline known.json"));
    let (summary, listed) = (
        &compared["diagnosticSummary"],
        compared["pictures"][0]["diagnostics"].as_array().unwrap(),
    );
    assert_eq!(
        [&summary["newCount"], &summary["resolvedCount"], &json!(listed.len())],
        [1, 2, 1],
        "{compared:#}"
    );
    let fingerprint = listed[0]["fingerprint"].as_str().unwrap();
    user.ok(&format!("preview {trial} --diagnostics-baseline gone.json --known {fingerprint}"))
        .has("not compared with the baseline…gone.json")
        .lacks("Nowhere");
}

fn data_types(setup: Setup) {
    let user = Sketches::shared(setup);
    let trial = user.file("Trial");
    user.write(&trial, user.view("", "<TextBlock x:Name='title' Text='{Binding Title}' />"));
    if !setup.flavor.is_wpf() {
        user.fails(&format!("preview {trial}"), "PREVIEW_FAILED").has("Trial.axaml:2:…x:DataType");
        user.edit(&trial, "{Binding", "{ReflectionBinding");
    }
    user.ok(&format!("preview {trial} --data-type Stateful --state busy --level info"))
        .has("preview.state_variant_applied")
        .has("stand-in for IStore");
    assert_eq!(user.shown("#title"), "busy of 0");
    user.ok(&format!("preview {trial} --data-type Line --state busy"))
        .has("preview.state_variant_not_applied");
    user.fails(&format!("preview {trial} --data-type Nobody"), "PREVIEW_FAILED")
        .has("the build has no type Nobody");
    user.fails(&format!("preview {trial} --culture no-such-one"), "PREVIEW_FAILED")
        .has("no-such-one");
}

fn mistakes_in_a_view(setup: Setup) {
    let user = Sketches::shared(setup);
    let trial = user.file("Trial");
    let first = user.render("Card", "").0;
    for (body, place, reason) in [
        ("  <Border></Panel>", "xaml:2:11: expected 'Border' tag", "xaml"),
        ("  <Border>\n    <Buton />\n  </Border>", "xaml:3:6: …Buton", "xaml"),
    ] {
        user.write(&trial, user.view("", body));
        let error = user.error(&format!("preview {trial} --timeout 20"));
        Text(error["message"].as_str().unwrap().to_owned()).has(place);
        assert_eq!(error["details"]["reason"], reason);
    }
    user.write(&trial, user.view("", ""));
    assert!(user.render("Card", "").0 == first);
}

fn data_as_written(setup: Setup) {
    let user = Sketches::shared(setup);
    let binding = if setup.flavor.is_wpf() { "Binding" } else { "ReflectionBinding" };
    let body = format!("<TextBlock x:Name='all' Text='{{{binding} Summary}}' />");
    user.write(&user.file("Trial"), user.view("", &body));
    let options = "--data-type Release --data data.yaml --culture en-US";
    user.write("data.yaml", "name: 1.10\nisPaid: TRUE\ncount: 3.0\nprice: 2.50\ntags: [007, 1e3, True, 12345678901234567890123]");
    user.render("Trial", options);
    assert_eq!(user.shown("#all"), "1.10|True|3|2.50|007,1e3,True,12345678901234567890123");
    user.write("data.yaml", "isPaid: maybe");
    user.fails(&format!("preview {} {options}", user.file("Trial")), "PREVIEW_FAILED")
        .has("$.isPaid is not a valid");
}

fn the_host_recovers(setup: Setup) {
    let user = Sketches::shared(setup);
    let card = user.file("Card");
    let first = user.render("Card", "").0;
    user.fails(
        &format!("preview {card} --state full,odd,fatal,empty --out s.png --timeout 20"),
        "PREVIEW_FAILED",
    )
    .has("failed odd: …Basket.cs:…There is no state odd.")
    .has("failed fatal: …ended the preview's host: …the state is fatal")
    .has("2 of 4 pictures failed");
    assert!(Picture::open(&user.path("s-full.png")) == first && user.path("s-empty.png").exists());
    user.fails(
        &format!("preview {card} --state endless --size 90x90,80x80 --timeout 3"),
        "PREVIEW_FAILED",
    )
    .has("kept the UI thread busy for 3 s");
    assert!(user.render("Card", "").0 == first);
}

fn libraries_and_loose_files(setup: Setup) {
    let user = Sketches::new(setup);
    let (is_wpf, end) = (setup.flavor.is_wpf(), &user.file("")[4..]);
    let (settings, items) = match is_wpf {
        true => ("<TargetFramework>net10.0-windows</TargetFramework><UseWPF>true</UseWPF>", ""),
        false => (
            "<TargetFramework>net10.0</TargetFramework>",
            "<PackageReference Include='Avalonia' />",
        ),
    };
    let (part, loose) = (format!("parts/Part{end}"), format!("loose/Note{end}"));
    user.write("parts/Parts.csproj", format!("<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>{settings}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"));
    user.write("parts/Part.cs", "namespace Sketches; public sealed partial class Part { public Part() => InitializeComponent(); }".replace("Part {", if is_wpf { "Part {" } else { "Part : Avalonia.Controls.UserControl {" }));
    let body = "<StackPanel><Border Height='10' Background='{DynamicResource Ink}' /><Button x:Name='go' Content='Gö' /></StackPanel>";
    user.write(&part, user.view("x:Class='Sketches.Part'", body));
    let render = |line: &str| {
        user.ok(&format!("preview {line} --size 100x60 --out shot.png"));
        let session = user.value("preview --last")["session"].take();
        assert_eq!(
            user.value(&format!("inspect #go --session {}", session.as_str().unwrap()))["text"],
            "Gö"
        );
        Picture::open(&user.path("shot.png")).count(Picture::LIME)
    };
    assert_eq!(render(&part), 0);
    let project = if is_wpf { "app/Sketches.Wpf.csproj" } else { "app/Sketches.Avalonia.csproj" };
    user.edit(
        project,
        "<ItemGroup>",
        "<ItemGroup><ProjectReference Include='..\\parts\\Parts.csproj' />",
    );
    assert_eq!(render(&format!("{part} --rebuild")), 1000);
    user.edit(&part, "Height='10'", "Height='20'");
    assert_eq!(render(&part), 2000);

    let text = format!(
        "\u{feff}<?xml version='1.0' encoding='utf-16'?>\r\n{}",
        user.view("", body).replace('\n', "\r\n")
    );
    user.write(&loose, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(render(&loose), 0);
    if !is_wpf {
        user.ok("preview app/Styles.axaml --size 50x50 --out shot.png");
        assert_eq!(Picture::open(&user.path("shot.png")).count(Picture::LIME), 48 * 18);
        user.fails("preview app/Colors.axaml", "PREVIEW_FAILED").has("has no Design.PreviewWith");
    }
}

fn a_ready_build(setup: Setup) {
    let app = setup.start("form");
    let view = crate::harness::root().join(if setup.flavor.is_wpf() {
        "tests/apps/Awkward.Wpf/Pages/Lab.xaml"
    } else {
        "tests/apps/Awkward.Avalonia/Pages/Lab.axaml"
    });
    let line = format!(
        "--timeout 20 preview '{}' --assembly-path '{}'",
        view.display(),
        setup.flavor.executable().with_extension("dll").display()
    );
    let both = [("a", 300), ("b", 400)].map(|(name, width)| {
        app.command(&format!("{line} --width {width} --out {name}.png")).spawn().unwrap()
    });
    for running in both {
        Text::of(&running.wait_with_output().unwrap()).has("session preview-1").lacks("building");
    }
    assert_eq!(
        ["a.png", "b.png"].map(|name| Picture::open(&app.path(name)).size),
        [(300, 600), (400, 600)]
    );
    app.ok("click #add").has("\"0\" -> \"1\"");
    app.ok("snapshot --session preview-1").has("Lab");
}

fn profiles_sessions_and_watching(setup: Setup) {
    let user = Sketches::new(setup);
    let profile = json!({ "view": "Card.axaml", "Out": "..\\shots\\main.png", "width": 200, "height": 100, "displayName": "Main", "buildOutputRoot": "../built",
        "variants": { "dark": { "theme": "dark", "out": "../shots/dark.png" } } });
    user.write(
        "app/avascope.preview.json",
        format!("\u{feff}// ours\r\n{}", json!({ "profiles": { "main": profile } })),
    );
    user.fails("preview app --profile mian", "INVALID_ARGUMENT").has("did you mean main?");
    user.fails("preview", "SESSION_NOT_FOUND");
    user.edit("app/Badge.axaml", "Classes", "Clases");
    for _ in 0..2 {
        user.fails("preview app --profile main", "BUILD_FAILED").has("Badge.axaml(2,");
    }
    user.edit("app/Badge.axaml", "Clases", "Classes");
    let mut first = user.command(
        "preview app --profile main --variant dark --height 90 --timeout 20 --run-index runs",
    );
    Text::of(&first.env("XAMINE_PREVIEW_IDLE_SECONDS", "2").output().unwrap())
        .has("saved shots/dark.png (200x90)");
    assert!(
        Picture::open(&user.path("shots/dark.png")).at(2.0, 2.0) == [0x20; 3]
            && user.path("built/bin").is_dir()
    );
    user.ok("runs latest runs --task 'Sketches.Avalonia Card main dark'")
        .has("preview…passed")
        .has("shots/dark.png");

    let host = user.value("apps")["sessions"][0]["pid"].as_u64().unwrap() as u32;
    eventually("the idle host has ended", || {
        !is_running(host) && user.ok("apps").contains("preview of Main  idle")
    });
    user.fails("snapshot", "APP_EXITED").has("xamine preview");
    user.ok("clean").has("deleted 1 folder");
    user.ok("preview --last --viewer last.html").has("rendered saved shots/dark.png");
    user.read("last.html").has("data:image/png");
    let again = user.run("preview --timeout 20");
    Text::of(&again).has("saved shots/dark.png (200x90)  session preview-1").lacks("building");

    let mut watching =
        user.command("preview --watch 200 --max-reloads 2 --timeout 20").spawn().unwrap();
    let mut progress =
        std::io::BufRead::lines(std::io::BufReader::new(watching.stderr.take().unwrap()));
    let mut hears =
        |word: &str| assert!(progress.any(|line| line.unwrap().contains(word)), "{word}");
    hears("watching");
    user.edit("app/Badge.axaml", "40", "40");
    hears("skipped");
    user.edit("app/Badge.axaml", "<Border", "<Bordr");
    hears("failed app/Badge.axaml:2:4");
    user.edit(
        "app/Badge.axaml",
        "<Bordr x:Name=\"badge\" Classes=\"badge\" Width=\"40\"",
        "<Border Classes=\"badge\" Width=\"12\"",
    );
    Text::of(&watching.wait_with_output().unwrap()).has("changed app/Badge.axaml");
    assert_eq!(Picture::open(&user.path("shots/dark.png")).count(Picture::LIME), 10 * 18);

    user.edit(
        "app/Card.axaml",
        "<TextBlock x:Name=\"title\" Text=",
        "<Label x:Name=\"title\" Content=",
    );
    Text::of(&user.run("preview --timeout 20")).has("building").has("saved shots/dark.png");

    user.ok("preview app --profile main --new").has("session preview-2");
    user.ok("preview app --profile main").has("session preview-1");
    user.ok("close --all");
    user.write("sessions/mine/notes.txt", "");
    user.ok("clean --dry-run").has("closed session…preview-2");
    user.ok("clean");
    assert!(
        !user.path("sessions/preview-1").exists() && user.path("sessions/mine/notes.txt").exists()
    );
}

fn transparent_windows(setup: Setup) {
    let user = Sketches::shared(setup);
    let (attributes, color) = match setup.flavor.is_wpf() {
        true => ("AllowsTransparency='True' WindowStyle='None'", 0x80),
        false => ("TransparencyBackgroundFallback='Transparent' RequestedThemeVariant='Dark'", 0),
    };
    let attributes = format!("Background='Transparent' Width='40' Height='20' {attributes}");
    let window = |body| user.view(&attributes, body).replace("UserControl", "Window");
    let trial = user.file("Trial");
    user.write(&trial, window(""));
    let (picture, result) = user.render("Trial", "");
    assert!(picture.is_opaque() && picture.at(5.0, 5.0) == [color; 3]);
    assert_eq!(result["pictures"][0]["backdrop"], format!("#{color:02X}{color:02X}{color:02X}"));

    // The first release stored such a window without a backdrop.
    user.ok(&format!("baseline create glass/set.json --view {trial}"));
    let stored =
        user.files("glass/set").into_iter().find(|file| file.extension().unwrap() == "png");
    Picture::save_transparent(&stored.unwrap(), picture.size);
    user.ok("baseline check glass/set.json").has("1 of 1");
    user.write(&trial, window("<Border Width='4' Height='4' Background='#40FF0000' />"));
    user.fails("baseline check glass/set.json --timeout 60", "CHECK_FAILED")
        .has("16 pixels differ");
}

fn larger_than_the_screen(setup: Setup) {
    let user = Sketches::shared(setup);
    let trial = user.file("Trial");
    let window = |attributes, body| user.view(attributes, body).replace("UserControl", "Window");
    user.write(&trial, window("Width='3000' Height='1800'", ""));
    assert_eq!(user.render("Trial", "--dpi 24").0.size, (750, 450));
    if setup.flavor.is_wpf() {
        return;
    }
    let shrinks = "<Window.Styles><Style Selector='Window'><Style.Animations>
        <Animation Duration='0:0:1' FillMode='Forward'><KeyFrame Cue='100%'><Setter Property='Width' Value='200' /></KeyFrame></Animation>
        </Style.Animations></Style></Window.Styles>";
    user.write(&trial, window("", shrinks));
    user.ok(&format!("preview {trial} --size 300x100"))
        .has("warning preview.size_not_applied")
        .has("shows 200x100, and not 300x100");
}

/// Windows keeps a window within the screen, and wide enough for the title bar's buttons.
fn avalonia_for_windows(setup: Setup) {
    let user = Sketches::new(Setup { flavor: Flavor::Avalonia12, ..setup });
    let build = std::process::Command::new("dotnet")
        .args([
            "build",
            "app",
            "-nodeReuse:false",
            "--runtime",
            "win-x64",
            "--no-self-contained",
            "--output",
            "win",
        ])
        .current_dir(user.path(""))
        .envs(quick_dotnet_settings())
        .output()
        .unwrap();
    assert!(build.status.success(), "{}", Text::of(&build).0);
    let built = "--assembly-path win/Sketches.exe";
    assert_eq!(
        user.render("Shell", &format!("{built} --size 3000x1800 --dpi 24")).0.size,
        (750, 450)
    );

    assert_eq!(user.render("Shell", &format!("{built} --size 60x20")).0.size, (60, 20));
}
