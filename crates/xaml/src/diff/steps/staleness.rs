//! Finds markup that has not been edited, and yet would now give another value.

use std::collections::BTreeSet;

use roxmltree::{Attribute, Node};
use xamine_protocol::Framework;

use crate::{
    diff::{
        Keys,
        keys::{keys_in, keys_used_by},
        model::{Member, Syntax},
        names::refers_to,
    },
    markup::XAML_NAMESPACE,
};

#[derive(Clone, Copy)]
pub(super) struct Staleness<'s> {
    pub keys: &'s Keys,
    pub names: &'s BTreeSet<String>,
    /// The type that bindings are compiled for has changed.
    pub has_new_data_type: bool,
    /// Other dictionaries are around the element, so any static resource may be another.
    pub has_new_scope: bool,
}

impl Staleness<'_> {
    /// Adds what holds for an element that lives on.
    pub fn within(self, old: Node, new: Node, framework: Framework) -> Self {
        let has_new_data_type =
            framework == Framework::Avalonia && type_sources(old) != type_sources(new);
        Self { has_new_data_type, ..self }
    }

    pub fn affects_member(&self, element: Node, member: &Member) -> bool {
        match member.syntax {
            Syntax::Attribute(attribute) => self.affects_attribute(element, attribute),
            _ => member.nodes.iter().any(|node| self.affects(*node)),
        }
    }

    pub fn affects(&self, value: Node) -> bool {
        value.descendants().any(|element| {
            keys_used_by(element).any(|key| self.has_new_scope || self.keys.contains(&key))
                || (self.has_new_data_type && element.tag_name().name().ends_with("Binding"))
                || element.attributes().any(|own| self.affects_attribute(element, own))
        })
    }

    fn affects_attribute(&self, element: Node, attribute: Attribute) -> bool {
        let value = attribute.value();
        keys_in(value).any(|key| self.has_new_scope || self.keys.contains(&key))
            || self.names.iter().any(|name| refers_to(element, attribute, name))
            || (self.has_new_data_type && value.starts_with('{') && value.contains("Binding"))
    }
}

/// Lists the attributes from which Avalonia infers the type of the bindings in an element.
fn type_sources<'a>(element: Node<'a, '_>) -> Vec<&'a str> {
    let directive =
        |name| element.ancestors().find_map(|above| above.attribute((XAML_NAMESPACE, name)));
    let untyped =
        element.ancestors().take_while(|above| !above.has_attribute((XAML_NAMESPACE, "DataType")));
    let contexts = untyped.filter_map(|above| above.attribute("DataContext"));
    let own =
        [directive("DataType"), directive("CompileBindings"), element.attribute("ItemsSource")];
    own.into_iter().flatten().chain(contexts).collect()
}
