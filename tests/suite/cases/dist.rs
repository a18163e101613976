//! A release, as someone gets it who has no Rust and no Xamine.

use std::{
    env::{
        self,
        consts::{ARCH, EXE_SUFFIX, OS},
    },
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::LazyLock,
};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::{
    Running, Setup, Text, User, built_by_xtask, eventually, quick_dotnet_settings, root,
};

crate::list! {
    Once: the_manifest_describes_each_file, the_dotnet_tool, the_in_app_package_serves;
    OnLinux: the_archive, the_testing_package;
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn runtime() -> String {
    let system = OS.replace("windows", "win").replace("macos", "osx");
    format!("{system}-{}", ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"))
}

/// The folder with the release that xtask has packed from the binary under test.
static RELEASE: LazyLock<PathBuf> = LazyLock::new(|| built_by_xtask("XAMINE_DIST"));

fn the_manifest_describes_each_file(_: Setup) {
    let manifest: Value =
        serde_json::from_slice(&fs::read(RELEASE.join("release-manifest.json")).unwrap()).unwrap();
    assert_eq!(manifest["artifacts"].as_array().unwrap().len(), 5);
    for artifact in manifest["artifacts"].as_array().unwrap() {
        let bytes = fs::read(RELEASE.join(artifact["relativePath"].as_str().unwrap())).unwrap();
        assert_eq!(
            (&artifact["sizeBytes"], &artifact["sha256"]),
            (&json!(bytes.len()), &json!(hex::encode(Sha256::digest(&bytes))))
        );
    }
}

#[track_caller]
fn succeeds(command: &mut Command) -> Text {
    let output = command.stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", Text::of(&output).0);
    Text::of(&output)
}

/// A home with nothing in it, and a PATH that has neither Rust nor Xamine.
struct Newcomer(User);

impl Newcomer {
    fn new() -> Self {
        let user = User::new();
        let feed = format!(
            "<configuration><packageSources><add key='release' value='{}' /></packageSources></configuration>",
            RELEASE.display()
        );
        user.write("nuget.config", feed);
        fs::create_dir_all(user.path("home")).unwrap();
        // A link in the place of a folder that Rust shares, such as /usr/bin.
        fs::create_dir_all(user.path("tools")).unwrap();
        #[cfg(unix)]
        for name in ["dotnet", "sh", "dirname", "tar", "gzip", "chmod"]
            .iter()
            .chain(["Xvfb", "xkbcomp"].iter().filter(|_| cfg!(target_os = "linux")))
        {
            let tool = which::which(name).expect(name);
            std::os::unix::fs::symlink(&tool, user.path("tools").join(tool.file_name().unwrap()))
                .unwrap();
        }
        Self(user)
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>, line: &str) -> Command {
        let has_rust = |folder: &PathBuf| folder.join(format!("cargo{EXE_SUFFIX}")).exists();
        let usual = env::split_paths(&env::var_os("PATH").unwrap())
            .filter(|folder| cfg!(windows) && !has_rust(folder))
            .collect::<Vec<_>>();
        let mut command = Command::new(program);
        command.args(xamine_base::words::split(line).unwrap()).current_dir(self.0.path(""));
        let is_ours = |name: &String| {
            ["XAMINE", "XDG", "CARGO", "RUST", "DISPLAY"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        env::vars()
            .map(|(name, _)| name)
            .filter(is_ours)
            .for_each(|name| _ = command.env_remove(name));
        command
            .env("PATH", env::join_paths([self.0.path("tools")].into_iter().chain(usual)).unwrap());
        command.envs(
            ["HOME", "USERPROFILE", "DOTNET_CLI_HOME"].map(|name| (name, self.0.path("home"))),
        );
        // So that the user's end closes what a failure leaves open.
        command.env("XAMINE_SESSION_DIR", self.0.path("sessions")).env("SHELL", "/bin/sh");
        command
    }

    fn does_the_main_job(&self, xamine: &Path, setup: Setup) {
        let run = |line: &str| succeeds(&mut self.command(xamine, &format!("--timeout 20 {line}")));
        run(&format!("launch '{}' -- form", setup.flavor.executable().display()))
            .has("Button #greet");
        run("click #add").has("\"0\" -> \"1\"");
        run("why #greet Width").has("Form.axaml:5");
        run("screenshot --out shot.png");
        run("close").has("ended its app");
        assert_eq!(crate::harness::Picture::open(&self.0.path("shot.png")).size, (800, 600));
    }
}

fn the_dotnet_tool(setup: Setup) {
    let user = Newcomer::new();
    succeeds(&mut user.command(
        "dotnet",
        &format!("tool install --global Xamine --source '{}'", RELEASE.display()),
    ));
    let xamine =
        user.0.path("home/.dotnet/tools").join(if cfg!(windows) { "xamine.cmd" } else { "xamine" });
    user.does_the_main_job(&xamine, setup);
    succeeds(&mut user.command("dotnet", "tool uninstall --global Xamine"));
    assert!(xamine.symlink_metadata().is_err());
}

fn the_archive(setup: Setup) {
    let (user, name) = (Newcomer::new(), format!("xamine-{VERSION}-{}", runtime()));
    let (files, profile) = (&user.0, "# mine, with no line break");
    let script = |script: &str, line: &str| user.command(files.path(script), line);
    let install = format!("{name}/install.sh");
    succeeds(user.command("tar", "-xf").arg(RELEASE.join(format!("{name}.tar.gz"))));
    files.write("home/.profile", profile);
    files.write("home/.local/bin/avascope", "another's");
    Text::of(&script(&install, "--aliases").output().unwrap()).has("avascope is another install's");
    assert!(
        files.read("home/.local/bin/avascope").0 == "another's"
            && !files.path("home/.local/share").exists()
    );
    fs::remove_file(files.path("home/.local/bin/avascope")).unwrap();

    succeeds(&mut script(&install, "--aliases")).has("installed xamine").has("in a new terminal");
    succeeds(&mut user.command("sh", "-c '. ~/.profile && xamine --version'")).has(VERSION);
    let found: Value =
        serde_json::from_str(&files.read("home/.local/share/avascope/avascope.discovery.json"))
            .unwrap();
    assert_eq!(
        json!([
            found["schemaVersion"],
            found["serviceName"],
            found["version"],
            found["installMode"],
            found["pathEntryManaged"],
            found["mcp"]["arguments"]
        ]),
        json!([1, "avascope", VERSION, "per-user", true, ["mcp"]])
    );

    // An older install, damaged, and with an alias that another program has taken.
    files.write("home/.local/share/xamine/current/xamine", "old");
    files.write("home/.local/share/xamine/xamine.discovery.json", "{");
    fs::remove_file(files.path("home/.local/bin/snoop-cli")).unwrap();
    files.write("home/.local/bin/snoop-cli", "another's");
    succeeds(&mut script(&install, ""));
    files.read("home/.local/share/xamine/xamine.discovery.json").has(VERSION);
    assert_eq!(files.read("home/.profile").matches("export PATH").count(), 1);
    fs::remove_dir_all(files.path(&name)).unwrap();
    succeeds(&mut user.command(found["mcp"]["commandPath"].as_str().unwrap(), "health"))
        .has("\"success\":true");
    user.does_the_main_job(&files.path("home/.local/bin/xamine"), setup);

    succeeds(&mut user.command(found["uninstallPath"].as_str().unwrap(), ""));
    assert_eq!(files.read("home/.profile").0, profile);
    assert_eq!(files.read("home/.local/bin/snoop-cli").0, "another's");
    fs::remove_file(files.path("home/.local/bin/snoop-cli")).unwrap();
    assert!(
        ["bin", "share"]
            .iter()
            .all(
                |folder| fs::read_dir(files.path("home/.local").join(folder)).unwrap().count() == 0
            )
    );
}

fn the_in_app_package_serves(_: Setup) {
    let user = Newcomer::new();
    let files = &user.0;
    files.copy_sample("Orders.Avalonia");
    let project = "samples/Orders.Avalonia/Orders.Avalonia.csproj";
    files.edit(
        project,
        "<ItemGroup>",
        &format!(
            "<ItemGroup><PackageReference Include='Xamine.Agent' VersionOverride='{VERSION}' />"
        ),
    );
    let start = r#"{ var agent = Xamine.XamineAgent.StartServer(); Console.WriteLine($"{agent.EndpointUri?.Port} {agent.BearerToken} {agent.ServerError}"); return Run(args); }
        private static int Run(string[] args) =>"#;
    files.edit("samples/Orders.Avalonia/Program.cs", "=>", start);
    let examples = super::manual::blocks(&root().join("docs/agent.md")).into_iter().enumerate();
    let methods: String = examples
        .map(|(number, (_, code))| {
            format!("public static void Example{number}(Chart chart) {{\n{code}\n}}\n")
        })
        .collect();
    let surroundings = "internal static XamineAgentHandle agent = null!; internal sealed class Chart { public string Range = \"\"; public void ZoomTo(string range) => Range = range; }";
    files.write(
        "samples/Orders.Avalonia/Manual.cs",
        format!("using Xamine;\ninternal static class Manual {{ {surroundings}\n{methods} }}"),
    );
    // The package is unpacked into a folder of the test's, and the others come from the usual one.
    let usual =
        succeeds(Command::new("dotnet").args(["nuget", "locals", "global-packages", "--list"]));
    let mut build = Command::new("dotnet");
    build
        .args(["build", project, "-nodeReuse:false", "--output", "built"])
        .envs(quick_dotnet_settings())
        .current_dir(files.path(""));
    build
        .env("NUGET_FALLBACK_PACKAGES", usual.trim().trim_start_matches("global-packages: "))
        .env("NUGET_PACKAGES", files.path("packages"));
    succeeds(&mut build);

    let display = crate::harness::Surroundings::of_a_display();
    let mut start = user.command(files.path(&format!("built/Orders.Avalonia{EXE_SUFFIX}")), "");
    start.envs(
        display.command(Path::new("")).get_envs().filter_map(|(name, value)| Some((name, value?))),
    );
    let mut app = Running::other(&mut start);
    let line = std::io::BufRead::lines(std::io::BufReader::new(app.process.stdout.take().unwrap()))
        .next()
        .unwrap()
        .unwrap();
    let [port, token, ""] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };

    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "act", "arguments": {"lines": ["fill #search lamp"], "timeout": 60},
        "_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}}});
    let request = ureq::post(format!("http://127.0.0.1:{port}/mcp")).config().proxy(None).build();
    let headers = [
        ("Authorization", format!("Bearer {token}")),
        ("Accept", "application/json, text/event-stream".to_owned()),
    ];
    let named = [
        ("MCP-Protocol-Version", "2026-07-28"),
        ("Mcp-Method", "tools/call"),
        ("Mcp-Name", "act"),
        ("Content-Type", "application/json"),
    ];
    let request = headers
        .into_iter()
        .chain(named.map(|(name, value)| (name, value.to_owned())))
        .fold(request, |request, (name, value)| request.header(name, value));
    Text(request.send(call.to_string()).unwrap().body_mut().read_to_string().unwrap())
        .has("filled TextBox #search")
        .has("items=10000 -> ");

    assert_eq!(files.files("sessions/_servers").len(), 1);
    app.process.kill().unwrap();
    eventually("the server has ended with its app", || files.files("sessions/_servers").is_empty());
}

fn the_testing_package(_: Setup) {
    const PROJECT: &str = "samples/Orders.Tests";
    let user = Newcomer::new();
    let files = &user.0;
    files.copy(&["samples"]);
    for sample in ["Avalonia", "Wpf"] {
        files.ok(&format!("launch samples/Orders.{sample}"));
        files.ok("act 'fill #quantity 5' 'select #status Shipped' 'click #save' 'click #delete' 'press Escape'");
        files
            .ok(&format!("record --out {PROJECT}/{sample}Recording.cs"))
            .has("dotnet test samples/");
        files.ok("close");
    }
    let example = super::manual::blocks(&root().join("docs/csharp.md")).into_iter();
    for (head, code) in example.filter(|(head, _)| head.starts_with("csharp title=")) {
        files.write(&format!("{PROJECT}/{}", head.split('"').nth(1).unwrap()), code);
    }

    let usual =
        succeeds(Command::new("dotnet").args(["nuget", "locals", "global-packages", "--list"]));
    link_all_tools_but_rust(&files.path("tools"));
    let test = |options: &str| {
        let mut command =
            user.command("dotnet", &format!("test {PROJECT} --disable-build-servers {options}"));
        command
            .env("NUGET_FALLBACK_PACKAGES", usual.trim().trim_start_matches("global-packages: "));
        // A new prefix for Wine takes a minute, so only the whole matrix starts with an empty cache.
        if env::var_os("XAMINE_EVERY_SETUP").is_none() {
            command.env("XAMINE_CACHE_DIR", usual_cache());
        } else if usual_cache().join("wine/wine").exists() {
            command.env("XAMINE_WINE", usual_cache().join("wine/wine"));
        }
        Text::of(&command.envs(quick_dotnet_settings()).stdin(Stdio::null()).output().unwrap())
    };
    test("").has("Passed!").has("Failed:… 0, Passed:… 6,");

    files.edit(
        "samples/Orders.Avalonia/Views/MainWindow.axaml",
        "{Binding Message}",
        "{ReflectionBinding Mesage}",
    );
    let failed = test("--no-build --filter AvaloniaRecording");
    failed.has("Failed!").has("MainWindow.axaml:41").has("Did you mean 'Message'?");
    let trace = failed.lines().find_map(|line| line.trim().strip_prefix("trace: ")).unwrap();
    assert!(Path::new(trace).is_file(), "{trace}");
    eventually("the tests leave no process", || {
        let home = format!("HOME={}", files.path("home").display());
        let environments =
            fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path().join("environ"));
        !environments
            .flat_map(fs::read)
            .any(|bytes| String::from_utf8_lossy(&bytes).contains(&home))
    });
}

fn usual_cache() -> PathBuf {
    let folder = |name| env::var_os(name).map(PathBuf::from);
    let caches = folder("XDG_CACHE_HOME").unwrap_or(folder("HOME").unwrap().join(".cache"));
    folder("XAMINE_CACHE_DIR").unwrap_or(caches.join("xamine"))
}

/// Wine's launcher is a script that needs many of the system's programs.
fn link_all_tools_but_rust(tools: &Path) {
    let folders = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name();
        if !["cargo", "rust", "xamine"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            #[cfg(unix)]
            drop(std::os::unix::fs::symlink(entry.path(), tools.join(name)));
            #[cfg(windows)]
            drop(std::os::windows::fs::symlink_file(entry.path(), tools.join(name)));
        }
    }
}
