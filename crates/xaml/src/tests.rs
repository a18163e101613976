use std::{fs, process::Command};

use proptest::prelude::*;
use xamine_base::Encoding;

use super::*;

const VIEW: &str = r##"<UserControl xmlns="https://github.com/avaloniaui" xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml" x:Class="My.View">
  <UserControl.Resources>
    <SolidColorBrush x:Key="Accent" Color="#0066FF" />
    <x:Double x:Key="Gap">4</x:Double>
    <LinearGradientBrush x:Key="Sky" />
  </UserControl.Resources>
  <StackPanel>
    <!-- café -->
    <Button Classes="a b" Tag='>' /><Button Width="{Binding W}">Go</Button>
    <Border x:Name="card"
            Margin="4">
      <Border.Background>
        <SolidColorBrush Color="Red" />
      </Border.Background>
    </Border>
    <DataTemplate><TextBlock/></DataTemplate>
  </StackPanel>
</UserControl>"##;

fn at(type_name: &str, line: u32, column: u32) -> Target {
    Target {
        type_name: type_name.into(),
        name: (type_name == "Border").then(|| "card".into()),
        position: Some((line, column)),
    }
}

fn set(target: Target, name: &str, value: &str) -> Edit {
    Edit::Property { target, name: name.into(), value: value.into(), needs_prefix: false }
}

fn redefine(key: &str, type_name: &str, value: Option<&str>) -> Edit {
    Edit::Redefine {
        line: None,
        key: key.into(),
        type_name: type_name.into(),
        value: value.map(Into::into),
    }
}

fn define(target: Target, type_name: &str, value: &str) -> Edit {
    Edit::Define { target, key: "New".into(), type_name: type_name.into(), value: value.into() }
}

fn all_kinds() -> Vec<Edit> {
    vec![
        set(at("Button", 9, 6), "Width", "90"),
        Edit::Class { target: at("Button", 9, 6), name: "a".into(), on: false },
        Edit::Class { target: at("Border", 10, 6), name: "hot".into(), on: true },
        set(at("Button", 9, 38), "Width", "Auto"),
        set(at("Button", 9, 38), "Content", "Stop & go"),
        set(at("Border", 10, 6), "Background", "Lime"),
        set(at("TextBlock", 16, 20), "Text", "{0} é"),
        set(at("View", 1, 2), "Padding", "2"),
        redefine("Accent", "IBrush", Some("Red")),
        redefine("Gap", "Double", Some("8")),
        redefine("Sky", "IBrush", Some("Blue")),
        define(at("View", 1, 2), "Thickness", "1,2"),
        define(at("Button", 9, 6), "Double", "3"),
    ]
}

