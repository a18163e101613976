//! The pictures of one preview: one for each variant, and a contact sheet of them all.

use indexmap::IndexMap;
use xamine_base::{
    prelude::*,
    text::{count, prefixed},
};
use xamine_image::{Difference, Image, Tile, contact_sheet};
use xamine_report::Exhibit;
use xamine_session::Store;

use crate::{
    diagnose::diagnose,
    diagnostic::Diagnostic,
    failure::FailureReason,
    filter::{DiagnosticFilter, DiagnosticSummary},
    renderer::PreviewRenderer,
    settings::{Settings, Variant},
};

const TILE_PIXELS: u32 = 760;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Gallery {
    pub session: String,
    pub view: PathBuf,
    /// Nothing was built, and no host was started.
    pub warm: bool,
    pub duration_ms: u64,
    pub pictures: Vec<Picture>,
    pub sheet_path: Option<PathBuf>,
    /// The last two frames of each animation are the same.
    pub is_final_frame_stable: Option<bool>,
    pub diagnostic_summary: DiagnosticSummary,
    /// Why the positions have no lines.
    pub source_note: Option<String>,
    /// The contact sheet, or the only picture.
    #[serde(skip)]
    pub image: Option<Image>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    /// The values that distinguish this picture from the others.
    pub label: String,
    pub path: Option<PathBuf>,
    pub pixel_width: u32,
    pub pixel_height: u32,
    pub dpi: f64,
    pub theme: Option<String>,
    pub culture: String,
    pub data_type: Option<String>,
    pub state_variant: Option<String>,
    pub time_offset_ms: Option<u32>,
    /// The number of pixels that differ from the previous frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_pixels: Option<u64>,
    /// The colour that the picture has where the window is transparent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backdrop: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip)]
    image: Option<Image>,
}

impl Gallery {
    /// Renders and saves every variant. It fails only if all of them do.
    pub fn render(
        renderer: &mut PreviewRenderer,
        settings: &Settings,
        filter: &DiagnosticFilter,
        started: Instant,
    ) -> Result<Self> {
        let variants = settings.expand()?;
        let out = Store::output_path(settings.out.clone(), "png")?;
        let mut pictures = Vec::new();
        for variant in &variants {
            renderer.options.connect.host.progress.check()?;
            let picture = next_picture(renderer, variant, &out, &mut pictures);
            pictures.push(picture);
        }
        require_a_picture(&pictures)?;
        let is_final_frame_stable = compare_frames(&mut pictures, settings.time_offsets_ms.len())?;

        let mut sheet_path = settings.contact_sheet.clone();
        if sheet_path.is_none() && pictures.len() > 1 {
            sheet_path = Some(labelled_path(&out, "sheet"));
        }
        let image = match &sheet_path {
            Some(path) => Some(save_sheet(&pictures, path)?),
            None => pictures[0].image.take(),
        };
        let lists = pictures.iter_mut().map(|picture| &mut picture.diagnostics).collect();
        let diagnostic_summary = filter.apply(lists)?;
        let mut sources =
            pictures.iter().flat_map(|picture| &picture.diagnostics).flat_map(|each| &each.source);
        let lacks_lines = sources.any(|source| source.line == 0);
        Ok(Self {
            session: renderer.session.name.clone(),
            view: settings.existing_view()?,
            warm: renderer.was_warm,
            diagnostic_summary,
            source_note: renderer.source_note.clone().filter(|_| lacks_lines),
            duration_ms: started.elapsed().as_millis() as u64,
            pictures,
            sheet_path,
            is_final_frame_stable,
            image,
        })
    }

    pub fn failure(&self) -> Option<Error> {
        let errors = self.pictures.iter().flat_map(|picture| &picture.error);
        let first = errors.clone().next()?;
        let total = count(self.pictures.len(), "picture");
        Some(first.clone().context(format!("{} of {total} failed", errors.count())))
    }

    pub fn exhibits(&self) -> Vec<Exhibit> {
        let exhibit = |picture: &Picture| Exhibit {
            caption: picture.line(),
            path: picture.path.clone(),
            notes: picture.diagnostics.iter().flat_map(Diagnostic::lines).collect(),
        };
        self.pictures.iter().map(exhibit).collect()
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.pictures.iter().map(Picture::line).collect();
        if let Some(path) = &self.sheet_path {
            lines.push(format!("saved {} (all of them)", paths::shown(path)));
        }
        if let Some(last) = lines.last_mut() {
            *last += &format!("  session {}", self.session);
        }
        lines.extend(self.diagnostic_lines());
        lines.extend(self.diagnostic_summary.lines());
        lines.extend(self.source_note.clone());
        lines
    }

    /// Lists each diagnostic once, and names its pictures unless all of them have it.
    pub fn diagnostic_lines(&self) -> Vec<String> {
        let mut distinct = IndexMap::<&str, (&Diagnostic, Vec<&str>)>::new();
        for picture in &self.pictures {
            for diagnostic in &picture.diagnostics {
                let (latest, labels) =
                    distinct.entry(&diagnostic.fingerprint).or_insert((diagnostic, Vec::new()));
                *latest = diagnostic;
                labels.push(&picture.label);
            }
        }
        distinct.sort_by_cached_key(|_, (diagnostic, _)| diagnostic.severity);
        let rendered = self.pictures.iter().filter(|picture| picture.error.is_none()).count();
        let mut lines = Vec::new();
        for (diagnostic, labels) in distinct.values() {
            let [mut head, message] = diagnostic.lines();
            if labels.len() < rendered {
                head += &format!("  in {}", labels.join(", "));
            }
            lines.extend([head, message]);
        }
        lines
    }
}

