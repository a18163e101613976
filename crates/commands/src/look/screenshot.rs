use std::{fs, path::PathBuf};

use serde::Serialize;
use xamine_image::{Image, Label, Mask, Scene, check_size};
use xamine_protocol::*;
use xamine_session::{Store, files};
use xamine_tree::{Element, LazyFacts, Outline, Ref, Selector};

use crate::{
    Context, Group,
    app::App,
    command::{Command, Report},
    parameters::Between,
};

const TRANSITIONS_END_WITHIN: std::time::Duration = std::time::Duration::from_millis(600);

/// Take a PNG of a window or element, with its open popups.
///
/// The app draws the picture itself, so other windows never cover it. Secrets are painted over. With
/// no target it is the front window: a modal dialog, or else the one that has the focus.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Screenshot {
    /// A ref or selector; the front window without it
    target: Option<Selector>,
    /// The PNG file to write
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Pixels per unit; at 1, pixels are click coordinates
    #[arg(long, default_value_t = 1.0, between = 0.1..=8.0)]
    scale: f64,
    /// Draw each element's ref on it
    #[arg(long)]
    labels: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Saved {
    path: PathBuf,
    width: u32,
    height: u32,
    scale: f64,
    window: Ref,
    /// What the image shows, in the window's coordinates.
    bounds: Rect,
    #[serde(skip)]
    image: Image,
}

impl Command for Screenshot {
    const NAME: &'static str = "screenshot";
    const GROUP: Group = Group::Look;
    const EFFECT: crate::Effect = crate::Effect::Starts;
    type Output = Saved;

    fn run(self, cx: &Context) -> Result<Saved> {
        if let Some(out) = self.out.as_ref().filter(|out| {
            out.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("png"))
        }) {
            return Err(Error::invalid_argument(format!("{} does not end in .png", out.display()))
                .hint("a screenshot is always a PNG"));
        }
        let mut app = cx.app()?;
        let (window, size, part) = match &self.target {
            Some(target) => {
                let found = app.resolve(target)?;
                let (element, window) = (found.element(), found.element().window());
                let part =
                    (element != window).then(|| visible_part(&mut app, element)).transpose()?;
                (window.id(), window.extras().size.unwrap_or_default(), part)
            }
            None => app.front_window().map(|window| (window.id, window.size, None))?,
        };
        check_size(size.width * self.scale, size.height * self.scale)?;

        // A secret can come or go while the frame is drawn.
        let mut masks = secret_areas(&mut app, window)?;
        let (capture, pixels) =
            capture_at_rest(&mut app, CaptureCall { window, scale: self.scale })?;
        masks.extend(secret_areas(&mut app, window)?);
        let mut scene = Scene::compose(&capture.layers, &pixels, self.scale, &masks)?;
        if let Some(part) = part {
            scene = scene.cropped(part)?;
        }
        if self.labels {
            scene.draw_labels(&labels(&mut app, window, &capture.layers)?)?;
        }

        let path = self.out.map_or_else(|| Store::locate()?.output_path("png"), Ok)?;
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).cannot("create", folder)?;
        }
        let Scene { image, bounds, scale } = scene;
        files::write_atomically(&path, &image.to_png()?)?;
        Ok(Saved {
            path,
            width: image.width(),
            height: image.height(),
            scale,
            window: Ref(window),
            bounds,
            image,
        })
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

fn visible_areas(app: &mut App, elements: Vec<ElementId>) -> Result<Vec<(ElementId, Rect)>> {
    let details = app.details(DetailsCall { elements, geometry: true, ..Default::default() })?;
    let areas = details
        .into_iter()
        .filter_map(|details| Some((details.id, details.geometry?.visible_bounds)));
    Ok(areas.filter(|(_, area)| !area.is_empty()).collect())
}

/// The element and the popups that it has opened.
fn visible_part(app: &mut App, element: Element<'_>) -> Result<Rect> {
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

fn layer_of(element: Element<'_>) -> ElementId {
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

fn labels(app: &mut App, window: ElementId, layers: &[Layer]) -> Result<Vec<Label>> {
    let tree =
        app.tree(TreeCall { root: Some(window), skip_hidden: true, ..Default::default() })?;
    let mut entries = Outline::of(&tree).entries;
    entries.retain(|entry| {
        entry.element.name.is_some()
            || !matches!(entry.element.role, Role::Window | Role::Popup | Role::Pane | Role::Text)
    });
    let areas = visible_areas(app, entries.iter().map(|entry| entry.element.id.0).collect())?;
    // A label on what a popup hides would seem to name the popup's content.
    let is_under_a_popup = |id, area: Rect| {
        let own = tree
            .get(id)
            .and_then(|element| layers.iter().position(|layer| layer.root == layer_of(element)))
            .unwrap_or(0);
        layers
            .iter()
            .skip(own + 1)
            .any(|above| above.bounds.contains(Point { x: area.right() - 1.0, y: area.y + 1.0 }))
    };
    let shown =
        areas.into_iter().filter(|(id, area)| layers.len() == 1 || !is_under_a_popup(*id, *area));
    Ok(shown.map(|(id, bounds)| Label { text: id.to_string(), bounds }).collect())
}

impl Report for Saved {
    fn lines(&self) -> Vec<String> {
        let corner = Point { x: self.bounds.x, y: self.bounds.y };
        let origin = if corner == Point::default() {
            String::new()
        } else {
            format!(", from {corner} in the window")
        };
        vec![format!("saved {} ({}x{}{origin})", self.path.display(), self.width, self.height)]
    }

    fn images(&self) -> Vec<&Image> {
        vec![&self.image]
    }
}
