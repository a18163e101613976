use proptest::prelude::*;

use crate::*;

fn avalonia(attributes: &str, body: &str) -> String {
    format!(
        "<UserControl xmlns='https://github.com/avaloniaui' xmlns:x='http://schemas.microsoft.com/winfx/2006/xaml' \
         xmlns:d='http://schemas.microsoft.com/expression/blend/2008' xmlns:m='clr-namespace:App.Models' {attributes}>\n{body}\n</UserControl>"
    )
}

fn wpf(attributes: &str, body: &str) -> String {
    avalonia(attributes, body).replace(
        "https://github.com/avaloniaui",
        "http://schemas.microsoft.com/winfx/2006/xaml/presentation",
    )
}

#[test]
fn only_bindings_that_are_surely_of_the_declared_type_are_checked() {
    let body = "<TextBlock x:Name='a' Text='{Binding Path=One.Two, Mode=OneWay}' Tag='{Binding #b.Text}' IsVisible='{Binding !Three}' />
        <Border DataContext='{Binding Part}'><TextBlock Text='{Binding OfPart}' /></Border>
        <DataTemplate><TextBlock Text='{Binding Unknown}' /></DataTemplate>
        <DataTemplate DataType='{x:Type m:Row}'><TextBlock Text='{Binding OfRow}' Tag='{Binding Width, ElementName=a}' /></DataTemplate>";
    let facts = ViewFacts::of(&avalonia(
        "x:DataType='m:Page' d:DesignWidth='300' Design.Height='200'",
        body,
    ))
    .unwrap();
    let found: Vec<_> = facts
        .bindings
        .iter()
        .map(|binding| {
            format!(
                "{} {} {}:{}",
                binding.type_name, binding.path, binding.location.element, binding.location.line
            )
        })
        .collect();
    assert_eq!(
        found,
        [
            "App.Models.Page One.Two TextBlock #a:2",
            "App.Models.Page Three TextBlock #a:2",
            "App.Models.Row OfRow TextBlock:5"
        ]
    );
    assert_eq!(
        (facts.design_width, facts.design_height, facts.framework),
        (Some(300.0), Some(200.0), xamine_protocol::Framework::Avalonia)
    );
}

#[test]
fn design_data_of_wpf_becomes_an_element() {
    let markup = |attributes: &str, body: &str| wpf::design_markup(&wpf(attributes, body));
    for (markup, part) in [
        (
            markup(
                "d:DataContext='{d:DesignInstance Type={x:Type m:Page}, IsDesignTimeCreatable=True}'",
                "",
            ),
            "{ownx:Type m:Page}",
        ),
        (
            markup("d:DataContext='{x:Static m:Page.Sample}'", ""),
            "DataContext=\"{x:Static m:Page.Sample}\"",
        ),
        (
            markup("", "<d:UserControl.DataContext><m:Page A='1' /></d:UserControl.DataContext>"),
            "DataContext><m:Page A='1' /></own:",
        ),
    ] {
        assert!(
            markup
                .as_ref()
                .is_some_and(|markup| markup.contains(part) && ViewFacts::of(markup).is_ok()),
            "{markup:?}"
        );
    }
    let declared = wpf("d:DataContext='{d:DesignInstance m:Page}'", "");
    assert_eq!(wpf::design_markup(&declared), None);
    assert_eq!(ViewFacts::of(&declared).unwrap().data_type.as_deref(), Some("App.Models.Page"));
}

#[test]
fn a_syntax_error_has_its_place() {
    let error = ViewFacts::of(&avalonia("", "  <Border></Panel>")).unwrap_err();
    assert_eq!(
        (error.line, error.column, error.message.as_str()),
        (2, 11, "expected 'Border' tag, not 'Panel'")
    );
}

proptest! {
    #[test]
    fn taking_out_keeps_every_place(gap in "( |\r\n|\n){1,3}", name in "[a-cé]{1,4}") {
        let body = format!("<Border{gap}Tag='{{Binding {name},{gap}Converter={{StaticResource{gap}K}}}}' x:FieldModifier='public' Width='{{StaticResource KK}}' />");
        let text = wpf("x:Class='App.View'", &body);
        let uses = uses_of(&text, "K");
        let loose = wpf::without_class_directives(&without_uses(&text, &uses));
        prop_assert!(matches!(&uses[..], [only] if only.is_converter && only.location.property == "Tag"), "{:?}", uses);
        prop_assert!(!loose.contains("Tag") && !loose.contains("Modifier") && ViewFacts::of(&loose).unwrap().class.is_none());
        prop_assert_eq!(&uses_of(&loose, "KK")[0].location, &uses_of(&text, "KK")[0].location);
    }

    #[test]
    fn any_attribute_is_read_without_a_panic(value in "(\\{|\\}|Binding|d:DesignInstance|Type|=|,| |m:|é|\\.){0,8}") {
        let text = wpf(&format!("d:DataContext='{value}' x:DataType='{value}' Tag='{value}'"), "");
        prop_assert!(ViewFacts::of(&text).is_ok());
        prop_assert!(wpf::design_markup(&text).is_none_or(|markup| ViewFacts::of(&markup).is_ok()));
    }
}
