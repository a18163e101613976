//! Prepares a file for Avalonia's run-time compiler.

use roxmltree::Document;

/// Adds the assembly to each local namespace, so that the file compiles with one of another assembly.
pub fn with_own_assembly(text: &str, assembly: &str) -> String {
    let mut result = text.to_owned();
    let Ok(document) = Document::parse(text) else { return result };
    for uri in document.root_element().namespaces().map(|namespace| namespace.uri()) {
        if uri.starts_with("clr-namespace:") && !uri.contains(';') {
            for quote in ['"', '\''] {
                let qualified = format!("{quote}{uri};assembly={assembly}{quote}");
                result = result.replace(&format!("{quote}{uri}{quote}"), &qualified);
            }
        }
    }
    result
}
