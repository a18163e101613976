//! How much a picture may differ from its baseline.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_driver::notation::Region;
use xamine_image::Leniency;
use xamine_protocol::Rect;

use crate::{
    compare::Measures,
    region::{Assertion, RegionCheck},
};

/// Without rules, no pixel may differ.
#[serde_with::apply(
    Option => #[serde(skip_serializing_if = "Option::is_none")],
    Vec => #[serde(skip_serializing_if = "Vec::is_empty")],
)]
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ComparisonRules {
    /// How far a colour channel may differ.
    pub tolerance: Option<u8>,
    pub max_changed_pixels: Option<u64>,
    pub max_changed_percent: Option<f64>,
    pub ignore_antialiasing: Option<bool>,
    /// In the picture's pixels.
    pub ignored_regions: Vec<Region>,
    pub required_regions: Vec<RequiredRegion>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RequiredRegion {
    /// In the picture's pixels.
    pub region: Region,
    #[serde(default)]
    pub assertion: Assertion,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_changed_pixels: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mostly_blank_max_non_blank_percent: Option<f64>,
}

impl ComparisonRules {
    /// Takes what is not set from `base`, and keeps the regions of both.
    pub fn over(self, base: &Self) -> Self {
        Self {
            tolerance: self.tolerance.or(base.tolerance),
            max_changed_pixels: self.max_changed_pixels.or(base.max_changed_pixels),
            max_changed_percent: self.max_changed_percent.or(base.max_changed_percent),
            ignore_antialiasing: self.ignore_antialiasing.or(base.ignore_antialiasing),
            ignored_regions: [&base.ignored_regions[..], &self.ignored_regions].concat(),
            required_regions: [&base.required_regions[..], &self.required_regions].concat(),
        }
    }

    pub(crate) fn has_empty_region(&self) -> bool {
        let required = self.required_regions.iter().map(|required| &required.region);
        self.ignored_regions.iter().chain(required).any(|region| Rect::from(region).is_empty())
    }

    pub(crate) fn leniency(&self, default_tolerance: u8) -> Leniency {
        Leniency {
            tolerance: self.tolerance.unwrap_or(default_tolerance),
            ignores_antialiasing: self.ignore_antialiasing == Some(true),
            ignored: self.ignored_regions.iter().map(Rect::from).collect(),
        }
    }

    /// Returns whether the pictures have the same size, and the changed pixels are within every limit.
    pub(crate) fn allows(&self, measures: &Measures) -> bool {
        let is_within_limits = match (self.max_changed_pixels, self.max_changed_percent) {
            (None, None) => measures.changed_pixels == 0,
            (pixels, percent) => {
                pixels.is_none_or(|max| measures.changed_pixels <= max)
                    && percent.is_none_or(|max| measures.changed_percent <= max)
            }
        };
        is_within_limits && measures.first_size == measures.second_size
    }
}

impl RequiredRegion {
    pub(crate) fn check(&self, tolerance: u8) -> RegionCheck {
        RegionCheck {
            area: (&self.region).into(),
            assertion: self.assertion,
            tolerance,
            min_changed_pixels: self
                .min_changed_pixels
                .unwrap_or(RegionCheck::DEFAULT_MIN_CHANGED_PIXELS),
            max_non_blank_percent: self
                .mostly_blank_max_non_blank_percent
                .unwrap_or(RegionCheck::DEFAULT_MAX_NON_BLANK_PERCENT),
        }
    }
}
