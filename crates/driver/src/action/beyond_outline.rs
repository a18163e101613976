//! What an action changed when the outline is the same: bounds, pixels, or nothing.

use std::{collections::HashSet, fmt};

use schemars::JsonSchema;
use xamine_base::{prelude::*, text::count};
use xamine_protocol::{
    ChangedArea, ComparePixelsCall, ElementId, Look, Quality, Rect, Role, State,
};
use xamine_tree::{Element, Summary, UiTree};

use super::observation::{After, Before, MOST_ELEMENTS_DRAWN};
use crate::app::App;

const ELEMENTS_SHOWN: usize = 3;
/// A focus ring or a shadow is drawn this far outside its control, and changed areas are rounded to tiles.
const HALO: f64 = 8.0;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BeyondOutline {
    pub changed: Extent,
    /// The elements that have moved, or the one in which pixels have changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
    #[serde(skip)]
    omitted: usize,
    /// What was not compared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Extent {
    Bounds,
    Pixels,
    Nothing,
    /// No bounds changed, and the pixels were not compared.
    Unknown,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Place {
    pub element: Summary,
    pub bounds: Rect,
}

struct Screen {
    tree: UiTree,
    looks: Vec<Look>,
}

impl BeyondOutline {
    /// Says what has changed that no condition of a recording can check.
    pub(super) fn unchecked(&self) -> Option<String> {
        let name = &self.places.first()?.element.type_name;
        Some(format!(
            "{name}: its {}",
            if self.changed == Extent::Bounds { "bounds" } else { "pixels" }
        ))
    }

    /// `target` has the bounds that it had before the input. Returns `None` if the probe cannot compare.
    pub(super) fn read(
        app: &mut App,
        before: &Before,
        after: &After,
        target: Option<(ElementId, Rect)>,
    ) -> Result<Option<Self>> {
        let Some(moved) = &after.moved else { return Ok(None) };
        app.window = None;
        let (tree, looks) = app.tree_with_looks(None)?;
        let screen = Screen { tree, looks };
        let restyled = restyled(&before.tree, &after.tree, target.map(|(id, _)| id));
        let moved = screen.moved(moved, &restyled, target);
        if !moved.is_empty() {
            let omitted = moved.len().saturating_sub(ELEMENTS_SHOWN);
            let places =
                moved.into_iter().take(ELEMENTS_SHOWN).map(|own| screen.place(own)).collect();
            return Ok(Some(Self {
                changed: Extent::Bounds,
                places,
                omitted,
                ignored: Vec::new(),
            }));
        }
        let is_restyled = |element: &Element<'_>| restyled.contains(&element.id());
        let mut ignored = Vec::new();
        if screen.tree.elements().any(|element| is_restyled(&element)) {
            ignored.push("hover and focus");
        }
        let pixels = app.call(ComparePixelsCall {})?;
        let masks = screen
            .tree
            .elements()
            .filter(|own| is_restyled(own) || is_restless(*own) || own.role() == Role::ScrollBar);
        let mut areas =
            without(pixels.areas, &masks.map(|element| screen.area(element)).collect_vec());
        let changed_before = areas.len();
        if !areas.is_empty() {
            // What changes again with no input is an animation. It may move, so its whole element is left out.
            let again = app.call(ComparePixelsCall {})?.areas;
            let animated = again
                .iter()
                .filter_map(|area| screen.element_around(area))
                .unique_by(|own| own.id());
            let leaves = animated.filter(|element| element.children().next().is_none());
            areas = without(areas, &leaves.map(|element| screen.area(element)).collect_vec());
        }
        if areas.len() < changed_before || screen.tree.elements().any(is_restless) {
            ignored.push("what changes by itself");
        }
        let place = screen.place_of_all(&areas);
        let changed = match (&place, pixels.is_known) {
            (_, false) => Extent::Unknown,
            (Some(_), _) => Extent::Pixels,
            (None, _) => Extent::Nothing,
        };
        Ok(Some(Self { changed, places: Vec::from_iter(place), omitted: 0, ignored }))
    }
}

/// Lists the controls whose look may have changed only because the pointer or the focus came or went.
fn restyled(before: &UiTree, after: &UiTree, target: Option<ElementId>) -> HashSet<ElementId> {
    let having = |tree: &UiTree, state| -> HashSet<_> {
        let controls = tree.elements().filter(|element| element.is(state));
        controls
            .filter_map(|element| element.lineage().find(|above| above.shows_states()))
            .map(Element::id)
            .collect()
    };
    let pressed = target.and_then(|id| after.get(id)?.lineage().find(|above| above.shows_states()));
    let hovered = &having(before, State::Hovered) ^ &having(after, State::Hovered);
    // A caret blinks in the focused field.
    let focused = &having(before, State::Focused) | &having(after, State::Focused);
    hovered.into_iter().chain(focused).chain(pressed.map(Element::id)).collect()
}

fn is_restless(element: Element<'_>) -> bool {
    element.changes_by_itself()
        || (element.role() == Role::ProgressBar && element.value().is_none())
}

fn without(mut areas: Vec<ChangedArea>, masks: &[ChangedArea]) -> Vec<ChangedArea> {
    let is_masked = |area: &ChangedArea| {
        // Two masks side by side may share one run of tiles.
        let row = masks
            .iter()
            .filter(|mask| mask.window == area.window)
            .map(|mask| mask.bounds.inflated(HALO));
        let crossing =
            row.filter(|mask| mask.y <= area.bounds.y && area.bounds.bottom() <= mask.bottom());
        let sorted = crossing.sorted_by(|one, other| one.x.total_cmp(&other.x));
        let covered_to =
            sorted.fold(
                area.bounds.x,
                |end, mask| if mask.x <= end { end.max(mask.right()) } else { end },
            );
        covered_to >= area.bounds.right()
    };
    areas.retain(|area| !is_masked(area));
    areas
}

impl Screen {
    fn bounds(&self, element: Element<'_>) -> Rect {
        self.looks.get(element.index()).map(|look| look.bounds).unwrap_or_default()
    }

    fn area(&self, element: Element<'_>) -> ChangedArea {
        ChangedArea { window: element.window().id(), bounds: self.bounds(element) }
    }

    fn place(&self, element: Element<'_>) -> Place {
        Place { element: element.summary(), bounds: self.bounds(element) }
    }

    /// Lists the app's own elements that have moved, the named ones first.
    fn moved(
        &self,
        ids: &[ElementId],
        restyled: &HashSet<ElementId>,
        target: Option<(ElementId, Rect)>,
    ) -> Vec<Element<'_>> {
        // A theme may shrink a button a little while it is pressed.
        let has_really_moved = |element: Element<'_>| match target {
            Some((id, was)) if id == element.id() => {
                let now = self.bounds(element);
                let shift =
                    (now.center().x - was.center().x).hypot(now.center().y - was.center().y);
                shift > 1.0
                    || (now.width - was.width).abs() > was.width / 10.0
                    || (now.height - was.height).abs() > was.height / 10.0
            }
            _ => !restyled.contains(&element.id()),
        };
        let is_pushed_by_clock = |element: Element<'_>| {
            element
                .parent()
                .is_some_and(|parent| is_restless(parent) || parent.children().any(is_restless))
                || element.children().any(is_restless)
        };
        let ids: HashSet<_> = ids.iter().collect();
        let moved = self.tree.elements().filter(|element| ids.contains(&element.id()));
        moved
            .filter(|element| {
                element.is_visible()
                    && element.lineage().all(|above| above.role() != Role::ScrollBar)
            })
            .filter(|element| {
                element.template_owner().is_none() && !element.lineage().any(is_restless)
            })
            .filter(|element| has_really_moved(*element) && !is_pushed_by_clock(*element))
            .sorted_by_key(|element| element.name().is_none())
            .collect()
    }

    /// Returns the innermost and topmost element that has the whole area in it.
    fn element_around(&self, area: &ChangedArea) -> Option<Element<'_>> {
        let is_around = |element: &Element<'_>| {
            let outer = self.bounds(*element).inflated(HALO / 2.0);
            outer.x <= area.bounds.x
                && outer.y <= area.bounds.y
                && outer.right() >= area.bounds.right()
                && outer.bottom() >= area.bounds.bottom()
        };
        let window = self.tree.roots().find(|window| window.id() == area.window)?;
        let drawn =
            window.subtree().filter(|element| element.is_visible() && !element.is_template_part());
        // An empty layer lies over the whole window.
        let paints = |element: &Element<'_>| {
            let look = self.looks.get(element.index());
            look.is_some_and(|look| {
                look.fill != 0 || look.foreground != 0 || look.has(Quality::Patterned)
            })
        };
        drawn.rev().filter(paints).find(is_around).or(Some(window))
    }

    fn place_of_all(&self, areas: &[ChangedArea]) -> Option<Place> {
        let window = areas.first()?.window;
        let bounds = areas
            .iter()
            .filter(|area| area.window == window)
            .map(|area| area.bounds)
            .reduce(Rect::union)?;
        let element = self.element_around(&ChangedArea { window, bounds })?;
        Some(Place { element: element.control().summary(), bounds })
    }
}

impl fmt::Display for BeyondOutline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = |between: &str| {
            self.places
                .iter()
                .map(|Place { element, bounds }| format!("{}{between}{bounds}", element.brief()))
                .join("; ")
        };
        match self.changed {
            Extent::Bounds if self.omitted > 0 => write!(
                f,
                "no change in the outline; bounds changed: {}; and {}",
                places(" is at "),
                count(self.omitted, "other")
            ),
            Extent::Bounds => {
                write!(f, "no change in the outline; bounds changed: {}", places(" is at "))
            }
            Extent::Pixels => {
                write!(f, "no change in the outline; pixels changed in {}", places(", at "))
            }
            Extent::Nothing if self.ignored.is_empty() => {
                write!(f, "nothing changed in the outline, bounds or pixels")
            }
            Extent::Nothing => {
                write!(
                    f,
                    "nothing changed in the outline, bounds or pixels, apart from {}",
                    self.ignored.join(", and ")
                )
            }
            Extent::Unknown => write!(
                f,
                "no change in the outline or in bounds; pixels were not compared, which needs drawn windows of at most {MOST_ELEMENTS_DRAWN} elements"
            ),
        }
    }
}
