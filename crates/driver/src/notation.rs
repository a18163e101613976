//! How request files name elements, areas and kinds of change. Audits, baselines and workflows share these forms.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_base::text::name_selector;
use xamine_protocol::Rect;
use xamine_tree::Selector;

/// `visual:14` and `topLevel:14` are the ref `e14`.
pub fn without_kind(id: &str) -> String {
    match id.split_once(':') {
        Some(("visual" | "logical" | "topLevel", rest)) if rest.parse::<u32>().is_ok() => {
            format!("e{rest}")
        }
        Some(("visual" | "logical", rest))
            if rest.parse::<Selector>().is_ok_and(|own| own.as_ref().is_none()) =>
        {
            name_selector(rest)
        }
        Some(("visual" | "logical" | "topLevel", rest)) => rest.to_owned(),
        _ => id.to_owned(),
    }
}

/// An area of a window, or of its picture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl From<&Region> for Rect {
    fn from(&Region { x, y, width, height, .. }: &Region) -> Self {
        Self { x, y, width, height }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MutationKind {
    SetProperty,
    AddClass,
    RemoveClass,
    ToggleClass,
    SetResource,
    RemoveResource,
}

impl MutationKind {
    pub fn needs_value(self) -> bool {
        matches!(self, Self::SetProperty | Self::SetResource)
    }
}

/// An element as an earlier result named it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct RuntimeTarget {
    pub session_id: Option<String>,
    pub top_level_id: Option<String>,
    pub target_kind: Option<String>,
    pub tree_kind: Option<String>,
    pub node_id: Option<String>,
    pub captured_at: Option<String>,
    pub top_level_generation: Option<String>,
    pub node_generation: Option<String>,
}
