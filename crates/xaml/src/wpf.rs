//! Prepares a file for WPF's run-time reader, which understands less than WPF's build.

use roxmltree::{Document, Node};

use crate::{
    bindings::design_instance,
    markup::{DESIGN_NAMESPACE, Markup, XAML_NAMESPACE, blanked, escaped},
};

pub(crate) const NAMESPACE: &str = "http://schemas.microsoft.com/winfx/2006/xaml/presentation";
pub(crate) const CLASS_DIRECTIVES: [&str; 4] =
    ["Class", "ClassModifier", "FieldModifier", "Subclass"];

pub const WHY_BUILD: &str = "only a build reads x:Code, x:Shared and x:TypeArguments";

/// Returns whether the file uses something that only the build understands.
pub fn needs_build(text: &str) -> bool {
    let Ok(document) = Document::parse(text) else { return false };
    document.descendants().any(|element| {
        element.has_tag_name((XAML_NAMESPACE, "Code"))
            || element.has_attribute((XAML_NAMESPACE, "Shared"))
            || element.has_attribute((XAML_NAMESPACE, "TypeArguments"))
    })
}

/// Blanks out the attributes for the code generator, which the run-time reader refuses.
pub fn without_class_directives(text: &str) -> String {
    let Ok(document) = Document::parse(text) else { return text.to_owned() };
    let attributes = document.descendants().flat_map(|element| element.attributes());
    let directives = attributes.filter(|attribute| {
        attribute.namespace() == Some(XAML_NAMESPACE)
            && CLASS_DIRECTIVES.contains(&attribute.name())
    });
    blanked(text, directives.map(|directive| directive.range()))
}

/// Returns an element whose `DataContext` is the view's design data, since the reader ignores `d:`.
pub fn design_markup(text: &str) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let root = document.root_element();
    let content = design_data(root)?;
    let mut namespaces = format!(" xmlns:own=\"{NAMESPACE}\" xmlns:ownx=\"{XAML_NAMESPACE}\"");
    for namespace in root.namespaces().filter(|namespace| namespace.name() != Some("xml")) {
        let prefix = namespace.name().map(|name| format!(":{name}")).unwrap_or_default();
        namespaces += &format!(" xmlns{prefix}=\"{}\"", escaped(namespace.uri()));
    }
    Some(format!("<own:FrameworkElement{namespaces}{content}</own:FrameworkElement>"))
}

/// Returns the end of that element's start tag, and its content.
fn design_data(root: Node) -> Option<String> {
    let Some(attribute) = root.attribute((DESIGN_NAMESPACE, "DataContext")) else {
        let property = root.children().find(|child| {
            child.tag_name().namespace() == Some(DESIGN_NAMESPACE)
                && child.tag_name().name().ends_with(".DataContext")
        })?;
        let value = &root.source()[property.first_element_child()?.range()];
        let tag = "own:FrameworkElement.DataContext";
        return Some(format!("><{tag}>{value}</{tag}>"));
    };
    // Without this flag, the view's author does not expect the constructor to run.
    let is_creatable =
        attribute.to_lowercase().replace(' ', "").contains("isdesigntimecreatable=true");
    let value = match design_instance(root) {
        Some(type_name) if is_creatable => format!("{{ownx:Type {type_name}}}"),
        None if !attribute.contains(":DesignData") => attribute.to_owned(),
        _ => return None,
    };
    Some(format!(" DataContext=\"{}\">", escaped(&value)))
}
