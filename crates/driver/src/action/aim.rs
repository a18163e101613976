//! Decides whether an element can be acted on now, and where the pointer should go.

use xamine_base::{prelude::*, text, words};
use xamine_protocol::{
    ClickStep, ElementId, Expectation, Geometry, Hit, HitRelation, Placement, Point, Rect, Role,
    State, Step,
};
use xamine_tree::{Action, Element, Selector};

use super::driver::DriverOptions;
use crate::{
    app::App,
    hit_test::{PassThrough, apart_from, best_hit, can_be_scrolled_to, locate, outermost_named},
    target::Found,
    window::Obstacle,
};

const SKIPS_HANDLERS: &str = "skips the app's pointer handlers, as no user can";

/// What an action asks of its target.
#[derive(Debug, Clone, Copy)]
pub struct Needs {
    pub action: Action,
    pub enabled: bool,
    /// The target must be in view, still, and not covered.
    pub uncovered: bool,
    /// The target must take the pointer. An action that uses none also accepts a target that lets the pointer through.
    pub uses_pointer: bool,
    pub pass_through: PassThrough,
    /// The pointer goes here, and not to a point of our choice.
    pub offset: Option<Point>,
    /// The middle will do, even if something inside the target listens for a press there.
    pub accepts_inner_handler: bool,
}

/// A target that was ready a moment ago, and the facts that must still hold.
pub struct Aimed {
    pub found: Found,
    pub geometry: Geometry,
    pub expect: Expectation,
    /// What was under the chosen point.
    pub(super) hit: Option<Hit>,
}

pub enum Aim {
    Ready(Box<Aimed>),
    /// Scrolling may bring it into view.
    OutOfView(Found),
    NotYet(Error),
}

impl Needs {
    pub fn to(action: Action) -> Self {
        Self {
            action,
            enabled: true,
            uncovered: true,
            uses_pointer: !matches!(action, Action::Fill | Action::Focus),
            pass_through: PassThrough::InControls,
            offset: None,
            accepts_inner_handler: false,
        }
    }

    /// Accepts a hollow panel, for an action that needs only a place within it.
    pub fn or_behind(self) -> Self {
        Self { pass_through: PassThrough::Anywhere, ..self }
    }

    /// Drops the check for a cover, so that a popup over the target does not stop the action.
    pub fn anywhere(self) -> Self {
        Self { uncovered: false, ..self }
    }
}

impl Aimed {
    pub fn point(&self) -> Result<Point> {
        self.hit
            .as_ref()
            .map(|hit| hit.point)
            .ok_or_else(|| not_actionable(&self.found, "outOfView", "has no part in view"))
    }

    pub fn passes_through(&self) -> bool {
        self.hit.as_ref().is_some_and(|hit| hit.relation == HitRelation::Behind)
    }

    /// A plain click that lands on the element itself.
    pub fn click(&self) -> Result<Step> {
        Ok(Step::Click(ClickStep { point: self.own_point()?, count: 1, ..Default::default() }))
    }

    /// A click on a row's Delete button is not a click on the row.
    pub fn own_point(&self) -> Result<Point> {
        let element = self.found.element();
        let is_inner =
            self.expect.hit.as_ref().is_some_and(|hit| hit.relation == HitRelation::InnerControl);
        let is_button = matches!(
            element.role(),
            Role::Button | Role::CheckBox | Role::Hyperlink | Role::RadioButton
        );
        if is_inner && (is_button || element.is(State::Selectable)) {
            let error = not_actionable(&self.found, "covered", "is filled by controls of its own");
            return Err(error.hint(format!(
                "name one of them; xamine invoke {} {SKIPS_HANDLERS}",
                element.id()
            )));
        }
        self.point()
    }
}

pub fn not_actionable(found: &Found, reason: &'static str, what: &str) -> Error {
    error!(NotActionable, "{} {what}", found.brief()).reason(reason)
}

pub fn unsupported(found: &Found, action: Action) -> Error {
    let element = found.element();
    let why = if element.is(State::ReadOnly) && matches!(action, Action::Fill | Action::Type) {
        "is read-only, so it does not"
    } else {
        "does not"
    };
    error!(UnsupportedAction, "{} {why} support {action}", found.brief())
        .hint(format!("it supports {}", element.actions().iter().join(", ")))
}

