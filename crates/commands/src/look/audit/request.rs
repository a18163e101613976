//! An audit's request file.

use schemars::JsonSchema;
use xamine_base::text;
use xamine_document::{Mistake, Recovered, Strictness, parse_with_recovery};
use xamine_driver::notation::{Region, without_kind};
use xamine_protocol::TreeKind;

use super::suppression::Suppression;
use crate::prelude::*;

/// What `xamine audit --request` reads.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Request {
    #[serde(rename = "requestId")]
    _request_id: Option<String>,
    #[serde(rename = "treeKind")]
    _tree_kind: Option<TreeKind>,
    pub session_id: Option<String>,
    pub top_level_id: Option<String>,
    pub max_depth: Option<u32>,
    pub max_findings: Option<u32>,
    pub audit_kinds: Vec<String>,
    scope: Vec<String>,
    scope_node_id: Option<String>,
    scope_name: Option<String>,
    scope_automation_id: Option<String>,
    scope_source_path: Option<String>,
    /// In the window's coordinates.
    pub scope_region: Option<Region>,
    only_changed_nodes: Option<bool>,
    changed_node_ids: Vec<String>,
    changed_source_paths: Vec<String>,
    exclude: Vec<String>,
    exclude_node_ids: Vec<String>,
    exclude_names: Vec<String>,
    exclude_automation_ids: Vec<String>,
    exclude_types: Vec<String>,
    pub exclude_source_paths: Vec<String>,
    suppressions: Vec<Suppressed>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
struct Suppressed {
    code: Option<String>,
    category: Option<String>,
    fingerprint: Option<String>,
    selector: Option<String>,
    node_id: Option<String>,
    node_type: Option<String>,
    name: Option<String>,
    automation_id: Option<String>,
    source_path: Option<String>,
    reason: Option<String>,
}

fn named(name: impl AsRef<str>) -> String {
    text::name_selector(name.as_ref())
}

fn selectors(texts: impl IntoIterator<Item = String>) -> Result<Vec<Selector>> {
    texts.into_iter().map(|text| without_kind(&text).parse()).collect()
}

impl Request {
    /// Also returns the unknown keys that a lenient reading skipped.
    pub fn read(bytes: &[u8], path: &Path, is_lenient: bool) -> Result<(Self, Vec<Mistake>)> {
        let Recovered { value: request, mut mistakes, warnings } =
            parse_with_recovery::<Self>(bytes, path, Strictness::Lenient { except_key: "policy" });
        if !is_lenient {
            mistakes.extend(warnings.clone());
        }
        let mut request =
            mistakes.into_iter().next().map_or(Ok(request.unwrap_or_default()), Err)?;
        if request.only_changed_nodes == Some(true)
            && request.changed_node_ids.is_empty()
            && request.changed_source_paths.is_empty()
        {
            return Err(error!(
                InvalidFile,
                "{}: onlyChangedNodes is set, and nothing is listed as changed",
                path.display()
            )
            .hint("give changedNodeIds or changedSourcePaths"));
        }
        if request.only_changed_nodes == Some(false) {
            (request.changed_node_ids, request.changed_source_paths) = Default::default();
        }
        // A path that exists beside the file is resolved. Any other is matched as the end of a path.
        let suppressed =
            request.suppressions.iter_mut().flat_map(|suppressed| &mut suppressed.source_path);
        let sources = chain!(
            &mut request.scope_source_path,
            &mut request.changed_source_paths,
            &mut request.exclude_source_paths,
            suppressed
        );
        for source in sources {
            let beside = path.with_file_name(source.replace('\\', "/"));
            if beside.exists() {
                *source = paths::absolute(&beside)?.display().to_string();
            }
        }
        Ok((request, warnings))
    }

    pub fn targets(&self) -> Result<Vec<Vec<Selector>>> {
        let named = [&self.scope_name, &self.scope_automation_id]
            .map(|name| name.iter().map(named).collect());
        let groups = [
            self.changed_node_ids.clone(),
            self.scope.clone(),
            Vec::from_iter(self.scope_node_id.clone()),
        ];
        groups.into_iter().chain(named).map(selectors).collect()
    }

    pub fn sources(&self) -> [Vec<String>; 2] {
        [Vec::from_iter(self.scope_source_path.clone()), self.changed_source_paths.clone()]
    }

    pub fn exclusions(&self) -> Result<Vec<Selector>> {
        let names = chain(&self.exclude_names, &self.exclude_automation_ids).map(named);
        let types = self.exclude_types.iter().map(|name| type_selector(name));
        selectors(chain!(self.exclude.clone(), self.exclude_node_ids.clone(), names, types))
    }

    pub fn suppressions(&self) -> Result<Vec<Suppression>> {
        let convert = |each: &Suppressed| {
            let head = each
                .selector
                .clone()
                .or(each.node_id.as_deref().map(without_kind))
                .or(each.node_type.as_deref().map(type_selector));
            let names = chain(&each.name, &each.automation_id).map(named);
            let selector: String = chain(head, names).collect();
            Ok(Suppression {
                names: chain!(&each.code, &each.category, &each.fingerprint).cloned().collect(),
                selector: if selector.is_empty() { None } else { Some(selector.parse()?) },
                source: each.source_path.clone(),
                reason: each.reason.clone().unwrap_or_else(|| "suppressed".to_owned()),
            })
        };
        self.suppressions.iter().map(convert).collect()
    }
}

/// A popup's content is not a child of the `Popup` element.
fn type_selector(name: &str) -> String {
    match name.rsplit('.').next().unwrap_or(name) {
        "Popup" => "[role=Popup]".to_owned(),
        plain => plain.to_owned(),
    }
}
