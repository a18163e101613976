//! xamine.exe, under Wine.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::LazyLock,
};

use serde_json::json;
use xamine_session::wine::windows_path;

use crate::harness::{
    Client, Flavor, Running, Setup, Surroundings, Text, User, built_by_xtask, wine,
};

crate::list! {
    UnderWine: launches, attaches_through_the_port, attaches_through_the_loader, serves_mcp_with_few_variables, installs, isolates;
}

pub(super) static BINARY: LazyLock<PathBuf> =
    LazyLock::new(|| built_by_xtask("XAMINE_WINDOWS_BINARY"));

/// A user of xamine.exe, in a Wine prefix of their own.
pub(super) struct Windows {
    pub app: PathBuf,
    wine: Surroundings,
    pub user: User,
}

impl Windows {
    pub fn with(flavor: Flavor) -> Self {
        Self::of(flavor.executable(), None)
    }

    pub fn of(app: PathBuf, scaling: Option<f64>) -> Self {
        let user = User::new();
        Self { wine: wine(&app, &user, scaling), app, user }
    }

    pub fn command(&self, executable: &Path, line: &str) -> Command {
        let mut command = self.wine.command(executable);
        command
            .args(xamine_base::words::split(line).unwrap())
            .current_dir(self.user.path(""))
            .stdin(Stdio::null());
        // So that it uses its own folders, in the prefix.
        command
            .env_remove("XAMINE_SESSION_DIR")
            .env_remove("XAMINE_CACHE_DIR")
            .env_remove("XAMINE_SESSION");
        command
    }

    pub fn run(&self, line: &str) -> Text {
        self.output_of(&BINARY, &format!("--timeout 60 {line}"))
    }

    /// Through a file: Wine's own services inherit the first program's output, and would keep a pipe open.
    pub fn output_of(&self, program: &Path, line: &str) -> Text {
        let path = self.user.path("output");
        let file = std::fs::File::create(&path).unwrap();
        self.command(program, line)
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .status()
            .unwrap();
        Text(std::fs::read_to_string(path).unwrap())
    }

    pub fn attach(&self, runtime: &str) {
        let _app = Running::shown(&mut self.command(&self.app, "form"));
        self.run("apps").has("process Awkward  WPF");
        self.run("attach Awkward --allow-input")
            .has(&format!("session awkward-1…{runtime}…access: input"))
            .has("#greet");
        self.run("click #add").has("\"0\" -> \"1\"");
        self.run("close").has("runs on");
        self.run("attach --latest").has("session awkward-2").has("#count \"1\"");
        self.run("attach explorer").has("not a .NET process");
        let leftovers = walkdir::WalkDir::new(self.user.path("")).into_iter().flatten();
        assert!(
            !leftovers.into_iter().any(|file| file
                .path()
                .parent()
                .is_some_and(|folder| folder.ends_with("attach"))
                && file.file_name() != "lock")
        );
    }
}

fn launches(setup: Setup) {
    let windows = Windows::with(setup.flavor);
    windows
        .run(&format!("launch '{}' -- faults", windows_path(&windows.app)))
        .has("WPF 10.")
        .has("#typo");
    windows.run("click #add").has("\"0\" -> \"1\"");
    windows.run("problems").has("Faults.xaml:").has("Did you mean 'UserName'?");
    windows.run("screenshot --out shot.png").has("(800x600)");
    windows.run("screenshot --screen --out shot.png").has("from the real screen");
    windows.run("click #add --strategy native").has("\"1\" -> \"2\"");
    windows.run("restart --replay").has("#count \"2\"");
    windows.user.write("flow.yaml", "steps: ['click #add', 'wait #count --text 3']");
    windows.run("run flow.yaml").has("passed flow: 2 steps");
    windows.run("click #fail").has("crashed with exit status").has("thrown while ready");
    windows.run("restart").has("#count \"0\"");
    windows.run("close").has("ended its app");
    windows.run("apps").has("no sessions, and no running apps");
}

fn attaches_through_the_port(setup: Setup) {
    Windows::with(setup.flavor).attach(".NET 10.");
}

