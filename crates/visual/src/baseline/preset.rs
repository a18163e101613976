//! Changes that are made to a view before its picture is taken.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_driver::notation::MutationKind;

/// Changes to make before the picture is taken.
#[serde_with::skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    pub id: String,
    pub description: Option<String>,
    /// The target of each operation that has no selector. An operation with no target is only recorded.
    pub selector: Option<String>,
    pub operations: Vec<PresetOperation>,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct PresetOperation {
    pub kind: Option<MutationKind>,
    pub selector: Option<String>,
    pub property_name: Option<String>,
    pub class_name: Option<String>,
    pub resource_key: Option<String>,
    pub value: Option<String>,
    pub value_type: Option<String>,
}
