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
    LocateCall { element, fractions, offset, search: true }
}

/// Whether a pointer that passes through an element with no action of its own still counts as being on it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PassThrough {
    /// It does only for a label or an icon in a control, since a click on that means a click on the control.
    InControls,
    Anywhere,
}

impl PassThrough {
    pub(crate) fn allows(self, element: Element<'_>) -> bool {
        let is_in_control = element.text_host().is_some()
            || (element.role() == Role::Text && element.template_owner().is_some());
        !element.takes_clicks() && (self == Self::Anywhere || is_in_control)
    }
}

/// Prefers a point where nothing inside the element listens for the press.
pub(crate) fn best_hit<'p>(
    element: Element<'_>,
    placement: &'p Placement,
    pass_through: PassThrough,
) -> Option<&'p Hit> {
    let rank = |hit: &'p Hit| match hit.relation {
        HitRelation::Itself => Some((u8::from(hit.has_inner_handler), hit)),
        HitRelation::InnerControl => Some((2, hit)),
        HitRelation::Behind if pass_through.allows(element) => Some((3, hit)),
        _ => None,
    };
    placement.hits.iter().filter_map(rank).min_by_key(|(rank, _)| *rank).map(|(_, hit)| hit)
}

pub(crate) fn can_be_scrolled_to(element: Element<'_>) -> bool {
    element.ancestors().any(|above| {
        matches!(above.role(), Role::ScrollViewer | Role::DataGrid)
            || above.extras().scroll.is_some()
    })
}

pub fn is_reachable(
    element: Element<'_>,
    placement: &Placement,
    pass_through: PassThrough,
) -> bool {
    best_hit(element, placement, pass_through).is_some()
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
