//! The C# edits that Roslyn alone gets wrong, and the life of the delta compiler. The checks share one launch.

use std::{fs, path::PathBuf};

use serde_json::Value;

use crate::harness::{Edit, Edits, Setup, Text, eventually, is_running};

crate::list! {
    Newest: awkward_code;
}

const RELOAD: &str = "reload --no-restart --timeout 300";
const SHOP: &str = "Model/Shop.cs";

/// What the app is built with.
const FIXTURE: &str = r#"fixture
  <TextBlock x:Name="converted" Text="{Binding City, Converter={StaticResource Brackets}}" />
  <Button x:Name="go" Click="OnGo" />
  <Button x:Name="guarded" Command="{Binding GuardedCommand}" />
[avalonia]
  <TextBlock x:Name="later" Text="{ReflectionBinding Later}" />
[wpf]
  <TextBlock x:Name="later" Text="{Binding Later}" />
[both]
@ Board resources
  <local:Brackets x:Key="Brackets" />
@ Board.cs constructor
  var word = "kept";
  go.Click += (_, _) => go.Tag = "clicked";
  Tag = word;
@ Board.cs members
  private void OnGo(object? sender, RoutedEventArgs e) => go.Content = "none";
@ Brackets.cs
  using System.Globalization;
[avalonia]
  using Avalonia.Data.Converters;
[wpf]
  using System.Windows.Data;
[both]
  namespace Edits;
  public sealed class Brackets : IValueConverter
  {
      public object? Convert(object? value, Type type, object? parameter, CultureInfo culture) => $"<{value}>";
      public object? ConvertBack(object? value, Type type, object? parameter, CultureInfo culture) => value;
  }
@ Empty.cs
  namespace Edits;
  public sealed class Empty { }
@ Library/Late.cs
  namespace Edits.Library;
  public static class Late
  {
      public static string Word() => "built";
  }
@ Model/Shop.cs members
  public static string Describe(object value) => "object";
  public static string Told = "";
  public static void Tell(object source, string text) => Told = text;
  public static string TellTwice() { Tell(1, "once"); Tell(1, "twice"); return Told; }
  public static void Countdown(Func<int> next) { }
  public static void Start() => Countdown(() => 3);
  [RelayCommand(CanExecute = nameof(IsAllowed))] private void Guarded() { }
  private bool IsAllowed() => true;
  public static void Fail() => throw new InvalidOperationException("on purpose");
@ Model/Caller.cs
  namespace Edits.Model;
  public static class Caller
  {
      public static string Call() => Shop.Describe(1);
  }
"#;

fn awkward_code(setup: Setup) {
    let app = Edits::new(setup.flavor, &[Edit::parse(FIXTURE, setup.flavor)]);
    // Edited bodies are checked in another way where a warning can fail the build.
    if setup.flavor.is_wpf() {
        let strict = "<WarningsAsErrors>CS8603</WarningsAsErrors><Nullable>";
        app.edit("Directory.Build.props", "<Nullable>", strict);
    }
    app.launch("");
    let pid = app.pid();
    assert!(!compiler_file(&app, "process.json").exists());
    bindings_show_the_new_code(&app);
    an_assembly_may_load_after_its_edit(&app);
    a_file_without_code_gets_some(&app);
    unchanged_callers_are_compiled_again(&app);
    a_method_like_a_handler_may_get_a_parameter(&app);
    code_that_may_be_in_use_is_not_removed(&app);
    a_handler_removed_from_a_utf16_file_is_not_bound(&app);
    errors_in_and_around_a_body_have_their_lines(&app, setup.flavor.is_wpf());
    exceptions_have_their_lines(&app);
    // The compiler is the same process for every framework.
    if !setup.flavor.is_wpf() {
        a_new_compiler_goes_on_after_an_idle_one(&app);
        an_unknown_sdk_is_named(&app);
    }
    assert_eq!(app.pid(), pid);

    let (compiler, folder) = (compiler_pid(&app), compiler_file(&app, ""));
    assert!(is_running(compiler));
    app.ok("close");
    assert!(!is_running(compiler) && !folder.exists());
}

