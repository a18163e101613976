use itertools::Itertools;
use xamine_protocol::{
    Framework::{self, Avalonia, Wpf},
    XamlUnit,
};

use super::Units;
use crate::fixture::Workspace;

fn units(
    workspace: &Workspace,
    framework: Framework,
    view: &str,
    edited: &[&str],
) -> (Units, bool) {
    let (dialect, mut documents) = (super::of(framework), workspace.documents(edited));
    let units = dialect.units(&mut documents, &workspace.path(view)).unwrap();
    let needs_build = dialect.needs_build(&mut documents, &units);
    (units, needs_build)
}

/// Lists the view's unit and then the others, or says that the edits need a build.
fn plan(workspace: &Workspace, framework: Framework, view: &str, edited: &[&str]) -> String {
    let (units, needs_build) = units(workspace, framework, view, edited);
    if needs_build {
        return "build".to_owned();
    }
    let names =
        |unit: &XamlUnit| unit.documents.iter().map(|document| &document.resource).join(" + ");
    [&units.view].into_iter().chain(&units.edits).map(names).join(", ")
}

fn avalonia_app() -> Workspace {
    let workspace = Workspace::new();
    for (name, root, body) in [
        (
            "App/App.axaml",
            "Application x:Class='App'",
            "<StyleInclude Source='/My%20Styles.axaml'/>",
        ),
        ("App/My Styles.axaml", "Styles", "<ResourceInclude Source='avares://lib/colors.axaml'/>"),
        ("Lib/Colors.axaml", "ResourceDictionary xmlns:l='clr-namespace:Lib'", ""),
        (
            "App/Views/Card.axaml",
            "Panel x:Class='Card'",
            "<MergeResourceInclude Source='../Icons.axaml'/>",
        ),
        ("App/Views/Badge.axaml", "Panel x:Class='Badge'", ""),
        ("App/Icons.axaml", "ResourceDictionary", "<MergeResourceInclude Source='Icons.axaml'/>"),
        ("App/LoadedByCode.axaml", "Styles", ""),
    ] {
        workspace.write_xaml(Avalonia, name, root, body);
    }
    workspace.write("App/NotInTheBuild.axaml", "<");
    workspace
}

fn wpf_app() -> Workspace {
    let workspace = Workspace::new();
    for (name, root, body) in [
        ("App/Card.xaml", "UserControl x:Class='Card'", ""),
        ("App/Dark.xaml", "Window x:Class='Dark'", ""),
        ("App/Themes/DarkTheme.xaml", "ResourceDictionary", ""),
        ("App/Themes/DarkThemeExtras.xaml", "ResourceDictionary", ""),
        ("App/Icons.xaml", "ResourceDictionary", "<Path x:Key='a' x:Shared='False'/>"),
        (
            "Lib/Themes/Generic.xaml",
            "ResourceDictionary",
            "<ResourceDictionary Source='/Lib;component/knob.xaml'/>",
        ),
        ("Lib/Knob.xaml", "ResourceDictionary", ""),
        ("Shared/Linked.xaml", "UserControl x:Class='Linked'", ""),
    ] {
        workspace.write_xaml(Wpf, name, root, body);
    }
    workspace
}

#[test]
fn avalonia_sends_an_edit_with_the_files_that_it_is_compiled_into() {
    let workspace = avalonia_app();
    let plan = |edited| plan(&workspace, Avalonia, "App/Views/Card.axaml", edited);
    let card = "Views/Card.axaml + Icons.axaml";
    assert_eq!(plan(&[]), card);
    assert_eq!(plan(&["App/Views/Card.axaml", "App/Icons.axaml"]), card);
    assert_eq!(plan(&["App/Views/Badge.axaml"]), format!("{card}, Views/Badge.axaml"));
    assert_eq!(plan(&["App/App.axaml"]), format!("{card}, App.axaml"));
    assert_eq!(
        plan(&["Lib/Colors.axaml"]),
        format!("{card}, App.axaml + My Styles.axaml + Colors.axaml")
    );
    assert_eq!(plan(&["App/LoadedByCode.axaml"]), "build");
}

#[test]
fn avalonia_qualifies_the_namespaces_of_a_file_from_another_assembly() {
    let (units, _) = units(&avalonia_app(), Avalonia, "App/App.axaml", &["Lib/Colors.axaml"]);
    assert!(units.view.documents[2].text.contains("'clr-namespace:Lib;assembly=Lib'"));
}

#[test]
fn an_edited_file_must_parse() {
    let workspace = avalonia_app();
    let mut documents = workspace.documents(&["App/NotInTheBuild.axaml"]);
    let error = super::of(Avalonia).units(&mut documents, &workspace.path("App/App.axaml")).err();
    assert!(error.unwrap().message.contains("NotInTheBuild.axaml:1:"));
}

#[test]
fn wpf_sends_each_edit_alone_unless_only_a_build_can_apply_it() {
    let workspace = wpf_app();
    let plan = |view, edited| plan(&workspace, Wpf, view, &[edited]);
    assert_eq!(plan("App/Card.xaml", "App/Card.xaml"), "Card.xaml, Card.xaml");
    assert_eq!(
        plan("App/Card.xaml", "App/Themes/DarkTheme.xaml"),
        "Card.xaml, Themes/DarkTheme.xaml"
    );
    for edited in
        ["App/Icons.xaml", "Lib/Themes/Generic.xaml", "Lib/Knob.xaml", "Shared/Linked.xaml"]
    {
        assert_eq!(plan("App/Card.xaml", edited), "build", "{edited}");
    }
    assert_eq!(plan("Shared/Linked.xaml", "Shared/Linked.xaml"), "build");
}

#[test]
fn wpf_gets_the_class_apart_from_the_text() {
    let (units, _) = units(&wpf_app(), Wpf, "App/Card.xaml", &[]);
    let document = &units.view.documents[0];
    assert_eq!(document.class.as_deref(), Some("Card"));
    assert!(!document.text.contains("x:Class"));
}

#[test]
fn a_wpf_theme_is_the_dictionary_that_is_named_after_it() {
    let workspace = wpf_app();
    let address = |theme| super::of(Wpf).theme_address(&mut workspace.documents(&[]), theme);
    assert_eq!(
        address("DARK").unwrap(),
        "pack://application:,,,/App;component/Themes/DarkTheme.xaml"
    );
    assert_eq!(address("ark"), None);
}
