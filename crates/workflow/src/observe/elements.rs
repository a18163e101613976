//! Reads the state or value of an element that a condition is about.

use xamine_base::{
    Result,
    text::{count, nearest},
};
use xamine_driver::{App, wait::shown_text};
use xamine_protocol::{
    BindingRecord, BindingState, DetailsCall, InspectCall, PropertyFact, REDACTED, State,
};
use xamine_tree::{Element, ElementState, Selector};

use super::{Reading, Value, flag, value_types};
use crate::{condition::ConditionKind, limits::CANDIDATES, plan::Check};

pub(super) fn read(
    app: &mut App,
    check: &Check,
    target: &Selector,
    excluded: &[String],
) -> Result<Reading> {
    let matches = app.matches(target)?;
    let visible_count = matches.visible().len();
    let found = matches.candidates();
    let value = match (check.kind, found.as_slice()) {
        (_, []) => return Ok(Reading::of_absent(check.kind, format!("nothing matches {target}"))),
        // A hidden element that a framework keeps around does not exist for a user.
        (ConditionKind::Exists, _) => flag(visible_count > 0 || target.asks_for_hidden()),
        (ConditionKind::Visible, _) => flag(visible_count > 0),
        (ConditionKind::Hidden | ConditionKind::Disappears, _) => flag(visible_count == 0),
        (ConditionKind::Count, _) => Ok(visible_count.to_string()),
        (_, [only]) => match value_of(app, check, *only)? {
            Ok(value) if value.contains(REDACTED) => Err("it is a secret".to_owned()),
            value => value,
        },
        (_, several) => Err(format!("{target} has {}", count(several.len(), "match"))),
    };
    let describe = |element: &Element<'_>| {
        if is_private(*element, excluded) {
            format!("{} {}", element.type_name(), element.id())
        } else {
            element.summary().to_string()
        }
    };
    let mut reading = Reading::of(value);
    if let [only] = found.as_slice() {
        reading.target = Some(describe(only));
        if let Ok(value) = &reading.value
            && check.expectation.depends_on_type()
        {
            reading.is_text = value_types::is_text(app, check, *only, value)?;
        }
        reading.is_private = is_private(*only, excluded);
    } else {
        reading.candidates = found.iter().take(CANDIDATES).map(describe).collect();
    }
    Ok(reading)
}

fn is_private(element: Element<'_>, excluded: &[String]) -> bool {
    let is_excluded = |other: Element<'_>| {
        [&other.node().name, &other.extras().automation_id]
            .into_iter()
            .flatten()
            .any(|name| excluded.contains(name))
    };
    !excluded.is_empty() && element.lineage().chain(element.subtree()).any(is_excluded)
}

fn value_of(app: &mut App, check: &Check, element: Element<'_>) -> Result<Value> {
    use ConditionKind::*;
    let state = match check.kind {
        Checked | Unchecked if !element.is(State::Checkable) => {
            return Ok(Err("it cannot be checked".to_owned()));
        }
        Expanded | Collapsed if !element.is(State::Expandable) => {
            return Ok(Err("it cannot be expanded".to_owned()));
        }
        Selected if !element.is(State::Selectable) => {
            return Ok(Err("it cannot be selected".to_owned()));
        }
        Enabled => ElementState::Enabled,
        Disabled => ElementState::Disabled,
        Checked => ElementState::Checked,
        Unchecked => ElementState::Unchecked,
        Expanded => ElementState::Expanded,
        Collapsed => ElementState::Collapsed,
        Selected => ElementState::Selected,
        Focused => ElementState::Focused,
        Rendered => return is_rendered(app, element).map(flag),
        CommandExecutable => return can_execute(app, element),
        ItemCount => {
            let count = element.extras().item_count;
            return Ok(count.map(|count| count.to_string()).ok_or("it has no items".to_owned()));
        }
        SelectedValue => return selected_value(app, element),
        BindingValue => return binding_value(app, check, element),
        _ => {
            return match &check.property {
                Some(name) => property(app, element, name),
                None => Ok(Ok(shown_text(element))),
            };
        }
    };
    state.holds_for(app, element).map(flag)
}

