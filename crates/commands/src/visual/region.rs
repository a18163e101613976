use xamine_image::Leniency;
use xamine_protocol::Rect;
use xamine_visual::{Assertion, PngFile, RegionCheck, RegionResult};

use crate::{parameters::rect, prelude::*, printing::saved};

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
    #[arg(value_parser = choice::<Assertion>())]
    pub assertion: Assertion,
    /// The picture that changed and unchanged compare with
    #[arg(long, value_name = "FILE", required_if_eq_any = [("assertion", "changed"), ("assertion", "unchanged")])]
    pub baseline: Option<PathBuf>,
    /// How far a colour channel may differ
    #[arg(long, default_value_t = 0, between = 0u32..=255)]
    pub tolerance: u32,
    /// For changed
    #[arg(long, default_value_t = RegionCheck::DEFAULT_MIN_CHANGED_PIXELS, between = 1u32..=128_000_000)]
    pub min_changed_pixels: u32,
    /// For mostly_blank
    #[arg(long, default_value_t = RegionCheck::DEFAULT_MAX_NON_BLANK_PERCENT, between = 0.0..=100.0)]
    pub max_non_blank_percent: f64,
    /// The PNG file for the region alone
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl Region {
    pub fn new(image: PathBuf, area: Rect, assertion: Assertion) -> Self {
        Self {
            image,
            area,
            assertion,
            baseline: None,
            tolerance: 0,
            min_changed_pixels: RegionCheck::DEFAULT_MIN_CHANGED_PIXELS,
            max_non_blank_percent: RegionCheck::DEFAULT_MAX_NON_BLANK_PERCENT,
            out: None,
        }
    }
}

impl Command for Region {
    const NAME: &str = "region";
    const GROUP: Group = Group::Test;
    const EFFECT: Effect = Effect::Starts;
    const NEEDS_SESSION: bool = false;
    type Output = RegionResult;

    fn run(self, _: &Context) -> Result<RegionResult> {
        let Self { area, assertion, min_changed_pixels, max_non_blank_percent, .. } = self;
        paths::require_extension(self.out.as_deref(), &["png"])?;
        let inputs: Vec<_> =
            self.baseline.iter().chain([&self.image]).map(PathBuf::as_path).collect();
        paths::require_other(self.out.as_deref(), &inputs)?;
        let tolerance = self.tolerance as u8;
        let file = PngFile::read(&self.image)?;
        let mut difference = None;
        if let Some(path) = &self.baseline {
            let leniency = Leniency { tolerance, ..Default::default() };
            difference = Some(PngFile::read(path)?.compare(&file, &leniency)?.1);
        }
        let image = file.raster()?;
        let check =
            RegionCheck { area, assertion, tolerance, min_changed_pixels, max_non_blank_percent };
        let result = check.run(&image, difference.as_ref())?;
        if let Some(path) = &self.out {
            files::save(path, image.cropped(area)?.to_png()?)?;
        }
        Ok(RegionResult { crop_path: self.out, ..result })
    }
}

impl Report for RegionResult {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.to_string()];
        lines.extend(self.crop_path.iter().map(saved));
        lines
    }

    fn failure(&self) -> Option<Error> {
        (!self.passed).then(|| error!(CheckFailed, "the region is not {}", self.assertion))
    }
}
