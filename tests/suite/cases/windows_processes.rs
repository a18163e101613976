//! xamine.exe among other Windows programs, and apps that are a single file.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use xamine_session::wine::windows_path;

use super::windows_binary::{BINARY, Windows};
use crate::harness::{Running, Setup, Text, User, eventually, quick_dotnet_settings, root};

crate::list! {
    UnderWine: single_file_apps, what_a_caller_passes_on, an_elevated_app, the_script_of_the_dotnet_tool;
}

/// Runs xamine.exe under the test app's `Caller`.
fn called(windows: &Windows, way: &str, line: &str) -> Text {
    let line = format!("caller {way} '{}' --timeout 60 {line}", windows_path(&BINARY));
    windows.output_of(&windows.app, &line)
}

fn what_a_caller_passes_on(setup: Setup) {
    let windows = Windows::with(setup.flavor);
    let launch = format!("launch '{}' -- form", windows_path(&windows.app));
    called(&windows, "with-pipe", &launch).has("#greet").has("the pipe has ended").lacks("job");

    windows.user.write("shots/held.png", "old");
    called(&windows, "holding=shots/held.png", "screenshot --out shots/held.png").has("(800x600)");
    assert!(std::fs::read(windows.user.path("shots/held.png")).unwrap().starts_with(b"\x89PNG"));
    windows.user.write(".cursor/mcp.json", "{}");
    called(&windows, "holding=.cursor/mcp.json", "init cursor").has("updated…mcp.json");

    called(&windows, "in-job", "restart")
        .has("#greet")
        .has("could not leave the caller's Windows job");
    windows.run("close").has("ended its app");
}

fn an_elevated_app(setup: Setup) {
    let windows = Windows::with(setup.flavor);
    windows
        .output_of(&windows.app, &format!("caller elevated '{}' form", windows_path(&windows.app)));
    eventually("the app has started", || windows.run("apps").contains("process Awkward"));
    windows
        .run("attach Awkward")
        .has("runs as administrator, and Xamine does not")
        .has("hint: run Xamine as administrator");
}

fn the_script_of_the_dotnet_tool(setup: Setup) {
    let windows = Windows::with(setup.flavor);
    let (user, tool) = (&windows.user, "tools/.store/xamine/1.0/xamine.exe");
    user.write(tool, std::fs::read(&*BINARY).unwrap());
    user.write("tools/xamine.cmd", "@echo off\r\n\"%~dp0.store\\xamine\\1.0\\xamine.exe\" %*\r\n");
    let with_path = |folders: &str, line: &str| {
        user.write("run.cmd", format!("@set PATH={folders};%PATH%\r\n@xamine {line}\r\n"));
        windows.output_of(Path::new("cmd"), "/c run.cmd")
    };
    with_path(r"%CD%\tools", "doctor")
        .has("missing command: xamine is the script…xamine.cmd")
        .has("hint: xamine install");
    with_path(r"%CD%\tools", "init claude").has("not every client can start xamine.cmd");
    user.read(".mcp.json").has(r#""command": "Z:…\\.store\\xamine\\1.0\\xamine.exe""#);

    with_path(r"%CD%\tools", "install --no-path").has("installed xamine");
    with_path(r"%CD%\tools;%LOCALAPPDATA%\Programs\Xamine\bin", "init cursor").lacks("xamine.cmd");
    user.read(".cursor/mcp.json").has(r#""command": "xamine""#);
}

fn single_file_apps(_: Setup) {
    for is_self_contained in [false, true] {
        let windows = Windows::of(published_as_one_file(is_self_contained), None);
        windows.attach(".NET 10.");

        let user = User::new();
        let app = Running::program(&windows.app, "form", &user, None, &[]);
        user.ok("apps").has(&format!("process Awkward  WPF: xamine attach {}", app.pid()));
        user.ok(&format!("attach {} --allow-input", app.pid())).has("WPF 10.").has("#greet");
        user.ok("click #add").has("\"0\" -> \"1\"");
    }
}

fn published_as_one_file(is_self_contained: bool) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("WpfSingleFile");
    let output = folder.join(if is_self_contained { "self-contained" } else { "dependent" });
    let publish = Command::new("dotnet")
        .args([
            "publish",
            "--nologo",
            "-nodeReuse:false",
            "--configuration",
            "Debug",
            "--runtime",
            "win-x64",
        ])
        .arg(root().join("tests/apps/Awkward.Wpf"))
        .arg(format!("-p:SelfContained={is_self_contained}"))
        .args([
            "-p:PublishSingleFile=true",
            "-p:IncludeNativeLibrariesForSelfExtract=true",
            "-p:EnableSingleFileAnalyzer=false",
        ])
        .args([
            "--artifacts-path".as_ref(),
            folder.as_os_str(),
            "--output".as_ref(),
            output.as_os_str(),
        ])
        .envs(quick_dotnet_settings())
        .output()
        .unwrap();
    assert!(publish.status.success(), "{}", Text::of(&publish).0);
    assert!(!output.join("Awkward.dll").exists());
    output.join("Awkward.exe")
}
