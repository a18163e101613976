//! Finds the bindings whose data type is declared in the file.

use roxmltree::{Attribute, Node};

use crate::markup::{AttributeLocation, DESIGN_NAMESPACE, Markup, XAML_NAMESPACE};

/// An element whose tag ends with one of these gives its children another data context.
#[rustfmt::skip]
const SCOPE_TAGS: [&str; 10] =
    ["Template", "Style", "Styles", "Theme", "Column", "Columns", "Resources", "Menu", "Flyout", "Tip"];

/// A binding that has a plain path and a declared data type.
#[derive(Debug)]
pub struct TypedBinding {
    pub location: AttributeLocation,
    pub type_name: String,
    pub path: String,
}

pub(crate) fn typed_bindings(element: Node) -> Vec<TypedBinding> {
    let binding = |attribute| {
        let path = plain_path(attribute)?.to_owned();
        let type_name = type_in_scope(element)?;
        Some(TypedBinding { location: AttributeLocation::of(element, attribute), type_name, path })
    };
    element.attributes().filter_map(binding).collect()
}

/// Returns the full name of the data type that this element itself declares.
pub(crate) fn declared_type(element: Node) -> Option<String> {
    let mut attribute = element.attribute((XAML_NAMESPACE, "DataType"));
    if element.tag_name().name().ends_with("Template") {
        attribute = attribute.or(element.attribute("DataType"));
    }
    let written = attribute.map(type_name).or(design_instance(element))?;
    let (prefix, name) = match written.split_once(':') {
        Some((prefix, name)) => (Some(prefix), name),
        None => (None, written),
    };
    let uri = element.lookup_namespace_uri(prefix)?;
    let namespace =
        uri.strip_prefix("using:").or(uri.strip_prefix("clr-namespace:"))?.split(';').next()?;
    Some(format!("{namespace}.{name}"))
}

/// Returns the type in `d:DataContext="{d:DesignInstance vm:Order}"`.
pub(crate) fn design_instance<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let text = element.attribute((DESIGN_NAMESPACE, "DataContext"))?;
    if !text.contains("DesignInstance") {
        return None;
    }
    argument(text, "Type").map(type_name)
}

/// Returns the path of a binding to the data context, if it consists only of member names.
fn plain_path<'a>(attribute: Attribute<'a, '_>) -> Option<&'a str> {
    let text = attribute.value();
    let is_binding = text.starts_with("{Binding ") || text.starts_with("{ReflectionBinding ");
    let has_other_source =
        ["Source", "ElementName", "XPath"].iter().any(|word| text.contains(word))
            || ["DataContext", "Binding"].iter().any(|end| attribute.name().ends_with(end));
    if !is_binding || has_other_source || attribute.namespace() == Some(DESIGN_NAMESPACE) {
        return None;
    }
    let path = argument(text, "Path")?.trim_start_matches('!');
    let is_name =
        |step: &str| !step.is_empty() && step.chars().all(|c| c.is_alphanumeric() || c == '_');
    path.split('.').all(is_name).then_some(path)
}

fn type_in_scope(element: Node) -> Option<String> {
    for ancestor in element.ancestors().filter(Node::is_element) {
        if let Some(declared) = declared_type(ancestor) {
            return Some(declared);
        }
        if SCOPE_TAGS.iter().any(|end| ancestor.tag_name().name().ends_with(end))
            || ancestor.has_attribute("DataContext")
            || ancestor.property_element("DataContext").is_some()
        {
            break;
        }
    }
    None
}

/// Returns `vm:Order`, also when it is written as `{x:Type vm:Order}`.
fn type_name(text: &str) -> &str {
    argument(text, "TypeName").unwrap_or(text.trim())
}

/// Returns the markup extension's argument of this name, or else its positional argument.
fn argument<'t>(extension: &'t str, name: &str) -> Option<&'t str> {
    let inside = extension.trim().strip_prefix('{')?.strip_suffix('}')?.trim();
    let (_, arguments) = inside.split_once(char::is_whitespace)?;
    let named = arguments
        .split(',')
        .filter_map(|part| part.split_once('='))
        .find(|(key, _)| key.trim() == name);
    let positional = arguments.split(',').next().filter(|first| !first.contains('='));
    named.map(|(_, value)| value).or(positional).map(str::trim)
}
