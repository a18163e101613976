//! Finds the points at which an element takes the pointer, and what covers it.

use xamine_protocol::{ElementId, Hit, HitRelation, LocateCall, Placement, Point, Role};
use xamine_tree::Element;

/// The middle comes first. A row's own buttons are usually at its ends.
const SAMPLES: [(f64, f64); 9] = [
    (0.5, 0.5),
    (0.25, 0.5),
    (0.75, 0.5),
    (0.05, 0.5),
    (0.95, 0.5),
    (0.5, 0.1),
    (0.5, 0.9),
    (0.02, 0.05),
    (0.98, 0.95),
];

pub fn locate(element: ElementId, offset: Option<Point>) -> LocateCall {
    let fractions = match offset {
        Some(_) => Vec::new(),
        None => SAMPLES.iter().map(|&(x, y)| Point { x, y }).collect(),
    };
    LocateCall { element, fractions, offset }
}

pub(crate) fn best_hit<'p>(element: Element<'_>, placement: &'p Placement) -> Option<&'p Hit> {
    let with = |relation| placement.hits.iter().find(|hit| hit.relation == relation);
    // A label lets the pointer through to its button, which is what a click on it means.
    let behind = if element.takes_clicks() { None } else { with(HitRelation::Behind) };
    with(HitRelation::Itself).or(with(HitRelation::InnerControl)).or(behind)
}

pub(crate) fn can_be_scrolled_to(element: Element<'_>) -> bool {
    element.ancestors().any(|above| matches!(above.role(), Role::ScrollViewer | Role::DataGrid))
}

pub fn is_reachable(element: Element<'_>, placement: &Placement) -> bool {
    best_hit(element, placement).is_some()
        || (placement.geometry.visible_bounds.is_empty() && can_be_scrolled_to(element))
}

/// Returns the cover, and those of its ancestors that are not around the target too.
pub fn apart_from<'t>(cover: Element<'t>, target: Element<'_>) -> Vec<Element<'t>> {
    let shared: Vec<_> = target.lineage().map(Element::id).collect();
    cover.lineage().take_while(|above| !shared.contains(&above.id())).collect()
}

/// Chooses the element that best names what covers something.
pub fn outermost_named<'t>(apart: &[Element<'t>]) -> Option<Element<'t>> {
    apart.iter().rev().find(|above| above.name().is_some() && !above.is_template_part()).copied()
}
