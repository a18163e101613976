//! The sources that could give a property its value.

use xamine_protocol_macros::wire_struct;

use crate::{BindingFact, ElementId, SourcePosition, ValueSource};

#[wire_struct]
pub struct OriginsCall {
    pub element: ElementId,
    pub property: String,
}

#[wire_struct]
pub struct OriginsReply {
    /// The candidates, highest precedence first. For an inherited value, the ancestor's follow the element's own.
    #[serde(rename = "offers")]
    #[schemars(title = "candidates")]
    pub candidates: Vec<Candidate>,
}

#[wire_struct]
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
    /// The whole selector of the candidate's style, if styles have selectors.
    pub selector: Option<String>,
    /// The candidate's style would apply, but the element has another that is not based on it.
    pub bypassed: bool,
    /// The candidate's style is a resource, and the element has another style with the same key.
    pub shadowed: bool,
    /// The framework has not tested its condition, because another value comes first.
    pub is_untested: bool,
    /// The failure of a binding in the candidate's condition.
    pub broken_condition: Option<crate::ProblemFact>,
}
