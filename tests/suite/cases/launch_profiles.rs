//! What `launchSettings.json` and the project add to a launch.

use serde_json::json;

use super::projects::small::{printed, project, write_console_app, write_window_app};
use crate::harness::{Setup, User};

crate::list! {
    Newest: the_first_profile_applies;
    Once: the_caller_wins, the_target_folder_is_the_app_s_copy, a_scenario_has_a_profile_only_by_name;
}

const SURROUNDINGS: &str = r#"$"[{string.Join("|", args)}] {Environment.GetEnvironmentVariable("MODE")} {Path.GetFileName(Environment.CurrentDirectory)}""#;

const PROFILES: &str = r#"{ "profiles": {
  "WSL": { "commandName": "WSL2", "commandLineArgs": "wrong" },
  "North": {
    "commandName": "Project",
    "commandLineArgs": "--tenant \"north east\" --api-key s3cr3t",
    "environmentVariables": { "MODE": "$(ProjectName)-dev" },
    "workingDirectory": "$(ProjectDir)data"
  },
  "Bare": { "commandName": "Project", "workingDirectory": "missing" }
} }"#;

fn write_profiles(user: &User) {
    user.write("App/Properties/launchSettings.json", PROFILES);
    user.write("App/data/a.txt", "");
}

fn the_first_profile_applies(setup: Setup) {
    let user = User::new();
    let item = r#"<ItemGroup><None Update="appsettings.json" CopyToOutputDirectory="PreserveNewest" /></ItemGroup>"#;
    write_window_app(
        &user,
        setup.flavor,
        item,
        &format!("return {SURROUNDINGS}.Replace(\"s3cr3t\", \"key\");"),
    );
    user.write("App/appsettings.json", "{}");
    write_profiles(&user);

    user.ok("launch App")
        .has(r#"launch profile "North": arguments "--tenant north east --api-key [REDACTED]"; sets MODE; runs in App…data"#)
        .has("the build has an appsettings.json, and the working folder has none:…--cwd App");
    assert_eq!(user.status(), "[--tenant|north east|--api-key|key] App-dev data");

    user.edit("App/Properties/launchSettings.json", "$(ProjectDir)data", "$(ProjectDir)");
    assert_eq!(user.value("restart")["launchProfile"], "North");
    assert_eq!(user.status(), "[--tenant|north east|--api-key|key] App-dev App");

    user.write("App/Properties/launchSettings.json", "{ \"profiles\": [");
    user.ok("restart").has("no launch profile applies:…launchSettings.json");
    user.ok("close");
    user.read("sessions/app-1/session.json").lacks("s3cr3t");
}

fn the_caller_wins(_: Setup) {
    let user = User::new();
    write_console_app(&user, "App", SURROUNDINGS);
    write_profiles(&user);
    user.write("elsewhere/a.txt", "");
    let launch = |options| printed(&user.run(&format!("launch App {options}")));
    launch("").has("[--tenant|north east|--api-key|[REDACTED]] App-dev data");
    user.read("sessions/app-1/session.json").lacks("s3cr3t");
    launch("--env MODE=mine --cwd elsewhere -- own").has("[own] mine elsewhere");
    launch("--no-launch-profile").has("[]  xamine é");
    launch("--launch-profile bare").has("[]  xamine é");
    user.fails("launch App --launch-profile Nort", "INVALID_ARGUMENT")
        .has("did you mean \"North\"");

    let settings = "<StartArguments>a\\d \"b;c\"</StartArguments><RunWorkingDirectory>$(MSBuildProjectDirectory)</RunWorkingDirectory>";
    user.write("App/App.csproj", project(settings, ""));
    launch("--launch-profile Bare").has("[a\\d|b;c]  xamine é");
    std::fs::remove_file(user.path("App/Properties/launchSettings.json")).unwrap();
    launch("").has("[a\\d|b;c]  App");
}

fn the_target_folder_is_the_app_s_copy(_: Setup) {
    let user = User::new();
    let item =
        r#"<ItemGroup><None Update="seed.txt" CopyToOutputDirectory="Always" /></ItemGroup>"#;
    user.write("App/App.csproj", project("", item));
    user.write("App/seed.txt", "seed");
    user.write(
        "App/Program.cs",
        r#"string Grown(string file) { File.AppendAllText(file, "x"); return File.ReadAllText(file); }
        Console.WriteLine($"[{Grown("own.txt")} {Grown("seed.txt")}]");"#,
    );
    let profile = json!({ "commandName": "Project", "workingDirectory": "$(TargetDir)" });
    user.write(
        "App/Properties/launchSettings.json",
        json!({ "profiles": { "A": profile } }).to_string(),
    );
    printed(&user.run("launch App")).has("[x seedx]");
    printed(&user.run("launch App")).has("[xx seedx]").lacks("building");
    printed(&user.run("launch App --isolate")).has("[x seedx]");
}

fn a_scenario_has_a_profile_only_by_name(setup: Setup) {
    let user = User::new();
    write_window_app(
        &user,
        setup.flavor,
        "",
        r#"return Environment.GetEnvironmentVariable("MODE") ?? "none";"#,
    );
    write_profiles(&user);
    user.workflow_passes(&json!({ "launch": "App", "steps": ["wait #status --text none"] }));
    user.ok("close");

    user.ok("launch App");
    user.ok("wait #status --text App-dev");
    user.ok("record --out recorded.json");
    user.ok("close");
    user.read("recorded.json")
        .has(r#""launchProfile": "North""#)
        .lacks("s3cr3t")
        .lacks("workingDirectory");
    user.ok("run recorded.json");
}