/// Checks the target once. `force` drops every check that waiting could pass.
pub fn aim(
    app: &mut App,
    selector: &Selector,
    needs: Needs,
    options: &DriverOptions,
    scrolled_to: Option<ElementId>,
) -> Result<Aim> {
    let force = options.force;
    let found = match app.matches(selector)?.single(selector) {
        Ok(found) => found,
        Err(error) => return Ok(Aim::NotYet(error)),
    };
    let element = found.element();
    if !element.is_visible() {
        // A minimised window may lay its content out with no size.
        let window = element.window();
        let is_minimized = window.extras().size.is_some_and(|size| size.height < 1.0)
            && matches!(app.window_obstacle(window.id()), Ok(Some(Obstacle::Minimized)));
        let error =
            if is_minimized { in_window(&found, Obstacle::Minimized) } else { hidden(&found) };
        return Ok(Aim::NotYet(error));
    }
    if !element.supports(needs.action) {
        return Err(unsupported(&found, needs.action));
    }
    let placement = match app.call(locate(found.id(), needs.offset)) {
        Err(error) if error.code == ErrorCode::StaleRef && selector.root().is_none() => {
            return Ok(Aim::NotYet(error));
        }
        placement => placement?,
    };
    if let Some(dialog) = placement.blocked_by {
        let name = app.element(dialog).map_or(dialog.to_string(), |dialog| dialog.brief());
        let error =
            not_actionable(&found, "behindDialog", &format!("is behind the modal dialog {name}"))
                .hint(format!("answer the dialog first: xamine snapshot {dialog}"));
        return Ok(Aim::NotYet(error));
    }
    if placement.is_minimized && needs.uncovered {
        return Ok(Aim::NotYet(in_window(&found, Obstacle::Minimized)));
    }
    if needs.enabled && !force && element.is(State::Disabled) {
        return Ok(Aim::NotYet(disabled(&found)));
    }

    if element.is(State::SystemDrawn) {
        if options.is_native() || needs.offset.is_some() {
            let name = found.brief();
            return Err(error!(
                UnsupportedAction,
                "the system draws {name}, so it has no known place"
            )
            .hint("leave out --at and --strategy"));
        }
        let enabled = needs.enabled && !force;
        let expect = Expectation { enabled, reachable: true, ..Default::default() };
        let hit = Some(Hit { relation: HitRelation::Itself, ..Default::default() });
        return Ok(Aim::Ready(Box::new(Aimed {
            found,
            geometry: placement.geometry,
            expect,
            hit,
        })));
    }

    let is_hosted =
        |id| element.subtree().any(|inner| inner.id() == id && inner.is(State::HostsWindow));
    let hosts_window = element.is(State::HostsWindow)
        || best_hit(element, &placement, needs.pass_through)
            .and_then(|hit| hit.element)
            .is_some_and(is_hosted);
    if hosts_window && needs.uses_pointer && needs.uncovered && !options.is_native() {
        return Err(error!(
            UnsupportedAction,
            "{} shows a native window, which takes its own input",
            found.brief()
        )
        .reason("hostedWindow")
        .hint("--strategy native sends real input there, and cannot see who takes it"));
    }
    let Geometry { bounds, visible_bounds, .. } = placement.geometry;
    if let Some(offset) = needs.offset
        && !(Rect { x: 0.0, y: 0.0, ..bounds }).contains(offset)
    {
        let (name, size) = (found.brief(), bounds.size());
        return Err(error!(InvalidArgument, "{offset} is outside {name}, which is {size}")
            .hint("--at counts from the target's top left corner"));
    }
    let will_do = |hit: &&Hit| {
        force || ((hosts_window || !needs.uses_pointer) && hit.relation == HitRelation::Behind)
    };
    let first = placement.hits.first();
    let hit = first
        .filter(|hit| needs.accepts_inner_handler && hit.relation == HitRelation::Itself)
        .or(best_hit(element, &placement, needs.pass_through))
        .or(placement.hits.iter().find(will_do));
    let is_mostly_clipped =
        visible_bounds.width * visible_bounds.height < bounds.width * bounds.height / 2.0;
    if needs.uncovered
        && scrolled_to != Some(found.id())
        && can_be_scrolled_to(element)
        && (is_mostly_clipped || (hit.is_none() && visible_bounds != bounds))
    {
        return Ok(Aim::OutOfView(found));
    }
    // A control's own drop-down, and the backdrop behind it, are not in its way.
    let has_popup_open =
        element.is(State::Expanded) && element.subtree().any(|inner| inner.role() == Role::Popup);
    let is_about_the_popup =
        has_popup_open && !matches!(needs.action, Action::Click | Action::Hover | Action::Toggle);
    let checks_place = needs.uncovered && !force && !is_about_the_popup;
    if checks_place && hit.is_none() {
        return Ok(Aim::NotYet(obstacle(app, &found, &placement)));
    }
    let expect = Expectation {
        enabled: needs.enabled && !force,
        reachable: true,
        bounds: checks_place.then_some(bounds),
        hit: if checks_place { hit.cloned() } else { None },
    };
    let hit = hit.cloned();
    Ok(Aim::Ready(Box::new(Aimed { found, geometry: placement.geometry, expect, hit })))
}

