//! The changes of an action that a later run can check, on either framework.

use xamine_base::text;
use xamine_protocol::{REDACTED, Role};
use xamine_session::Effect;
use xamine_tree::{Change, ChangeKind, Summary, UiTree, stable_selector};

const KEPT: usize = 4;
const LONGEST_TEXT: usize = 200;

/// Those of named elements and of windows; failing that, one of an element that its text tells apart.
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
        let kind = match change.kind {
            ChangeKind::Disappeared => "top_level_closed",
            _ if change.kind == ChangeKind::Appeared
                || change.fields.iter().any(|field| field.field == "text") =>
            {
                "top_level_opened"
            }
            _ => return Vec::new(),
        };
        return Vec::from_iter(element.text.clone().map(|title| Effect {
            subject: title,
            window: None,
            kind: kind.to_owned(),
            expected: None,
        }));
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
    let subject = format!("#{}", text::name(name));
    states(change)
        .into_iter()
        .map(|(kind, expected)| Effect {
            subject: subject.clone(),
            window: window.clone(),
            kind: kind.to_owned(),
            expected,
        })
        .collect()
}

fn of_unnamed(change: &Change, screen: &UiTree) -> Option<Effect> {
    let (kind, expected) = states(change).into_iter().next()?;
    let element = screen
        .get(change.element.id.0)
        .filter(|element| element.text().is_some() && element.role() != Role::Window)?;
    let subject = stable_selector(screen, element)?.to_string();
    subject.ends_with(']').then(|| Effect {
        subject,
        window: None,
        kind: kind.to_owned(),
        expected,
    })
}

/// Each as the kind of a wait condition, and what it expects.
fn states(Change { kind, element, fields, .. }: &Change) -> Vec<(&'static str, Option<String>)> {
    let Summary { text, value, items, .. } = element;
    let shown = |kind, text: &Option<String>| {
        let text = text.clone().unwrap_or_default();
        (!text.contains(REDACTED) && text.len() <= LONGEST_TEXT).then_some((kind, Some(text)))
    };
    let state = |field: &xamine_tree::FieldChange| match field.field {
        "text" => shown("text", text),
        "value" => shown("value", value),
        "items" => Some(("item_count", Some(items.unwrap_or(0).to_string()))),
        _ => ["enabled", "disabled", "checked", "unchecked", "expanded", "collapsed", "selected"]
            .into_iter()
            .find(|word| *word == field.after)
            .map(|word| (word, None)),
    };
    match kind {
        ChangeKind::Appeared => vec![("visible", None)],
        ChangeKind::Disappeared => vec![("hidden", None)],
        ChangeKind::Changed => fields.iter().filter_map(state).collect(),
    }
}
