//! Trees and searches.

use xamine_base::text::{name_selector, quote};
use xamine_commands::{
    look::{
        details::Details,
        find::{Find, Match},
        inspect::Inspect,
        tree::{Node, Tree},
    },
    paging::{Cursor, Page},
};
use xamine_driver::notation::without_kind;
use xamine_protocol::{Rect, TreeKind};
use xamine_tree::{Selector, ShownState, Summary};

use super::{
    budget::{Budget, MAX_LEVELS},
    envelope::ToolResult,
    scope::{WindowArgs, node_id, tree_kinds},
};
use crate::{
    answer::{Json, nest},
    prelude::*,
};

const MAX_PAGE: u32 = 5000;
const MAX_DEPTH: u32 = 2000;
const MAX_BINDINGS: usize = 16;

#[derive(clap::Args)]
pub struct TreeArgs {
    #[command(flatten)]
    window: WindowArgs,
    /// Levels below the window
    #[arg(long, default_value_t = 10)]
    max_depth: u32,
}

#[derive(clap::Args)]
pub struct FindArgs {
    #[command(flatten)]
    window: WindowArgs,
    /// The tree that node ids are of
    #[arg(long, default_value = "visual", ignore_case = true, value_parser = tree_kinds())]
    tree_kind: TreeKind,
    /// A type, with or without its namespace
    #[arg(long = "type")]
    node_type: Option<String>,
    /// An x:Name
    #[arg(long)]
    name: Option<String>,
    /// An AutomationId
    #[arg(long)]
    automation_id: Option<String>,
    /// A part of the text
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Neither it nor an ancestor is switched off
    #[arg(long, switch())]
    visible: Option<bool>,
    /// Neither it nor an ancestor is disabled
    #[arg(long, switch())]
    enabled: Option<bool>,
    /// Some of it is on the screen
    #[arg(long, switch())]
    rendered: Option<bool>,
    /// It could take input now
    #[arg(long, switch())]
    actionable: Option<bool>,
    /// Levels to search; all without it
    #[arg(long)]
    max_depth: Option<u32>,
    /// Most matches to give
    #[arg(long, default_value_t = 100)]
    max_results: u32,
    /// Each match's children too
    #[arg(long, switch())]
    include_children: Option<bool>,
    /// False to leave the bounds out
    #[arg(long, switch())]
    include_bounds: Option<bool>,
    /// Each match's accessibilityState too
    #[arg(long, switch())]
    include_accessibility: Option<bool>,
    /// At most 16 of each match's bindings too
    #[arg(long, switch())]
    include_bindings: Option<bool>,
    /// Levels of children
    #[arg(long, default_value_t = 1)]
    max_response_depth: u32,
}

pub fn visual(args: TreeArgs, cx: &Context) -> Result<ToolResult> {
    tree(args, TreeKind::Visual, cx)
}

pub fn logical(args: TreeArgs, cx: &Context) -> Result<ToolResult> {
    tree(args, TreeKind::Logical, cx)
}

fn tree(
    TreeArgs { window, max_depth }: TreeArgs,
    kind: TreeKind,
    cx: &Context,
) -> Result<ToolResult> {
    window.run(cx, None, |cx| {
        let nodes = subtree(cx, without_kind(&window.top_level_id).parse()?, kind, max_depth)?;
        // A cut keeps the upper levels.
        let by_depth = (0..nodes.len()).sorted_by_key(|index| nodes[*index].depth).collect_vec();
        let too_deep = nodes.iter().filter(|node| node.depth > MAX_LEVELS as usize).count();
        ToolResult::of(Budget { too_deep, ..Budget::of(nodes.len()) }.fit(|kept| {
            let kept = by_depth[..kept].iter().sorted().map(|index| &nodes[*index]).collect_vec();
            Ok(answer!(TreeResult {
                #[serde(flatten)]
                head: window.head(kind, None),
                depth_limit: max_depth,
                root: roots(&window, kind, &kept)?.into_iter().next(),
            }))
        })?)
    })
}

pub fn find(args: FindArgs, cx: &Context) -> Result<ToolResult> {
    args.window.run(cx, None, |cx| {
        let find = Find {
            kind: args.tree_kind,
            depth: args.max_depth.map(|depth| depth.min(MAX_DEPTH)),
            details: true,
            ..Find::new(args.selector()?)
        };
        // A selector cannot test these exactly, so every match of it has to be read and tested here.
        let is_exact =
            args.rendered.is_none() && args.name.is_none() && args.automation_id.is_none();
        let found =
            read_pages(if is_exact { args.max_results } else { u32::MAX }, |limit, cursor| {
                Ok(cx.call(Find { limit, cursor, ..find.clone() })?.page)
            })?;
        let found =
            found.iter().filter(|found| args.accepts(found)).take(args.max_results as usize);
        let matches: Vec<_> = found.map(|found| args.describe(found, cx)).try_collect()?;
        ToolResult::of(Budget::of(matches.len()).fit(|kept| {
            Ok(answer!(FindResult {
                #[serde(flatten)]
                head: args.window.head(args.tree_kind, None),
                matches: &matches[..kept],
            }))
        })?)
    })
}

impl FindArgs {
    fn selector(&self) -> Result<Selector> {
        // Any type passes this test. Only a selector that tests the type matches the parts of templates.
        let mut selector = r#"[type*=""]"#.to_owned();
        if let Some(node_type) = &self.node_type {
            selector += &format!("[type={}]", quote(node_type));
        }
        for id in self.name.iter().chain(&self.automation_id) {
            selector += &name_selector(id);
        }
        if let Some(text) = &self.text {
            selector += &format!("[text*={}]", quote(text));
        }
        for (wanted, state) in [
            (self.visible, ":visible"),
            (self.enabled, ":enabled"),
            (self.rendered.filter(|wanted| *wanted), ":visible"),
            (self.actionable, ":actionable"),
        ] {
            match wanted {
                Some(true) => selector += state,
                Some(false) => selector += &format!(":not({state})"),
                None => {}
            }
        }
        selector.parse()
    }

