//! Pictures of a window at rest, with its secrets painted over.

use xamine_base::prelude::*;
use xamine_image::{Mask, Scene, check_size};
use xamine_protocol::{
    CaptureCall, CaptureReply, DetailsCall, ElementId, Layer, Prefilter, Rect, Role, SettleCall,
    Size, State, TreeCall,
};
use xamine_session::{Desktop, ScreenArea};
use xamine_tree::{Element, LazyFacts, Summary};

use crate::app::App;

const TRANSITIONS_END_WITHIN: Duration = Duration::from_millis(600);

impl App {
    /// Captures the window with its popups, and also returns the layers.
    pub fn picture(
        &mut self,
        window: ElementId,
        size: Size,
        scale: f64,
    ) -> Result<(Scene, Vec<Layer>)> {
        self.require_drawable(window)?;
        check_size(size.width * scale, size.height * scale)?;
        self.masked(window, scale, capture_at_rest)
    }

    /// Captures the window at once, even in the middle of a transition.
    pub fn picture_now(&mut self, window: ElementId) -> Result<Scene> {
        Ok(self.masked(window, 1.0, Self::call_with_attachment)?.0)
    }

    fn masked(
        &mut self,
        window: ElementId,
        scale: f64,
        capture: impl FnOnce(&mut Self, CaptureCall) -> Result<(CaptureReply, Vec<u8>)>,
    ) -> Result<(Scene, Vec<Layer>)> {
        self.require_drawable(window)?;
        // A secret can come or go while the frame is drawn.
        let mut masks = secret_areas(self, window)?;
        let (capture, pixels) = capture(self, CaptureCall { window, scale })?;
        masks.extend(secret_areas(self, window)?);
        let mut scene = Scene::compose(&capture.layers, pixels, scale, &masks)?;
        self.options.rules.privacy.regions.iter().for_each(|region| scene.cover(*region));
        Ok((scene, capture.layers))
    }

    /// What the real screen shows of the window, with secrets and other programs' windows painted over.
    pub fn screen_picture(&mut self, window: ElementId) -> Result<Scene> {
        self.require_on_screen(window)?;
        let info = self.window_info(window)?.in_physical_pixels();
        let (origin, scale) = (info.client_origin, info.scaling);
        let pixels = |length: f64| (length * scale).round() as u32;
        let in_window = |area: ScreenArea| Rect {
            x: (f64::from(area.corner.0) - origin.x) / scale,
            y: (f64::from(area.corner.1) - origin.y) / scale,
            width: f64::from(area.width) / scale,
            height: f64::from(area.height) / scale,
        };
        // Another window of the app may be over this one, with secrets of its own.
        let mut covers: Vec<Rect> = Vec::new();
        let mut gather = |app: &mut Self| {
            for other in app.windows()?.into_iter().filter(|other| other.visible) {
                let other = other.in_physical_pixels();
                let placed = |Mask { bounds, .. }| Rect {
                    x: (other.client_origin.x - origin.x + bounds.x * other.scaling) / scale,
                    y: (other.client_origin.y - origin.y + bounds.y * other.scaling) / scale,
                    width: bounds.width * other.scaling / scale,
                    height: bounds.height * other.scaling / scale,
                };
                covers.extend(secret_areas(app, other.id)?.into_iter().map(placed));
            }
            Ok::<_, Error>(())
        };
        gather(self)?;
        let wanted = ScreenArea {
            corner: (origin.x as i32, origin.y as i32),
            width: pixels(info.size.width),
            height: pixels(info.size.height),
        };
        let shot = Desktop::of(&self.session().run())?.capture(wanted)?;
        gather(self)?;
        let layer = Layer {
            root: window,
            bounds: in_window(shot.area),
            pixel_width: shot.area.width,
            pixel_height: shot.area.height,
            bgra: true,
            backdrop: None,
        };
        let mut scene = Scene::compose(&[layer], shot.pixels, scale, &[])?;
        covers.extend(shot.covered.into_iter().map(in_window));
        covers.extend(&self.options.rules.privacy.regions);
        for area in covers {
            scene.cover(area);
        }
        Ok(scene)
    }

