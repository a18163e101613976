//! The edits that make an experiment permanent.

use std::cmp::Reverse;

use itertools::Itertools;
use roxmltree::{Document, Node};

use crate::{
    markup::{Markup, Splice, XAML_NAMESPACE, escaped, is_xml_text, parse},
    resources,
};

/// An element, as the running app knows it.
#[derive(Debug, Clone)]
pub struct Target {
    pub type_name: String,
    pub name: Option<String>,
    /// The line and column. They are unknown if the file has changed since the build.
    pub position: Option<(u32, u32)>,
}

#[derive(Debug, Clone)]
pub enum Edit {
    Property {
        target: Target,
        name: String,
        value: String,
        needs_prefix: bool,
    },
    Class {
        target: Target,
        name: String,
        on: bool,
    },
    /// Adds an entry to the target's own dictionary.
    Define {
        target: Target,
        key: String,
        type_name: String,
        value: String,
    },
    /// Changes the first entry with this key after `line`, or removes it if there is no value.
    /// `line` is absent when the file has been edited since the build.
    Redefine {
        line: Option<u32>,
        key: String,
        type_name: String,
        value: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum EditResult {
    /// The edit was made. It holds notes for the user.
    Made(Vec<String>),
    Skipped(String),
}

pub struct Edited {
    pub text: String,
    /// There is one result for each edit.
    pub results: Vec<EditResult>,
}

pub fn apply(original: &str, edits: &[Edit]) -> Edited {
    let document = parse(original);
    let mut results = vec![EditResult::Made(Vec::new()); edits.len()];
    let mut located = Vec::new();
    for (index, edit) in edits.iter().enumerate() {
        match document.as_ref().map_err(Clone::clone).and_then(|document| edit.find(document)) {
            Ok(element) => located.push((element.range().start, index)),
            Err(reason) => results[index] = EditResult::Skipped(reason),
        }
    }

    // An edit changes nothing before its element, so the offsets stay valid when going backwards.
    located.sort_by_key(|(start, _)| Reverse(*start));
    let mut text = original.to_owned();
    for (start, index) in located {
        let mut notes = Vec::new();
        let splices = parse(&text).and_then(|document| {
            let element = document
                .descendants()
                .find(|node| node.is_element() && node.range().start == start);
            edits[index].splices(element.ok_or("another edit removes its element")?, &mut notes)
        });
        results[index] = match splices {
            Ok(mut splices) => {
                splices.sort_by_key(|(range, _)| Reverse((range.start, range.end)));
                for (range, new) in splices {
                    text.replace_range(range, &new);
                }
                EditResult::Made(notes)
            }
            Err(reason) => EditResult::Skipped(reason),
        };
    }
    Edited { text, results }
}

impl Edit {
    fn find<'a, 'i>(&self, document: &'a Document<'i>) -> Result<Node<'a, 'i>, String> {
        match self {
            Self::Property { target, .. }
            | Self::Class { target, .. }
            | Self::Define { target, .. } => target.find(document),
            Self::Redefine { line, key, .. } => resources::find(document, key, *line),
        }
    }

    fn splices(&self, element: Node, notes: &mut Vec<String>) -> Result<Vec<Splice>, String> {
        let texts = match self {
            Self::Property { name, value, .. } | Self::Define { key: name, value, .. } => {
                [Some(name), Some(value)]
            }
            Self::Class { name, .. } => [Some(name), None],
            Self::Redefine { value, .. } => [value.as_ref(), None],
        };
        if !texts.into_iter().flatten().all(|text| is_xml_text(text)) {
            return Err("XML cannot hold one of its characters".to_owned());
        }
        if element.ancestors().any(|above| above.tag_name().name().ends_with("Template")) {
            notes.push(
                "it is in a template, so the edit changes every element that this makes".to_owned(),
            );
        }
        match self {
            Self::Property { name, needs_prefix: true, .. }
                if element.own_attribute(name).is_none() =>
            {
                Err(format!("{name} needs the prefix of its namespace"))
            }
            Self::Property { name, value, .. } => Ok(property(element, name, value, notes)),
            Self::Class { name, on, .. } => Ok(class(element, name, *on, notes)),
            Self::Define { key, type_name, value, .. } => {
                Ok(vec![resources::define(element, key, type_name, value)?])
            }
            Self::Redefine { value: None, .. } => Ok(vec![element.removed()]),
            Self::Redefine { key, type_name, value: Some(value), .. } => {
                Ok(vec![resources::redefine(element, key, type_name, value)?])
            }
        }
    }
}

impl Target {
    fn find<'a, 'i>(&self, document: &'a Document<'i>) -> Result<Node<'a, 'i>, String> {
        let candidates = document.descendants().filter(|node| self.could_be(*node));
        let found = match self.position {
            Some((line, column)) => candidates
                .map(|node| (document.text_pos_at(node.range().start), node))
                // A root's position may be any line of its start tag, or the file's first.
                .filter(|(at, node)| {
                    at.row == line
                        || (*node == document.root_element()
                            && line <= document.text_pos_at(node.start_tag_end()).row)
                })
                .min_by_key(|(at, _)| (at.col + 1).abs_diff(column))
                .map(|(_, node)| node),
            None => match candidates.exactly_one() {
                Ok(only) if self.name.is_some() => Some(only),
                _ => return Err(
                    "the file was edited after the build, and no name tells which element it is"
                        .to_owned(),
                ),
            },
        };
        found.ok_or_else(|| format!("the file has no such {} at that line", self.type_name))
    }

    fn could_be(&self, node: Node) -> bool {
        let class =
            node.attribute((XAML_NAMESPACE, "Class")).and_then(|class| class.rsplit('.').next());
        let name = node
            .attribute((XAML_NAMESPACE, "Name"))
            .or_else(|| Some(node.own_attribute("Name")?.value()));
        // A view's root matches under any name, because each instance is named where it is used.
        class == Some(&self.type_name)
            || (node.tag_name().name() == self.type_name
                && (name == self.name.as_deref() || (name.is_none() && self.position.is_some())))
    }
}

fn property(element: Node, name: &str, value: &str, notes: &mut Vec<String>) -> Vec<Splice> {
    let written = match element.lookup_prefix(XAML_NAMESPACE) {
        Some(prefix) if value == "{x:Null}" => format!("{{{prefix}:Null}}"),
        _ if value.starts_with('{') && value != "{x:Null}" => format!("{{}}{}", escaped(value)),
        _ => escaped(value),
    };
    let old = element.own_attribute(name).map(|own| own.value());
    if let Some(extension) = old.filter(|old| old.starts_with('{') && !old.starts_with("{}")) {
        notes.push(format!("it replaces {extension}"));
    }
    // The children of a combo box, which has a Text too, are its items.
    let has_text_as_content =
        ["TextBlock", "AccessText", "Run"].iter().any(|end| element.tag().ends_with(end))
            || (element.tag().ends_with("TextBox")
                && !element.children().any(|child| child.is_element()));
    let mut splices = vec![element.with_attribute(name, &written)];
    if let Some(long_form) = element.property_element(name) {
        notes.push(format!("it replaces <{}>", long_form.tag()));
        splices.push(long_form.removed());
    } else if old.is_none() && (name == "Content" || (name == "Text" && has_text_as_content)) {
        let is_content = |child: &Node| {
            child.text().is_some_and(|text| child.is_text() && !text.trim().is_empty())
                || (child.is_element() && !child.tag().contains('.'))
        };
        let content = element.children().filter(is_content).collect_vec();
        if content.iter().any(Node::is_element) {
            notes.push("it replaces the elements inside".to_owned());
        }
        // Text stays between the tags, unless XAML would collapse its white space there.
        let is_plain =
            !value.is_empty() && value != "{x:Null}" && value.split_whitespace().join(" ") == value;
        match (element.inside(), element.children().all(|child| child.is_text())) {
            (Some(inside), true) if is_plain && !content.is_empty() => {
                return vec![(inside, escaped(value))];
            }
            (Some(inside), true) => splices.push((inside, String::new())),
            _ => splices.extend(content.into_iter().map(|child| (child.range(), String::new()))),
        }
    }
    splices
}

fn class(element: Node, name: &str, on: bool, notes: &mut Vec<String>) -> Vec<Splice> {
    if let Some(bound) = element.own_attribute(&format!("Classes.{name}")) {
        notes.push(format!("it replaces {}", bound.value()));
        return vec![element.with_attribute(bound.name(), if on { "True" } else { "False" })];
    }
    let old = element.own_attribute("Classes");
    let mut classes: Vec<_> = old.map_or("", |old| old.value()).split_whitespace().collect();
    match (classes.contains(&name), on) {
        (false, true) => classes.push(name),
        (true, false) => classes.retain(|own| *own != name),
        (_, true) => return Vec::new(),
        (false, false) => {
            notes.push("the file does not give it that class; code may".to_owned());
            return Vec::new();
        }
    }
    match old {
        Some(old) if classes.is_empty() => vec![(
            element.source()[..old.range().start].trim_end().len()..old.range().end,
            String::new(),
        )],
        _ => vec![element.with_attribute("Classes", &escaped(&classes.join(" ")))],
    }
}
