use schemars::JsonSchema;
use xamine_driver::{
    ConnectOptions, Privacy,
    capture::{layer_of, missing_from_picture, visible_areas, visible_part},
};
use xamine_image::{Difference, Image, Label, Scene};
use xamine_protocol::{ElementId, Layer, Point, Rect, Role, State, TreeCall, tenths};
use xamine_session::Store;
use xamine_tree::{Outline, Ref, Summary};

use crate::{parameters::defaults, prelude::*, printing::saved};

const UNKNOWN_WINDOW: Ref = Ref(ElementId(0));

/// Take a PNG of a window or element, with its open popups.
///
/// The app draws the picture itself, so other windows never cover it. Secrets are painted over. With
/// no target it is the front window: a modal dialog, or else the one that has the focus.
#[derive(Debug, Clone, clap::Args)]
pub struct Screenshot {
    /// A ref or selector; the front window without it
    pub target: Option<Selector>,
    /// The PNG file to write
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Pixels per unit; at 1, pixels are click coordinates
    #[arg(long, default_value_t = 1.0, between = 0.1..=8.0)]
    pub scale: f64,
    /// Draw each element's ref on it
    #[arg(long)]
    pub labels: bool,
    /// Also save what the real screen shows there, as NAME.screen.png; of a frozen app, only that
    #[arg(long, conflicts_with = "labels")]
    pub screen: bool,
    /// Write no file: over MCP, the image is in the result
    #[arg(long, conflicts_with_all = ["out", "screen"])]
    pub no_save: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ScreenshotResult")]
pub struct Saved {
    pub path: Option<PathBuf>,
    pub width: u32,
    pub height: u32,
    pub scale: f64,
    /// A frozen app cannot say which window it is.
    #[serde(skip_serializing_if = "is_unknown")]
    pub window: Ref,
    /// It is present if the app is frozen, and then the picture is that of the real screen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frozen: Option<Frozen>,
    /// What the image shows, in the window's coordinates.
    pub bounds: Rect,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screen: Option<OnScreen>,
    /// The elements in view whose content is a native window that the app does not draw.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<Summary>,
    /// The colour that the picture has where the window is transparent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backdrop: Option<String>,
    #[serde(skip)]
    pub image: Image,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Frozen {
    /// The picture is too small to read, because the app may show secrets.
    pub hides_text: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OnScreen {
    pub path: PathBuf,
    /// The share of the app's own picture that looks different on the screen.
    pub differing_percent: f64,
    #[serde(skip)]
    pub image: Image,
}

impl OnScreen {
    fn save(app: &mut App, window: ElementId, part: Option<Rect>, path: PathBuf) -> Result<Self> {
        // Text is smoothed differently off the screen.
        const VISIBLE_DIFFERENCE: u8 = 48;
        let window = app.window_info(window)?.in_physical_pixels();
        let drawn = app.picture(window.id, window.size, window.scaling)?.0;
        let mut shown = app.screen_picture(window.id)?;
        if let Some(part) = part {
            shown = shown.cropped(part)?;
        }
        let drawn = drawn.cropped(shown.bounds)?.image;
        let image = shown.image;
        let changed = Difference::of_images(&drawn, &image, VISIBLE_DIFFERENCE)?.changed_pixels;
        files::save(&path, image.to_png()?)?;
        Ok(Self { path, differing_percent: tenths(percent_of(&image, changed)), image })
    }
}

fn is_unknown(window: &Ref) -> bool {
    *window == UNKNOWN_WINDOW
}

pub(crate) fn percent_of(image: &Image, pixels: u64) -> f64 {
    100.0 * pixels as f64 / (f64::from(image.width()) * f64::from(image.height()))
}

impl Default for Screenshot {
    fn default() -> Self {
        defaults()
    }
}

impl Command for Screenshot {
    const NAME: &str = "screenshot";
    const GROUP: Group = Group::Look;
    const EFFECT: Effect = Effect::Starts;
    const LISTED_ARGUMENTS: Option<&[&str]> =
        Some(&["target", "out", "scale", "labels", "session"]);
    type Output = Saved;

    fn run(self, cx: &Context) -> Result<Saved> {
        paths::require_extension(self.out.as_deref(), &["png"])?;
        if self.screen
            && let Some(saved) = self.of_frozen_app(cx)?
        {
            return Ok(saved);
        }
        let mut app = cx.app()?;
        let (window, size, part) = match &self.target {
            Some(target) => {
                let found = app.resolve(target)?;
                let (element, window) = (found.element(), found.element().window());
                let part = (element != window || element.is(State::SystemDrawn))
                    .then(|| visible_part(&mut app, element))
                    .transpose()?;
                (window.id(), window.extras().size.unwrap_or_default(), part)
            }
            None => app.front_window().map(|window| (window.id, window.size, None))?,
        };
        let (mut scene, layers) = app.picture(window, size, self.scale)?;
        if let Some(part) = part {
            scene = scene.cropped(part)?;
        }
        if self.labels {
            scene.draw_labels(&labels(&mut app, window, &layers)?)?;
        }

        let missing = missing_from_picture(&mut app, window, scene.bounds)?;
        let path = (!self.no_save).then(|| Store::output_path(self.out, "png")).transpose()?;
        let screen = match &path {
            Some(path) if self.screen => {
                Some(OnScreen::save(&mut app, window, part, path.with_extension("screen.png"))?)
            }
            _ => None,
        };
        let Scene { image, bounds, scale } = scene;
        if let Some(path) = &path {
            files::save(path, image.to_png()?)?;
        }
        Ok(Saved {
            path,
            width: image.width(),
            height: image.height(),
            scale,
            window: Ref(window),
            frozen: None,
            bounds,
            screen,
            missing,
            backdrop: image.backdrop.map(|color| color.to_string()),
            image,
        })
    }

    fn arguments(&self) -> Arguments {
        Arguments::of_target(&self.target)
    }

    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        vec![PathRole::Picture.of("out", &mut self.out)]
    }
}

impl Screenshot {
    /// Returns `None` if the app can draw its own picture.
    fn of_frozen_app(&self, cx: &Context) -> Result<Option<Saved>> {
        let options = ConnectOptions { window: None, ..cx.connect_options() };
        let mut app = App::connect(&cx.session()?, options)?;
        let freeze = app.freeze()?;
        if !freeze.is_frozen || self.target.is_some() || cx.options.window.is_some() {
            return Ok(None);
        }
        let Privacy { names, texts, regions } = &cx.rules.privacy;
        let hides_text = freeze.has_shown_secrets
            || !(names.is_empty() && texts.is_empty() && regions.is_empty());
        let Scene { image, bounds, scale } = app.frozen_picture(hides_text)?;
        let path = Store::output_path(self.out.clone(), "png")?;
        files::save(&path, image.to_png()?)?;
        Ok(Some(Saved {
            path: Some(path),
            width: image.width(),
            height: image.height(),
            scale,
            window: UNKNOWN_WINDOW,
            frozen: Some(Frozen { hides_text }),
            bounds,
            screen: None,
            missing: Vec::new(),
            backdrop: None,
            image,
        }))
    }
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
    fn schema(generator: &mut schemars::SchemaGenerator) -> Option<schemars::Schema> {
        Some(generator.subschema_for::<Self>())
    }