impl Picture {
    fn render(renderer: &mut PreviewRenderer, variant: &Variant, out: &Path) -> Result<Self> {
        let Variant { label, settings } = variant;
        let mut shown = renderer.show(settings)?;
        let mut capture =
            || Ok((shown.picture(settings.scale())?, diagnose(renderer, &mut shown, settings)?));
        let (image, diagnostics) =
            capture().map_err(|error| renderer.on_call_error(error, &shown.view))?;
        let path = labelled_path(out, label);
        files::save(&path, image.to_png()?)?;
        Ok(Self {
            label: label.clone(),
            path: Some(path),
            pixel_width: image.width(),
            pixel_height: image.height(),
            dpi: 96.0 * settings.scale(),
            theme: settings.theme.first().cloned(),
            culture: shown.reply.culture,
            data_type: shown.reply.data_type,
            state_variant: settings.state_variant.first().cloned(),
            time_offset_ms: settings.time_offsets_ms.first().copied(),
            backdrop: image.backdrop.map(|color| color.to_string()),
            diagnostics,
            image: Some(image),
            ..Default::default()
        })
    }

    fn line(&self) -> String {
        let Some(path) = &self.path else {
            let message = self.error.as_ref().map_or("", |error| &error.message);
            return format!("failed {}: {message}", self.label);
        };
        let motion = self
            .changed_pixels
            .map(|changed| format!(", {changed} pixels changed"))
            .unwrap_or_default();
        let backdrop = prefixed(", transparent and shown on ", self.backdrop.as_ref());
        let Self { pixel_width, pixel_height, .. } = self;
        format!("saved {} ({pixel_width}x{pixel_height}{motion}{backdrop})", paths::shown(path))
    }
}

/// Renders a variant, unless the earlier pictures already show what its result would be.
fn next_picture(
    renderer: &mut PreviewRenderer,
    variant: &Variant,
    out: &Path,
    earlier: &mut [Picture],
) -> Picture {
    // Showing another view makes their refs stale.
    for diagnostic in earlier.iter_mut().flat_map(|picture| &mut picture.diagnostics) {
        diagnostic.id = None;
    }
    if let Some(same) = earlier.iter().find(|picture| picture.label == variant.label) {
        return same.clone();
    }
    let state_variant = variant.settings.state_variant.first().cloned();
    let lasting_error = earlier
        .iter()
        .filter(|picture| picture.state_variant == state_variant)
        .filter_map(|picture| picture.error.clone())
        .find(|error| FailureReason::of(error).is_some_and(FailureReason::is_lasting));
    let rendered = lasting_error.map_or_else(|| Picture::render(renderer, variant, out), Err);
    rendered.unwrap_or_else(|error| Picture {
        label: variant.label.clone(),
        state_variant,
        error: Some(error),
        ..Default::default()
    })
}

/// If every picture failed, returns the first error with the others as its details.
fn require_a_picture(pictures: &[Picture]) -> Result<()> {
    let errors: Option<Vec<_>> = pictures.iter().map(|picture| picture.error.as_ref()).collect();
    let Some(errors) = errors else { return Ok(()) };
    let others = pictures
        .iter()
        .zip(&errors)
        .filter(|(_, error)| **error != errors[0])
        .map(|(picture, error)| format!("{}: {}", picture.label, error.message));
    Err(errors[0].clone().lines(others.take(8)))
}

/// Compares each frame with the one before it, and returns whether all animations end at rest.
fn compare_frames(pictures: &mut [Picture], frame_count: usize) -> Result<Option<bool>> {
    if frame_count < 2 {
        return Ok(None);
    }
    let mut is_stable = true;
    for frames in pictures.chunks_mut(frame_count) {
        for index in 1..frame_count {
            if let (Some(previous), Some(current)) =
                (&frames[index - 1].image, &frames[index].image)
            {
                frames[index].changed_pixels =
                    Some(Difference::of_images(previous, current, 0)?.changed_pixels);
            }
        }
        is_stable &= frames[frame_count - 1].changed_pixels == Some(0);
    }
    Ok(Some(is_stable))
}

fn labelled_path(out: &Path, label: &str) -> PathBuf {
    if label.is_empty() {
        return out.to_owned();
    }
    out.with_file_name(format!("{}-{}.png", paths::stem(out), paths::file_word(label)))
}

/// Scales all pictures by the same factor, so that a smaller one looks smaller.
fn save_sheet(pictures: &[Picture], path: &Path) -> Result<Image> {
    let longer_side = |image: &Image| image.width().max(image.height());
    let longest =
        pictures.iter().flat_map(|picture| &picture.image).map(longer_side).max().unwrap_or(1);
    let tile_side = if pictures.len() > 6 { TILE_PIXELS / 2 } else { TILE_PIXELS };
    let mut images = Vec::new();
    for picture in pictures {
        let scale = |image: &Image| image.fitted((longer_side(image) * tile_side / longest).max(1));
        images.push(picture.image.as_ref().map(scale).transpose()?);
    }
    let tiles = pictures.iter().zip(&images).map(|(picture, image)| Tile {
        caption: vec![picture.label.clone() + if image.is_none() { ": failed" } else { "" }],
        images: image.iter().collect(),
    });
    let sheet = contact_sheet(&tiles.collect::<Vec<_>>())?;
    files::save(path, sheet.to_png()?)?;
    Ok(sheet)
}
