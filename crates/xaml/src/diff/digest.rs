//! A number for each XML node that changes with its meaning, and not with its formatting.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use roxmltree::{Attribute, Document, NS_XML_URI, Node};

use super::schema::{is_ignored_attribute, is_ignored_element};

/// A space between two children of these is drawn.
const TEXT_HOLDERS: [&str; 9] = [
    "TextBlock",
    "SelectableTextBlock",
    "Inlines",
    "Paragraph",
    "Span",
    "Bold",
    "Italic",
    "Underline",
    "Hyperlink",
];

pub(super) struct Digests(Vec<u64>);

impl Digests {
    pub fn new(document: &Document) -> Self {
        let nodes = document.descendants().collect_vec();
        let mut digests = Self(vec![0; nodes.len()]);
        // Each node comes after its parent, so this order has the children ready.
        for node in nodes.into_iter().rev() {
            digests.0[node.id().get_usize()] = if node.is_element() {
                let attributes = meaningful_attributes(node)
                    .map(|own| (own.namespace(), own.name(), own.value()))
                    .sorted()
                    .collect_vec();
                let tag = node.tag_name();
                digest((
                    tag.namespace(),
                    tag.name(),
                    attributes,
                    digests.of_all(meaningful_children(node)),
                ))
            } else {
                digest(normalized_text(node))
            };
        }
        digests
    }

    pub fn of(&self, node: Node) -> u64 {
        self.0[node.id().get_usize()]
    }

    pub fn of_all<'a, 'i: 'a>(&self, nodes: impl IntoIterator<Item = Node<'a, 'i>>) -> u64 {
        digest(nodes.into_iter().map(|node| self.of(node)).collect_vec())
    }
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn meaningful_attributes<'a, 'i>(
    element: Node<'a, 'i>,
) -> impl Iterator<Item = Attribute<'a, 'i>> {
    element.attributes().filter(move |own| !is_ignored_attribute(element, *own))
}

/// Leaves out comments, indentation, and what only a designer reads.
pub(super) fn meaningful_children<'a, 'i>(
    element: Node<'a, 'i>,
) -> impl Iterator<Item = Node<'a, 'i>> {
    let holds_text =
        element.tag_name().name().rsplit('.').next().is_some_and(|own| TEXT_HOLDERS.contains(&own));
    let is_object =
        |node: Option<Node>| node.is_some_and(|node| !node.tag_name().name().contains('.'));
    element.children().filter(move |child| match child.text().filter(|_| child.is_text()) {
        Some(text) => {
            !text.trim_ascii().is_empty()
                || (holds_text
                    && is_object(child.prev_sibling_element())
                    && is_object(child.next_sibling_element()))
        }
        None => child.is_element() && !is_ignored_element(*child),
    })
}

fn normalized_text(node: Node) -> String {
    let text = node.text().unwrap_or_default();
    if node.ancestors().find_map(|above| above.attribute((NS_XML_URI, "space"))) == Some("preserve")
    {
        return text.to_owned();
    }
    let spaced = text.chars().map(|c| if c.is_ascii_whitespace() { ' ' } else { c });
    spaced.dedup_by(|one, other| *one == ' ' && *other == ' ').collect()
}
