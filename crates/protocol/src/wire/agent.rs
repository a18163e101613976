//! What an app offers through the in-app package.

use xamine_protocol_macros::wire_struct;

use crate::ElementId;

#[wire_struct]
pub struct NamedValue {
    pub name: String,
    pub value: String,
}

#[wire_struct]
pub struct ActionsCall {
    pub element: ElementId,
}

#[wire_struct]
pub struct ActionList {
    /// The app has started the package.
    pub has_agent: bool,
    pub allows_destructive: bool,
    pub actions: Vec<ActionFact>,
}

#[wire_struct]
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

#[wire_struct]
pub struct ParameterFact {
    pub name: String,
    pub required: bool,
    /// The allowed values. The list is empty when any text is allowed.
    pub choices: Vec<String>,
}

/// Runs a custom action of the element.
#[wire_struct]
pub struct ActionStep {
    pub name: String,
    pub parameters: Vec<NamedValue>,
    pub allow_destructive: bool,
}
