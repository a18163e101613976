//! The pictures of one call: each variant, and the sheet that has them all.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use indexmap::IndexMap;
use serde::Serialize;
use xamine_base::{Error, Result, files, paths, text::count};
use xamine_image::{Difference, Image, Tile, contact_sheet};
use xamine_report::Exhibit;

use super::{
    diagnostics::Diagnostic,
    filter::{Filter, Summary},
    settings::Settings,
    studio::Studio,
};
use crate::output;

const TILE_PIXELS: u32 = 760;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Gallery {
    pub session: String,
    pub view: PathBuf,
    /// No build was made, and no host started.
    pub warm: bool,
    pub duration_ms: u64,
    pub pictures: Vec<Picture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet_path: Option<PathBuf>,
    /// Whether the last two frames of each animation are the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_final_frame_stable: Option<bool>,
    pub diagnostic_summary: Summary,
    #[serde(skip)]
    pub image: Option<Image>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    /// What tells it from the others.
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
    /// Since the frame before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_pixels: Option<u64>,
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip)]
    pub image: Option<Image>,
}

impl Gallery {
    pub fn make(
        studio: &mut Studio,
        settings: &Settings,
        filter: &Filter,
        started: Instant,
    ) -> Result<Self> {
        let (variants, out) = (settings.each()?, output::or_unnamed(settings.out.clone(), "png")?);
        let mut pictures: Vec<Picture> = Vec::new();
        for (index, (label, variant)) in variants.iter().enumerate() {
            studio.cx.host.progress.check()?;
            pictures
                .iter_mut()
                .flat_map(|picture| &mut picture.diagnostics)
                .for_each(Diagnostic::forget_ref);
            // Another size or theme does not mend the markup, or end a loop.
            let is_lasting = |error: &&Error| {
                matches!(error.details.reason, Some("xaml" | "hang" | "crash" | "host"))
            };
            let lasting = pictures
                .iter()
                .filter(|other| other.state_variant.as_ref() == variant.state_variant.first())
                .find_map(|other| other.error.as_ref().filter(is_lasting));
            let made = match (pictures.iter().find(|other| other.label == *label), lasting) {
                (Some(same), _) => Ok(same.clone()),
                (_, Some(error)) => Err(error.clone()),
                _ => Picture::take(studio, variant, &beside(&out, label)),
            };
            let mut picture = made.unwrap_or_else(|error| Picture {
                error: Some(error),
                state_variant: variant.state_variant.first().cloned(),
                ..Default::default()
            });
            let before = pictures
                .last()
                .filter(|_| !index.is_multiple_of(settings.time_offsets_ms.len().max(1)))
                .and_then(|before| before.image.as_ref());
            let motion = before
                .zip(picture.image.as_ref())
                .map(|(before, now)| Difference::of_images(before, now, 0))
                .transpose()?;
            (picture.label, picture.changed_pixels) =
                (label.clone(), motion.map(|motion| motion.changed_pixels));
            pictures.push(picture);
        }
        if let Some(error) = pictures[0]
            .error
            .clone()
            .filter(|_| pictures.iter().all(|picture| picture.error.is_some()))
        {
            let others = pictures.iter().filter_map(|picture| {
                picture
                    .error
                    .as_ref()
                    .filter(|own| **own != error)
                    .map(|own| format!("{}: {}", picture.label, own.message))
            });
            let lines: Vec<_> = error.details.lines.iter().cloned().chain(others.take(8)).collect();
            return Err(error.lines(lines));
        }
        let sheet_path = settings
            .contact_sheet
            .clone()
            .or_else(|| (pictures.len() > 1).then(|| beside(&out, "sheet")));
        let sheet = sheet_path.as_deref().map(|path| sheet(&pictures, path)).transpose()?;
        let frames = settings.time_offsets_ms.len();
        Ok(Self {
            session: studio.session.name.clone(),
            view: settings.existing_view()?,
            warm: studio.was_warm,
            is_final_frame_stable: (frames > 1).then(|| {
                pictures
                    .chunks(frames)
                    .all(|frames| frames[frames.len() - 1].changed_pixels == Some(0))
            }),
            diagnostic_summary: filter
                .apply(pictures.iter_mut().map(|picture| &mut picture.diagnostics).collect())?,
            image: sheet.or_else(|| pictures[0].image.take()),
            duration_ms: started.elapsed().as_millis() as u64,
            sheet_path,
            pictures,
        })
    }

    pub fn failure(&self) -> Option<Error> {
        let mut failed = self.pictures.iter().filter_map(|picture| picture.error.clone());
        let first = failed.next()?;
        Some(Error {
            message: format!(
                "{} of {} failed: {}",
                failed.count() + 1,
                count(self.pictures.len(), "picture"),
                first.message
            ),
            ..first
        })
    }