    fn lines(&self) -> Vec<String> {
        let corner = Point { x: self.bounds.x, y: self.bounds.y };
        let origin = if corner == Point::default() {
            String::new()
        } else {
            format!(", from {corner} in the window")
        };
        let done = self.path.as_deref().map_or("taken".to_owned(), saved);
        let mut lines = vec![format!("{done} ({}x{}{origin})", self.width, self.height)];
        lines.extend(
            self.backdrop
                .iter()
                .map(|color| format!("the window is transparent, and is shown on {color}")),
        );
        lines.extend(self.frozen.iter().map(|frozen| {
            let secrets = match frozen.hides_text {
                true => "it is too small to read, because the secrets in it cannot be found",
                false => "a secret that came since the last read is not painted over",
            };
            format!("the app is frozen, so this is the real screen, and {secrets}: xamine stack")
        }));
        if !self.missing.is_empty() {
            let hosts = self.missing.iter().map(Summary::brief).join(", ");
            let hint =
                if self.screen.is_none() { "; --screen also saves the real screen" } else { "" };
            lines.push(format!("not in the picture: the native content of {hosts}{hint}"));
        }
        if let Some(OnScreen { path, differing_percent, .. }) = &self.screen {
            lines.push(format!(
                "{}, from the real screen; {differing_percent}% of it differs",
                saved(path)
            ));
        }
        lines
    }

    fn images(&self) -> Vec<&Image> {
        [&self.image].into_iter().chain(self.screen.as_ref().map(|screen| &screen.image)).collect()
    }
}
