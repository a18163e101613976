//! The details of one element: its bindings, data, styles, resources and behaviours.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{ElementId, SourcePosition};

#[wire_struct]
pub struct InspectCall {
    pub element: ElementId,
    pub bindings: bool,
    pub data: Option<DataQuery>,
    pub styles: bool,
    pub resources: Option<ResourceQuery>,
    pub behaviors: bool,
    pub accessibility: bool,
}

#[wire_struct]
pub struct DataQuery {
    /// The path from the data context. An empty path means the data context itself.
    pub path: String,
    pub depth: u32,
}

#[wire_struct]
pub struct ResourceQuery {
    /// List only the keys that contain this text, in any letter case.
    pub filter: String,
    /// Include the resources of the framework's themes.
    pub themes: bool,
}

#[wire_struct]
pub struct InspectReply {
    pub bindings: Vec<BindingRecord>,
    pub data: Vec<DataFact>,
    /// The styles, highest precedence first.
    pub styles: Vec<StyleFact>,
    /// The resources, in lookup order.
    pub resources: Vec<ResourceFact>,
    pub behaviors: Vec<BehaviorFact>,
    pub accessibility: Option<AccessibilityFact>,
    pub validation_errors: Vec<String>,
    /// The debug state that the app reports through the in-app package.
    pub debug_state: Vec<crate::NamedValue>,
}

#[wire_struct]
pub struct BindingRecord {
    pub property: String,
    /// `Binding`, `CompiledBinding`, `MultiBinding`, `PriorityBinding` or `TemplateBinding`.
    pub binding_type: String,
    pub path: Option<String>,
    pub element_name: Option<String>,
    pub relative_source: Option<String>,
    pub mode: Option<String>,
    pub update_source_trigger: Option<String>,
    pub converter_type_name: Option<String>,
    pub string_format: Option<String>,
    pub fallback_value: Option<String>,
    pub target_null_value: Option<String>,
    /// The type of the object at which the path starts.
    pub source_type: Option<String>,
    pub status: BindingState,
    pub error: Option<String>,
    pub data_context_is_null: bool,
    pub data_context_type: Option<String>,
    /// The value that the binding last produced.
    pub resolved_value: Option<String>,
    /// The steps of the path, read from the source now.
    pub steps: Vec<DataFact>,
    pub child_bindings: Vec<BindingRecord>,
}

#[wire_enum]
pub enum BindingState {
    /// It gives a value.
    #[default]
    Active,
    /// It has not started, or waits for a value.
    Inactive,
    /// A step of its path is null or missing.
    PathError,
    /// The source's value does not convert.
    UpdateTargetError,
    /// The source refused the element's value.
    UpdateSourceError,
}

/// One member of a data object. Its own members follow it, one level deeper.
#[wire_struct]
pub struct DataFact {
    pub depth: u32,
    pub name: String,
    pub type_name: String,
    /// The value is absent when it is null, or when there is an error.
    pub value: Option<String>,
    pub error: Option<String>,
    /// How many of its members or items are left out.
    pub omitted: u32,
    /// The member can be written, and its owner raises no change notifications.
    pub silent: bool,
}

#[wire_struct]
pub struct StyleFact {
    pub source: StyleSource,
    /// The selector, or the target type.
    pub owner: String,
    /// The trigger type is absent for a style that has no condition.
    pub trigger_type: Option<String>,
    pub is_active: bool,
    /// The style is part of the framework's own theme.
    pub is_stock: bool,
    pub position: Option<SourcePosition>,
    pub conditions: Vec<ConditionFact>,
    pub setters: Vec<SetterFact>,
}

#[wire_enum]
pub enum StyleSource {
    #[default]
    Style,
    Theme,
    ControlTemplate,
    DataTemplate,
    Element,
}

#[wire_struct]
pub struct ConditionFact {
    pub property: String,
    pub value: Option<String>,
    /// The current value that the condition tests.
    pub actual: Option<String>,
    pub holds: bool,
    /// The framework has not needed its value, so it is unknown whether it holds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_untested: bool,
}

#[wire_struct]
pub struct SetterFact {
    /// The template part that it sets, when that is not the element itself.
    pub target: Option<String>,
    pub property: String,
    pub value: Option<String>,
}

#[wire_struct]
pub struct ResourceFact {
    pub key: String,
    pub value_type_name: String,
    pub value: Option<String>,
    /// The exception that was thrown while the value was created.
    pub error: Option<String>,
    /// The element, style or application whose dictionary holds it.
    pub origin: String,
    /// The file of a merged dictionary, or the name of a theme variant.
    pub dictionary_source: Option<String>,
    /// An `inherited` position is that of the dictionary or of its owner.
    pub position: Option<SourcePosition>,
    /// A lookup finds another resource with this key first.
    pub shadowed: bool,
}

#[wire_struct]
pub struct BehaviorFact {
    pub type_name: String,
    pub assembly_name: String,
    pub position: Option<SourcePosition>,
    pub properties: Vec<DataFact>,
}

/// What a screen reader is told.
#[wire_struct]
pub struct AccessibilityFact {
    pub name: Option<String>,
    pub control_type: Option<String>,
    pub help_text: Option<String>,
    pub access_key: Option<String>,
    pub is_focusable: bool,
    pub is_tab_stop: bool,
    pub tab_index: Option<String>,
}
