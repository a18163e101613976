//! What an audit looks at, and what it ignores.

use std::{collections::HashSet, slice};

use xamine_base::text::{did_you_mean, nearest};
use xamine_document::Mistake;
use xamine_driver::{Location, notation::without_kind};
use xamine_protocol::{DetailsCall, Rect};
use xamine_tree::{
    Element, LazyFacts, UiTree,
    audit::{RULES, Rule, Scene},
};

use super::{Audit, request::Request, suppression::Suppression};
use crate::prelude::*;

const DEFAULT_LIMIT: u32 = 50;

/// The flags and the request file together.
#[derive(Default)]
pub struct Plan {
    pub rules: Vec<&'static Rule>,
    /// An element is in scope when it is in a match of each group.
    pub targets: Vec<Vec<Selector>>,
    /// An element in scope must also come from a path of each group.
    pub sources: Vec<Vec<String>>,
    pub region: Option<Rect>,
    pub depth: Option<u32>,
    pub suppressions: Vec<Suppression>,
    pub limit: u32,
    pub warnings: Vec<Mistake>,
}

impl Plan {
    /// Also returns a context for the session and window that the request file names.
    pub fn new(audit: &Audit, cx: &Context) -> Result<(Self, Context)> {
        let excluded = |selector, source| Suppression {
            selector,
            source,
            reason: "excluded".to_owned(),
            ..Default::default()
        };
        let mut plan = Self {
            targets: vec![audit.targets.clone()],
            sources: vec![audit.source.clone()],
            region: audit.region,
            depth: audit.depth,
            suppressions: audit.suppress.clone(),
            limit: audit.limit.unwrap_or(DEFAULT_LIMIT),
            ..Default::default()
        };
        let (mut names, mut selectors, mut sources, mut cx) =
            (audit.rule.clone(), audit.exclude.clone(), audit.exclude_source.clone(), cx.clone());
        if let Some(path) =
            audit.request.clone().or(audit.inline.as_ref().map(|_| "request".into()))
        {
            let bytes = xamine_document::given_or_read(audit.inline.as_deref(), &path)?;
            let (request, warnings) = Request::read(&bytes, &path, audit.lenient)?;
            plan.warnings = warnings;
            plan.targets.extend(request.targets()?);
            plan.sources.extend(request.sources());
            plan.suppressions.extend(request.suppressions()?);
            selectors.extend(request.exclusions()?);
            plan.region = plan.region.or(request.scope_region.as_ref().map(Rect::from));
            plan.depth = plan.depth.or(request.max_depth);
            plan.limit = audit.limit.or(request.max_findings).unwrap_or(DEFAULT_LIMIT).max(1);
            sources.extend(request.exclude_source_paths);
            names.extend(request.audit_kinds);
            cx.options.session = cx.options.session.or(request.session_id);
            cx.options.window =
                cx.options.window.or(request.top_level_id.as_deref().map(without_kind));
        }
        plan.suppressions
            .extend(selectors.into_iter().map(|selector| excluded(Some(selector), None)));
        plan.suppressions.extend(sources.into_iter().map(|source| excluded(None, Some(source))));
        plan.targets.retain(|group| !group.is_empty());
        plan.sources.retain(|group| !group.is_empty());

        for name in &names {
            check_rule_name(name)?;
        }
        for name in plan.suppressions.iter().flat_map(|suppression| &suppression.names) {
            let is_fingerprint =
                name.len() == 16 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
            if !is_fingerprint {
                check_rule_name(name)?;
            }
        }
        plan.rules = RULES
            .iter()
            .filter(|rule| names.is_empty() || names.iter().any(|name| rule.is_named(name)))
            .collect();
        Ok((plan, cx))
    }

    pub fn is_scoped(&self) -> bool {
        !self.targets.is_empty()
            || !self.sources.is_empty()
            || self.region.is_some()
            || self.depth.is_some()
    }
}

/// A misspelt rule would pass for a clean audit.
fn check_rule_name(name: &str) -> Result<()> {
    if RULES.iter().any(|rule| rule.is_named(name)) {
        return Ok(());
    }
    let names = RULES.iter().flat_map(|rule| rule.id.split('.').chain([rule.id]));
    Err(error!(InvalidArgument, "there is no rule {name}")
        .hint(did_you_mean(nearest(name, names), "xamine help rules")))
}

