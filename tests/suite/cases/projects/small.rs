//! Projects of a few lines, which build quickly.

use std::{fs, process::Output};

use crate::harness::{Flavor, Text, User};

pub const AVALONIA_PACKAGES: &str =
    r#"<ItemGroup><PackageReference Include="Avalonia.Desktop" Version="12.1.6" /></ItemGroup>"#;

/// The text of an app's project for .NET 10.
pub fn project(properties: &str, rest: &str) -> String {
    format!(
        r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>WinExe</OutputType><TargetFramework>net10.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings><NuGetAudit>false</NuGetAudit>{properties}
  </PropertyGroup>{rest}
</Project>"#
    )
}

/// Writes an app with no window into a folder of its name. It prints the value of a C# expression.
pub fn write_console_app(user: &User, name: &str, expression: &str) {
    user.write(&format!("{name}/{name}.csproj"), project("", ""));
    user.write(&format!("{name}/Program.cs"), format!("Console.WriteLine({expression});"));
}

/// Writes an app into `App`. Its `#status` shows what the C# statements of `body` return.
pub fn write_window_app(user: &User, flavor: Flavor, items: &str, body: &str) {
    let (text, start) = if flavor.is_wpf() {
        let properties = "<TargetFramework>net10.0-windows</TargetFramework><UseWPF>true</UseWPF>";
        (project(properties, items), WPF_START)
    } else {
        (project("", &format!("{AVALONIA_PACKAGES}{items}")), AVALONIA_START)
    };
    let space = if flavor.is_wpf() { "System.Windows" } else { "Avalonia" };
    user.write("App/App.csproj", text);
    user.write(
        "App/Program.cs",
        format!("using System.IO; using {space}; using {space}.Controls;\nstatic class Program {{\n[STAThread] static void Main(string[] args) {{ {start} }}\nstatic string Status(string[] args) {{ {body} }} }}"),
    );
}

const WPF_START: &str = r#"new Application().Run(new Window { Content = new TextBlock { Name = "status", Text = Status(args) } });"#;

const AVALONIA_START: &str = r#"AppBuilder.Configure<Application>().UsePlatformDetect().Start(
    (app, _) => app.Run(new Window { Content = new TextBlock { Name = "status", Text = Status(args) } }), args);"#;

/// Launches an app with no window, which fails with what the app printed. The text has the progress too.
#[track_caller]
pub fn printed(output: &Output) -> Text {
    let text = Text::of(output);
    text.has("before it showed a window");
    text
}

/// The user's files with their contents, without Xamine's sessions.
pub fn contents(user: &User) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let mut files = user.files("");
    files.retain(|file| !file.starts_with(user.path("sessions")));
    files.sort();
    files.into_iter().map(|file| (file.clone(), fs::read(file).unwrap())).collect()
}

#[cfg(unix)]
pub fn write_script(user: &User, name: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;

    user.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(user.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

#[cfg(not(unix))]
pub fn write_script(_: &User, name: &str, _: &str) {
    panic!("{name} is a shell script");
}