fn hidden(found: &Found) -> Error {
    let element = found.element();
    let cause = element
        .lineage()
        .filter(|above| above.is(State::Hidden) || above.is(State::Transparent))
        .last();
    let why = match cause {
        Some(cause) if cause.role() == Role::Window && cause.is(State::Hidden) => {
            return in_window(found, Obstacle::Hidden);
        }
        Some(cause) if cause != element => format!("is hidden, inside {}", cause.brief()),
        Some(cause) if !cause.is(State::Hidden) => "is hidden: its opacity is 0".to_owned(),
        Some(_) => "is hidden".to_owned(),
        None => "is hidden: it has no size".to_owned(),
    };
    not_actionable(found, "hidden", &why).hint(format!("xamine why {}", element.id()))
}

fn in_window(found: &Found, obstacle: Obstacle) -> Error {
    let window = found.element().window();
    let subject = if window == found.element() {
        found.brief()
    } else {
        format!("{} is in {}, which", found.brief(), window.brief())
    };
    obstacle.error(ErrorCode::NotActionable, &subject, window.id())
}

fn disabled(found: &Found) -> Error {
    let element = found.element();
    let inside = match element.source_of(State::Disabled) {
        Some(cause) if cause != element => format!(", inside {}", cause.brief()),
        _ => String::new(),
    };
    error!(ElementDisabled, "{} is disabled{inside}", found.brief())
        .hint(format!("xamine why {}", element.id()))
}

fn obstacle(app: &mut App, found: &Found, placement: &Placement) -> Error {
    let Some(hit) =
        placement.hits.first().filter(|hit| placement.geometry.visible_bounds.contains(hit.point))
    else {
        return not_actionable(found, "outOfView", "is outside its window, or clipped away")
            .hint(format!("xamine why {}", found.id()));
    };
    let cover = match (hit.relation, hit.element) {
        (HitRelation::Other, Some(id)) => app.element(id).ok(),
        _ => None,
    };
    let Some(cover) = cover else {
        return passes_through(app, found, hit);
    };
    let apart = apart_from(cover.element(), found.element());
    if apart.iter().any(|above| matches!(above.role(), Role::Popup | Role::PopupBackdrop)) {
        return not_actionable(found, "covered", "is covered by an open popup")
            .hint("xamine press Escape");
    }
    let named = outermost_named(&apart);
    let cover = named.unwrap_or(cover.element().control());
    let selector =
        named.and_then(Element::name).map_or(cover.id().to_string(), text::name_selector);
    not_actionable(found, "covered", &format!("is covered by {}", cover.brief()))
        .hint(format!("xamine wait {} --until hidden", words::shown(&selector)))
}

fn passes_through(app: &mut App, found: &Found, hit: &Hit) -> Error {
    let behind = hit.element.and_then(|id| app.element(id).ok());
    let receiver = text::prefixed(" to ", behind.map(|behind| behind.element().control().brief()));
    let element = found.element();
    let hint = match element.lineage().find(|above| above.role() == Role::Cell) {
        Some(cell) => {
            format!("a user edits it through its cell: xamine click {}, and press Space", cell.id())
        }
        None if element.supports(Action::Invoke) => {
            format!("check IsHitTestVisible; xamine invoke {SKIPS_HANDLERS}")
        }
        None => "check its Background and IsHitTestVisible, or name what is behind it".to_owned(),
    };
    not_actionable(found, "ignoresPointer", &format!("lets the pointer through{receiver}"))
        .hint(hint)
}
