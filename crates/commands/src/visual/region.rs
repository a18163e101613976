use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, Result, files, paths};
use xamine_image::{Difference, Leniency, Raster};
use xamine_protocol::Rect;

use super::diff::{PngFile, place};
use crate::{
    Command, Context, Effect, Group, Report,
    parameters::{Between, rect},
};

/// Check a part of a PNG file. It exits 1 when the assertion does not hold.
///
/// A pixel is blank when it has the region's most frequent colour.
#[derive(Debug, Clone, clap::Args)]
pub struct Region {
    /// The PNG file
    pub image: PathBuf,
    /// In pixels
    #[arg(value_name = "X,Y,W,H", value_parser = rect)]
    pub area: Rect,
    /// What must hold
    pub assertion: Assertion,
    /// The picture that changed and unchanged compare with
    #[arg(long, value_name = "FILE", required_if_eq_any = [("assertion", "changed"), ("assertion", "unchanged")])]
    pub baseline: Option<PathBuf>,
    /// How far a colour channel may differ
    #[arg(long, default_value_t = 0, between = 0u32..=255)]
    pub tolerance: u32,
    /// For changed
    #[arg(long, default_value_t = 1, between = 1u32..=128_000_000)]
    pub min_changed_pixels: u32,
    /// For mostly_blank
    #[arg(long, default_value_t = 1.0, between = 0.0..=100.0)]
    pub max_non_blank_percent: f64,
    /// The PNG file for the region alone
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Assertion {
    NonEmpty,
    MostlyBlank,
    Changed,
    #[default]
    Unchanged,
}

xamine_base::display_as_json!(Assertion);

pub struct Demand {
    pub area: Rect,
    pub assertion: Assertion,
    pub tolerance: u8,
    pub min_changed_pixels: u32,
    pub max_non_blank_percent: f64,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub passed: bool,
    pub assertion: Assertion,
    pub region: Rect,
    pub total_pixels: u64,
    pub non_blank_pixels: u64,
    pub non_blank_percent: f64,
    pub changed_pixels: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crop_path: Option<PathBuf>,
}

impl Demand {
    pub fn judge(&self, image: &Raster, difference: Option<&Difference>) -> Result<Verdict> {
        let Self { area, assertion, .. } = *self;
        // A part that is cut off could hide what the assertion is about.
        if area.is_empty() || area.intersection(image.bounds()) != area {
            let message = format!(
                "the region {} is not inside the picture, which is {}x{}",
                place(area),
                image.width,
                image.height
            );
            return Err(Error::invalid_argument(message).hint("give a region inside it, in pixels"));
        }
        let (total_pixels, non_blank_pixels) =
            (image.pixels_in(area), image.non_blank_in(area, self.tolerance));
        let (non_blank_percent, changed_pixels) = (
            100.0 * non_blank_pixels as f64 / total_pixels as f64,
            difference.map(|difference| difference.changed_in(area)),
        );
        let passed = match assertion {
            Assertion::NonEmpty => non_blank_pixels > 0,
            Assertion::MostlyBlank => non_blank_percent <= self.max_non_blank_percent,
            Assertion::Changed => changed_pixels >= Some(self.min_changed_pixels.into()),
            Assertion::Unchanged => changed_pixels == Some(0),
        };
        Ok(Verdict {
            passed,
            assertion,
            region: area,
            total_pixels,
            non_blank_pixels,
            non_blank_percent,
            changed_pixels,
            crop_path: None,
        })
    }
}

impl Command for Region {
    const NAME: &'static str = "region";
    const GROUP: Group = Group::Test;
    const EFFECT: Effect = Effect::Starts;
    const NEEDS_SESSION: bool = false;
    type Output = Verdict;

    fn run(self, _: &Context) -> Result<Verdict> {
        let Self { area, assertion, min_changed_pixels, max_non_blank_percent, .. } = self;
        paths::require_extension(self.out.as_deref(), &["png"])?;
        paths::require_other(
            self.out.as_deref(),
            &Vec::from_iter(self.baseline.iter().chain([&self.image]).map(PathBuf::as_path)),
        )?;
        let (file, tolerance) = (PngFile::read(&self.image)?, self.tolerance as u8);
        let compared = self
            .baseline
            .map(|path| {
                PngFile::read(&path)?.compare(&file, &Leniency { tolerance, ..Default::default() })
            })
            .transpose()?;
        let image = file.raster()?;
        let verdict =
            Demand { area, assertion, tolerance, min_changed_pixels, max_non_blank_percent }
                .judge(&image, compared.as_ref().map(|(_, difference)| difference))?;
        self.out.iter().try_for_each(|path| files::save(path, image.cropped(area)?.to_png()?))?;
        Ok(Verdict { crop_path: self.out, ..verdict })
    }
}

impl Verdict {
    pub fn line(&self) -> String {
        let seen = match (self.assertion, self.changed_pixels) {
            (Assertion::Changed | Assertion::Unchanged, Some(changed)) => {
                format!("{changed} of its {} pixels changed", self.total_pixels)
            }
            _ => format!(
                "{} of its {} pixels are not blank ({:.2}%)",
                self.non_blank_pixels, self.total_pixels, self.non_blank_percent
            ),
        };
        format!(
            "{} is {}{}: {seen}",
            place(self.region),
            if self.passed { "" } else { "not " },
            self.assertion
        )
    }
}

impl Report for Verdict {
    fn lines(&self) -> Vec<String> {
        [self.line()]
            .into_iter()
            .chain(self.crop_path.iter().map(|path| format!("saved {}", path.display())))
            .collect()
    }

    fn failure(&self) -> Option<Error> {
        (!self.passed).then(|| {
            Error::new(ErrorCode::CheckFailed, format!("the region is not {}", self.assertion))
        })
    }
}
