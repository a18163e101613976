//! Nodes: trees, children, ancestors and searches.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use xamine_base::{
    Error, Result,
    text::{name, quote},
};
use xamine_session::CommandLine;

use super::{
    Answer, answer,
    ids::{APPLICATION, Ids, Node, resolve},
    pages::Paging,
    properties::NameValue,
};
use crate::compat::{
    Json, json,
    native::Native,
    nested,
    operation::OneOf,
    records::{Listed, Page, Summary},
};

const KINDS: &[&str] = &["visual", "logical", "automation"];
const MOST_NODES: u32 = 5000;

#[derive(clap::Args)]
pub struct Tree {
    /// An id or a path; the application without it
    #[arg(long, aliases = ["node", "node-id"])]
    root_node_id: Option<String>,
    /// Levels below the root, at most 10
    #[arg(long, alias = "depth", default_value_t = 3)]
    max_depth: u32,
    /// Which tree
    #[arg(long, default_value = "visual", one_of = KINDS)]
    tree_type: String,
    /// Properties to give with each node, at most 10
    #[arg(long, value_delimiter = ',')]
    include_properties: Vec<String>,
}

#[derive(clap::Args)]
pub struct Children {
    /// An id or a path; the application without it
    #[arg(long, alias = "node")]
    node_id: Option<String>,
    /// Which tree
    #[arg(long, default_value = "visual", one_of = KINDS)]
    tree_type: String,
    #[command(flatten)]
    paging: Paging,
}

#[derive(clap::Args)]
pub struct Ancestors {
    #[command(flatten)]
    node: Node,
    /// All without it
    #[arg(long)]
    max_levels: Option<u32>,
}

#[derive(clap::Args)]
pub struct Find {
    /// Short or full, in any letter case
    #[arg(long, alias = "type")]
    type_name: Option<String>,
    /// The x:Name
    #[arg(long)]
    name: Option<String>,
    /// Search only below this node
    #[arg(long, aliases = ["node", "node-id"])]
    root_node_id: Option<String>,
    /// Each is {"property", "operator": "Equals" or "Contains", "value"}
    #[arg(long, alias = "property-conditions", value_name = "JSON")]
    conditions: Vec<Condition>,
    /// Which tree
    #[arg(long, default_value = "visual", one_of = KINDS)]
    tree_type: String,
    /// At most 100
    #[arg(long, default_value_t = 50)]
    max_results: u32,
}