fn attaches_through_the_loader(_: Setup) {
    let windows = Windows::with(Flavor::Wpf6);
    windows.attach(".NET 6.");
    // This Wine runs no 32-bit program, so the files for one are only checked for their machine type.
    for name in ["xamine_loader_x86.dll", "framework/xamine_injector_x86.exe"] {
        let file = windows.user.files("").into_iter().find(|file| file.ends_with(name));
        let bytes = std::fs::read(file.expect(name)).unwrap();
        assert!(bytes[bytes[0x3C].into()..].starts_with(b"PE\0\0\x4C\x01"), "{name}");
    }
}

fn serves_mcp_with_few_variables(setup: Setup) {
    let windows = Windows::with(setup.flavor);
    // The user's settings come back for the app, which has no other way to its runtime.
    let runtime = windows.output_of(Path::new("cmd"), "/c echo %DOTNET_ROOT_X64%");
    let setting = format!(r"add 'HKCU\Environment' /v DOTNET_ROOT_X64 /d '{}' /f", runtime.trim());
    windows.output_of(Path::new("reg"), &setting);
    let line = format!("caller stripped '{}' mcp", windows_path(&BINARY));
    let mut client = Client::of(&mut windows.command(&windows.app, &line));
    client
        .call(
            "launch",
            json!({"path": windows_path(&windows.app), "args": ["form"], "timeout": 60}),
        )
        .has("#greet");
    client
        .call("act", json!({"lines": ["fill #userName Zoë", "click #greet"], "timeout": 60}))
        .has("hello Zoë");
    drop(client);
    crate::harness::eventually("the app ends with the server", || {
        !windows.run("apps").contains("running\n")
    });
}

fn installs(setup: Setup) {
    let windows = Windows::with(setup.flavor);
    let run = |program: &Path, line: &str| windows.output_of(program, line);
    let path = || run(Path::new("reg"), r"query 'HKCU\Environment' /v Path");
    run(Path::new("reg"), r"add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d '%MINE%\bin' /f");
    run(&BINARY, "install --aliases").has(r"installed xamine…Programs\Xamine\bin\xamine.exe");
    let installed =
        |name: &str| windows.user.files("").into_iter().find(|file| file.ends_with(name));
    // The upgrade replaces the program that performs it.
    run(&installed("bin/xamine.exe").unwrap(), "install").has("installed xamine");
    assert_eq!(path().has(r"%MINE%\bin;…Xamine\bin").matches("Xamine").count(), 1);
    run(&installed("bin/avascope.exe").unwrap(), "health").has("\"serviceName\":\"avascope\"");
    assert!(installed("AvaScope/avascope.discovery.json").is_some());

    let script = windows_path(&installed("uninstall.cmd").unwrap());
    run(Path::new("cmd"), &format!("/c '{script}'")).has("removed…xamine.exe");
    path().has(r"%MINE%\bin").lacks("Xamine");
    assert_eq!(
        ["xamine.exe", "snoop-cli.exe", "uninstall.cmd", "avascope.discovery.json"].map(installed),
        [const { None }; 4]
    );
}

/// Wine's shell may ignore USERPROFILE, where Windows' follows it. The gate must agree with where the app writes.
fn isolates(setup: Setup) {
    let windows = Windows::with(setup.flavor);
    let launch =
        |page| windows.run(&format!("launch '{}' --isolate -- {page}", windows_path(&windows.app)));
    let opening = launch("form");
    windows.run("click #surroundings").has("first");
    let written =
        windows.user.files("").into_iter().find(|file| file.ends_with("awkward-was-here"));
    windows.run("close");
    launch("desk");
    let run = windows.run(r#"run --inline '{"steps":["click \"text=Delete all\""]}'"#);
    if written.unwrap().iter().any(|part| part == "isolated") {
        opening.has("isolation does not cover…HKCU");
        run.has("passed");
    } else {
        opening.has("not isolated: its ApplicationData folder");
        run.has("ACTION_REFUSED").has("not isolated");
    }
    windows.run("close").has("ended its app");
}
