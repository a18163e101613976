//! Screenshots, and checks of picture files.

use std::path::PathBuf;

use xamine_base::{Result, paths};
use xamine_session::CommandLine;

use super::{envelope::Outcome, fields::Fields, scope::TopLevel};
use crate::compat::{native::Native, operation::OneOf};

#[derive(clap::Args)]
pub struct Screenshot {
    #[command(flatten)]
    window: TopLevel,
    /// The PNG file
    #[arg(long = "out")]
    output_path: PathBuf,
}

#[derive(clap::Args)]
pub struct Diff {
    /// The first PNG
    #[arg(long)]
    baseline: String,
    /// The second
    #[arg(long)]
    current: String,
    /// The PNG of their difference
    #[arg(long)]
    out: String,
    /// How far a colour channel may differ
    #[arg(long)]
    tolerance: Option<f64>,
}

#[derive(clap::Args)]
pub struct SemanticDiff {
    /// The first PNG
    #[arg(long = "reference")]
    reference_path: String,
    /// The second
    #[arg(long = "current")]
    current_path: String,
    /// The folder for the pictures
    #[arg(long = "out-dir")]
    output_directory: PathBuf,
    /// The PNG of the difference
    #[arg(long = "diff")]
    diff_path: Option<PathBuf>,
    /// The PNG with the findings marked
    #[arg(long = "annotated")]
    annotated_path: Option<PathBuf>,
    /// How far a colour channel may differ
    #[arg(long)]
    tolerance: Option<f64>,
    /// Repeated in the answer
    #[arg(long)]
    request_id: Option<String>,
    /// Most findings to give
    #[arg(long)]
    max_findings: Option<u32>,
    /// Most regions to give
    #[arg(long)]
    max_raw_regions: Option<u32>,
    /// A smaller region does not count
    #[arg(long)]
    min_changed_pixels: Option<u32>,
}

#[derive(clap::Args)]
pub struct Region {
    /// The PNG
    #[arg(long = "image")]
    image_path: String,
    /// What must hold
    #[arg(long = "assert", one_of = &["non_empty", "mostly_blank", "changed", "unchanged"])]
    assertion: String,
    /// In pixels
    #[arg(long)]
    x: u32,
    /// In pixels
    #[arg(long)]
    y: u32,
    /// In pixels
    #[arg(long)]
    width: u32,
    /// In pixels
    #[arg(long)]
    height: u32,
    /// For changed and unchanged
    #[arg(long = "baseline")]
    baseline_path: Option<String>,
    /// Save the area
    #[arg(long = "crop-out")]
    crop_path: Option<String>,
    /// How far a colour channel may differ
    #[arg(long)]
    tolerance: Option<f64>,
    /// For changed
    #[arg(long)]
    min_changed_pixels: Option<u32>,
    /// For mostly_blank
    #[arg(long)]
    mostly_blank_max_non_blank_percent: Option<f64>,
}

/// Channels are whole numbers, so a fraction allows no more.
pub fn whole(tolerance: Option<f64>) -> Option<f64> {
    tolerance.map(f64::floor)
}

fn comparison(own: Fields, first: &str, second: &str) -> Result<Fields> {
    let is_same = own.get::<u64>("changedPixels")? == 0;
    Ok(Fields::new()
        .with("baselinePath", first)
        .with("currentPath", second)
        .with("passed", is_same)
        .and(own))
}

impl Screenshot {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line = CommandLine::of("screenshot")
            .with("out", [paths::absolute(&self.output_path)?.display()]);
        let saved = Outcome::of(self.window.enter(native)?.reply(line)?, |own| {
            Ok(own
                .renamed(&[
                    ("path", "filePath"),
                    ("width", "pixelWidth"),
                    ("height", "pixelHeight"),
                ])
                .without(&["window"])
                .with("sessionId", &self.window.session.session_id)
                .with("topLevelId", &self.window.top_level_id)
                .with("target", self.window.target(None)))
        });
        self.window.answer(None, saved)
    }
}

impl Diff {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line =
            CommandLine::of("diff").with("first", [&self.baseline]).with("second", [&self.current]);
        let line = line.with("out", [self.out]).with("tolerance", whole(self.tolerance));
        Outcome::of(native.reply(line)?, |own| comparison(own, &self.baseline, &self.current))
    }
}

impl SemanticDiff {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let diff = self.diff_path.unwrap_or_else(|| self.output_directory.join("diff.png"));
        let line = CommandLine::of("diff")
            .with("first", [&self.reference_path])
            .with("second", [&self.current_path])
            .flag("semantic", true)
            .with("out", [diff.display()])
            .with("crops", [self.output_directory.display()])
            .with("annotated", self.annotated_path.as_ref().map(|path| path.display()))
            .with("tolerance", whole(self.tolerance))
            .with("max_findings", self.max_findings)
            .with("max_regions", self.max_raw_regions)
            .with("min_changed_pixels", self.min_changed_pixels);
        let outcome = Outcome::of(native.reply(line)?, |own| {
            let raw = own.clone().without(&["regionCount", "regions", "findings", "annotatedPath"]);
            Ok(Fields::new()
                .with("requestId", self.request_id)
                .with("rawDiff", comparison(raw, &self.reference_path, &self.current_path)?)
                .with("rawRegions", own.list::<Fields>("regions")?)
                .with("findings", own.list::<Fields>("findings")?)
                .with("annotatedPath", own.text("annotatedPath")))
        });
        // To have found differences is what was asked.
        Ok(outcome?.failed(None))
    }
}

impl Region {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line = CommandLine::of("region")
            .with("image", [&self.image_path])
            .with("area", [format!("{},{},{},{}", self.x, self.y, self.width, self.height)])
            .with("assertion", [&self.assertion])
            .with("baseline", self.baseline_path)
            .with("out", self.crop_path)
            .with("tolerance", whole(self.tolerance))
            .with("min_changed_pixels", self.min_changed_pixels)
            .with("max_non_blank_percent", self.mostly_blank_max_non_blank_percent);
        Outcome::of(native.reply(line)?, |own| Ok(own.with("imagePath", self.image_path)))
    }
}
