//! Trees and searches.

use serde::Serialize;
use xamine_base::{
    Error, ErrorCode, Result,
    text::{name, quote},
};
use xamine_driver::notation::without_kind;
use xamine_protocol::{BindingFact, Rect};
use xamine_session::CommandLine;

use super::{
    budget::{Items, MOST_LEVELS},
    envelope::Outcome,
    fields::Fields,
    scope::{Kind, TopLevel, node_id},
};
use crate::compat::{
    json,
    native::Native,
    nested,
    operation::Switch,
    records::{Details, Inspection, Listed, Page, Ref, Summary},
};

const PAGE: u32 = 5000;
const MOST_BINDINGS: usize = 16;

#[derive(clap::Args)]
pub struct Tree {
    #[command(flatten)]
    window: TopLevel,
    /// Levels below the window
    #[arg(long, default_value_t = 10)]
    max_depth: u32,
}

#[derive(clap::Args)]
pub struct Find {
    #[command(flatten)]
    window: TopLevel,
    #[command(flatten)]
    kind: Kind,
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
    #[arg(long, switch = "true")]
    visible: Option<bool>,
    /// Neither it nor an ancestor is disabled
    #[arg(long, switch = "true")]
    enabled: Option<bool>,
    /// Some of it is on the screen
    #[arg(long, switch = "true")]
    rendered: Option<bool>,
    /// It could take input now
    #[arg(long, switch = "true")]
    actionable: Option<bool>,
    /// Levels to search; all without it
    #[arg(long)]
    max_depth: Option<u32>,
    /// Most matches to give
    #[arg(long, default_value_t = 100)]
    max_results: u32,
    /// Each match's children too
    #[arg(long, switch = "true")]
    include_children: Option<bool>,
    /// False to leave the bounds out
    #[arg(long, switch = "true")]
    include_bounds: Option<bool>,
    /// Each match's accessibilityState too
    #[arg(long, switch = "true")]
    include_accessibility: Option<bool>,
    /// At most 16 of each match's bindings too
    #[arg(long, switch = "true")]
    include_bindings: Option<bool>,
    /// Levels of children
    #[arg(long, default_value_t = 1)]
    max_response_depth: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeSummary<'n> {
    node_id: String,
    node_type: &'n str,
    name: &'n Option<String>,
    automation_id: &'n Option<String>,
    text: Option<&'n String>,
    bounds: Rect,
    child_count: usize,
    interaction_state: InteractionState<'n>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct InteractionState<'n> {
    visible: bool,
    enabled: bool,
    rendered: bool,
    actionable: bool,
    available_actions: &'n [String],
}

fn is_rendered(element: &Summary, details: &Details) -> bool {
    !element.is("hidden") && !details.visible_bounds.is_empty()
}

pub fn summary(
    window: &TopLevel,
    kind: &str,
    element: &Summary,
    details: &Details,
) -> Result<Fields> {
    let (visible, enabled) = (!element.is("hidden"), !element.is("disabled"));
    let rendered = is_rendered(element, details);
    let actionable = rendered && enabled && !details.actions.is_empty();
    let available_actions = if actionable { &details.actions[..] } else { &[] };
    let summary = NodeSummary {
        node_id: node_id(kind, &element.id),
        node_type: &details.full_type,
        name: &element.name,
        automation_id: &details.automation_id,
        text: element.text.as_ref().or(element.value.as_ref()),
        bounds: details.bounds,
        child_count: details.child_count,
        interaction_state: InteractionState {
            visible,
            enabled,
            rendered,
            actionable,
            available_actions,
        },
    };
    Ok(Fields::of(&summary)?.with("target", window.target(Some((kind, &element.id)))))
}

/// Every page of a listing, or those that hold `most` items.
fn every(native: &Native, line: CommandLine, most: u32) -> Result<Vec<Listed>> {
    let line = line.flag("details", true).with("limit", [most.clamp(1, PAGE)]);
    let (mut items, mut cursor) = (Vec::new(), None);
    loop {
        let page: Page<Listed> = native.read(line.clone().with("cursor", cursor))?;
        if page.stale {
            return Err(Error::new(
                ErrorCode::OutcomeNotReached,
                "the tree changed while it was being read",
            )
            .hint("try again, or with a smaller depth"));
        }
        items.extend(page.items);
        cursor = page.next_cursor;
        if cursor.is_none() || items.len() >= most as usize {
            items.truncate(most as usize);
            return Ok(items);
        }
    }
}

fn below(native: &Native, root: String, kind: &str, levels: u32) -> Result<Vec<Listed>> {
    let line = CommandLine::of("tree").with("target", [root]).with("kind", [kind]);
    every(native, line.with("depth", [levels.min(2000)]), u32::MAX)
}

fn roots(window: &TopLevel, kind: &str, nodes: &[&Listed]) -> Result<Vec<crate::compat::Json>> {
    nested(
        nodes,
        |node| node.depth,
        |node, children| {
            json(&summary(window, kind, &node.element, &node.details)?.with("children", children))
        },
    )
}

impl Tree {
    pub fn visual(self, native: &Native) -> Result<Outcome> {
        self.window.answer(None, self.read(native, "visual"))
    }

    pub fn logical(self, native: &Native) -> Result<Outcome> {
        self.window.answer(None, self.read(native, "logical"))
    }

