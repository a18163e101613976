//! Finds and removes the uses of `{StaticResource}`, so that a view loads without a missing one.

use std::ops::Range;

use itertools::Itertools;
use roxmltree::Document;

use crate::{
    markup::{AttributeLocation, blanked, key_of},
    resources::key_positions,
};

#[derive(Debug)]
pub struct ResourceUse {
    pub location: AttributeLocation,
    pub is_converter: bool,
    /// The text to remove with this use.
    range: Range<usize>,
}

/// Returns the attributes that use `{StaticResource key}`.
pub fn uses_of(text: &str, key: &str) -> Vec<ResourceUse> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let extension = format!("{{StaticResource{key}}}");
    let mut uses = Vec::new();
    for element in document.descendants() {
        for attribute in element.attributes() {
            let value =
                attribute.value().replace(char::is_whitespace, "").replace("ResourceKey=", "");
            let Some((before, _)) = value.split_once(&extension) else { continue };
            // A setter without a value is an error too, so the whole setter has to go.
            let is_setter = element.tag_name().name() == "Setter";
            uses.push(ResourceUse {
                location: AttributeLocation::of(element, attribute),
                is_converter: before.ends_with("Converter=") || attribute.name() == "Converter",
                range: if is_setter { element.range() } else { attribute.range() },
            });
        }
    }
    uses
}

/// Blanks out uses that were found in `text`. Everything else keeps its line and column.
pub fn without_uses(text: &str, uses: &[ResourceUse]) -> String {
    blanked(text, uses.iter().map(|found| found.range.clone()))
}

/// Returns the keys of the resources of this type. The type's name may include its namespace.
pub fn keys_of_type(text: &str, type_name: &str) -> Vec<String> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let tag = type_name.rsplit('.').next().unwrap_or_default().trim_start_matches("Immutable");
    let entries = document.descendants().filter(|entry| entry.tag_name().name() == tag);
    entries.filter_map(key_of).map(str::to_owned).collect()
}

/// Returns the keys that `{StaticResource}` names and that the file does not define.
pub fn undefined_keys(text: &str) -> Vec<String> {
    let defined = key_positions(text);
    text.split("{StaticResource ")
        .skip(1)
        .filter_map(|rest| rest.split_once('}'))
        .map(|(key, _)| key.trim().trim_start_matches("ResourceKey="))
        .filter(|key| !key.contains('{') && !defined.iter().any(|(other, ..)| other == key))
        .map(str::to_owned)
        .sorted()
        .dedup()
        .collect()
}