#[derive(Clone, Deserialize)]
struct Condition {
    property: String,
    operator: Option<Operator>,
    value: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
enum Operator {
    Equals,
    Contains,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeDto {
    node_id: String,
    type_name: String,
    name: String,
    display_name: String,
    child_count: usize,
    has_binding_error: bool,
    depth: u32,
    children_truncated: bool,
    properties: Option<Vec<NameValue>>,
    children: Option<Vec<Json>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TreeResult {
    root: Option<Json>,
    truncated: bool,
    returned_node_count: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AncestorDto {
    node_id: String,
    type_name: String,
    name: String,
    data_context_type: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FindResult {
    results: Vec<Hit>,
    total_scanned: usize,
    truncated: bool,
}

#[derive(Serialize)]
struct Hit {
    node: NodeDto,
    path: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Inspected {
    node_id: String,
    type_name: String,
    name: String,
    display_name: String,
    path: Vec<String>,
    parent_node_id: String,
    child_count: usize,
    depth: u32,
    dispatcher_id: usize,
    is_visible: bool,
    actual_width: f64,
    actual_height: f64,
    data_context_type: Option<String>,
    has_binding_errors: bool,
    binding_error_count: usize,
    /// Null, as in the original: these two have tools of their own.
    trigger_count: (),
    behavior_count: (),
}

fn display_name(element: &Summary) -> String {
    let plain = &element.type_name;
    element.name.as_ref().map_or(plain.clone(), |name| format!("{name} ({plain})"))
}

impl NodeDto {
    fn of(Listed { element, details, properties, .. }: &Listed, ids: &Ids) -> Self {
        Self {
            node_id: ids.of(&element.id, &details.window),
            type_name: element.type_name.clone(),
            name: element.name.clone().unwrap_or_default(),
            display_name: display_name(element),
            child_count: details.child_count,
            has_binding_error: details.binding_errors() > 0,
            depth: details.level + 1,
            properties: Some(properties.iter().map(NameValue::from).collect())
                .filter(|_| !properties.is_empty()),
            ..Default::default()
        }
    }

    fn with_children(self, children: Vec<Json>) -> Self {
        let children_truncated = children.len() < self.child_count;
        Self { children_truncated, children: Some(children).filter(|own| !own.is_empty()), ..self }
    }
}

impl Tree {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let (ids, root) = (Ids::read(native)?, resolve(native, self.root_node_id.as_deref())?);
        let above = u32::from(root.is_none());
        let levels = self.max_depth.min(10).checked_sub(above);
        let line = CommandLine::of("tree").with("target", &root).with("kind", [&self.tree_type]);
        let line = line.with("depth", [levels.unwrap_or(0)]).with("limit", [MOST_NODES - above]);
        let page: Page<Listed> =
            native.read(line.with("properties", &self.include_properties).flag("details", true))?;
        let listed = if levels.is_some() { &page.items[..] } else { &[] };
        let mut roots = nested(
            listed,
            |own| own.depth,
            |own, children| {
                json(
                    &NodeDto { depth: own.depth + above, ..NodeDto::of(own, &ids) }
                        .with_children(children),
                )
            },
        )?;
        if root.is_none() {
            let application = NodeDto {
                node_id: APPLICATION.to_owned(),
                type_name: "Application".to_owned(),
                display_name: "Application".to_owned(),
                child_count: ids.windows.len(),
                ..Default::default()
            };
            roots = vec![json(&application.with_children(roots))?];
        }
        let returned_node_count = listed.len() + above as usize;
        answer(&TreeResult { root: roots.pop(), truncated: page.has_more, returned_node_count })
    }
}

impl Children {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let line =
            CommandLine::of("tree").with("target", resolve(native, self.node_id.as_deref())?);
        let line =
            line.with("kind", [&self.tree_type]).flag("children", true).flag("details", true);
        let (page, ids) = (native.read(self.paging.narrow(line, 50))?, Ids::read(native)?);
        self.paging.answer(Some(page), |child: Listed| NodeDto::of(&child, &ids))
    }
}

impl Ancestors {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let (own, ids) = (self.node.read(native, &["ancestors"])?, Ids::read(native)?);
        let wanted = own.ancestors.into_iter().take(self.max_levels.unwrap_or(u32::MAX) as usize);
        let ancestors = wanted.map(|above| AncestorDto {
            node_id: ids.of(&above.element.id, &own.details.window),
            type_name: above.element.type_name,
            name: above.element.name.unwrap_or_default(),
            data_context_type: above.data_context_type,
        });
        answer(&ancestors.collect::<Vec<_>>())
    }
}

impl Find {
    pub fn run(self, native: &Native) -> Result<Answer> {
        let mut selector = resolve(native, self.root_node_id.as_deref())?.unwrap_or_default();
        // Every type contains nothing, and a test of the type lets the parts of templates match.
        let given = |text: Option<String>| text.filter(|text| !text.is_empty());
        selector += &given(self.type_name)
            .map_or(r#" [type*=""]"#.to_owned(), |wanted| format!(" [type={}]", quote(&wanted)));
        selector.extend(given(self.name).map(|wanted| format!("#{}", name(&wanted))));
        selector.extend(self.conditions.iter().map(|Condition { property, operator, value }| {
            let operator = if *operator == Some(Operator::Contains) { "*=" } else { "=" };
            format!("[{property}{operator}{}]", quote(value))
        }));
        let line = CommandLine::of("find").with("selector", [selector]).flag("details", true);
        let line =
            line.with("kind", [self.tree_type]).with("limit", [self.max_results.clamp(1, 100)]);
        let (page, ids): (Page<Listed>, _) = (native.read(line)?, Ids::read(native)?);
        let hit = |own: Listed| Hit { node: NodeDto::of(&own, &ids), path: own.path };
        answer(&FindResult {
            results: page.items.into_iter().map(hit).collect(),
            total_scanned: page.examined.unwrap_or_default(),
            truncated: page.has_more,
        })
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown_keys = xamine_document::UnknownKeys::Refused;
        let mut own: Self =
            xamine_document::parse(text.as_bytes(), "a condition".as_ref(), unknown_keys)?;
        if own.property.split('.').any(|part| name(part) != part) {
            return Err(Error::invalid_argument(format!(
                "{} is no property",
                quote(&own.property)
            )));
        }
        own.property.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        Ok(own)
    }
}

impl Node {
    pub fn inspect(self, native: &Native) -> Result<Answer> {
        let (own, ids) = (self.read(native, &["ancestors"])?, Ids::read(native)?);
        let (element, details) = (&own.element, &own.details);
        let parent = own.parent.as_ref().map(|parent| ids.of(parent, &details.window));
        answer(&Inspected {
            node_id: ids.of(&element.id, &details.window),
            type_name: element.type_name.clone(),
            name: element.name.clone().unwrap_or_default(),
            display_name: display_name(element),
            path: own.path(),
            parent_node_id: parent.unwrap_or(APPLICATION.to_owned()),
            child_count: details.child_count,
            depth: details.level + 1,
            dispatcher_id: ids.dispatcher(&details.window),
            is_visible: !element.is("hidden"),
            actual_width: details.bounds.width,
            actual_height: details.bounds.height,
            data_context_type: details.data_context_type.clone(),
            has_binding_errors: details.binding_errors() > 0,
            binding_error_count: details.binding_errors(),
            trigger_count: (),
            behavior_count: (),
        })
    }
}
