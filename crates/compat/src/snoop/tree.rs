//! Trees, children and searches.

use std::str::FromStr;

use rmcp::model::CallToolResult;
use xamine_base::text::{name, name_selector, quote};
use xamine_commands::{
    look::{
        details::Details,
        find::Find,
        tree::{self, Tree},
    },
    parameters::choice,
};
use xamine_document::UnknownKeys;
use xamine_protocol::TreeKind;
use xamine_tree::{Selector, Summary};

use super::{
    element::display_name,
    ids::{APPLICATION, Ids, resolve},
    pages::Paging,
    properties::NameValue,
    respond,
};
use crate::{
    answer::{Json, json, nest},
    prelude::*,
};

const MAX_NODES: u32 = 5000;

#[derive(clap::Args)]
pub struct TreeArgs {
    /// An id or a path; the application without it
    #[arg(long, aliases = ["node", "node-id"])]
    root_node_id: Option<String>,
    /// Levels below the root, at most 10
    #[arg(long, alias = "depth", default_value_t = 3)]
    max_depth: u32,
    /// Which tree
    #[arg(long, default_value = "visual", ignore_case = true, value_parser = choice::<TreeKind>())]
    tree_type: TreeKind,
    /// Properties to give with each node, at most 10
    #[arg(long, value_delimiter = ',')]
    include_properties: Vec<String>,
}

#[derive(clap::Args)]
pub struct ChildrenArgs {
    /// An id or a path; the application without it
    #[arg(long, alias = "node")]
    node_id: Option<String>,
    /// Which tree
    #[arg(long, default_value = "visual", ignore_case = true, value_parser = choice::<TreeKind>())]
    tree_type: TreeKind,
    #[command(flatten)]
    paging: Paging,
}

#[derive(clap::Args)]
pub struct FindArgs {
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
    #[arg(long, default_value = "visual", ignore_case = true, value_parser = choice::<TreeKind>())]
    tree_type: TreeKind,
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

#[derive(Clone, PartialEq, Deserialize)]
enum Operator {
    Equals,
    Contains,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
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

pub fn tree(args: TreeArgs, cx: &Context) -> Result<CallToolResult> {
    let (ids, root) = (Ids::read(cx)?, resolve(cx, args.root_node_id.as_deref())?);
    // The application is a node and a level for Snoop, and neither for Xamine.
    let application_nodes = u32::from(root.is_none());
    let levels = args.max_depth.min(10).checked_sub(application_nodes);
    let tree = cx.call(Tree {
        target: root.map(Selector::of),
        kind: args.tree_type,
        depth: levels.unwrap_or(0),
        limit: MAX_NODES - application_nodes,
        properties: args.include_properties,
        details: true,
        ..Tree::default()
    })?;
    let listed = if levels.is_some() { &tree.page.items[..] } else { &[] };
    let with_children = |node: &tree::Node, children| {
        let depth = node.depth as u32 + application_nodes;
        Node { depth, ..Node::in_tree(node, &ids) }.with_children(children)
    };
    let mut roots = nest(listed, |node| node.depth, with_children)?;
    if root.is_none() {
        let application = Node {
            node_id: APPLICATION.to_owned(),
            type_name: "Application".to_owned(),
            display_name: "Application".to_owned(),
            child_count: ids.windows.len(),
            ..Default::default()
        };
        roots = vec![json(&application.with_children(roots))?];
    }
    respond(answer!(TreeResult {
        root: roots.pop(),
        truncated: tree.page.has_more(),
        returned_node_count: listed.len() + application_nodes as usize,
    }))
}

pub fn children(args: ChildrenArgs, cx: &Context) -> Result<CallToolResult> {
    let tree = cx.call(Tree {
        target: resolve(cx, args.node_id.as_deref())?.map(Selector::of),
        kind: args.tree_type,
        children: true,
        details: true,
        limit: args.paging.limit(50),
        cursor: args.paging.cursor(),
        ..Tree::default()
    })?;
    let ids = Ids::read(cx)?;
    args.paging.answer(tree.page, |child| Node::in_tree(&child, &ids))
}

pub fn find(args: FindArgs, cx: &Context) -> Result<CallToolResult> {
    let found = cx.call(Find {
        kind: args.tree_type,
        limit: args.max_results.clamp(1, 100),
        details: true,
        ..Find::new(args.selector(cx)?)
    })?;
    let ids = Ids::read(cx)?;
    let results = found.page.items.iter().map(|hit| {
        answer!(Hit { node: Node::of(&hit.element, &hit.details, &ids), path: &hit.types })
    });
    respond(answer!(FindResult {
        results: results.collect_vec(),
        total_scanned: found.examined.unwrap_or_default(),
        truncated: found.page.has_more(),
    }))
}

impl FindArgs {
    fn selector(&self, cx: &Context) -> Result<Selector> {
        let root = resolve(cx, self.root_node_id.as_deref())?;
        let mut selector = root.map(|root| root.to_string()).unwrap_or_default();
        selector += &match self.type_name.as_deref() {
            // Any type passes this test. Only a selector that tests the type matches the parts of templates.
            None | Some("") => r#" [type*=""]"#.to_owned(),
            Some(wanted) => format!(" [type={}]", quote(wanted)),
        };
        if let Some(wanted) = self.name.as_deref().filter(|wanted| !wanted.is_empty()) {
            selector += &name_selector(wanted);
        }
        for Condition { property, operator, value } in &self.conditions {
            let operator = if *operator == Some(Operator::Contains) { "*=" } else { "=" };
            selector += &format!("[{property}{operator}{}]", quote(value));
        }
        selector.parse()
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut condition: Self =
            xamine_document::parse(text.as_bytes(), "a condition".as_ref(), UnknownKeys::Refused)?;
        let property = &mut condition.property;
        if property.split('.').any(|part| name(part) != part) {
            return Err(error!(InvalidArgument, "{} is not a property name", quote(property)));
        }
        // In a selector, a name that starts in lower case is not a property.
        if let Some(initial) = property.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        Ok(condition)
    }
}

impl Node {
    fn of(element: &Summary, details: &Option<Details>, ids: &Ids) -> Self {
        let details = details.as_ref().expect("the details were asked for");
        Self {
            node_id: ids.of(element.id, details.window),
            type_name: element.type_name.clone(),
            name: element.name.clone().unwrap_or_default(),
            display_name: display_name(element),
            child_count: details.child_count,
            has_binding_error: details.bindings.iter().any(|binding| binding.error.is_some()),
            depth: details.level + 1,
            ..Default::default()
        }
    }

    fn in_tree(node: &tree::Node, ids: &Ids) -> Self {
        let properties = node.properties.iter().map(NameValue::from).collect_vec();
        let properties = (!properties.is_empty()).then_some(properties);
        Self { properties, ..Self::of(&node.element, &node.details, ids) }
    }

    fn with_children(self, children: Vec<Json>) -> Self {
        let children_truncated = children.len() < self.child_count;
        Self { children_truncated, children: (!children.is_empty()).then_some(children), ..self }
    }
}
