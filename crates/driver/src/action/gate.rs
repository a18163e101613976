//! The last check before a workflow's input: it must not set off what looks destructive.

use xamine_base::prelude::*;
use xamine_protocol::{
    ClickStep, DataFoldersCall, DetailsCall, ElementId, KeyStep, MethodName, OperateStep,
    Operation, PointerCall, PointerPhase, PointerStep, Role, Step,
};
use xamine_session::{IsolationReport, Session};
use xamine_tree::Element;

use super::destructive::destructive_word;
use crate::{Rules, app::App, hit_test::locate, target::Found};

pub fn check(app: &mut App, target: &Found, steps: &[Step]) -> Result<()> {
    if app.options.rules.refuses_destructive {
        for id in activated(app, target, steps)? {
            refuse_if_destructive(app, id)?;
        }
    }
    Ok(())
}

/// Lets a destructive action through if the rules allow it. `what` says why it counts as one.
pub fn admit(app: &mut App, what: String) -> Result<()> {
    let rules = &app.options.rules;
    if !rules.refuses_destructive {
        return Ok(());
    }
    // The app may have changed its variables, or gone on in another process, since the last check.
    let report = if rules.accepts_isolation { isolation(app)? } else { None };
    match report {
        None => Err(refusal(what)),
        Some(IsolationReport { problem: None, folder, .. }) => {
            app.session().rely_on_isolation(&folder)
        }
        Some(report) => Err(refusal(what)
            .lines(report.warning())
            .hint("take out the variable or link that leads outside, or set allowDestructive")),
    }
}

/// Asks the probe where the app keeps its data. Returns `None` for an app that is not meant to be isolated.
pub fn isolation(app: &mut App) -> Result<Option<IsolationReport>> {
    let Some(folder) = app.session().isolated_folder().or(app.options.rules.state_folder.clone())
    else {
        return Ok(None);
    };
    let reported =
        app.can(MethodName::DataFolders).then(|| app.call(DataFoldersCall {})).transpose()?;
    app.session().judge_isolation(&folder, reported.as_ref()).map(Some)
}

/// An action that only isolation allowed needs it again in a replay, since a restart may bring other variables.
pub fn guard_replay(rules: &mut Rules, session: &Session) -> Result<()> {
    if let Some(folder) = session.relied_on_isolation()? {
        rules.refuses_destructive = true;
        rules.accepts_isolation = true;
        rules.state_folder = Some(folder);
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
            admit(app, format!("{} looks destructive, by the word \"{word}\"", found.brief()))
        }
        None => Ok(()),
    }
}
