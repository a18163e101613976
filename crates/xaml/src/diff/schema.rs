//! What the names in a document stand for, as the running app has told it.

use std::collections::HashMap;

use itertools::Itertools;
use roxmltree::{Attribute, Document, Node};
use xamine_protocol::{
    DescribeXamlCall, MemberKind, MemberName, XamlFacts, XamlMemberFact, XamlName, XamlTypeFact,
};

use crate::markup::{DESIGN_NAMESPACE, XAML_NAMESPACE};

pub(super) const COMPATIBILITY_NAMESPACE: &str =
    "http://schemas.openxmlformats.org/markup-compatibility/2006";

#[derive(Default)]
pub struct Schema {
    types: HashMap<XamlName, XamlTypeFact>,
    members: HashMap<MemberName, XamlMemberFact>,
}

impl Schema {
    /// Lists the types and members that the texts name. A text that does not parse names none.
    pub fn questions(assembly: &str, texts: &[&str]) -> DescribeXamlCall {
        let (mut types, mut members) = (Vec::new(), Vec::new());
        for document in texts.iter().filter_map(|text| Document::parse(text).ok()) {
            types.push(tag_type(document.root_element()));
            for element in document.descendants().filter(Node::is_element) {
                if let Some(member) = property_of(element) {
                    members.push(member);
                    continue;
                }
                types.push(type_of(element));
                members.extend(element.attributes().filter_map(|own| member_of(element, own)));
            }
        }
        DescribeXamlCall {
            assembly: assembly.to_owned(),
            types: types.into_iter().unique().collect(),
            members: members.into_iter().unique().collect(),
        }
    }

    pub fn new(questions: DescribeXamlCall, answers: XamlFacts) -> Self {
        Self {
            types: questions.types.into_iter().zip(answers.types).collect(),
            members: questions.members.into_iter().zip(answers.members).collect(),
        }
    }

    pub fn type_fact(&self, name: &XamlName) -> XamlTypeFact {
        self.types.get(name).cloned().unwrap_or_default()
    }

    /// Lists the methods that a text names as handlers.
    pub fn handlers_in(&self, text: &str) -> Vec<String> {
        let Ok(document) = Document::parse(text) else { return Vec::new() };
        let attributes = document
            .descendants()
            .flat_map(|element| element.attributes().map(move |own| (element, own)));
        let handlers = attributes.filter(|(element, own)| {
            let is_event = member_of(*element, *own)
                .is_some_and(|member| self.member_fact(&member).kind == MemberKind::Event);
            is_event || (element.has_tag_name("EventSetter") && own.name() == "Handler")
        });
        handlers.map(|(_, own)| own.value().trim().to_owned()).unique().collect()
    }

    pub(super) fn member_fact(&self, name: &MemberName) -> XamlMemberFact {
        self.members.get(name).copied().unwrap_or_default()
    }
}

pub(super) fn tag_type(element: Node) -> XamlName {
    let tag = element.tag_name();
    xaml_name(tag.namespace(), tag.name())
}

/// The root of a document with a class is an object of that class.
pub(super) fn type_of(element: Node) -> XamlName {
    let Some(class) = element.attribute((XAML_NAMESPACE, "Class")).map(str::trim) else {
        return tag_type(element);
    };
    let (namespace, name) = class.rsplit_once('.').unwrap_or(("", class));
    xaml_name(Some(&format!("clr-namespace:{namespace}")), name)
}

/// Returns the member that an element such as `<Button.Content>` sets.
pub(super) fn property_of(element: Node) -> Option<MemberName> {
    let tag = element.tag_name();
    let (owner, name) = tag.name().split_once('.')?;
    Some(MemberName { owner: xaml_name(tag.namespace(), owner), name: name.to_owned() })
}

/// Returns `None` for a directive, and for an attribute that only a designer reads.
pub(super) fn member_of(element: Node, attribute: Attribute) -> Option<MemberName> {
    if is_ignored_attribute(element, attribute) || attribute.namespace() == Some(XAML_NAMESPACE) {
        return None;
    }
    match attribute.name().split_once('.') {
        Some((owner, name)) => {
            let namespace = attribute.namespace().or(element.default_namespace());
            Some(MemberName { owner: xaml_name(namespace, owner), name: name.to_owned() })
        }
        None if attribute
            .namespace()
            .is_some_and(|own| Some(own) != element.tag_name().namespace()) =>
        {
            None
        }
        None => Some(MemberName { owner: type_of(element), name: attribute.name().to_owned() }),
    }
}

pub(super) fn is_ignored_attribute(element: Node, attribute: Attribute) -> bool {
    let is_for_tools = attribute.namespace() == Some(XAML_NAMESPACE)
        && matches!(attribute.name(), "Uid" | "FieldModifier" | "ClassModifier");
    is_for_tools || is_ignored(element, attribute.namespace(), attribute.name())
}

pub(super) fn is_ignored_element(element: Node) -> bool {
    is_ignored(element, element.tag_name().namespace(), element.tag_name().name())
}

fn is_ignored(element: Node, namespace: Option<&str>, name: &str) -> bool {
    let is_ignorable = |namespace| {
        let root = element.document().root_element();
        let prefixes = root.attribute((COMPATIBILITY_NAMESPACE, "Ignorable")).unwrap_or_default();
        prefixes
            .split_whitespace()
            .any(|own| root.lookup_namespace_uri(Some(own)) == Some(namespace))
    };
    name.starts_with("Design.")
        || namespace.is_some_and(|namespace| {
            [DESIGN_NAMESPACE, COMPATIBILITY_NAMESPACE].contains(&namespace)
                || is_ignorable(namespace)
        })
}

fn xaml_name(namespace: Option<&str>, name: &str) -> XamlName {
    XamlName { xml_namespace: namespace.unwrap_or_default().to_owned(), name: name.to_owned() }
}
