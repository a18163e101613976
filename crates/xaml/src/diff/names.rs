//! The names of a view's elements, and the markup that refers to them.

use roxmltree::{Attribute, Document, Node};
use xamine_base::text::has_word;
use xamine_protocol::XamlName;

use super::schema::tag_type;
use crate::markup::XAML_NAMESPACE;

#[derive(Debug, Clone, PartialEq)]
pub struct NamedElement {
    pub name: String,
    pub type_name: XamlName,
    pub line: u32,
}

/// Lists the elements that get a field in the view's class.
pub fn named_elements(text: &str) -> Vec<NamedElement> {
    let Ok(document) = Document::parse(text) else { return Vec::new() };
    let named = |element: Node| {
        Some(NamedElement {
            name: name_in_view(element)?.to_owned(),
            type_name: tag_type(element),
            line: document.text_pos_at(element.range().start).row,
        })
    };
    document.descendants().filter_map(named).collect()
}

/// Returns the type that the view's class derives from.
pub fn root_type(text: &str) -> Option<XamlName> {
    Document::parse(text).ok().map(|document| tag_type(document.root_element()))
}

/// Returns the first line at which the markup may name one of the app's own types or members.
pub fn line_naming(text: &str, name: &str) -> Option<u32> {
    let document = Document::parse(text).ok()?;
    let names_it = |element: &Node| {
        let is_own =
            |namespace: Option<&str>| namespace.is_some_and(|uri| !uri.starts_with("http"));
        let tag = element.tag_name();
        let is_in = |own: Attribute| {
            let is_code =
                own.value().starts_with('{') || own.value() == name || own.name() == "Path";
            (is_code && has_word(own.value(), name))
                || (is_own(own.namespace().or(tag.namespace())) && has_word(own.name(), name))
        };
        (is_own(tag.namespace()) && has_word(tag.name(), name)) || element.attributes().any(is_in)
    };
    document
        .descendants()
        .find(names_it)
        .map(|element| document.text_pos_at(element.range().start).row)
}

pub(super) fn name_of<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    element.attributes().find(|own| is_name(*own)).map(|own| own.value())
}

pub(super) fn is_name(attribute: Attribute) -> bool {
    attribute.name() == "Name" && matches!(attribute.namespace(), None | Some(XAML_NAMESPACE))
}

/// Returns the element's name, unless a template, a style or a dictionary keeps it out of the view's scope.
pub(super) fn name_in_view<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let has_own_scope = |above: Node| {
        let tag = above.tag_name().name();
        tag.ends_with("Template")
            || tag.ends_with(".Resources")
            || matches!(tag, "Style" | "ControlTheme" | "ResourceDictionary")
    };
    let is_reference = element.has_tag_name((XAML_NAMESPACE, "Reference"));
    name_of(element).filter(|_| !is_reference && !element.ancestors().skip(1).any(has_own_scope))
}

/// Returns whether the attribute may look up an element of this name.
pub(super) fn refers_to(element: Node, attribute: Attribute, name: &str) -> bool {
    let (own, value) = (attribute.name(), attribute.value());
    if value.starts_with('{') {
        return ["#", "ElementName", "Reference"].iter().any(|mark| value.contains(mark))
            && has_word(value, name);
    }
    let takes_name = own == "ElementName"
        || own.ends_with("Target")
        || own.starts_with("RelativePanel.")
        || element.has_tag_name((XAML_NAMESPACE, "Reference"));
    (takes_name && value == name) || (own == "Path" && value.contains('#') && has_word(value, name))
}
