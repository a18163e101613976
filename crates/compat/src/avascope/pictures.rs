//! Screenshots, and checks of picture files.

use xamine_commands::{
    look::screenshot::Screenshot,
    parameters::choice,
    visual::{
        diff::{Compared, Diff},
        region::Region,
    },
};
use xamine_protocol::{Rect, TreeKind};
use xamine_visual::Assertion;

use super::{envelope::ToolResult, scope::WindowArgs, values::tolerance};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct ScreenshotArgs {
    #[command(flatten)]
    window: WindowArgs,
    /// The PNG file
    #[arg(long = "out")]
    output_path: PathBuf,
}

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The first PNG
    #[arg(long)]
    baseline: PathBuf,
    /// The second
    #[arg(long)]
    current: PathBuf,
    /// The PNG of their difference
    #[arg(long)]
    out: PathBuf,
    /// How far a colour channel may differ
    #[arg(long, value_parser = tolerance)]
    tolerance: Option<f64>,
}

#[derive(clap::Args)]
pub struct SemanticDiffArgs {
    /// The first PNG
    #[arg(long = "reference")]
    reference_path: PathBuf,
    /// The second
    #[arg(long = "current")]
    current_path: PathBuf,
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
    #[arg(long, value_parser = tolerance)]
    tolerance: Option<f64>,
    /// Repeated in the answer
    #[arg(long)]
    request_id: Option<String>,
    /// Most findings to give
    #[arg(long, within = 1u32..=100)]
    max_findings: Option<u32>,
    /// Most regions to give
    #[arg(long, within = 1u32..=100)]
    max_raw_regions: Option<u32>,
    /// A smaller region does not count
    #[arg(long, within = 1u32..=1_000_000)]
    min_changed_pixels: Option<u32>,
}

#[derive(clap::Args)]
pub struct RegionArgs {
    /// The PNG
    #[arg(long = "image")]
    image_path: PathBuf,
    /// What must hold
    #[arg(long = "assert", ignore_case = true, value_parser = choice::<Assertion>())]
    assertion: Assertion,
    /// In pixels
    #[arg(long)]
    x: u32,
    /// In pixels
    #[arg(long)]
    y: u32,
    /// In pixels
    #[arg(long, within = 1..=u32::MAX)]
    width: u32,
    /// In pixels
    #[arg(long, within = 1..=u32::MAX)]
    height: u32,
    /// For changed and unchanged
    #[arg(long = "baseline", required_if_eq_any = [("assertion", "changed"), ("assertion", "unchanged")])]
    baseline_path: Option<PathBuf>,
    /// Save the area
    #[arg(long = "crop-out")]
    crop_path: Option<PathBuf>,
    /// How far a colour channel may differ
    #[arg(long, value_parser = tolerance)]
    tolerance: Option<f64>,
    /// For changed
    #[arg(long, within = 1u32..=128_000_000)]
    min_changed_pixels: Option<u32>,
    /// For mostly_blank
    #[arg(long, within = 0.0..=100.0)]
    mostly_blank_max_non_blank_percent: Option<f64>,
}

pub fn screenshot(args: ScreenshotArgs, cx: &Context) -> Result<ToolResult> {
    args.window.run(cx, None, |cx| {
        let out = Some(paths::absolute(&args.output_path)?);
        let saved = cx.call(Screenshot { out, ..Screenshot::default() })?;
        ToolResult::of(answer!(Saved {
            file_path: saved.path,
            pixel_width: saved.width,
            pixel_height: saved.height,
            scale: saved.scale,
            bounds: saved.bounds,
            #[serde(flatten)]
            ids: args.window.ids(),
            target: args.window.target(TreeKind::Visual, None),
        }))
    })
}

pub fn diff(args: DiffArgs, cx: &Context) -> Result<ToolResult> {
    let compared = cx.report(Diff {
        out: Some(args.out),
        tolerance: args.tolerance.unwrap_or(0.0) as u32,
        ..Diff::new(args.baseline.clone(), args.current.clone())
    })?;
    let answer = comparison(&compared, &args.baseline, &args.current);
    ToolResult::with_failure(answer, compared.failure())
}

pub fn semantic_diff(args: SemanticDiffArgs, cx: &Context) -> Result<ToolResult> {
    let defaults = Diff::new(args.reference_path.clone(), args.current_path.clone());
    // A difference is not a failure here, since the caller asked to have it described.
    let compared = cx.report(Diff {
        semantic: true,
        out: Some(args.diff_path.unwrap_or_else(|| args.output_directory.join("diff.png"))),
        crops: Some(args.output_directory),
        annotated: args.annotated_path,
        tolerance: args.tolerance.unwrap_or(0.0) as u32,
        max_findings: args.max_findings.unwrap_or(defaults.max_findings),
        max_regions: args.max_raw_regions.unwrap_or(defaults.max_regions),
        min_changed_pixels: args.min_changed_pixels.unwrap_or(defaults.min_changed_pixels),
        ..defaults
    })?;
    let semantic = compared.semantic.as_ref();
    ToolResult::of(answer!(SemanticDiff {
        request_id: args.request_id,
        raw_diff: comparison(&compared, &args.reference_path, &args.current_path),
        raw_regions: semantic.map_or(&[][..], |semantic| &semantic.regions),
        findings: semantic.map_or(&[][..], |semantic| &semantic.findings),
        annotated_path: semantic.and_then(|semantic| semantic.annotated_path.as_ref()),
    }))
}

fn comparison(compared: &Compared, baseline_path: &Path, current_path: &Path) -> impl Serialize {
    let measures = &compared.measures;
    answer!(Comparison {
        baseline_path,
        current_path,
        passed: measures.changed_pixels == 0,
        first_size: measures.first_size,
        second_size: measures.second_size,
        changed_pixels: measures.changed_pixels,
        changed_percent: measures.changed_percent,
        antialiased_pixels: measures.antialiased_pixels,
        max_delta: measures.max_delta,
        changed_area: measures.changed_area,
        #[omit(Empty)]
        is_reduced: measures.is_reduced,
        diff_path: &compared.diff_path,
    })
}

pub fn region(args: RegionArgs, cx: &Context) -> Result<ToolResult> {
    let [x, y, width, height] = [args.x, args.y, args.width, args.height].map(f64::from);
    let defaults =
        Region::new(args.image_path.clone(), Rect { x, y, width, height }, args.assertion);
    let max_percent = args.mostly_blank_max_non_blank_percent;
    let checked = cx.report(Region {
        baseline: args.baseline_path,
        out: args.crop_path,
        tolerance: args.tolerance.unwrap_or(0.0) as u32,
        min_changed_pixels: args.min_changed_pixels.unwrap_or(defaults.min_changed_pixels),
        max_non_blank_percent: max_percent.unwrap_or(defaults.max_non_blank_percent),
        ..defaults
    })?;
    let answer = answer!(RegionAssertion {
        passed: checked.passed,
        assertion: checked.assertion,
        region: checked.region,
        total_pixels: checked.total_pixels,
        non_blank_pixels: checked.non_blank_pixels,
        non_blank_percent: checked.non_blank_percent,
        changed_pixels: checked.changed_pixels,
        #[omit(Empty)]
        crop_path: &checked.crop_path,
        image_path: args.image_path,
    });
    ToolResult::with_failure(answer, checked.failure())
}
