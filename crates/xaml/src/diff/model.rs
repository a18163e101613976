//! A document as the objects that it makes, down to the values that are only ever replaced as a whole.

use itertools::Itertools;
use roxmltree::{Attribute, Document, Node};
use xamine_protocol::{MarkupForm, MemberKind, MemberName, ObjectKind, XamlName};

use super::{
    Obstacle, Schema,
    digest::{Digests, digest, meaningful_attributes, meaningful_children},
    names::{is_name, name_of},
    schema::{member_of, property_of, type_of},
};
use crate::markup::{XAML_NAMESPACE, key_of};

const MAX_DEPTH: usize = 200;
const BINDINGS: [&str; 4] = ["Binding", "CompiledBinding", "ReflectionBinding", "MultiBinding"];

/// The objects are in the document's order, so the root is the first, and descendants follow their ancestor.
pub(super) struct Model<'a, 'i> {
    pub objects: Vec<Object<'a, 'i>>,
    pub digests: Digests,
}

pub(super) struct Object<'a, 'i> {
    /// For a dictionary that has no element of its own, this is the `Resources` element.
    pub node: Node<'a, 'i>,
    pub type_name: XamlName,
    pub kind: ObjectKind,
    /// The type, and the directives that decide how the object is made. Only equal ones can be one object.
    pub identity: u64,
    pub name: Option<&'a str>,
    /// The index of the parent, and that of the member in it.
    pub parent: Option<(usize, usize)>,
    pub members: Vec<Member<'a, 'i>>,
    /// The index after the last descendant.
    pub end: usize,
}

pub(super) struct Member<'a, 'i> {
    /// This is the same however the member is written.
    pub id: u64,
    /// A dictionary's entries and a list's items have none.
    pub name: Option<MemberName>,
    pub kind: MemberKind,
    pub syntax: Syntax<'a, 'i>,
    /// The elements and texts of the value.
    pub nodes: Vec<Node<'a, 'i>>,
    pub digest: u64,
    pub shape: Shape,
    pub children: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Syntax<'a, 'i> {
    Attribute(Attribute<'a, 'i>),
    PropertyElement(Node<'a, 'i>),
    Content,
}

/// How a member follows an edit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// Its value is replaced.
    Whole,
    /// Its children are removed and inserted one by one.
    Children,
    /// It has one dictionary, which stays.
    Resources,
    /// It has a dictionary for each theme.
    Themes,
    /// It is a dictionary's entries, which are replaced by key.
    Entries,
}

impl<'a, 'i> Model<'a, 'i> {
    pub fn new(document: &'a Document<'i>, schema: &Schema) -> Result<Self, Obstacle> {
        if let Some(deep) =
            document.descendants().find(|node| node.ancestors().nth(MAX_DEPTH).is_some())
        {
            return Err(Obstacle::at(
                deep,
                format!("elements are nested more than {MAX_DEPTH} deep"),
            ));
        }
        let mut model = Self { objects: Vec::new(), digests: Digests::new(document) };
        model.add(document.root_element(), None, schema);
        Ok(model)
    }

    pub fn digest_of(&self, object: usize) -> u64 {
        self.digests.of(self.objects[object].node)
    }

    fn add(
        &mut self,
        node: Node<'a, 'i>,
        parent: Option<(usize, usize)>,
        schema: &Schema,
    ) -> usize {
        let type_name = match property_of(node) {
            Some(_) => dictionary_type(node),
            None => type_of(node),
        };
        let kind = match schema.type_fact(&type_name).kind {
            _ if is_inline_dictionary(node) || property_of(node).is_some() => {
                ObjectKind::Dictionary
            }
            kind if parent.is_none() || kind == ObjectKind::Element => kind,
            _ => ObjectKind::Value,
        };
        let index = self.objects.len();
        let name = name_of(node).filter(|_| kind == ObjectKind::Element);
        let identity = digest((&type_name, directives(node)));
        self.objects.push(Object {
            node,
            type_name,
            kind,
            identity,
            name,
            parent,
            members: Vec::new(),
            end: 0,
        });
        if kind != ObjectKind::Value {
            let mut members = self.members_of(index, schema);
            for (number, member) in members.iter_mut().enumerate() {
                for child in member.child_nodes() {
                    member.children.push(self.add(child, Some((index, number)), schema));
                }
            }
            self.objects[index].members = members;
        }
        self.objects[index].end = self.objects.len();
        index
    }

    fn members_of(&self, index: usize, schema: &Schema) -> Vec<Member<'a, 'i>> {
        let Object { node, type_name, kind, .. } = &self.objects[index];
        let member = |name: Option<MemberName>, kind, syntax, nodes: Vec<_>| {
            let owner = name
                .as_ref()
                .filter(|name| schema.member_fact(name).is_attached)
                .map(|name| &name.owner);
            let id = digest((owner, name.as_ref().map(|name| &name.name)));
            let digest = match syntax {
                Syntax::Attribute(attribute) => digest(attribute.value()),
                _ => self.digests.of_all(nodes.iter().copied()),
            };
            let shape = shape_of(name.as_ref(), kind, syntax, &nodes, schema);
            Member { id, name, kind, syntax, nodes, digest, shape, children: Vec::new() }
        };
        let named = |name, syntax, nodes| {
            let kind = schema.member_fact(&name).kind;
            member(Some(name), kind, syntax, nodes)
        };
        let attributes = node.attributes().filter(|own| !is_name(*own));
        let mut members = attributes
            .filter_map(|own| {
                Some(named(member_of(*node, own)?, Syntax::Attribute(own), Vec::new()))
            })
            .collect_vec();
        let mut content = Vec::new();
        for child in meaningful_children(*node) {
            match property_of(child) {
                Some(name) => members.push(named(
                    name,
                    Syntax::PropertyElement(child),
                    meaningful_children(child).collect(),
                )),
                None => content.push(child),
            }
        }
        let fact = schema.type_fact(type_name);
        match kind {
            ObjectKind::Dictionary => {
                members.push(member(None, MemberKind::Dictionary, Syntax::Content, content))
            }
            ObjectKind::List => {
                members.push(member(None, MemberKind::List, Syntax::Content, content))
            }
            _ if content.is_empty() => {}
            _ => {
                let name =
                    MemberName { owner: type_name.clone(), name: fact.content.unwrap_or_default() };
                members.push(member(Some(name), fact.content_kind, Syntax::Content, content));
            }
        }
        members
    }
}

