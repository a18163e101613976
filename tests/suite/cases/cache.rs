//! When a launch builds, and what the cache keeps.

use std::{fs, process::Output};

use super::projects::small::{printed, project, write_console_app, write_window_app};
use crate::harness::{Setup, Text, User};

crate::list! {
    Once: the_sample_is_built_once_and_stays_small, only_a_change_builds, the_least_recently_used_goes;
    Newest: settings_last_across_restarts;
}

/// Runs a command with a cache of the user's own.
fn run(user: &User, line: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = user.command(line);
    command.env("XAMINE_CACHE_DIR", user.path("cache")).envs(variables.iter().copied());
    command.output().unwrap()
}

fn the_sample_is_built_once_and_stays_small(_: Setup) {
    let user = User::new();
    user.copy_sample("Orders.Avalonia");
    let said = |line| Text::of(&run(&user, line, &[]));
    said("launch samples/Orders.Avalonia").has("building").has("MainWindow");
    said(
        "preview samples/Orders.Avalonia/Views/OrderView.axaml --out samples/Orders.Avalonia/a.png",
    )
    .has("a.png")
    .lacks("building");
    said("restart --session orders-1").has("MainWindow").lacks("building");
    let bytes: u64 = user.files("cache").iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes < 80_000_000, "{bytes}");
}

fn only_a_change_builds(_: Setup) {
    let user = User::new();
    write_console_app(
        &user,
        "App",
        r#"$"{Lib.Word}|{File.ReadAllText(AppContext.BaseDirectory + "a.txt")}""#,
    );
    let items = r#"<ItemGroup><ProjectReference Include="../Lib/Lib.csproj" /><Content Include="../a.txt" CopyToOutputDirectory="PreserveNewest" /></ItemGroup>"#;
    user.write("App/App.csproj", project("", items));
    user.write(
        "Lib/Lib.csproj",
        project(
            "<OutputType>Library</OutputType><DefineConstants>$(LIB_MODE)</DefineConstants>",
            "",
        ),
    );
    user.write("Lib/Lib.cs", "public static class Lib { public const string Word =\n#if LOUD\n\"ONE\"\n#else\n\"one\"\n#endif\n; }");
    user.write("a.txt", "first");
    let launch = |variables| printed(&run(&user, "launch App", variables));

    launch(&[]).has("building").has("one|first");
    user.write("App/output.log", "a log");
    launch(&[("UNRELATED", "1")]).lacks("building").has("one|first");
    user.write("a.txt", "second");
    user.edit("Lib/Lib.cs", "\"one\"", "\"two\"");
    launch(&[]).has("two|second");
    launch(&[("LIB_MODE", "LOUD")]).has("ONE|second");
    printed(&run(&user, "launch App --rebuild", &[("LIB_MODE", "LOUD")])).has("building");

    let step =
        r#"<Target Name="Own" BeforeTargets="Build"><Exec Command="echo" /></Target></Project>"#;
    user.edit("Lib/Lib.csproj", "</Project>", step);
    launch(&[]);
    launch(&[]).has("building App, as always, since only MSBuild knows");
}

fn the_least_recently_used_goes(_: Setup) {
    let user = User::new();
    let kept = || {
        let files = user.files("cache/builds");
        let is_kept = |name: &&str| files.iter().any(|file| file.ends_with(format!("{name}.dll")));
        ["A", "B", "C"].into_iter().filter(is_kept).collect::<String>()
    };
    for name in ["A", "B", "C"] {
        write_console_app(&user, name, "1");
        let item = r#"<ItemGroup><Content Include="big.bin" CopyToOutputDirectory="PreserveNewest" /></ItemGroup>"#;
        user.write(&format!("{name}/{name}.csproj"), project("", item));
        user.write(&format!("{name}/big.bin"), vec![0; 2_000_000]);
    }
    // A build and its copy take between 4 and 5 MB.
    let launch =
        |name| printed(&run(&user, &format!("launch {name}"), &[("XAMINE_CACHE_LIMIT_MB", "10")]));
    for name in ["A", "B", "A", "C"] {
        launch(name);
    }
    assert_eq!(kept(), "AC");

    fs::remove_dir_all(user.path("C")).unwrap();
    launch("A --rebuild");
    assert_eq!(kept(), "A");
    Text::of(&run(&user, "launch A", &[("XAMINE_CACHE_LIMIT_MB", "2GB")]))
        .has("not a whole number");
}

/// .NET names the folder of `user.config` by a hash of the app's path.
fn settings_last_across_restarts(setup: Setup) {
    let user = User::new();
    let package = r#"<ItemGroup><PackageReference Include="System.Configuration.ConfigurationManager" Version="8.0.0" /></ItemGroup>"#;
    let body = r#"var settings = new Settings(); settings.Starts++; settings.Save();
        var beside = Path.Combine(AppContext.BaseDirectory, "starts.txt");
        File.AppendAllText(beside, "x");
        return $"{settings.Starts} {File.ReadAllText(beside)}";"#;
    write_window_app(&user, setup.flavor, if setup.flavor.is_wpf() { "" } else { package }, body);
    user.write(
        "App/Settings.cs",
        r#"using System.Configuration;
        class Settings : ApplicationSettingsBase {
            [UserScopedSetting, DefaultSettingValue("0")] public int Starts { get => (int)this["Starts"]; set => this["Starts"] = value; }
        }"#,
    );
    let launch = format!("launch App --env 'XDG_DATA_HOME={}'", user.path("App").display());
    user.ok(&launch).has("\"1 x\"");
    user.ok("restart").has("\"2 xx\"");
    user.ok("close");
    user.ok(&launch).has("\"3 xxx\"");
    user.ok("launch App --isolate").has("\"1 x\"");
    user.ok("restart --session app-3").has("\"1 x\"");
}
