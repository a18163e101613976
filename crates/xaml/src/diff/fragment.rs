//! Cuts out of a document what is to be set on one live object. Each part keeps its line and column.

use std::{fmt::Write, ops::Range};

use itertools::Itertools;
use roxmltree::{Attribute, NS_XML_URI, Node};
use xamine_protocol::{FragmentHandler, Framework, MemberKind, ObjectKind, XamlFragment};

use super::{
    Schema,
    model::{Member, Object, Syntax},
    schema::{COMPATIBILITY_NAMESPACE, member_of, property_of},
    shifts::Lines,
    untyped::without_compiled_bindings,
};
use crate::{
    markup::{Markup, Splice, XAML_NAMESPACE, escaped},
    wpf,
};

/// The probe's attached properties are here. They get a prefix that no file is likely to have.
const PROBE_NAMESPACE: &str = "using:Xamine.Probe.AvaloniaUi.Reload";

/// Ranges of a document's text, and the parts of them that are left out.
#[derive(Default)]
pub(super) struct Selection {
    pub kept: Vec<Range<usize>>,
    pub cut: Vec<Range<usize>>,
}

pub(super) struct FragmentWriter<'s> {
    pub schema: &'s Schema,
    pub framework: Framework,
    pub lines: Lines<'s>,
}

impl Selection {
    pub fn of_member(object: &Object, member: &Member) -> Self {
        match member.syntax {
            Syntax::Attribute(attribute) => Self { kept: vec![attribute.range()], cut: Vec::new() },
            Syntax::PropertyElement(element) => {
                Self { kept: vec![element.range()], cut: Vec::new() }
            }
            Syntax::Content => {
                let properties =
                    object.node.children().filter(|child| property_of(*child).is_some());
                Self {
                    kept: Vec::from_iter(object.node.inside()),
                    cut: properties.map(|own| own.range()).collect(),
                }
            }
        }
    }

    /// Selects some of a member's children, with the property element around them.
    pub fn of_children(member: &Member, children: &[Node]) -> Self {
        let mut kept = children.iter().map(Node::range).collect_vec();
        if let Syntax::PropertyElement(element) = member.syntax
            && let Some(inside) = element.inside()
        {
            kept.insert(0, element.range().start..inside.start);
            kept.push(inside.end..element.range().end);
        }
        Self { kept, cut: Vec::new() }
    }

    pub fn contains(&self, offset: usize) -> bool {
        let is_in = |ranges: &[Range<usize>]| ranges.iter().any(|range| range.contains(&offset));
        is_in(&self.kept) && !is_in(&self.cut)
    }
}

