//! What an app offers through the in-app package.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ElementId;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct NamedValue {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ActionsCall {
    pub element: ElementId,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ActionList {
    /// The app has started the package.
    pub has_agent: bool,
    pub allows_destructive: bool,
    pub actions: Vec<ActionFact>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ActionFact {
    pub name: String,
    pub description: Option<String>,
    pub destructive: bool,
    /// The app has enabled custom actions, and has this one on its list.
    pub allowed: bool,
    /// The reason why the action cannot run now.
    pub unavailable: Option<String>,
    pub parameters: Vec<ParameterFact>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ParameterFact {
    pub name: String,
    pub required: bool,
    /// The allowed values. The list is empty when any text is allowed.
    pub choices: Vec<String>,
}

/// Runs a custom action of the element.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ActionStep {
    pub name: String,
    pub parameters: Vec<NamedValue>,
    pub allow_destructive: bool,
}
