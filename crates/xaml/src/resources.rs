//! Entries of resource dictionaries.

use roxmltree::{Document, Node};

use crate::markup::{Markup, Splice, XAML_NAMESPACE, escaped, key_of, parse};

const NULL: &str = "{x:Null}";
const NO_NULL: &str = "a resource cannot be written as null";

/// Returns each entry's key, line and column. WPF records no position for a colour, number or text.
pub fn key_positions(text: &str) -> Vec<(String, u32, u32)> {
    let Ok(document) = parse(text) else { return Vec::new() };
    let position = |node: Node| {
        let key = key_of(node)?.to_owned();
        let at = document.text_pos_at(node.range().start);
        Some((key, at.row, at.col + 1))
    };
    document.descendants().filter_map(position).collect()
}

pub(crate) fn find<'a, 'i>(
    document: &'a Document<'i>,
    key: &str,
    line: Option<u32>,
) -> Result<Node<'a, 'i>, String> {
    let entries = document.descendants().filter(|node| key_of(*node) == Some(key));
    if line.is_none() && entries.clone().count() > 1 {
        return Err(format!(
            "the file was edited after the build, and defines {key} more than once"
        ));
    }
    let nearest = entries.min_by_key(|node| {
        let row = document.text_pos_at(node.range().start).row;
        line.map(|line| (row < line, row.abs_diff(line)))
    });
    nearest.ok_or_else(|| format!("the file has no x:Key {key}"))
}

pub(crate) fn redefine(
    entry: Node,
    key: &str,
    type_name: &str,
    value: &str,
) -> Result<Splice, String> {
    let is_only_text = entry.has_children() && entry.children().all(|child| child.is_text());
    let is_plain_brush =
        entry.tag_name().name() == "SolidColorBrush" && entry.own_attribute("Opacity").is_none();
    match entry.inside() {
        _ if value == NULL => Err(NO_NULL.to_owned()),
        _ if is_plain_brush && entry.own_attribute("Color").is_some() => {
            Ok(entry.with_attribute("Color", &escaped(value)))
        }
        Some(inside) if is_only_text && (is_plain_brush || !type_name.ends_with("Brush")) => {
            Ok((inside, escaped(value)))
        }
        _ => Ok((
            entry.range(),
            written(entry.parent_element().unwrap_or(entry), key, type_name, value)?,
        )),
    }
}

pub(crate) fn define(
    owner: Node,
    key: &str,
    type_name: &str,
    value: &str,
) -> Result<Splice, String> {
    if value == NULL {
        return Err(NO_NULL.to_owned());
    }
    let entry = written(owner, key, type_name, value)?;
    let Some(resources) = owner.property_element("Resources") else {
        let tag = format!("{}.Resources", owner.tag());
        let indented = format!("{}{entry}", owner.indent_step());
        return Ok(owner.with_child(&[format!("<{tag}>"), indented, format!("</{tag}>")], true));
    };
    let wrapper = resources
        .children()
        .find(|child| child.tag_name().name() == "ResourceDictionary" && key_of(*child).is_none());
    let dictionary = wrapper.unwrap_or(resources);
    // Rows of one template share their dictionary in the file.
    if let Some(known) = dictionary.children().find(|child| key_of(*child) == Some(key)) {
        return redefine(known, key, type_name, value);
    }
    if wrapper.is_some_and(|wrapper| wrapper.has_attribute("Source")) {
        return Err("its resources are in another file".to_owned());
    }
    Ok(dictionary.with_child(&[entry], false))
}

fn written(parent: Node, key: &str, type_name: &str, value: &str) -> Result<String, String> {
    let (key, value) = (escaped(key), escaped(value));
    let key = match parent.lookup_prefix(XAML_NAMESPACE) {
        Some(prefix) => format!("{prefix}:Key=\"{key}\""),
        None => format!("xmlns:x=\"{XAML_NAMESPACE}\" x:Key=\"{key}\""),
    };
    match type_name {
        "Brush" | "IBrush" => Ok(format!("<SolidColorBrush {key} Color=\"{value}\" />")),
        "Color" | "CornerRadius" | "FontStyle" | "FontWeight" | "GridLength" | "Point" | "Rect"
        | "Size" | "Thickness" => Ok(format!("<{type_name} {key}>{value}</{type_name}>")),
        // This is the only spelling that both frameworks accept.
        "Boolean" | "Decimal" | "Double" | "Int32" | "Int64" | "Single" | "String" => Ok(format!(
            "<s:{type_name} xmlns:s=\"clr-namespace:System;assembly=mscorlib\" {key}>{value}</s:{type_name}>"
        )),
        _ => Err(format!("the namespace of {type_name} is not known")),
    }
}
