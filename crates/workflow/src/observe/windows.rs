//! Finds the windows that a step or a condition names.

use xamine_base::{prelude::*, text::quote};
use xamine_driver::{App, Attempt};
use xamine_protocol::{ElementId, WindowInfo};

use super::{Reading, flag};
use crate::{
    condition::ConditionKind,
    limits::CANDIDATES,
    plan::{Check, Window},
};

pub fn visible_windows(app: &mut App) -> Result<Vec<WindowInfo>> {
    let mut windows = app.windows()?;
    windows.retain(|window| window.visible);
    Ok(windows)
}

/// Finds the one window that fits, or `None` if any window will do.
pub(super) fn find(app: &mut App, wanted: &Window) -> Result<Attempt<Option<ElementId>>> {
    if wanted.is_any() {
        return Ok(Attempt::Done(None));
    }
    let all = visible_windows(app)?;
    let error = match matching(&all, wanted).as_slice() {
        [only] => return Ok(Attempt::Done(Some(*only))),
        [] => error!(NodeNotFound, "no window is {wanted}")
            .hint("wait for top_level_opened first, or correct the title"),
        several => error!(AmbiguousTarget, "{} windows are {wanted}", several.len())
            .hint("add kind or isActive to an alias"),
    };
    let listing = all
        .iter()
        .take(CANDIDATES)
        .map(|window| format!("{} {} {}", window.type_name, quote(&window.title), window.id));
    Ok(Attempt::NotYet(error.lines(listing)))
}

pub(super) fn read(app: &mut App, check: &Check) -> Result<Reading> {
    let all = match visible_windows(app) {
        // An app that has ended normally has closed all its windows.
        Err(error) if error.is_clean_exit() => Vec::new(),
        windows => windows?,
    };
    app.window = matching(&all, &check.window).first().copied();
    let holds = app.window.is_some() == (check.kind == ConditionKind::TopLevelOpened);
    let titles =
        all.iter().take(CANDIDATES).map(|window| format!("open: {}", quote(&window.title)));
    Ok(Reading { candidates: titles.collect(), ..Reading::of(flag(holds)) })
}

fn matching(all: &[WindowInfo], wanted: &Window) -> Vec<ElementId> {
    let is_named =
        |window: &WindowInfo, name: &str| window.is_named(name) || (name == "main" && window.main);
    let is_of_kind = |window: &WindowInfo, kind: &str| match kind.to_lowercase().as_str() {
        "window" => true,
        "dialog" => window.modal,
        "main" => window.main,
        _ => window.type_name == kind,
    };
    // A display with no window manager activates no window, and the focus then decides.
    let is_active = |window: &WindowInfo| {
        window.active || (window.focus.is_some() && !all.iter().any(|other| other.active))
    };
    let Window { name, selector, .. } = wanted;
    let fits = |window: &&WindowInfo| {
        name.as_ref().is_none_or(|name| is_named(window, name))
            && selector.title.as_ref().is_none_or(|title| window.title == *title)
            && selector.kind.as_ref().is_none_or(|kind| is_of_kind(window, kind))
            && selector.is_active.is_none_or(|wanted| is_active(window) == wanted)
    };
    all.iter().filter(fits).map(|window| window.id).collect()
}
