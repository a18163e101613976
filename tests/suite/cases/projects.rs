//! Projects and toolchains that are not like the samples.

pub mod small;

use std::env;

use crate::harness::{Setup, Text, User};
use small::{AVALONIA_PACKAGES, contents, printed, project, write_console_app, write_script};

crate::list! {
    Once: a_solution_s_folders_are_left_alone, one_of_several_frameworks, an_old_avalonia_is_refused_before_the_build, f_sharp;
    UnderWine: visual_basic;
    OnLinux: a_classic_project, dotnet_behind_a_wrapper;
}

fn a_solution_s_folders_are_left_alone(_: Setup) {
    let user = User::new();
    let in_out = |folder| {
        format!(
            r"<OutputPath>$(SolutionDir){folder}</OutputPath><AppendTargetFrameworkToOutputPath>false</AppendTargetFrameworkToOutputPath>"
        )
    };
    let app = in_out(r"out\")
        + "<Data>$(OutputPath)data</Data><DocumentationFile>App.xml</DocumentationFile><RestorePackagesWithLockFile>true</RestorePackagesWithLockFile><Product>$(SolutionName) $(Platform) $(Note)</Product>";
    let references = r#"<ItemGroup><ProjectReference Include="$(SolutionDir)src\Plugin\Plugin.csproj" ReferenceOutputAssembly="false" /></ItemGroup>
        <Target Name="CopyData" AfterTargets="Build"><Copy SourceFiles="Program.cs" DestinationFolder="$(Data)" /></Target>"#;
    user.write("src/App/App.csproj", project(&app, references));
    user.write(
        "src/App/Program.cs",
        r#"var product = System.Diagnostics.FileVersionInfo.GetVersionInfo(typeof(Program).Assembly.Location).ProductName;
        bool Has(string file) => File.Exists(AppContext.BaseDirectory + file);
        Console.WriteLine($"{product}|{Has("plugins/Plugin.dll")}|{Has("data/Program.cs")}");"#,
    );
    let library = in_out(r"out\plugins")
        + "<OutputType>Library</OutputType><GeneratePackageOnBuild>true</GeneratePackageOnBuild>";
    user.write("src/Plugin/Plugin.csproj", project(&library, ""));
    user.write("src/Tool/Tool.csproj", project("", ""));
    user.write("Directory.Build.props", r"<Project><PropertyGroup><BaseIntermediateOutputPath>temp\</BaseIntermediateOutputPath></PropertyGroup></Project>");
    for left_by_a_build in ["temp/Debug/Old.cs", "obj/Debug/Old.cs"] {
        user.write(&format!("src/App/{left_by_a_build}"), "not C#");
    }
    let listed = ["App", "Plugin", "Tool"]
        .map(|name| format!(r#"<Project Path="src\{name}\{name}.csproj" />"#));
    user.write("Shop.slnx", format!("<Solution>{}</Solution>", listed.concat()));
    user.write(
        "filters/Desktop.slnf",
        r#"{ "solution": { "path": "..\\Shop.slnx", "projects": ["src\\App\\App.csproj"] } }"#,
    );

    let before = contents(&user);
    let properties = "--property Platform=x64 --property 'Note=a, b; é'";
    printed(&user.run(&format!("launch filters/Desktop.slnf {properties}")))
        .has("Shop x64 a, b; é|True|True");
    // The project alone finds its solution, and so the same build.
    printed(&user.run(&format!("launch src/App {properties}"))).has("Shop x64").lacks("building");
    assert!(contents(&user) == before && !user.path("out").exists());

    user.fails("launch src/App --property 'a b=1'", "INVALID_ARGUMENT").has("only letters");
    user.fails("launch --property A=1 -- true", "INVALID_ARGUMENT").has("need a project");
}

fn one_of_several_frameworks(_: Setup) {
    let user = User::new();
    write_console_app(&user, "App", "AppContext.TargetFrameworkName");
    let several = "<TargetFramework /><TargetFrameworks>\n  net10.0-android;\n  netstandard2.0;\n  net10.0;net10.0-ios18.0\n</TargetFrameworks>";
    user.write("App/App.csproj", project(several, ""));
    printed(&user.run("launch App")).has("Version=v10.0");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(user.path("App"), user.path("Link")).unwrap();
        user.write("All.slnx", r#"<Solution><Project Path="Link/App.csproj" /></Solution>"#);
        printed(&user.run("launch All.slnx")).has("Version=v10.0").lacks("building");
    }
    user.fails("launch App --framework net9.0", "BUILD_FAILED")
        .has("it has netstandard2.0, net10.0");
}

fn an_old_avalonia_is_refused_before_the_build(_: Setup) {
    let user = User::new();
    let package =
        r#"<ItemGroup><PackageReference Include="Avalonia" Version="11.0.4" /></ItemGroup>"#;
    user.write("App/App.csproj", project("", package));
    user.write("App/Program.cs", "not C#");
    user.write("App/View.axaml", "<UserControl xmlns='https://github.com/avaloniaui' />");
    user.fails("launch App", "LAUNCH_FAILED").has("App uses Avalonia 11.0.4");
    user.fails("preview App/View.axaml", "PREVIEW_FAILED").has("App uses Avalonia 11.0.4");
}

fn f_sharp(_: Setup) {
    let user = User::new();
    let items =
        format!(r#"{AVALONIA_PACKAGES}<ItemGroup><Compile Include="Program.fs" /></ItemGroup>"#);
    user.write("App/App.fsproj", project("", &items));
    user.write(
        "App/Program.fs",
        r#"open Avalonia
open Avalonia.Controls
[<EntryPoint; System.STAThread>]
let main args =
    let run (app: Application) _ = app.Run(Window(Content = TextBlock(Name = "status", Text = String.concat "|" args)))
    AppBuilder.Configure<Application>().UsePlatformDetect().Start(AppBuilder.AppMainDelegate run, args)
    0
"#,
    );
    user.ok("launch App -- from F#");
    assert_eq!(user.status(), "from|F#");
    Text::of(&user.run("restart")).has("from|F#").lacks("building");
}

fn visual_basic(_: Setup) {
    let user = User::new();
    write_console_app(&user, "Tool", "1");
    let spaces = "xmlns='http://schemas.microsoft.com/winfx/2006/xaml/presentation' xmlns:x='http://schemas.microsoft.com/winfx/2006/xaml'";
    user.write("App/App.vbproj", project("<TargetFramework>net10.0-windows</TargetFramework><UseWPF>true</UseWPF><OutputPath>out</OutputPath>", r#"<ItemGroup><ProjectReference Include="../Tool/Tool.csproj" /></ItemGroup>"#));
    user.write(
        "App/Application.xaml",
        format!("<Application {spaces} x:Class='Application' StartupUri='Main.xaml' />"),
    );
    user.write("App/Main.xaml", format!("<Window {spaces} xmlns:local='clr-namespace:App' x:Class='Main'>\n<local:Arguments x:Name='status' /></Window>"));
    user.write(
        "App/Arguments.vb",
        "Public Class Arguments\nInherits System.Windows.Controls.TextBlock\nSub New()\nText = System.Environment.GetCommandLineArgs()(1) & System.IO.File.Exists(System.AppContext.BaseDirectory & \"Tool.exe\")\nEnd Sub\nEnd Class\n",
    );
    user.write(
        "App/My Project/launchSettings.json",
        r#"{ "profiles": { "A": { "commandName": "Project", "commandLineArgs": "basic" } } }"#,
    );
    let before = contents(&user);
    user.ok("launch App").has("#status \"basicTrue\"");
    user.ok("inspect #status").has("Main.xaml:2");
    Text::of(&user.run("restart")).has("basic").lacks("building");
    assert!(contents(&user) == before);
}

const CLASSIC: &str = r#"<Project ToolsVersion="15.0" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <Import Project="$(MSBuildExtensionsPath)\$(MSBuildToolsVersion)\Microsoft.Common.props" />
  <PropertyGroup>
    <OutputType>WinExe</OutputType><AssemblyName>Shop</AssemblyName><TargetFrameworkVersion>v4.8</TargetFrameworkVersion>
    <OutputPath>bin\Debug\</OutputPath><DocumentationFile>bin\Debug\Shop.xml</DocumentationFile>
  </PropertyGroup>
  <ItemGroup>
    <Compile Include="Program.cs" />
    <PackageReference Include="Microsoft.NETFramework.ReferenceAssemblies.net48" Version="1.0.3" />
  </ItemGroup>
  <Import Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets" />
</Project>"#;

/// Scripts stand in for Visual Studio, and hand the work to the SDK's MSBuild.
fn a_classic_project(_: Setup) {
    let user = User::new();
    user.write("Shop/Shop.csproj", CLASSIC);
    user.write("Shop/Program.cs", "class Program { static void Main() { } }");
    user.fails("launch Shop", "BUILD_FAILED")
        .has("Shop is a classic .NET Framework project")
        .has("run Xamine on Windows");

    write_script(&user, "vs/MSBuild.exe", r#"echo "$@" >> "$0.log"; exec dotnet msbuild "$@""#);
    let answer = format!("echo '{}'", user.path("vs/MSBuild.exe").display());
    write_script(&user, "vs/Microsoft Visual Studio/Installer/vswhere.exe", &answer);
    let launched = user.command("launch Shop").env("ProgramFiles(x86)", user.path("vs")).output();
    Text::of(&launched.unwrap())
        .has("built Shop")
        .has("Shop is for .NET Framework, which only Windows has");
    user.read("vs/MSBuild.exe.log").has("RestorePackagesConfig=true…-target:Restore");
    assert_eq!(user.files("Shop").len(), 2);
}

/// Like snap and mise, the wrapper tells by its name what to run. Like Homebrew's, it has no runtime beside it.
fn dotnet_behind_a_wrapper(_: Setup) {
    let user = User::new();
    let path = env::var_os("PATH").unwrap();
    let real =
        env::split_paths(&path).map(|folder| folder.join("dotnet")).find(|file| file.exists());
    let real = real.unwrap().canonicalize().unwrap();
    let wrapper = format!(
        r#"[ "${{0##*/}}" = dotnet ] || exit 9
[ "$1" = --version ] && [ -n "$OLD_SDK" ] && echo "$OLD_SDK" && exit
exec '{}' "$@""#,
        real.display()
    );
    write_script(&user, "manager", &wrapper);
    std::fs::create_dir(user.path("shims")).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(user.path("manager"), user.path("shims/dotnet")).unwrap();
    let roots = r#"string.Join(" ", Environment.GetEnvironmentVariables().Keys.Cast<string>().Where(name => name.StartsWith("DOTNET_ROOT")).Select(name => $"[{name}={Environment.GetEnvironmentVariable(name)}]"))"#;
    write_console_app(&user, "App", roots);
    let command = |line| {
        let mut command = user.command(line);
        let shimmed = [user.path("shims")].into_iter().chain(env::split_paths(&path));
        command.env("PATH", env::join_paths(shimmed).unwrap()).env_remove("DOTNET_ROOT");
        command
    };

    let refused = command("launch App").env("OLD_SDK", "7.0.410").output().unwrap();
    Text::of(&refused).has("the .NET SDK is 7.0.410, and a build needs 8 or newer");
    Text::of(&command("doctor").output().unwrap()).has("ok      sdk: .NET SDK 10");
    printed(&command("launch App").output().unwrap())
        .has(&format!("[DOTNET_ROOT_…64={}]", real.parent().unwrap().display()))
        .lacks("[DOTNET_ROOT=");
}
