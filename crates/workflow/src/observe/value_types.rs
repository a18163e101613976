//! Tells a text from a number or a boolean, which all arrive from the probe as text.

use xamine_base::Result;
use xamine_driver::App;
use xamine_protocol::Role;
use xamine_tree::Element;

use super::elements;
use crate::{condition::ConditionKind, plan::Check};

const NUMBERS_AND_BOOLEAN: [&str; 12] = [
    "Boolean", "Byte", "SByte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single",
    "Double", "Decimal",
];

pub(super) fn is_text(
    app: &mut App,
    check: &Check,
    element: Element<'_>,
    value: &str,
) -> Result<bool> {
    let type_name = match (check.kind, &check.property) {
        (ConditionKind::Count | ConditionKind::ItemCount, _) => return Ok(false),
        (ConditionKind::SelectedValue, _) => None,
        (ConditionKind::BindingValue, _) => {
            let binding = elements::binding(app, check, element)?;
            binding.and_then(|mut binding| Some(binding.steps.pop()?.type_name))
        }
        (_, Some(name)) => {
            let mut facts = elements::properties(app, element, name)?.into_iter();
            facts.find(|fact| fact.name.eq_ignore_ascii_case(name)).map(|fact| fact.type_name)
        }
        (_, None) => {
            let number_roles = [Role::Slider, Role::Spinner, Role::ProgressBar, Role::ScrollBar];
            return Ok(!number_roles.contains(&element.role()));
        }
    };
    Ok(match type_name.as_deref() {
        None | Some("Object") => {
            !["true", "false"].iter().any(|flag| value.eq_ignore_ascii_case(flag))
        }
        Some(name) => !NUMBERS_AND_BOOLEAN.contains(&name.trim_end_matches('?')),
    })
}