fn is_rendered(app: &mut App, element: Element<'_>) -> Result<bool> {
    let call = DetailsCall { geometry: true, ..Default::default() };
    let geometry = app.details_of(element.id(), call)?.geometry;
    Ok(element.is_visible() && geometry.is_some_and(|geometry| !geometry.visible_bounds.is_empty()))
}

fn can_execute(app: &mut App, element: Element<'_>) -> Result<Value> {
    Ok(match property(app, element, "Command")? {
        Ok(command) if command != "null" => flag(!element.is(State::Disabled)),
        _ => Err("it has no command".to_owned()),
    })
}

fn selected_value(app: &mut App, element: Element<'_>) -> Result<Value> {
    Ok(match property(app, element, "SelectedValue")?.or(property(app, element, "SelectedItem")?) {
        // An object is printed in braces, and the text that shows says more about it.
        Ok(value) if value.starts_with('{') => {
            let row =
                element.subtree().skip(1).find(|row| row.is(State::Selected) && row.is_visible());
            element
                .value()
                .or_else(|| row?.text())
                .ok_or("its selected item is not in view".to_owned())
        }
        value => value,
    })
}

/// Returns the property of that name, or else all, since the name may be in another letter case.
pub(super) fn properties(
    app: &mut App,
    element: Element<'_>,
    name: &str,
) -> Result<Vec<PropertyFact>> {
    let facts = app.properties_of(element.id(), &[name])?;
    if !facts.is_empty() {
        return Ok(facts);
    }
    let all = DetailsCall { all_properties: true, ..Default::default() };
    Ok(app.details_of(element.id(), all)?.properties)
}

fn property(app: &mut App, element: Element<'_>, name: &str) -> Result<Value> {
    let facts = properties(app, element, name)?;
    Ok(match facts.iter().find(|fact| fact.name.eq_ignore_ascii_case(name)) {
        Some(fact) if fact.redacted => Ok(REDACTED.to_owned()),
        Some(PropertyFact { error: Some(error), .. }) => Err(error.clone()),
        Some(fact) => Ok(fact.value.clone().unwrap_or_else(|| "null".to_owned())),
        None => match nearest(name, facts.iter().map(|fact| fact.name.as_str())) {
            Some(near) => Err(format!("it has no property {name}; did you mean {near}?")),
            None => Err(format!("it has no property {name}")),
        },
    })
}

pub(super) fn binding(
    app: &mut App,
    check: &Check,
    element: Element<'_>,
) -> Result<Option<BindingRecord>> {
    let bindings = app
        .call(InspectCall { element: element.id(), bindings: true, ..Default::default() })?
        .bindings;
    let fits = |binding: &BindingRecord| {
        let path = binding.path.as_deref().unwrap_or_default();
        check.property.as_ref().is_none_or(|name| binding.property.eq_ignore_ascii_case(name))
            && check
                .binding_path
                .as_deref()
                .is_none_or(|wanted| path == wanted || path.rsplit('.').next() == Some(wanted))
    };
    Ok(bindings.into_iter().find(fits))
}

/// Reads the binding's source, since that is what a commit changes.
fn binding_value(app: &mut App, check: &Check, element: Element<'_>) -> Result<Value> {
    Ok(match binding(app, check, element)? {
        None => Err("it has no such binding".to_owned()),
        Some(BindingRecord { status: BindingState::PathError, error, .. }) => {
            Err(format!("the binding is broken: {}", error.unwrap_or_default()))
        }
        Some(mut binding) => {
            let value = binding.steps.pop().map_or(binding.resolved_value, |last| last.value);
            Ok(value.unwrap_or_else(|| "null".to_owned()))
        }
    })
}
