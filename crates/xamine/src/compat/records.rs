//! The parts of Xamine's own JSON that both translations read.

use serde::{Deserialize, Serialize};
use xamine_protocol::{
    Access, AccessibilityFact, BindingFact, BindingRecord, ConditionFact, DataFact, GridCell,
    NamedValue, Rect, ScrollState, SetterFact, Size, StyleSource, ValueSource,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    #[serde(alias = "problems", alias = "findings")]
    pub items: Vec<T>,
    pub total_count: usize,
    pub has_more: bool,
    pub next_cursor: Option<String>,
    pub stale: bool,
    /// Of a search.
    pub examined: Option<usize>,
}

/// `e14`.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Ref(String);

impl Ref {
    pub fn number(&self) -> &str {
        self.0.trim_start_matches('e')
    }
}

impl std::fmt::Display for Ref {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Deserialize)]
pub struct Summary {
    #[serde(rename = "ref")]
    pub id: Ref,
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: Option<String>,
    pub text: Option<String>,
    pub value: Option<String>,
    #[serde(default)]
    pub states: Vec<String>,
}

impl Summary {
    pub fn is(&self, state: &str) -> bool {
        self.states.iter().any(|own| own == state)
    }
}

/// An element of `tree --details` or `find --details`.
#[derive(Deserialize)]
pub struct Listed {
    #[serde(flatten)]
    pub element: Summary,
    pub details: Details,
    /// Below the tree's root.
    #[serde(default)]
    pub depth: u32,
    #[serde(default)]
    pub path: Vec<String>,
    #[serde(default)]
    pub properties: Vec<Property>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    pub full_type: String,
    pub window: Ref,
    #[serde(alias = "depth")]
    pub level: u32,
    pub child_count: usize,
    pub automation_id: Option<String>,
    pub bounds: Rect,
    pub visible_bounds: Rect,
    pub actions: Vec<String>,
    pub data_context_type: Option<String>,
    pub bindings: Vec<BindingFact>,
}

impl Details {
    pub fn binding_errors(&self) -> usize {
        self.bindings.iter().filter(|binding| binding.error.is_some()).count()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    #[serde(flatten)]
    pub element: Summary,
    #[serde(flatten)]
    pub details: Details,
    pub parent: Option<Ref>,
    pub classes: Vec<String>,
    pub source: Option<Location>,
    pub desired_size: Size,
    pub cell: Option<GridCell>,
    pub viewport: Option<ScrollState>,
    pub properties: Option<Page<Property>>,
    pub resources: Option<Page<Resource>>,
    pub accessibility: Option<AccessibilityFact>,
    #[serde(default)]
    pub ancestors: Vec<Ancestor>,
    #[serde(default)]
    pub validation_errors: Vec<String>,
    #[serde(default)]
    pub binding_details: Vec<BindingRecord>,
    #[serde(default)]
    pub styles: Vec<Style>,
    #[serde(default)]
    pub triggers: Vec<Style>,
    #[serde(default)]
    pub behaviors: Vec<Behavior>,
    #[serde(default)]
    pub debug_state: Vec<NamedValue>,
}

impl Inspection {
    /// The types from the window down to the element.
    pub fn path(&self) -> Vec<String> {
        let lineage =
            self.ancestors.iter().rev().map(|above| &above.element).chain([&self.element]);
        lineage.map(|element| element.type_name.clone()).collect()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ancestor {
    #[serde(flatten)]
    pub element: Summary,
    pub data_context_type: Option<String>,
    pub bounds: Rect,
    pub clips: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Property {
    pub name: String,
    pub type_name: String,
    pub value: Option<String>,
    pub value_source: ValueSource,
    pub is_read_only: bool,
    pub is_redacted: bool,
    pub takes_text: bool,
    pub binding: Option<BindingFact>,
    pub error: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
    #[serde(default)]
    pub inherited: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Style {
    pub source: StyleSource,
    pub owner: String,
    pub trigger_type: Option<String>,
    pub is_active: bool,
    pub position: Option<Location>,
    #[serde(default)]
    pub conditions: Vec<ConditionFact>,
    pub setters: Vec<SetterFact>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    pub key: String,
    pub value_type_name: String,
    pub value: Option<String>,
    pub error: Option<String>,
    pub origin: String,
    pub dictionary_source: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Behavior {
    pub type_name: String,
    pub assembly_name: String,
    pub properties: Vec<DataFact>,
}

#[derive(Deserialize)]
pub struct Windows {
    pub windows: Vec<Window>,
}

#[derive(Deserialize)]
pub struct Window {
    #[serde(rename = "ref")]
    pub id: Ref,
    #[serde(rename = "type")]
    pub type_name: String,
    pub title: String,
    pub size: Size,
    pub scaling: f64,
    pub visible: bool,
    pub active: bool,
    pub modal: bool,
    pub thread: u32,
}

#[derive(Deserialize)]
pub struct Opening {
    pub session: String,
    pub manifest: String,
    pub pid: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    pub protocol_version: u32,
    pub session: Option<OfSession>,
    pub commands: Vec<Capability>,
    pub revision: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OfSession {
    pub name: String,
    pub pid: u32,
    pub process_name: String,
    pub framework: String,
    pub framework_version: String,
    pub runtime: String,
    pub access: Access,
    pub methods: Vec<String>,
}

#[derive(Deserialize)]
pub struct Capability {
    pub id: String,
    pub description: String,
}

#[derive(Deserialize)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub window: Ref,
}

#[derive(Deserialize)]
pub struct Tried {
    pub change: Change,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub id: Option<String>,
    pub status: xamine_protocol::ChangeStatus,
    pub subject: xamine_protocol::Subject,
    #[serde(rename = "ref")]
    pub element: Ref,
    pub element_type: String,
    pub element_name: Option<String>,
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
    pub source: Option<Location>,
    #[serde(default)]
    pub notes: Vec<String>,
}