/// A plan, applied to one read of the tree.
pub struct Filter {
    is_in_scope: Vec<bool>,
    /// The suppressions, each with the elements that its selector covers.
    suppressions: Vec<(Suppression, Option<Vec<bool>>)>,
}

impl Filter {
    pub fn new(plan: &Plan, tree: &UiTree, scene: &Scene<'_>, app: &mut App) -> Result<Self> {
        let mut is_in_scope = vec![true; tree.len()];
        let mut narrow = |keeps: &dyn Fn(Element<'_>) -> bool| {
            tree.elements().for_each(|element| is_in_scope[element.index()] &= keeps(element))
        };
        for (index, group) in plan.targets.iter().enumerate() {
            let depth = if index + 1 == plan.targets.len() { plan.depth } else { None };
            let covered = covered(group, depth, tree, app)?;
            if !covered.contains(&true) {
                let error = error!(NodeNotFound, "nothing visible matches {}", group[0]);
                return Err(app.with_near_miss(error, &group[0]));
            }
            narrow(&|element| covered[element.index()]);
        }
        if plan.targets.is_empty()
            && let Some(depth) = plan.depth
        {
            narrow(&|element| element.node().depth <= depth);
        }
        if let Some(region) = plan.region {
            narrow(&|element| !scene.look(element).bounds.intersection(region).is_empty());
        }
        if !plan.sources.is_empty() {
            let call = DetailsCall {
                elements: tree.elements().map(Element::id).collect(),
                origin: true,
                ..Default::default()
            };
            let locations = app.locations();
            let is_wanted = |source: Location| {
                plan.sources.iter().all(|group| group.iter().any(|path| source.is_in(path)))
            };
            let details = app.details(call)?.into_iter();
            let wanted: HashSet<_> = details
                .filter(|details| locations.of(details.source.clone()).is_some_and(is_wanted))
                .map(|details| details.id)
                .collect();
            narrow(&|element| wanted.contains(&element.id()));
        }
        if !is_in_scope.contains(&true) {
            return Err(error!(NodeNotFound, "no visible element is in the audit's scope")
                .hint("xamine inspect TARGET shows an element's source and bounds"));
        }

        let mut suppressions = Vec::new();
        for suppression in &plan.suppressions {
            let covered = match &suppression.selector {
                Some(selector) => Some(covered(slice::from_ref(selector), None, tree, app)?),
                None => None,
            };
            suppressions.push((suppression.clone(), covered));
        }
        Ok(Self { is_in_scope, suppressions })
    }

    pub fn is_in_scope(&self, element: Element<'_>) -> bool {
        self.is_in_scope[element.index()]
    }

    pub fn examined(&self) -> usize {
        self.is_in_scope.iter().filter(|is_in| **is_in).count()
    }

    pub fn reason_to_ignore(
        &self,
        element: Element<'_>,
        rule: &Rule,
        fingerprint: &str,
        source: Option<&Location>,
    ) -> Option<String> {
        let (suppression, _) = self.suppressions.iter().find(
            |(Suppression { names, source: path, .. }, covered)| {
                names.iter().all(|name| rule.is_named(name) || name == fingerprint)
                    && covered.as_ref().is_none_or(|covered| covered[element.index()])
                    && path
                        .as_ref()
                        .is_none_or(|path| source.is_some_and(|source| source.is_in(path)))
            },
        )?;
        Some(suppression.reason.clone())
    }
}

/// For each element, whether it is a match or at most `depth` levels inside one.
fn covered(
    selectors: &[Selector],
    depth: Option<u32>,
    tree: &UiTree,
    app: &mut App,
) -> Result<Vec<bool>> {
    let mut levels: Vec<Option<u32>> = vec![None; tree.len()];
    for selector in selectors {
        selector.matches(tree, app)?.into_iter().for_each(|found| levels[found.index()] = Some(0));
    }
    for element in tree.elements() {
        levels[element.index()] =
            levels[element.index()].or_else(|| Some(levels[element.parent()?.index()]? + 1));
    }
    let most = depth.unwrap_or(u32::MAX);
    Ok(levels.into_iter().map(|level| level.is_some_and(|level| level <= most)).collect())
}
