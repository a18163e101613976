//! Everything that offers a property a value.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BindingFact, ElementId, SourcePosition, ValueSource};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct OriginsCall {
    pub element: ElementId,
    pub property: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct OriginsReply {
    /// The strongest first. For an inherited value, those of the ancestor that sets it follow the element's own.
    pub offers: Vec<Offer>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Offer {
    pub source: ValueSource,
    /// The style, theme or trigger, as its author would know it.
    pub owner: String,
    /// The element that it is on, when that is an ancestor.
    pub ancestor: Option<ElementId>,
    /// Its selector or condition holds.
    pub active: bool,
    /// The framework says that the value comes from here.
    pub wins: bool,
    /// Absent for null, for a secret, and for a binding.
    pub value: Option<String>,
    pub binding: Option<BindingFact>,
    pub position: Option<SourcePosition>,
    /// Where the resource that it uses is defined.
    pub resource_position: Option<SourcePosition>,
    /// It uses a resource that nothing defines.
    pub resource_missing: bool,
}