impl FragmentWriter<'_> {
    pub fn cut(&self, object: &Object, selection: &Selection) -> XamlFragment {
        let node = object.node;
        let mut splices =
            selection.cut.iter().map(|range| (range.clone(), String::new())).collect_vec();
        let mut handlers = Vec::new();
        let mut typed_by = Some(node);
        if self.framework == Framework::Avalonia {
            splices.extend(self.take_handlers(node, selection, &mut handlers));
            if let Some(bound) =
                bound_data_context(node).filter(|own| selection.contains(own.range().start))
            {
                splices.push((bound.range_qname(), "_h:Fragment.DataContext".to_owned()));
                typed_by = node.parent_element();
            }
        }
        let data_type = typed_by.and_then(data_type);
        splices.sort_by_key(|(range, _)| range.start);

        let tag_end = node.start_tag_end();
        let (attributes, children): (Vec<_>, Vec<_>) =
            selection.kept.iter().partition(|range| range.start < tag_end);
        let write = |is_typed| {
            let mut writer = Writer { lines: &self.lines, text: String::new(), position: (1, 1) };
            // The root has no need of its position, and its declarations would push the rest of a line along.
            writer.write(&format!(
                "<{}{}",
                tag_of(object),
                self.declarations(object, is_typed, data_type)
            ));
            for range in &attributes {
                writer.write(" ");
                writer.copy(range, &splices);
            }
            writer.write_at(tag_end - 1, ">");
            for range in &children {
                writer.copy(range, &splices);
            }
            writer.text + &format!("</{}>", tag_of(object))
        };
        let (text, untyped_text) = match self.framework {
            Framework::Wpf => (wpf::without_class_directives(&write(true)), None),
            Framework::Avalonia => {
                let text = write(true);
                let untyped =
                    text.contains("Binding").then(|| without_compiled_bindings(&write(false)));
                (text, untyped)
            }
        };
        let line =
            self.lines.position(selection.kept.first().map_or(tag_end, |range| range.start)).0;
        XamlFragment { root: object.type_name.clone(), line, text, untyped_text, handlers }
    }

    /// Makes a dictionary that has a placeholder under each key.
    pub fn placeholders(&self, dictionary: &Object, keys: &[String]) -> XamlFragment {
        let (tag, x) = (tag_of(dictionary), xaml_prefix(dictionary.node));
        let entries = keys
            .iter()
            .map(|key| format!("<SolidColorBrush {x}:Key=\"{}\"/>", escaped(key)))
            .join("");
        let text = format!("<{tag}{}>{entries}</{tag}>", self.declarations(dictionary, true, None));
        XamlFragment { root: dictionary.type_name.clone(), text, ..Default::default() }
    }

    /// Writes the attributes that the root would have got from the elements around it.
    fn declarations(&self, object: &Object, is_typed: bool, data_type: Option<&str>) -> String {
        let node = object.node;
        let mut out = String::new();
        let mut declare = |name: &str, value: Option<&str>| {
            if let Some(value) = value {
                _ = write!(out, " {name}=\"{}\"", escaped(value));
            }
        };
        for namespace in node.namespaces().filter(|own| own.name() != Some("xml")) {
            declare(
                &namespace.name().map_or("xmlns".to_owned(), |name| format!("xmlns:{name}")),
                Some(namespace.uri()),
            );
        }
        let x = xaml_prefix(node);
        declare("xmlns:x", node.lookup_prefix(XAML_NAMESPACE).is_none().then_some(XAML_NAMESPACE));
        let inherited = |name| node.ancestors().find_map(|above| above.attribute(name));
        if let Some(prefix) = node.lookup_prefix(COMPATIBILITY_NAMESPACE) {
            declare(
                &format!("{prefix}:Ignorable"),
                inherited((COMPATIBILITY_NAMESPACE, "Ignorable")),
            );
        }
        declare(&format!("{x}:TypeArguments"), node.attribute((XAML_NAMESPACE, "TypeArguments")));
        if object.kind == ObjectKind::Element
            && node.children().any(|child| child.is_text())
            && !node.children().any(|child| child.is_element())
        {
            declare("xml:space", inherited((NS_XML_URI, "space")));
        }
        if self.framework == Framework::Avalonia {
            let compiles = if is_typed {
                inherited((XAML_NAMESPACE, "CompileBindings"))
            } else {
                Some("False")
            };
            declare(&format!("{x}:Class"), node.attribute((XAML_NAMESPACE, "Class")));
            declare(&format!("{x}:CompileBindings"), compiles);
            declare(&format!("{x}:DataType"), data_type);
            declare("xmlns:_h", Some(PROBE_NAMESPACE));
        }
        out
    }

    /// Replaces the handlers of each element by one marker, which the probe finds them by.
    fn take_handlers(
        &self,
        root: Node,
        selection: &Selection,
        handlers: &mut Vec<FragmentHandler>,
    ) -> Vec<Splice> {
        let mut splices = Vec::new();
        for element in root.descendants() {
            let marker = handlers.len() as u32;
            for attribute in element.attributes().filter(|own| {
                selection.contains(own.range().start) && !own.value().starts_with('{')
            }) {
                let Some(member) = member_of(element, attribute)
                    .filter(|own| self.schema.member_fact(own).kind == MemberKind::Event)
                else {
                    continue;
                };
                let is_first = handlers.len() as u32 == marker;
                let replacement = if is_first {
                    format!("_h:Fragment.Handlers=\"{{_h:Handlers {marker}}}\"")
                } else {
                    String::new()
                };
                splices.push((attribute.range(), replacement));
                handlers.push(FragmentHandler {
                    marker,
                    member,
                    method: attribute.value().trim().to_owned(),
                });
            }
        }
        splices
    }
}

struct Writer<'s> {
    lines: &'s Lines<'s>,
    text: String,
    position: (u32, u32),
}

impl Writer<'_> {
    fn write(&mut self, text: &str) {
        for c in text.chars() {
            let (line, column) = self.position;
            self.position = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        self.text += text;
    }

    /// Moves on to the offset's line and column first, unless the text is already past them.
    fn write_at(&mut self, offset: usize, text: &str) {
        let (line, column) = self.lines.position(offset);
        self.write(&"\n".repeat(line.saturating_sub(self.position.0) as usize));
        self.write(&" ".repeat(column.saturating_sub(self.position.1) as usize));
        self.write(text);
    }

    fn copy(&mut self, range: &Range<usize>, splices: &[Splice]) {
        let mut from = range.start;
        for (cut, replacement) in splices.iter().filter(|(cut, _)| range.contains(&cut.start)) {
            self.write_at(from, &self.lines.text[from..cut.start]);
            self.write(replacement);
            from = cut.end;
        }
        self.write_at(from, &self.lines.text[from..range.end]);
    }
}

fn tag_of<'i>(object: &Object<'_, 'i>) -> &'i str {
    if property_of(object.node).is_some() { "ResourceDictionary" } else { object.node.tag() }
}

fn xaml_prefix<'i>(node: Node<'_, 'i>) -> &'i str {
    node.lookup_prefix(XAML_NAMESPACE).unwrap_or("x")
}

fn bound_data_context<'a, 'i>(element: Node<'a, 'i>) -> Option<Attribute<'a, 'i>> {
    element.own_attribute("DataContext").filter(|own| {
        ["{Binding", "{CompiledBinding"].iter().any(|start| own.value().starts_with(start))
    })
}

/// Returns the type that the element's bindings are declared for, unless a `DataContext` has changed it since.
fn data_type<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    for above in element.ancestors() {
        if let Some(declared) = above.attribute((XAML_NAMESPACE, "DataType")) {
            return Some(declared);
        }
        if above.own_attribute("DataContext").is_some()
            || above.property_element("DataContext").is_some()
        {
            break;
        }
    }
    None
}