fn compiler_file(app: &Edits, name: &str) -> PathBuf {
    let sessions = fs::read_dir(app.path("sessions")).unwrap().flatten();
    let run = sessions.map(|session| session.path().join("run-1")).find(|run| run.exists());
    run.unwrap().join("deltas").join(name)
}

fn compiler_pid(app: &Edits) -> u32 {
    let record = fs::read(compiler_file(app, "process.json")).unwrap();
    serde_json::from_slice::<Value>(&record).unwrap()["process"]["pid"].as_u64().unwrap() as u32
}

/// Makes the button's handler show an expression.
fn write_handler(app: &Edits, expression: &str) {
    let text = app.read(&app.file("Board.cs"));
    let old = text.lines().find_map(|line| line.split_once("=> go.Content = ")).unwrap().1;
    app.change("Board.cs", &format!("go.Content = {old}"), &format!("go.Content = {expression};"));
}

fn evaluate(app: &Edits, expression: &str) -> String {
    write_handler(app, expression);
    app.ok(RELOAD);
    app.ok("invoke #go");
    app.shown("#go")
}

fn bindings_show_the_new_code(app: &Edits) {
    app.change("Brackets.cs", "<{value}>", "[{value}]");
    app.change(SHOP, "// members", "public string Later { get; } = \"added\";\n// members");
    app.change(SHOP, "IsAllowed() => true", "IsAllowed() => false");
    app.ok(RELOAD).has("#guarded e… enabled -> disabled");
    assert_eq!([app.shown("#converted"), app.shown("#later")], ["[Oslo]", "added"]);
}