    pub fn exhibits(&self) -> Vec<Exhibit> {
        let exhibit = |picture: &Picture| Exhibit {
            caption: picture.line(),
            path: picture.path.clone(),
            notes: picture
                .diagnostics
                .iter()
                .flat_map(|diagnostic| diagnostic.lines(None))
                .collect(),
        };
        self.pictures.iter().map(exhibit).collect()
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.pictures.iter().map(Picture::line).collect();
        lines.extend(
            self.sheet_path
                .as_ref()
                .map(|path| format!("saved {} (all of them)", paths::shown(path))),
        );
        if let Some(last) = lines.last_mut() {
            *last += &format!("  session {}", self.session);
        }
        lines.extend(self.diagnostic_lines());
        [lines, self.diagnostic_summary.lines()].concat()
    }

    /// Each once, with the pictures that have it unless all do.
    pub fn diagnostic_lines(&self) -> Vec<String> {
        let mut distinct = IndexMap::<&str, (&Diagnostic, Vec<&str>)>::new();
        for (picture, diagnostic) in self.pictures.iter().flat_map(|picture| {
            picture.diagnostics.iter().map(move |diagnostic| (picture, diagnostic))
        }) {
            let entry = distinct.entry(&diagnostic.fingerprint).or_insert((diagnostic, Vec::new()));
            entry.0 = diagnostic;
            entry.1.push(&picture.label);
        }
        let rendered = self.pictures.iter().filter(|picture| picture.error.is_none()).count();
        distinct.sort_by_cached_key(|_, (diagnostic, _)| diagnostic.severity);
        distinct
            .values()
            .flat_map(|(diagnostic, labels)| {
                diagnostic.lines((labels.len() < rendered).then(|| labels.join(", ")))
            })
            .collect()
    }
}

impl Picture {
    fn take(studio: &mut Studio, settings: &Settings, path: &Path) -> Result<Self> {
        let mut shown = studio.show(settings)?;
        let taken = shown
            .picture(settings.scale())
            .and_then(|image| Ok((image, studio.diagnose(&mut shown, settings)?)));
        let (image, diagnostics) =
            taken.map_err(|error| studio.explain_loss(error, &shown.view))?;
        files::save(path, image.to_png()?)?;
        Ok(Self {
            path: Some(path.to_owned()),
            pixel_width: image.width(),
            pixel_height: image.height(),
            dpi: 96.0 * settings.scale(),
            theme: settings.theme.first().cloned(),
            culture: shown.reply.culture,
            data_type: shown.reply.data_type,
            state_variant: settings.state_variant.first().cloned(),
            time_offset_ms: settings.time_offsets_ms.first().copied(),
            image: Some(image),
            diagnostics,
            ..Default::default()
        })
    }

    fn line(&self) -> String {
        let motion = self
            .changed_pixels
            .map(|changed| format!(", {changed} pixels changed"))
            .unwrap_or_default();
        match (&self.path, &self.error) {
            (Some(path), _) => format!(
                "saved {} ({}x{}{motion})",
                paths::shown(path),
                self.pixel_width,
                self.pixel_height
            ),
            (_, error) => format!(
                "failed {}: {}",
                self.label,
                error.as_ref().map_or("", |error| &error.message)
            ),
        }
    }
}

fn beside(out: &Path, label: &str) -> PathBuf {
    let stem = paths::stem(out);
    if label.is_empty() {
        out.to_owned()
    } else {
        out.with_file_name(format!("{stem}-{}.png", paths::file_word(label)))
    }
}

/// All are scaled alike, so that a smaller one looks smaller.
fn sheet(pictures: &[Picture], path: &Path) -> Result<Image> {
    let longer = |image: &Image| image.width().max(image.height());
    let longest =
        pictures.iter().filter_map(|picture| picture.image.as_ref()).map(longer).max().unwrap_or(1);
    let wanted = if pictures.len() > 6 { TILE_PIXELS / 2 } else { TILE_PIXELS };
    let fitted = |picture: &Picture| {
        picture
            .image
            .as_ref()
            .map(|image| image.fitted((longer(image) * wanted / longest).max(1)))
            .transpose()
    };
    let images = pictures.iter().map(fitted).collect::<Result<Vec<_>>>()?;
    let tiles = pictures.iter().zip(&images).map(|(picture, image)| Tile {
        caption: vec![picture.label.clone() + if image.is_none() { ": failed" } else { "" }],
        images: image.iter().collect(),
    });
    let sheet = contact_sheet(&tiles.collect::<Vec<_>>())?;
    files::save(path, sheet.to_png()?).map(|()| sheet)
}