impl<'a, 'i> Object<'a, 'i> {
    pub fn member(&self, id: u64) -> Option<&Member<'a, 'i>> {
        self.members.iter().find(|member| member.id == id)
    }
}

impl<'a, 'i> Member<'a, 'i> {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|own| own.name == name)
    }

    pub fn attribute_value(&self) -> Option<&'a str> {
        match self.syntax {
            Syntax::Attribute(attribute) => Some(attribute.value()),
            _ => None,
        }
    }

    pub fn form(&self, schema: &Schema) -> MarkupForm {
        let is_expression = |name: &str| BINDINGS.contains(&name) || name == "DynamicResource";
        let name = self.name.as_ref().map(|own| own.name.as_str());
        match (self.attribute_value(), self.nodes.as_slice()) {
            (Some(value), _) => match value.strip_prefix('{').filter(|rest| !rest.starts_with('}'))
            {
                None => MarkupForm::Literal,
                Some(rest)
                    if rest.trim_start().split([' ', '}']).next().is_some_and(is_expression) =>
                {
                    MarkupForm::Expression
                }
                Some(_) => MarkupForm::Object,
            },
            (None, [only]) if is_expression(only.tag_name().name()) => MarkupForm::Expression,
            (None, nodes)
                if self.kind == MemberKind::List && !is_whole_list(name, nodes, schema) =>
            {
                MarkupForm::Items
            }
            _ => MarkupForm::Object,
        }
    }

    fn child_nodes(&self) -> Vec<Node<'a, 'i>> {
        match (self.shape, self.syntax, self.nodes.as_slice()) {
            (Shape::Entries, ..) => Vec::new(),
            (Shape::Resources, _, [only])
                if key_of(*only).is_none() && is_inline_dictionary(*only) =>
            {
                vec![*only]
            }
            (Shape::Resources, Syntax::PropertyElement(property), _) => vec![property],
            // An include must be found, though it is never patched through its parent.
            (Shape::Whole, _, [only]) if only.tag_name().name() == "ResourceInclude" => vec![*only],
            (Shape::Whole, ..) => Vec::new(),
            _ => self.nodes.clone(),
        }
    }
}

fn shape_of(
    name: Option<&MemberName>,
    kind: MemberKind,
    syntax: Syntax,
    nodes: &[Node],
    schema: &Schema,
) -> Shape {
    let name = name.map(|name| name.name.as_str());
    let kind_of = |node: Node| schema.type_fact(&type_of(node)).kind;
    if matches!(syntax, Syntax::Attribute(_)) || nodes.iter().any(Node::is_text) {
        return Shape::Whole;
    }
    match (kind, name, nodes) {
        (MemberKind::Dictionary, None, _) => Shape::Entries,
        (MemberKind::Dictionary, Some("ThemeDictionaries"), _) => Shape::Themes,
        (MemberKind::Dictionary, _, [only])
            if key_of(*only).is_none()
                && !is_inline_dictionary(*only)
                && (kind_of(*only) == ObjectKind::Dictionary || only.has_attribute("Source")) =>
        {
            Shape::Whole
        }
        (MemberKind::Dictionary, Some("Resources"), _) => Shape::Resources,
        // The spaces between inlines are inlines too, and have no element.
        (MemberKind::List, Some("Inlines"), _) => Shape::Whole,
        (MemberKind::List, ..) if !is_whole_list(name, nodes, schema) => Shape::Children,
        (MemberKind::Plain | MemberKind::Managed, _, [only])
            if kind_of(*only) == ObjectKind::Element =>
        {
            Shape::Children
        }
        _ => Shape::Whole,
    }
}

/// Returns whether a list's markup gives the list itself, and not its items.
fn is_whole_list(member: Option<&str>, nodes: &[Node], schema: &Schema) -> bool {
    let [only] = nodes else { return false };
    // A theme is itself a list of styles, and is still an item when it is the only one.
    if member == Some("Styles") {
        return false;
    }
    let tag = only.tag_name().name();
    let is_list = tag != "Styles" && schema.type_fact(&type_of(*only)).kind == ObjectKind::List;
    is_list || BINDINGS.contains(&tag) || tag.ends_with("Resource")
}

fn is_inline_dictionary(node: Node) -> bool {
    node.tag_name().name() == "ResourceDictionary" && !node.has_attribute("Source")
}

fn dictionary_type(node: Node) -> XamlName {
    let xml_namespace = node.default_namespace().unwrap_or_default().to_owned();
    XamlName { xml_namespace, name: "ResourceDictionary".to_owned() }
}

fn directives<'a>(node: Node<'a, '_>) -> Vec<(&'a str, &'a str)> {
    let is_directive = |own: &Attribute| {
        let is_for_bindings = own.namespace() == Some(XAML_NAMESPACE)
            && matches!(own.name(), "DataType" | "CompileBindings");
        member_of(node, *own).is_none() && !is_name(*own) && !is_for_bindings
    };
    meaningful_attributes(node)
        .filter(is_directive)
        .map(|own| (own.name(), own.value()))
        .sorted()
        .collect()
}
