//! What a build takes from the one before it.

use crate::harness::{Setup, User};

crate::list! {
    Once: an_edit_during_a_build_is_built_next;
}

/// Each compilation is counted. The first is followed by an edit that is older than the compiler's output.
const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <TargetsTriggeredByCompilation>Edit</TargetsTriggeredByCompilation>
  </PropertyGroup>
  <Target Name="Edit">
    <Copy SourceFiles="edit.txt" DestinationFiles="Program.cs" Condition="!Exists('compiled.txt')" />
    <Touch Files="Program.cs" Condition="!Exists('compiled.txt')" />
    <Touch Files="@(IntermediateAssembly);@(IntermediateRefAssembly);@(_DebugSymbolsIntermediatePath)" />
    <WriteLinesToFile File="compiled.txt" Lines="compiled" />
  </Target>
</Project>"#;

fn an_edit_during_a_build_is_built_next(_: Setup) {
    let user = User::new();
    user.write("app/App.csproj", PROJECT);
    user.write("app/Program.cs", r#"System.Console.WriteLine("old code");"#);
    user.write("app/edit.txt", r#"System.Console.WriteLine("new code");"#);
    // The app has no window, so the launch fails with what it printed.
    let launch = || user.fails("launch app/App.csproj", "LAUNCH_FAILED");
    let edited = || user.path("app/Program.cs").metadata().unwrap().modified().unwrap();
    launch().has("old code");
    let time = edited();
    launch().has("new code");
    launch().has("new code");
    assert_eq!((user.read("app/compiled.txt").lines().count(), edited()), (2, time));
}