#[test]
fn edits_keep_the_files_manner() {
    let edited = apply(VIEW, &all_kinds());
    insta::assert_snapshot!(edited.text, @r#"
    <UserControl xmlns="https://github.com/avaloniaui" xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml" x:Class="My.View" Padding="2">
      <UserControl.Resources>
        <SolidColorBrush x:Key="Accent" Color="Red" />
        <x:Double x:Key="Gap">8</x:Double>
        <SolidColorBrush x:Key="Sky" Color="Blue" />
        <Thickness x:Key="New">1,2</Thickness>
      </UserControl.Resources>
      <StackPanel>
        <!-- café -->
        <Button Classes="b" Tag='>' Width='90'>
          <Button.Resources>
            <s:Double xmlns:s="clr-namespace:System;assembly=mscorlib" x:Key="New">3</s:Double>
          </Button.Resources>
        </Button><Button Width="Auto">Stop &amp; go</Button>
        <Border x:Name="card"
                Margin="4"
                Classes="hot"
                Background="Lime">
        </Border>
        <DataTemplate><TextBlock Text="{}{0} &#xE9;"/></DataTemplate>
      </StackPanel>
    </UserControl>
    "#);
    let notes = edited.results.into_iter().flat_map(|result| match result {
        EditResult::Made(notes) => notes,
        EditResult::Skipped(reason) => panic!("{reason}"),
    });
    insta::assert_snapshot!(notes.collect::<Vec<_>>().join("\n"), @r#"
    it replaces {Binding W}
    it replaces <Border.Background>
    it is in a template, so the edit changes every element that this makes
    "#);
}

#[test]
fn a_removed_resource_takes_its_line() {
    assert_eq!(
        apply(VIEW, &[redefine("Gap", "Double", None)]).text,
        VIEW.replace("    <x:Double x:Key=\"Gap\">4</x:Double>\n", "")
    );
}

#[test]
fn an_edited_file_is_searched_by_name_alone() {
    let moved = |type_name| set(Target { position: None, ..at(type_name, 0, 0) }, "Margin", "9");
    let edited =
        apply(VIEW, &[moved("Border"), moved("TextBlock"), set(at("Button", 8, 6), "Width", "1")]);
    assert_eq!(edited.text, VIEW.replace("Margin=\"4\"", "Margin=\"9\""));
    assert!(matches!(
        edited.results[..],
        [EditResult::Made(_), EditResult::Skipped(_), EditResult::Skipped(_)]
    ));
}

#[test]
fn keys_have_positions() {
    assert_eq!(key_positions(VIEW)[1], ("Gap".to_owned(), 4, 6));
}

#[test]
fn git_applies_a_patch_in_every_encoding() {
    let folder = std::env::temp_dir().join(format!("xamine-patch-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();

    for encoding in [Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Le, Encoding::Utf16Be] {
        for line_end in ["\n", "\r\n"] {
            let old = encoding.encode(&VIEW.replace('\n', line_end));
            let (text, found) = Encoding::decode(&old).unwrap();
            let new = found.encode(&apply(&text, &all_kinds()).text);
            assert_eq!(
                new,
                encoding.encode(&apply(VIEW, &all_kinds()).text.replace('\n', line_end))
            );
            fs::write(folder.join("My Vüe.xaml"), &old).unwrap();
            fs::write(folder.join("patch"), patch("My Vüe.xaml", &old, &new)).unwrap();
            let git = Command::new("git")
                .args(["-c", "core.autocrlf=false", "apply", "patch"])
                .current_dir(&folder)
                .output()
                .expect("git is installed");
            assert!(git.status.success(), "{encoding:?}: {}", String::from_utf8_lossy(&git.stderr));
            assert_eq!(fs::read(folder.join("My Vüe.xaml")).unwrap(), new, "{encoding:?}");
        }
    }
    fs::remove_dir_all(folder).unwrap();
}

proptest! {
    #[test]
    fn any_value_stays_a_value(value in "(\\PC|[<>&\"'{}\n\t]){0,8}", name in "Tag|Width|Background") {
        for (target, tag) in [(at("Button", 9, 6), "Button"), (at("Border", 10, 6), "Border")] {
            let text = apply(VIEW, &[set(target, &name, &value)]).text;
            let document = roxmltree::Document::parse(&text).unwrap();
            let written = document.descendants().find(|node| node.has_tag_name(tag)).unwrap().attribute(name.as_str()).unwrap();
            prop_assert_eq!(written.strip_prefix("{}").unwrap_or(written), value.as_str());
        }
    }

    #[test]
    fn any_edits_in_any_order_leave_well_formed_xml(edits in prop::sample::subsequence(all_kinds(), 0..=13).prop_shuffle(), cut in 0..VIEW.len() * 4) {
        let text = VIEW.get(..cut).unwrap_or(VIEW);
        let edited = apply(text, &edits).text;
        prop_assert!(if text == VIEW { roxmltree::Document::parse(&edited).is_ok() } else { edited == text }, "{}", edited);
    }
}

#[test]
fn an_edit_that_could_break_the_file_is_not_made() {
    let within = |body: &str| VIEW.replace("<!-- café -->", body);
    let text = within("<ComboBox><ComboBoxItem /></ComboBox>");
    let edited = apply(&text, &[set(at("ComboBox", 8, 6), "Text", "hi")]).text;
    assert!(edited.contains("<ComboBox Text=\"hi\"><ComboBoxItem />"), "{edited}");

    let twice = within("<Color x:Key=\"Accent\">Red</Color>");
    assert_eq!(apply(&twice, &[redefine("Accent", "Brush", Some("Lime"))]).text, twice);
    assert_eq!(apply(VIEW, &[redefine("Accent", "Brush", Some("{x:Null}"))]).text, VIEW);
    let define = || Edit::Define {
        target: at("Border", 10, 6),
        key: "Own".into(),
        type_name: "Brush".into(),
        value: "Red".into(),
    };
    assert_eq!(apply(VIEW, &[define(), define()]).text.matches("\"Own\"").count(), 1);
}