    pub fn picture_around(&mut self, element: Element<'_>, scale: f64) -> Result<Scene> {
        let window = element.window();
        Ok(self.picture(window.id(), window.extras().size.unwrap_or_default(), scale)?.0)
    }

    /// Lets the app draw a change, and tells later pictures that a transition may be running.
    pub fn settle_after_change(&mut self) -> Result<()> {
        self.session().run().note_action()?;
        self.reset_deadline();
        self.call(SettleCall {})?;
        self.reset_deadline();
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

pub fn visible_areas(app: &mut App, elements: Vec<ElementId>) -> Result<Vec<(ElementId, Rect)>> {
    let details = app.details(DetailsCall { elements, geometry: true, ..Default::default() })?;
    let areas = details
        .into_iter()
        .filter_map(|details| Some((details.id, details.geometry?.visible_bounds)));
    Ok(areas.filter(|(_, area)| !area.is_empty()).collect())
}

/// The element and the popups that it has opened.
pub fn visible_part(app: &mut App, element: Element<'_>) -> Result<Rect> {
    let not_drawn = |why| error!(ElementNotRenderable, "{} is {why}", element.brief());
    if element.is(State::SystemDrawn) {
        return Err(
            not_drawn("drawn by the system, outside the app's windows").hint("xamine snapshot")
        );
    }
    if !element.is_visible() {
        return Err(not_drawn("hidden").hint("bring it on screen first"));
    }
    let popups = element.subtree().filter(|inner| inner.role() == Role::Popup);
    let areas = visible_areas(app, [element].into_iter().chain(popups).map(Element::id).collect())?;
    let whole = areas.into_iter().map(|(_, area)| area).reduce(Rect::union);
    whole.ok_or_else(|| {
        not_drawn("scrolled out of view").hint(format!("xamine scroll {}", element.id()))
    })
}

/// Lists the hosts of native windows that leave a gap in this area of a picture.
pub fn missing_from_picture(app: &mut App, window: ElementId, area: Rect) -> Result<Vec<Summary>> {
    let filter = Some(Prefilter { hosts_window: true, ..Default::default() });
    let tree =
        app.tree(TreeCall { root: Some(window), skip_hidden: true, filter, ..Default::default() })?;
    let hosts = tree.elements().filter(|element| element.is(State::HostsWindow));
    let shown = visible_areas(app, hosts.map(Element::id).collect())?;
    let inside = shown.into_iter().filter(|(_, bounds)| !bounds.intersection(area).is_empty());
    Ok(inside.filter_map(|(id, _)| tree.get(id)).map(Element::summary).collect())
}

pub fn layer_of(element: Element<'_>) -> ElementId {
    element.lineage().find(|above| above.role() == Role::Popup).unwrap_or(element.window()).id()
}

fn secret_areas(app: &mut App, window: ElementId) -> Result<Vec<Mask>> {
    let texts = app.options.rules.privacy.texts.clone();
    let filter = texts.is_empty().then(|| Prefilter { secret: true, ..Default::default() });
    let tree =
        app.tree(TreeCall { root: Some(window), skip_hidden: true, filter, ..Default::default() })?;
    let is_outermost = |element: &Element<'_>| {
        element.role() == Role::Popup
            || element.parent().is_none_or(|parent| !parent.is(State::Secret))
    };
    let secrets = tree.elements().filter(|element| element.is(State::Secret)).filter(is_outermost);
    let shows_private_text = |element: &Element<'_>| {
        let extras = element.extras();
        let mut shown =
            [&element.node().text, &extras.value, &extras.placeholder].into_iter().flatten();
        element.role() != Role::Window && shown.any(|text| texts.may_be_in(text))
    };
    let private = tree.elements().filter(shows_private_text);
    let areas = visible_areas(app, secrets.chain(private).map(Element::id).collect())?;
    Ok(areas
        .into_iter()
        .filter_map(|(id, bounds)| Some(Mask { layer: layer_of(tree.get(id)?), bounds }))
        .collect())
}
