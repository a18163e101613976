//! The sources that could give a property its value.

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
    /// The candidates, highest precedence first. For an inherited value, the ancestor's follow the element's own.
    #[serde(rename = "offers")]
    #[schemars(title = "candidates")]
    pub candidates: Vec<Candidate>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Candidate {
    pub source: ValueSource,
    /// The name of the style, theme or trigger.
    pub owner: String,
    /// The ancestor that the candidate applies to, if it does not apply to the element itself.
    pub ancestor: Option<ElementId>,
    /// The candidate's selector or condition holds.
    pub active: bool,
    /// The framework says that the value comes from here.
    pub wins: bool,
    /// The value is absent when it is null, a secret or a binding.
    pub value: Option<String>,
    pub binding: Option<BindingFact>,
    pub position: Option<SourcePosition>,
    /// The position at which the candidate's resource is defined.
    pub resource_position: Option<SourcePosition>,
    /// The candidate uses a resource that nothing defines.
    pub resource_missing: bool,
}
