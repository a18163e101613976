//! Checks an assertion about one part of a picture.

use std::fmt;

use schemars::JsonSchema;
use strum::VariantArray;
use xamine_base::prelude::*;
use xamine_image::{Difference, Raster};
use xamine_protocol::Rect;

use crate::compare::as_argument;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Assertion {
    NonEmpty,
    MostlyBlank,
    Changed,
    #[default]
    Unchanged,
}

xamine_base::display_as_json!(Assertion);

pub struct RegionCheck {
    pub area: Rect,
    pub assertion: Assertion,
    pub tolerance: u8,
    pub min_changed_pixels: u32,
    pub max_non_blank_percent: f64,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RegionResult {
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

impl RegionCheck {
    pub const DEFAULT_MIN_CHANGED_PIXELS: u32 = 1;
    pub const DEFAULT_MAX_NON_BLANK_PERCENT: f64 = 1.0;

    /// Without a difference from a baseline, neither `changed` nor `unchanged` holds.
    pub fn run(&self, image: &Raster, difference: Option<&Difference>) -> Result<RegionResult> {
        let Self { area, assertion, .. } = *self;
        // A part that is cut off could hide what the assertion is about.
        if area.is_empty() || area.intersection(image.bounds()) != area {
            let message = format!(
                "the region {} is not inside the picture, which is {}x{}",
                as_argument(area),
                image.width,
                image.height
            );
            return Err(Error::invalid_argument(message).hint("give a region inside it, in pixels"));
        }
        let total_pixels = image.pixels_in(area);
        let non_blank_pixels = image.non_blank_in(area, self.tolerance);
        let non_blank_percent = 100.0 * non_blank_pixels as f64 / total_pixels as f64;
        let changed_pixels = difference.map(|difference| difference.changed_in(area));
        let passed = match assertion {
            Assertion::NonEmpty => non_blank_pixels > 0,
            Assertion::MostlyBlank => non_blank_percent <= self.max_non_blank_percent,
            Assertion::Changed => changed_pixels >= Some(self.min_changed_pixels.into()),
            Assertion::Unchanged => changed_pixels == Some(0),
        };
        Ok(RegionResult {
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

impl fmt::Display for RegionResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { assertion, total_pixels, non_blank_pixels, non_blank_percent, .. } = self;
        let not = if self.passed { "" } else { "not " };
        write!(f, "{} is {not}{assertion}: ", as_argument(self.region))?;
        match (assertion, self.changed_pixels) {
            (Assertion::Changed | Assertion::Unchanged, Some(changed)) => {
                write!(f, "{changed} of its {total_pixels} pixels changed")
            }
            _ => write!(
                f,
                "{non_blank_pixels} of its {total_pixels} pixels are not blank ({non_blank_percent:.2}%)"
            ),
        }
    }
}