    fn read(&self, native: &Native, kind: &str) -> Result<Outcome> {
        let (window, native) = (&self.window, self.window.enter(native)?);
        let nodes = below(&native, without_kind(&window.top_level_id), kind, self.max_depth)?;
        // A cut keeps the upper levels.
        let mut by_depth: Vec<_> = (0..nodes.len()).collect();
        by_depth.sort_by_key(|index| nodes[*index].depth);
        let shallow = nodes.iter().filter(|node| node.depth <= MOST_LEVELS).count();
        let answer = Items { shallow, ..Items::flat(nodes.len()) }.fit(|count| {
            let mut kept = by_depth[..count].to_vec();
            kept.sort_unstable();
            let kept: Vec<_> = kept.iter().map(|index| &nodes[*index]).collect();
            Ok(head(window, kind)
                .with("depthLimit", self.max_depth)
                .with("root", roots(window, kind, &kept)?.first()))
        });
        answer.map(Outcome::from)
    }
}

pub fn head(window: &TopLevel, kind: &str) -> Fields {
    Fields::new()
        .with("sessionId", &window.session.session_id)
        .with("topLevelId", &window.top_level_id)
        .with("treeKind", kind)
        .with("target", window.target(None))
}

impl Find {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        self.window.answer(None, self.search(&self.window.enter(native)?))
    }

    fn selector(&self) -> String {
        let identity = [
            self.node_type.as_ref().map(|own| format!("[type={}]", quote(own))),
            self.name.as_ref().map(|own| format!("#{}", name(own))),
            self.automation_id.as_ref().map(|own| format!("#{}", name(own))),
            self.text.as_ref().map(|own| format!("[text*={}]", quote(own))),
        ];
        let states = [
            (self.visible, ":visible"),
            (self.enabled, ":enabled"),
            (self.rendered.filter(|wanted| *wanted), ":visible"),
            (self.actionable, ":actionable"),
        ];
        let states = states.map(|(wanted, state)| {
            wanted.map(|holds| if holds { state.to_owned() } else { format!(":not({state})") })
        });
        // Every type contains nothing, and a test of the type lets the parts of templates match.
        [Some(r#"[type*=""]"#.to_owned())]
            .into_iter()
            .chain(identity)
            .chain(states)
            .flatten()
            .collect()
    }

    fn search(&self, native: &Native) -> Result<Outcome> {
        let kind = &self.kind.tree_kind;
        let line = CommandLine::of("find").with("selector", [self.selector()]).with("kind", [kind]);
        let line = line.with("depth", self.max_depth.map(|depth| depth.min(2000)));
        let is_exact =
            self.rendered.is_none() && self.name.is_none() && self.automation_id.is_none();
        let mut found = every(native, line, if is_exact { self.max_results } else { u32::MAX })?;
        found.retain(|own| {
            self.rendered.is_none_or(|wanted| wanted == is_rendered(&own.element, &own.details))
        });
        // `#x` is either of the two.
        found.retain(|own| self.name.is_none() || own.element.name == self.name);
        found.retain(|own| {
            self.automation_id.is_none()
                || own.details.automation_id.as_ref().or(own.element.name.as_ref())
                    == self.automation_id.as_ref()
        });
        found.truncate(self.max_results as usize);
        let matches =
            found.iter().map(|each| self.matched(native, each)).collect::<Result<Vec<_>>>()?;
        let first = |kept| Ok(head(&self.window, kind).with("matches", &matches[..kept]));
        Items::flat(matches.len()).fit(first).map(Outcome::from)
    }

    fn matched(
        &self,
        native: &Native,
        Listed { element, details, path, .. }: &Listed,
    ) -> Result<Fields> {
        let kind = &self.kind.tree_kind;
        let mut node = summary(&self.window, kind, element, details)?;
        let children = match self.include_children {
            Some(true) => self.children(native, &element.id)?,
            _ => Vec::new(),
        };
        if self.include_bounds == Some(false) {
            node = node.without(&["bounds"]);
        }
        if self.include_accessibility == Some(true) {
            let line = CommandLine::of("inspect").with("target", [&element.id]);
            let own: Inspection = native.read(line.flag("accessibility", true))?;
            node = node.with("accessibilityState", own.accessibility);
        }
        if self.include_bindings == Some(true) {
            node = node.with("bindingSummary", binding_summary(details));
        }
        let target = self.window.target(Some((kind, &element.id)));
        Ok(Fields::new()
            .with("node", node.with("children", children))
            .with("path", path)
            .with("target", target))
    }

    fn children(&self, native: &Native, parent: &Ref) -> Result<Vec<crate::compat::Json>> {
        let (kind, levels) = (&self.kind.tree_kind, self.max_response_depth.min(MOST_LEVELS));
        let nodes = below(native, parent.to_string(), kind, levels)?;
        roots(&self.window, kind, &Vec::from_iter(nodes.iter().skip(1)))
    }
}

fn binding_summary(details: &Details) -> Fields {
    let entry = |binding: &BindingFact| {
        let status = if binding.error.is_some() { "error" } else { "resolved" };
        let entry = Fields::new()
            .with("propertyName", &binding.property)
            .with("bindingPath", &binding.path);
        entry.with("resolvedValueStatus", status)
    };
    Fields::new()
        .with("status", if details.bindings.is_empty() { "none" } else { "available" })
        .with("dataContextType", &details.data_context_type)
        .with("entries", Vec::from_iter(details.bindings.iter().take(MOST_BINDINGS).map(entry)))
        .with("truncated", details.bindings.len() > MOST_BINDINGS)
}
