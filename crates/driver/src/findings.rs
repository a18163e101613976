//! Finds the source positions of an audit's findings.

use xamine_base::prelude::*;
use xamine_protocol::DetailsCall;
use xamine_tree::{Element, audit::Finding};

use crate::{app::App, location::Location};

/// Returns each finding with the element to name for it, and that element's position.
pub fn with_sources<'t>(
    app: &mut App,
    findings: Vec<Finding<'t>>,
) -> Result<Vec<(Finding<'t>, Element<'t>, Option<Location>)>> {
    let firsts = findings.iter().map(|finding| finding.elements[0]);
    let elements = firsts.flat_map(|first| [first.id(), first.control().id()]).unique().collect();
    let details =
        app.details_by_id(DetailsCall { elements, origin: true, ..Default::default() })?;
    let position_of = |element: Element<'_>| details.get(&element.id())?.source.clone();
    let locations = app.locations();
    let placed = findings.into_iter().map(|finding| {
        let first = finding.elements[0];
        // Text that a control makes of its content has no position, so the control is named.
        let has_position = position_of(first).is_some_and(|position| !position.inherited);
        let element = if has_position { first } else { first.control() };
        (finding, element, locations.of(position_of(element)))
    });
    Ok(placed.collect())
}
