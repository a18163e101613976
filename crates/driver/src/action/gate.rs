//! The last check before a workflow's input: it must not set off what looks destructive.

use xamine_base::prelude::*;
use xamine_protocol::{
    ClickStep, DetailsCall, ElementId, KeyStep, OperateStep, Operation, PointerCall, PointerPhase,
    PointerStep, Role, Step,
};
use xamine_tree::Element;

use super::destructive::destructive_word;
use crate::{app::App, hit_test::locate, target::Found};

pub fn check(app: &mut App, target: &Found, steps: &[Step]) -> Result<()> {
    if app.options.rules.refuses_destructive {
        for id in activated(app, target, steps)? {
            refuse_if_destructive(app, id)?;
        }
    }
    Ok(())
}

pub fn refusal(message: String) -> Error {
    Error::new(ErrorCode::ActionRefused, message)
        .reason("destructive")
        .hint("set allowDestructive, or launch the app isolated")
}

pub fn is_activating_key(step: &Step) -> bool {
    matches!(step, Step::Key(KeyStep { key, .. }) if matches!(key.as_str(), "Return" | "Space"))
}

/// Lists the elements that the steps would activate. A point or a key may activate something other than the target.
fn activated(app: &mut App, target: &Found, steps: &[Step]) -> Result<Vec<ElementId>> {
    let mut elements = Vec::new();
    let mut is_target_focused = false;
    let window = target.element().window().id();
    for step in steps {
        match step {
            Step::Click(ClickStep { point, .. })
            | Step::Pointer(PointerStep {
                phase: PointerPhase::Down | PointerPhase::Up,
                point: Some(point),
                ..
            }) => {
                let hit = app.call(locate(window, Some(*point)))?.hits.pop();
                elements.extend(hit.and_then(|hit| hit.element));
            }
            Step::Pointer(PointerStep { phase: PointerPhase::Down, point: None, .. }) => {
                elements.extend(app.call(PointerCall { window })?.hit);
            }
            Step::Operate(OperateStep { operation: Operation::Invoke, .. }) => {
                elements.push(target.id())
            }
            Step::Operate(OperateStep { operation: Operation::Focus, .. }) => {
                is_target_focused = true
            }
            _ if !is_activating_key(step) => {}
            _ if is_target_focused => elements.push(target.id()),
            _ => elements.extend(app.front_window()?.focus),
        }
    }
    elements.dedup();
    Ok(elements)
}

fn refuse_if_destructive(app: &mut App, id: ElementId) -> Result<()> {
    // An element that has gone sets nothing off.
    let Ok(hit) = app.element(id) else { return Ok(()) };
    let is_control = |element: &Element<'_>| {
        !element.is_template_part() && element.takes_clicks() && element.role() != Role::Window
    };
    let subject = hit.element().lineage().find(is_control).unwrap_or(hit.element().control());
    if matches!(subject.role(), Role::Edit | Role::Window) {
        return Ok(());
    }
    let found = app.element(subject.id())?;
    let (element, extras) = (found.element(), found.element().extras());
    let bindings =
        app.details_of(found.id(), DetailsCall { bindings: true, ..Default::default() })?.bindings;
    let commands = bindings
        .into_iter()
        .filter(|binding| binding.property == "Command")
        .map(|binding| binding.path);
    let names = [
        element.node().name.clone(),
        extras.automation_id.clone(),
        element.text(),
        extras.label.clone(),
    ];
    match names.into_iter().flatten().chain(commands).find_map(|name| destructive_word(&name)) {
        Some(word) => {
            Err(refusal(format!("{} looks destructive, by the word \"{word}\"", found.brief())))
        }
        None => Ok(()),
    }
}
