//! Pictures of a window at rest, with its secrets painted over.

use std::time::Duration;

use xamine_image::{Mask, Scene, check_size};
use xamine_protocol::*;
use xamine_tree::{Element, LazyFacts};

use crate::app::App;

const TRANSITIONS_END_WITHIN: Duration = Duration::from_millis(600);

impl App {
    /// The window with its popups, and the layers of which that is made.
    pub fn picture(
        &mut self,
        window: ElementId,
        size: Size,
        scale: f64,
    ) -> Result<(Scene, Vec<Layer>)> {
        check_size(size.width * scale, size.height * scale)?;
        // A secret can come or go while the frame is drawn.
        let mut masks = secret_areas(self, window)?;
        let (capture, pixels) = capture_at_rest(self, CaptureCall { window, scale })?;
        masks.extend(secret_areas(self, window)?);
        Ok((Scene::compose(&capture.layers, &pixels, scale, &masks)?, capture.layers))
    }

    pub fn picture_around(&mut self, element: Element<'_>, scale: f64) -> Result<Scene> {
        let window = element.window();
        Ok(self.picture(window.id(), window.extras().size.unwrap_or_default(), scale)?.0)
    }

    /// Lets the app draw a change, and tells later pictures that a transition may be running.
    pub fn settle_after_change(&mut self) -> Result<()> {
        self.session().run().note_action()?;
        self.allow(self.timeout);
        self.call(SettleCall {})?;
        self.allow(self.timeout);
        Ok(())
    }
}

/// Just after an action, a fade may still be running, so frames are taken until two are the same.
fn capture_at_rest(app: &mut App, call: CaptureCall) -> Result<(CaptureReply, Vec<u8>)> {
    let mut frame = app.call_with_attachment(call.clone())?;
    while app.session().run().time_since_action().is_some_and(|age| age < TRANSITIONS_END_WITHIN) {
        app.call(SettleCall {})?;
        let next = app.call_with_attachment(call.clone())?;
        if std::mem::replace(&mut frame, next) == frame {
            break;
        }
    }
    Ok(frame)
}

pub(crate) fn visible_areas(
    app: &mut App,
    elements: Vec<ElementId>,
) -> Result<Vec<(ElementId, Rect)>> {
    let details = app.details(DetailsCall { elements, geometry: true, ..Default::default() })?;
    let areas = details
        .into_iter()
        .filter_map(|details| Some((details.id, details.geometry?.visible_bounds)));
    Ok(areas.filter(|(_, area)| !area.is_empty()).collect())
}

/// The element and the popups that it has opened.
pub(crate) fn visible_part(app: &mut App, element: Element<'_>) -> Result<Rect> {
    let popups = element.subtree().filter(|inner| inner.role() == Role::Popup);
    let areas = visible_areas(app, [element].into_iter().chain(popups).map(Element::id).collect())?;
    areas
        .into_iter()
        .map(|(_, area)| area)
        .reduce(Rect::union)
        .filter(|_| element.is_visible())
        .ok_or_else(|| {
            let (why, hint) = match element.is_visible() {
                true => ("scrolled out of view", format!("xamine scroll {}", element.id())),
                false => ("hidden", "bring it on screen first".to_owned()),
            };
            Error::new(
                ErrorCode::ElementNotRenderable,
                format!("{} is {why}", element.summary().brief()),
            )
            .hint(hint)
        })
}

pub(crate) fn layer_of(element: Element<'_>) -> ElementId {
    element.lineage().find(|above| above.role() == Role::Popup).unwrap_or(element.window()).id()
}

fn secret_areas(app: &mut App, window: ElementId) -> Result<Vec<Mask>> {
    let filter = Some(Prefilter { secret: true, ..Default::default() });
    let tree =
        app.tree(TreeCall { root: Some(window), skip_hidden: true, filter, ..Default::default() })?;
    let is_outermost = |element: &Element<'_>| {
        element.role() == Role::Popup
            || element.parent().is_none_or(|parent| !parent.is(State::Secret))
    };
    let secrets = tree.elements().filter(|element| element.is(State::Secret)).filter(is_outermost);
    let areas = visible_areas(app, secrets.map(Element::id).collect())?;
    Ok(areas
        .into_iter()
        .filter_map(|(id, bounds)| Some(Mask { layer: layer_of(tree.get(id)?), bounds }))
        .collect())
}
