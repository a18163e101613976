//! Turns a person's use of the picture into the commands that an agent would have run, so that `record` can keep them.

use xamine_base::prelude::*;
use xamine_commands::act::{ActionOptions, Click, Drag, Fill, Press, Scroll, Way};
use xamine_driver::App;
use xamine_protocol::{LocateCall, Point, PointerButton, Rect, Role, State};
use xamine_tree::{Action, Element, Ref, Selector, ShownState};

use super::{PageRequest, target::Spot};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Gesture {
    Click {
        spot: Spot,
        button: PointerButton,
        double: bool,
        modifiers: Option<String>,
    },
    Drag {
        from: Spot,
        to: Spot,
    },
    Wheel {
        spot: Spot,
        notches: Point,
    },
    Press {
        keys: String,
    },
    Fill {
        #[serde(rename = "ref")]
        id: Ref,
        text: String,
    },
}

#[derive(Deserialize)]
pub struct FieldQuery {
    /// Without it, the field is the one that has the focus.
    spot: Option<Spot>,
}

/// The page edits a field's whole value, so that a recording has one `fill` and a password is one secret.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    #[serde(rename = "ref")]
    id: Ref,
    window: Ref,
    bounds: Rect,
    value: String,
    is_secret: bool,
}

/// An element, and the point in it if not every point of it does the same.
struct Aim {
    target: Selector,
    at: Option<Point>,
}

pub fn act(page: &PageRequest, gesture: Gesture) -> Result<()> {
    let cx = &page.cx;
    let report = match gesture {
        Gesture::Click { spot, button, double, modifiers } => {
            let Aim { target, at } = aim(page, spot)?;
            let modifiers = modifiers.map(|keys| keys.parse()).transpose().map_err(invalid)?;
            let count = if double { 2 } else { 1 };
            cx.call(Click { at, button, count, modifiers, ..Click::new(target) })
        }
        Gesture::Drag { from, to } => {
            let (start, end) = (exact_aim(page, from, pressed)?, exact_aim(page, to, pressed)?);
            let way = Way { at: start.at, ..Way::new(start.target.clone()) };
            let way = if start.target.to_string() == end.target.to_string() {
                let (x, y) = (to.point.x - from.point.x, to.point.y - from.point.y);
                Way { by: Some(Point { x: x.round(), y: y.round() }), ..way }
            } else {
                Way { to: Some(end.target), to_at: end.at, ..way }
            };
            cx.call(Drag::new(way, None, None))
        }
        Gesture::Wheel { spot, notches } => {
            let Aim { target, at } = exact_aim(page, spot, scrolled)?;
            cx.call(Scroll { wheel: Some(notches), at, ..Scroll::new(target) })
        }
        Gesture::Press { keys } => cx.call(Press::new(keys.parse().map_err(invalid)?)),
        Gesture::Fill { id, text } => {
            cx.call(Fill { target: Selector::of(id.0), text, options: ActionOptions::default() })
        }
    };
    report.map(drop)
}

pub fn field(page: &PageRequest, query: FieldQuery) -> Result<Option<Field>> {
    let mut app = page.cx.app()?;
    let (tree, index) = match query.spot {
        Some(spot) => page.hit(&mut app, spot)?,
        None => match app.front_window()?.focus {
            Some(focus) => page.tree_with(&mut app, focus)?,
            None => return Ok(None),
        },
    };
    let editor = Some(pressed(tree.at(index))).filter(|element| element.role() == Role::Edit);
    let Some(editor) = editor else { return Ok(None) };
    // The last read of the screen may be older than the value.
    let found = app.element(editor.control().id())?;
    let field = found.element();
    let summary = field.summary();
    let is_locked = summary.has(ShownState::ReadOnly) || summary.has(ShownState::Disabled);
    if is_locked || !field.supports(Action::Fill) {
        return Ok(None);
    }
    let is_secret = field.is(State::Secret);
    Ok(Some(Field {
        id: Ref(field.id()),
        window: Ref(field.window().id()),
        bounds: app.geometry_of(field.id())?.unwrap_or_default().visible_bounds,
        value: field.value().filter(|_| !is_secret).unwrap_or_default(),
        is_secret,
    }))
}

fn aim(page: &PageRequest, spot: Spot) -> Result<Aim> {
    let mut app = page.cx.app()?;
    let (tree, index) = page.hit(&mut app, spot)?;
    let part = pressed(tree.at(index));
    let target = if part.is_template_part() { part.control() } else { part };
    let at = offset_in(&mut app, target, spot)?;
    let call = LocateCall { element: target.id(), offset: Some(at), ..Default::default() };
    let has_own_handler = app.call(call)?.hits.iter().any(|hit| hit.has_inner_handler);
    let is_uniform = match target.role() {
        Role::ComboBox => target.editor().is_none(),
        role => part == target && acts_as_a_whole(role) && !has_own_handler,
    };
    Ok(Aim { target: Selector::of(target.id()), at: (!is_uniform).then_some(at) })
}

fn exact_aim(
    page: &PageRequest,
    spot: Spot,
    choose: fn(Element<'_>) -> Element<'_>,
) -> Result<Aim> {
    let mut app = page.cx.app()?;
    let (tree, index) = page.hit(&mut app, spot)?;
    let target = choose(tree.at(index)).control();
    Ok(Aim { target: Selector::of(target.id()), at: Some(offset_in(&mut app, target, spot)?) })
}

/// Returns the nearest element that does something with a press, or else that has a name.
fn pressed(hit: Element<'_>) -> Element<'_> {
    let is_named = |element: Element<'_>| {
        element.name().is_some() && !element.is_template_part() && element.text_host().is_none()
    };
    hit.lineage().find(|above| above.takes_clicks() || is_named(*above)).unwrap_or(hit.window())
}

fn scrolled(hit: Element<'_>) -> Element<'_> {
    hit.lineage().find(|element| element.extras().scroll.is_some()).unwrap_or(pressed(hit))
}

fn acts_as_a_whole(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Button
            | CheckBox
            | RadioButton
            | Hyperlink
            | MenuItem
            | TabItem
            | ListItem
            | TreeItem
            | Cell
            | HeaderItem
            | Text
            | Edit
    )
}

fn offset_in(app: &mut App, element: Element<'_>, spot: Spot) -> Result<Point> {
    let bounds = app.geometry_of(element.id())?.unwrap_or_default().bounds;
    Ok(Point { x: (spot.point.x - bounds.x).floor(), y: (spot.point.y - bounds.y).floor() })
}

fn invalid(mistake: impl ToString) -> Error {
    Error::invalid_argument(mistake.to_string())
}
