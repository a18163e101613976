use xamine_image::{Image, Leniency};
use xamine_protocol::Rect;
use xamine_visual::{Measures, PngFile, SemanticDiff, SemanticOptions};

use crate::{parameters::rect, prelude::*, printing::saved};

const DEFAULT_MAX_FINDINGS: u32 = 12;
const DEFAULT_MAX_REGIONS: u32 = 8;
const DEFAULT_MIN_CHANGED_PIXELS: u32 = 4;

/// Compare two PNG files. It exits 1 when they differ.
///
/// It is strict unless told otherwise. A pixel that only one of them has is a change. The picture of the
/// difference is the second one, pale, with the changes in red. Positions are in pixels.
#[derive(Debug, Clone, clap::Args)]
pub struct Diff {
    /// The baseline or reference
    pub first: PathBuf,
    /// The current picture
    pub second: PathBuf,
    /// The PNG file for the difference
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// How far a colour channel may differ
    #[arg(long, default_value_t = 0, between = 0u32..=255)]
    pub tolerance: u32,
    /// Do not count pixels that look like anti-aliasing
    #[arg(long)]
    pub antialiasing: bool,
    /// Leave this area out
    #[arg(long, value_name = "X,Y,W,H", value_parser = rect, allow_hyphen_values = true)]
    pub ignore: Vec<Rect>,
    /// Guess what kind each change is: a shift, an edge, padding, a border or wrapping
    #[arg(long)]
    pub semantic: bool,
    /// Save a crop of each finding, and the second picture with all of them marked, in this folder
    #[arg(long, value_name = "FOLDER", requires = "semantic")]
    pub crops: Option<PathBuf>,
    /// Save the marked picture in this PNG file instead
    #[arg(long, value_name = "FILE", requires = "semantic")]
    pub annotated: Option<PathBuf>,
    /// The most findings to give
    #[arg(long, default_value_t = DEFAULT_MAX_FINDINGS, between = 1u32..=100)]
    pub max_findings: u32,
    /// The most regions of changed pixels to give
    #[arg(long, default_value_t = DEFAULT_MAX_REGIONS, between = 1u32..=100)]
    pub max_regions: u32,
    /// Give no finding for a region with fewer changed pixels
    #[arg(long, default_value_t = DEFAULT_MIN_CHANGED_PIXELS, between = 1u32..=1_000_000)]
    pub min_changed_pixels: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    #[serde(flatten)]
    pub measures: Measures,
    pub diff_path: Option<PathBuf>,
    #[serde(flatten)]
    pub semantic: Option<SemanticDiff>,
}

impl Diff {
    pub fn new(first: PathBuf, second: PathBuf) -> Self {
        Self {
            first,
            second,
            out: None,
            tolerance: 0,
            antialiasing: false,
            ignore: Vec::new(),
            semantic: false,
            crops: None,
            annotated: None,
            max_findings: DEFAULT_MAX_FINDINGS,
            max_regions: DEFAULT_MAX_REGIONS,
            min_changed_pixels: DEFAULT_MIN_CHANGED_PIXELS,
        }
    }
}

impl Command for Diff {
    const NAME: &str = "diff";
    const GROUP: Group = Group::Test;
    const EFFECT: Effect = Effect::Starts;
    const NEEDS_SESSION: bool = false;
    type Output = Compared;

    fn run(self, _: &Context) -> Result<Compared> {
        paths::require_extension(self.out.as_deref(), &["png"])?;
        paths::require_other(self.out.as_deref(), &[&self.first, &self.second])?;
        let (first, second) = (PngFile::read(&self.first)?, PngFile::read(&self.second)?);
        let leniency = Leniency {
            tolerance: self.tolerance as u8,
            ignores_antialiasing: self.antialiasing,
            ignored: self.ignore,
        };
        let (measures, difference) = first.compare(&second, &leniency)?;
        if let Some(path) = &self.out {
            files::save(path, difference.to_png()?)?;
        }
        let mut compared = Compared { measures, diff_path: self.out, semantic: None };
        if self.semantic {
            let options = SemanticOptions {
                max_findings: self.max_findings as usize,
                max_regions: self.max_regions as usize,
                min_changed_pixels: self.min_changed_pixels.into(),
                crop_folder: self.crops.as_deref(),
                annotated_file: self.annotated.as_deref(),
            };
            let (first, second) = first.rasters_with(&second)?;
            compared.semantic = Some(SemanticDiff::of(&first, &second, &difference, &options)?);
        }
        Ok(compared)
    }
}

impl Report for Compared {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.measures.to_string()];
        lines.extend(self.semantic.iter().flat_map(SemanticDiff::lines));
        let annotated_path = self.semantic.iter().flat_map(|semantic| &semantic.annotated_path);
        lines.extend(self.diff_path.iter().chain(annotated_path).map(saved));
        lines
    }

    fn images(&self) -> Vec<&Image> {
        self.semantic.iter().flat_map(|semantic| &semantic.annotated).collect()
    }

    fn failure(&self) -> Option<Error> {
        (self.measures.changed_pixels > 0).then(|| error!(CheckFailed, "the pictures differ"))
    }
}