    /// In a selector, `#x` matches either a name or an automation id. This tells the two apart.
    fn accepts(&self, Match { element, details, .. }: &Match) -> bool {
        let details = required(details);
        let automation_id = details.automation_id.as_ref().or(element.name.as_ref());
        self.rendered.is_none_or(|wanted| wanted == is_rendered(element, details))
            && (self.name.is_none() || element.name == self.name)
            && (self.automation_id.is_none() || automation_id == self.automation_id.as_ref())
    }

    fn describe(&self, found: &Match, cx: &Context) -> Result<impl Serialize> {
        let (kind, id, details) = (self.tree_kind, found.element.id, required(&found.details));
        let bounds = (self.include_bounds != Some(false)).then_some(details.bounds);
        let mut children = Vec::new();
        if self.include_children == Some(true) {
            let nodes =
                subtree(cx, Selector::of(id.0), kind, self.max_response_depth.min(MAX_LEVELS))?;
            children = roots(&self.window, kind, &nodes.iter().skip(1).collect_vec())?;
        }
        let mut accessibility_state = None;
        if self.include_accessibility == Some(true) {
            let inspect = Inspect { accessibility: true, ..Inspect::new(Selector::of(id.0)) };
            accessibility_state = Some(cx.call(inspect)?.accessibility);
        }
        let node = answer!(FoundNode {
            #[serde(flatten)]
            summary: summary(kind, &found.element, details, bounds),
            target: self.window.target(kind, Some(id)),
            #[omit(Empty)]
            accessibility_state,
            #[omit(Empty)]
            binding_summary: (self.include_bindings == Some(true))
                .then(|| binding_summary(details)),
            children,
        });
        Ok(answer!(Found { node, path: &found.types, target: self.window.target(kind, Some(id)) }))
    }
}

/// The answer has no bounds unless they are given.
pub fn summary(
    kind: TreeKind,
    element: &Summary,
    details: &Details,
    bounds: Option<Rect>,
) -> impl Serialize + use<> {
    let enabled = !element.has(ShownState::Disabled);
    let rendered = is_rendered(element, details);
    let actionable = rendered && enabled && !details.actions.is_empty();
    answer!(NodeSummary {
        node_id: node_id(kind, element.id),
        node_type: details.full_type.clone(),
        name: element.name.clone(),
        automation_id: details.automation_id.clone(),
        text: element.text.clone().or(element.value.clone()),
        #[omit(Empty)]
        bounds,
        child_count: details.child_count,
        interaction_state: answer!(InteractionState {
            visible: !element.has(ShownState::Hidden),
            enabled,
            rendered,
            actionable,
            available_actions: if actionable { details.actions.clone() } else { Vec::new() },
        }),
    })
}

fn required(details: &Option<Details>) -> &Details {
    details.as_ref().expect("the details were asked for")
}

fn is_rendered(element: &Summary, details: &Details) -> bool {
    !element.has(ShownState::Hidden) && !details.visible_bounds.is_empty()
}

/// Reads pages until there are no more, or until they hold `wanted` items.
fn read_pages<T>(
    wanted: u32,
    read: impl Fn(u32, Option<Cursor>) -> Result<Page<T>>,
) -> Result<Vec<T>> {
    let (mut items, mut cursor) = (Vec::new(), None);
    loop {
        let page = read(wanted.clamp(1, MAX_PAGE), cursor)?;
        if page.stale {
            return Err(error!(OutcomeNotReached, "the tree changed while it was being read")
                .hint("try again, or with a smaller depth"));
        }
        cursor = page.next();
        items.extend(page.items);
        if cursor.is_none() || items.len() >= wanted as usize {
            return Ok(items);
        }
    }
}

fn subtree(cx: &Context, root: Selector, kind: TreeKind, levels: u32) -> Result<Vec<Node>> {
    let (target, depth) = (Some(root), levels.min(MAX_DEPTH));
    let tree = Tree { target, kind, depth, details: true, ..Tree::default() };
    read_pages(u32::MAX, |limit, cursor| Ok(cx.call(Tree { limit, cursor, ..tree.clone() })?.page))
}

fn roots(window: &WindowArgs, kind: TreeKind, nodes: &[&Node]) -> Result<Vec<Json>> {
    let with_children = |node: &&Node, children| {
        let details = required(&node.details);
        answer!(TreeNode {
            #[serde(flatten)]
            summary: summary(kind, &node.element, details, Some(details.bounds)),
            target: window.target(kind, Some(node.element.id)),
            children,
        })
    };
    nest(nodes, |node| node.depth, with_children)
}

fn binding_summary(details: &Details) -> impl Serialize {
    let entries = details.bindings.iter().take(MAX_BINDINGS).map(|binding| {
        answer!(Entry {
            property_name: &binding.property,
            binding_path: &binding.path,
            resolved_value_status: if binding.error.is_some() { "error" } else { "resolved" },
        })
    });
    answer!(BindingSummary {
        status: if details.bindings.is_empty() { "none" } else { "available" },
        data_context_type: &details.data_context_type,
        entries: entries.collect_vec(),
        truncated: details.bindings.len() > MAX_BINDINGS,
    })
}
