//! The changes of an action that a later run can check, on either framework.

use xamine_base::text;
use xamine_protocol::{REDACTED, Role};
use xamine_session::{Effect, EffectKind};
use xamine_tree::{Change, ChangeKind, Field, FieldChange, ShownState, UiTree, stable_selector};

const KEPT: usize = 4;
const LONGEST_TEXT: usize = 200;

/// Prefers the changes of named elements and of windows. Without any, it takes one element that its text identifies.
pub fn of(changes: &[Change], screen: &UiTree) -> Vec<Effect> {
    let mut effects: Vec<_> =
        changes.iter().flat_map(|change| of_named(change, screen)).take(KEPT).collect();
    if effects.is_empty() {
        effects.extend(changes.iter().take(3).find_map(|change| of_unnamed(change, screen)));
    }
    effects.retain(|effect| !effect.subject.contains(REDACTED));
    effects
}

fn of_named(change: &Change, screen: &UiTree) -> Vec<Effect> {
    let element = &change.element;
    if element.role == Role::Window {
        let is_retitled = change.fields.iter().any(|change| change.field == Field::Text);
        let kind = match change.kind {
            ChangeKind::Disappeared => EffectKind::TopLevelClosed,
            ChangeKind::Changed if !is_retitled => return Vec::new(),
            _ => EffectKind::TopLevelOpened,
        };
        let Some(title) = element.text.clone() else { return Vec::new() };
        return vec![Effect { subject: title, window: None, kind, expected: None }];
    }
    let Some(name) = element.name.as_deref() else { return Vec::new() };
    let namesakes: Vec<_> = screen
        .elements()
        .filter(|other| other.name() == Some(name) && other.is_visible())
        .collect();
    let window = match (screen.get(element.id.0), namesakes.len()) {
        (Some(own), _) if own.is_template_part() => return Vec::new(),
        (None, 0) | (Some(_), 1) => None,
        (Some(own), _)
            if namesakes.iter().filter(|other| other.window() == own.window()).count() == 1 =>
        {
            own.window().text()
        }
        _ => return Vec::new(),
    };
    let effect = |(kind, expected)| {
        let subject = text::name_selector(name);
        Effect { subject, window: window.clone(), kind, expected }
    };
    states(change).into_iter().map(effect).collect()
}

fn of_unnamed(change: &Change, screen: &UiTree) -> Option<Effect> {
    let (kind, expected) = states(change).into_iter().next()?;
    let element = screen
        .get(change.element.id.0)
        .filter(|element| element.text().is_some() && element.role() != Role::Window)?;
    let subject = stable_selector(screen, element)?.to_string();
    subject.ends_with(']').then_some(Effect { subject, window: None, kind, expected })
}

/// Lists the conditions that hold after a change, each with the text that it expects.
fn states(Change { kind, element, fields, .. }: &Change) -> Vec<(EffectKind, Option<String>)> {
    let shown = |kind, text: &Option<String>| {
        let text = text.clone().unwrap_or_default();
        (!text.contains(REDACTED) && text.len() <= LONGEST_TEXT).then_some((kind, Some(text)))
    };
    let state = |change: &FieldChange| {
        let kind = match change.field {
            Field::Text => return shown(EffectKind::Text, &element.text),
            Field::Value => return shown(EffectKind::Value, &element.value),
            Field::Items => {
                return Some((EffectKind::ItemCount, Some(element.items.unwrap_or(0).to_string())));
            }
            Field::Enabled if element.has(ShownState::Disabled) => EffectKind::Disabled,
            Field::Enabled => EffectKind::Enabled,
            Field::Checked if element.has(ShownState::Checked) => EffectKind::Checked,
            Field::Checked if !element.has(ShownState::Mixed) => EffectKind::Unchecked,
            Field::Expanded if element.has(ShownState::Expanded) => EffectKind::Expanded,
            Field::Expanded => EffectKind::Collapsed,
            Field::Selected if element.has(ShownState::Selected) => EffectKind::Selected,
            _ => return None,
        };
        Some((kind, None))
    };
    match kind {
        ChangeKind::Appeared => vec![(EffectKind::Visible, None)],
        ChangeKind::Disappeared => vec![(EffectKind::Hidden, None)],
        ChangeKind::Changed => fields.iter().filter_map(state).collect(),
    }
}
