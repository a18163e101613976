//! Rules about accessibility, layout and design, each a small function over the scene.
//!
//! A rule keeps quiet where it cannot be sure, and about the parts of a control's template.

mod accessibility;
mod color;
mod design;
mod identity;
mod inventory;
mod layout;
mod scene;
#[cfg(test)]
mod tests;

pub use identity::{Finding, findings};
pub use inventory::Inventory;
pub use scene::Scene;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Element;

/// The most severe comes first.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    serde::Deserialize,
    strum::VariantArray,
    JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

xamine_base::display_as_json!(Severity);

impl Severity {
    /// Whether `other` is at least as severe.
    pub fn admits(self, other: Self) -> bool {
        other <= self
    }
}

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    check: for<'t> fn(&Scene<'t>) -> Vec<Hit<'t>>,
}

/// An element that breaks a rule, and how.
type Hit<'t> = (Element<'t>, String);

/// Lists the elements for which `fault` has a message.
fn hits<'a, 't: 'a>(
    elements: impl IntoIterator<Item = &'a Element<'t>>,
    mut fault: impl FnMut(Element<'t>) -> Option<String>,
) -> Vec<Hit<'t>> {
    elements.into_iter().filter_map(|&element| Some((element, fault(element)?))).collect()
}

pub const RULES: &[Rule] = &[
    accessibility::NAME,
    accessibility::AUTOMATION_ID,
    accessibility::DUPLICATE_ID,
    accessibility::KEYBOARD,
    accessibility::CONTRAST,
    accessibility::TARGET_SIZE,
    accessibility::VALIDATION,
    layout::TEXT_CLIPPED,
    layout::CONTENT_CLIPPED,
    layout::UNREACHABLE,
    layout::OVERLAP,
    design::ICON_CENTER,
    design::SPACING,
    design::ITEM_HEIGHT,
    design::INDICATOR_CONTRAST,
    design::SEAM,
    design::CORNER_RADIUS,
    design::WRAPPING,
    design::DENSITY,
];

impl Rule {
    /// Whether `name` is its id, or some of the dotted parts of that in a row: `layout`, `design.surface`, `contrast`.
    pub fn is_named(&self, name: &str) -> bool {
        format!(".{}.", self.id).contains(&format!(".{name}."))
    }
}