fn an_assembly_may_load_after_its_edit(app: &Edits) {
    app.change("Library/Late.cs", r#"=> "built";"#, r#"=> Text; static string Text = "first";"#);
    app.ok(RELOAD);
    app.change("Library/Late.cs", "=> Text;", r#"=> Text + " second";"#);
    let loaded = r#"AppDomain.CurrentDomain.GetAssemblies().Count(a => a.GetName().Name == "Edits.Library")"#;
    assert_eq!(evaluate(app, loaded), "0");
    assert_eq!(evaluate(app, "Library.Late.Word()"), "first second");
}

/// Avalonia's build drops such a file from the PDB.
fn a_file_without_code_gets_some(app: &Edits) {
    app.change("Empty.cs", "{ }", r#"{ public static string Word() => "filled"; }"#);
    assert_eq!(evaluate(app, "Empty.Word()"), "filled");
    app.change("Empty.cs", "filled", "edited");
    assert_eq!(evaluate(app, "Empty.Word()"), "edited");
}

fn unchanged_callers_are_compiled_again(app: &Edits) {
    app.change(SHOP, "string Describe(", "string Renamed(");
    app.fails(RELOAD, "BUILD_FAILED").has("Caller.cs:4:…Describe");
    app.change(
        SHOP,
        "string Renamed(",
        "string Describe(int value) => \"int\";\npublic static string Describe(",
    );
    assert_eq!(evaluate(app, "Caller.Call()"), "int");
}

fn a_method_like_a_handler_may_get_a_parameter(app: &Edits) {
    app.change(
        SHOP,
        "string text) => Told = text",
        "string text, int level = 1) => Told = text + level",
    );
    assert_eq!(evaluate(app, "Shop.TellTwice()"), "twice1");
}

fn code_that_may_be_in_use_is_not_removed(app: &Edits) {
    // The method only has a name that starts like one of LINQ's.
    app.change(SHOP, "=> Countdown(() => 3);", "{ /* nothing */ }");
    app.fails(RELOAD, "RESTART_NEEDED").has("a lambda of Shop");
    app.change(SHOP, "{ /* nothing */ }", "=> Countdown(() => 3);");
    let file = app.file("Board.cs");
    let text = app.read(&file);
    for (old, new, reason) in [
        ("OnPlus", "OnMore", "Board.OnPlus has gone"),
        (r#"go.Tag = "clicked""#, "go.Tag = word", "a lambda of Board"),
        ("Tag = word;", "_word = word; } string _word; void Other() {", "the new Board._word"),
    ] {
        app.write(&file, text.replace(old, new));
        app.fails(RELOAD, "RESTART_NEEDED").has(reason);
    }
    app.write(&file, &text.0);
}

/// One frame is in an edited method, and the other in one that has only moved.
fn a_handler_removed_from_a_utf16_file_is_not_bound(app: &Edits) {
    let file = format!("{}/Board.More.cs", app.folder());
    for member in ["private void OnBrief(object? sender, System.EventArgs e) { }", ""] {
        let text = format!("\u{feff}namespace Edits; partial class Board {{ {member} }}");
        app.write(&file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        app.ok(RELOAD).has("reloaded");
    }
    let [plain, wired] = [r#"x:Name="guarded""#, r#"Click="OnBrief" x:Name="guarded""#];
    app.change("Board", plain, wired);
    app.fails(RELOAD, "RESTART_NEEDED").has("the handler OnBrief has been removed");
    app.change("Board", wired, plain);
}

fn errors_in_and_around_a_body_have_their_lines(app: &Edits, is_strict: bool) {
    let call = "public static string Call() => Shop.Describe(1);";
    for (broken, code) in [
        ("public static string Call() => Shop.Missing(1);", "CS0117"),
        ("public static string Call() { }", "CS0161"),
        ("public static string Call() => null;", "CS8603"),
        ("public static string Call() => Shop.Describe(1)", "CS1002"),
        ("public static Missing Call() => Shop.Describe(1);", "CS0246"),
    ] {
        if code == "CS8603" && !is_strict {
            continue;
        }
        let position = app.position("Model/Caller.cs", call);
        app.change("Model/Caller.cs", call, broken);
        app.fails(RELOAD, "BUILD_FAILED").has(&format!("{position}…{code}"));
        app.change("Model/Caller.cs", broken, call);
    }
}

fn exceptions_have_their_lines(app: &Edits) {
    app.change(SHOP, "namespace", "\n\n\nnamespace");
    let failing = "void Throw() { Task.Run(() => {\nShop.Fail(); }); }\n// members";
    let collecting =
        "static int Collect() { GC.Collect(); GC.WaitForPendingFinalizers(); return 0; }";
    app.change("Board.cs", "// members", &format!("{collecting}\n{failing}"));
    app.change("Board.cs", "go.Tag = \"clicked\"", "Throw()");
    write_handler(app, "Collect()");
    app.ok(RELOAD);
    // .NET reports the exception of a task when it collects the task.
    eventually("the exception is reported", || {
        app.ok("invoke #go");
        app.ok("problems").has_line("on purpose")
    });
    let thrown_at = app.position(SHOP, "on purpose");
    app.ok("problems").has(&thrown_at);
    let in_logs = |position: String| position.replace(':', ":line ");
    app.ok("logs").has(&in_logs(thrown_at)).has(&in_logs(app.position("Board.cs", "Shop.Fail()")));
}

fn a_new_compiler_goes_on_after_an_idle_one(app: &Edits) {
    let killed = compiler_pid(app);
    assert!(xamine_session::terminate(&[xamine_session::ProcessId::of(killed).unwrap()]));
    write_handler(app, "Empty.Word() + Caller.Call()");
    let output = app.command(RELOAD).env("XAMINE_RELOAD_IDLE_SECONDS", "1").output().unwrap();
    Text::of(&output).has("reloaded …Board");
    app.ok("invoke #go");
    assert_eq!(app.shown("#go"), "editedint");
    let idle = compiler_pid(app);
    assert_ne!(idle, killed);
    eventually("the idle compiler ends", || !is_running(idle));
}

fn an_unknown_sdk_is_named(app: &Edits) {
    let file = compiler_file(app, "compiled.json");
    let original = fs::read(&file).unwrap();
    let mut build: Value = serde_json::from_slice(&original).unwrap();
    build["sdkFolder"] = app.path("dotnet/sdk/99.0.100").to_str().into();
    xamine_base::files::write_atomically(&file, build.to_string().as_bytes()).unwrap();
    write_handler(app, "7 * 6");
    app.fails(RELOAD, "RESTART_NEEDED").has("SDK 99.0.100");
    fs::write(&file, original).unwrap();
    assert_eq!(evaluate(app, "7 * 6"), "42");
}
