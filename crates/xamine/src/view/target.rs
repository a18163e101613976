//! Finds the element that a person means by a point in the picture.

use std::sync::Arc;

use xamine_base::prelude::*;
use xamine_driver::{App, capture::visible_areas};
use xamine_protocol::{DetailsCall, ElementId, LocateCall, Point, Rect, TreeCall};
use xamine_tree::{Element, Outline, Ref, UiTree};

use super::{PageRequest, element::BoxModel, locked};

/// Below an element with more descendants than this, only the hit test decides.
const MOST_MEASURED: usize = 5000;

#[derive(Clone, Copy, Deserialize)]
pub struct Spot {
    pub window: Ref,
    pub point: Point,
}

pub fn locate(page: &PageRequest, spot: Spot) -> Result<BoxModel> {
    let mut app = page.cx.app()?;
    let (tree, hit) = page.hit(&mut app, spot)?;
    let hit = tree.at(hit);
    // A hit test passes through disabled controls, and through the gaps between a text's letters.
    let inside = content_areas(&mut app, hit)?;
    let under_pointer = inside.into_iter().rfind(|(_, area)| area.contains(spot.point));
    let chosen = under_pointer.and_then(|(id, _)| tree.get(id)).unwrap_or(hit);
    let chosen = authored(&mut app, chosen)?;
    BoxModel::of(&mut app, chosen)
}

/// Returns the nearest element inside a control that the app's own XAML has made, or else that control.
fn authored<'t>(app: &mut App, element: Element<'t>) -> Result<Element<'t>> {
    let control = element.control();
    let inside = element.lineage().take_while(|above| *above != control);
    let candidates = inside.filter(|above| !above.is_template_part()).collect_vec();
    let elements = candidates.iter().map(|candidate| candidate.id()).collect();
    let origins =
        app.details_by_id(DetailsCall { elements, origin: true, ..Default::default() })?;
    let has_own_line = |candidate: &Element<'_>| {
        let source = origins.get(&candidate.id()).and_then(|origin| origin.source.as_ref());
        source.is_some_and(|source| source.line > 0 && !source.inherited)
    };
    Ok(candidates.into_iter().find(has_own_line).unwrap_or(control))
}

/// Measures the elements below this one that its outline lists, in the outline's order.
fn content_areas(app: &mut App, top: Element<'_>) -> Result<Vec<(ElementId, Rect)>> {
    if top.end() - top.index() > MOST_MEASURED {
        return Ok(Vec::new());
    }
    let entries = Outline::under(top).entries.into_iter().skip(1);
    visible_areas(app, entries.map(|entry| entry.element.id.0).collect())
}

impl PageRequest {
    /// Returns a read that has the element which takes the pointer there, and that element's index.
    pub fn hit(&self, app: &mut App, spot: Spot) -> Result<(Arc<UiTree>, usize)> {
        let window = spot.window.0;
        let corner = app.geometry_of(window)?.unwrap_or_default().bounds;
        let offset = Point { x: spot.point.x - corner.x, y: spot.point.y - corner.y };
        let call = LocateCall { element: window, offset: Some(offset), ..Default::default() };
        let hit = app.call(call)?.hits.first().and_then(|hit| hit.element);
        self.tree_with(app, hit.unwrap_or(window))
    }

    /// Returns a read that has the element, and its index. The last read of the whole screen usually does.
    pub fn tree_with(&self, app: &mut App, id: ElementId) -> Result<(Arc<UiTree>, usize)> {
        let tree = match self.screen_with(id) {
            Some(tree) => tree,
            None => Arc::new(app.tree(TreeCall { root: Some(id), ..Default::default() })?),
        };
        let index = tree.get(id).ok_or_else(|| error!(StaleRef, "{id} has left the UI"))?.index();
        Ok((tree, index))
    }

    /// Returns the last read of the whole screen, if it has the element.
    pub fn screen_with(&self, id: ElementId) -> Option<Arc<UiTree>> {
        locked(&self.view.tree).clone().filter(|tree| tree.get(id).is_some())
    }
}
