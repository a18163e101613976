//! Changes that are made to a view before its picture is taken.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_driver::notation::MutationKind;

/// Changes to make before the picture is taken.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Preset {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The target of each operation that has no selector. An operation with no target is only recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    pub operations: Vec<PresetOperation>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct PresetOperation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<MutationKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value_type: Option<String>,
}
