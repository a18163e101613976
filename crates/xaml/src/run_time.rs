//! A file's text as a preview gives it to the framework. All else stays on its line and in its column.

use std::ops::Range;

use roxmltree::Document;

use crate::{
    markup::XAML_NAMESPACE,
    view::{Spot, spot_of},
};

/// WPF's run-time reader refuses what is meant for its code generator.
pub fn without_class_directives(text: &str) -> String {
    let Ok(document) = Document::parse(text) else { return text.to_owned() };
    let attributes = document.descendants().flat_map(|element| element.attributes());
    let directives = attributes.filter(|own| {
        own.namespace() == Some(XAML_NAMESPACE)
            && ["Class", "ClassModifier", "FieldModifier", "Subclass"].contains(&own.name())
    });
    blanked(text, directives.map(|directive| directive.range()))
}

/// For a file that is compiled together with one of another assembly.
pub fn with_own_assembly(text: &str, assembly: &str) -> String {
    let Ok(document) = Document::parse(text) else { return text.to_owned() };
    let local = document
        .root_element()
        .namespaces()
        .map(|namespace| namespace.uri())
        .filter(|address| address.starts_with("clr-namespace:") && !address.contains(';'));
    local.fold(text.to_owned(), |text, address| {
        ['"', '\''].iter().fold(text, |text, quote| {
            text.replace(
                &format!("{quote}{address}{quote}"),
                &format!("{quote}{address};assembly={assembly}{quote}"),
            )
        })
    })
}

/// The text without the attributes that use `{StaticResource key}`, each of those, and whether it is for a converter.
pub fn without_uses_of(
    text: &str,
    key: &str,
    only_as_converter: bool,
) -> (String, Vec<(Spot, bool)>) {
    let Ok(document) = Document::parse(text) else { return (text.to_owned(), Vec::new()) };
    let (mut ranges, mut uses) = (Vec::new(), Vec::new());
    for element in document.descendants() {
        for attribute in element.attributes() {
            let value =
                attribute.value().replace(char::is_whitespace, "").replace("ResourceKey=", "");
            let before =
                value.split_once(&format!("{{StaticResource{key}}}")).map(|(before, _)| before);
            let is_converter = before.is_some_and(|before| {
                before.ends_with("Converter=") || attribute.name() == "Converter"
            });
            if before.is_some() && (is_converter || !only_as_converter) {
                // A setter with no value is an error of its own.
                ranges.push(if element.tag_name().name() == "Setter" {
                    element.range()
                } else {
                    attribute.range()
                });
                uses.push((spot_of(element, &attribute), is_converter));
            }
        }
    }
    (blanked(text, ranges.into_iter()), uses)
}

/// The keys of the resources that are written as this type, whose name may have its namespace.
pub fn keys_of_type(text: &str, type_name: &str) -> Vec<String> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let plain = type_name.rsplit('.').next().unwrap_or_default().trim_start_matches("Immutable");
    let entries = document.descendants().filter(|entry| entry.tag_name().name() == plain);
    entries
        .filter_map(|entry| entry.attribute((XAML_NAMESPACE, "Key")))
        .map(str::to_owned)
        .collect()
}

fn blanked(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let ranges: Vec<_> = ranges.collect();
    let shown = |(at, c): (usize, char)| {
        if c != '\n' && c != '\r' && ranges.iter().any(|range| range.contains(&at)) {
            ' '
        } else {
            c
        }
    };
    text.char_indices().map(shown).collect()
}

/// The keys that `{StaticResource}` names and that the file does not define.
pub fn foreign_keys(text: &str) -> Vec<String> {
    let own = crate::key_positions(text);
    let used = text
        .split("{StaticResource ")
        .skip(1)
        .filter_map(|rest| rest.split_once('}'))
        .map(|(key, _)| key.trim().trim_start_matches("ResourceKey="));
    let foreign =
        used.filter(|key| !key.contains('{') && !own.iter().any(|(defined, ..)| defined == key));
    foreign.collect::<std::collections::BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}
