//! Guesses the kind of each change between two pictures, and saves pictures of the findings.

use xamine_base::prelude::*;
use xamine_image::{
    ChangedRegion, Difference, Finding, Image, Label, Raster, Scene, Tile, contact_sheet,
};
use xamine_protocol::Rect;

use crate::compare::as_argument;

const CROP_MARGIN: f64 = 16.0;

pub struct SemanticOptions<'a> {
    pub max_findings: usize,
    pub max_regions: usize,
    /// A region with fewer changed pixels gets no finding.
    pub min_changed_pixels: u64,
    pub crop_folder: Option<&'a Path>,
    /// Without this file, the annotated picture is saved with the crops.
    pub annotated_file: Option<&'a Path>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SemanticDiff {
    pub region_count: usize,
    pub regions: Vec<ChangedRegion>,
    pub findings: Vec<CroppedFinding>,
    pub annotated_path: Option<PathBuf>,
    /// The second picture with the findings marked, if there are any.
    #[serde(skip)]
    pub annotated: Option<Image>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CroppedFinding {
    #[serde(flatten)]
    pub finding: Finding,
    pub crop_path: Option<PathBuf>,
}

impl SemanticDiff {
    pub fn of(
        first: &Raster,
        second: &Raster,
        difference: &Difference,
        options: &SemanticOptions<'_>,
    ) -> Result<Self> {
        let regions = difference.regions();
        let large =
            regions.partition_point(|region| region.changed_pixels >= options.min_changed_pixels);
        let mut findings =
            xamine_image::findings(first, second, &regions[..large.min(8 * options.max_findings)]);
        findings.truncate(options.max_findings);
        let annotated = annotate(second, &findings)?;

        let with_crops = |name: &str| options.crop_folder.map(|folder| folder.join(name));
        let mut cropped = Vec::new();
        for (number, finding) in (1..).zip(findings) {
            let crop_path = with_crops(&format!("{number}-{}.png", finding.kind));
            if let Some(path) = &crop_path {
                files::save(path, side_by_side(first, second, finding.bounds)?.to_png()?)?;
            }
            cropped.push(CroppedFinding { finding, crop_path });
        }

        let annotated_path =
            options.annotated_file.map(Path::to_owned).or(with_crops("annotated.png"));
        if let Some(path) = &annotated_path {
            files::save(path, annotated.to_png()?)?;
        }
        Ok(Self {
            region_count: regions.len(),
            regions: regions.into_iter().take(options.max_regions).collect(),
            findings: cropped,
            annotated_path,
            annotated: (large > 0).then_some(annotated),
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |(number, cropped): (u32, &CroppedFinding)| {
            let Finding { kind, bounds, message, confidence, .. } = &cropped.finding;
            format!("{number} {kind} at {}: {message} ({confidence})", as_argument(*bounds))
        };
        (1..).zip(&self.findings).map(line).collect()
    }
}

fn annotate(picture: &Raster, findings: &[Finding]) -> Result<Image> {
    let bounds = picture.bounds();
    let mut scene = Scene { image: picture.cropped(bounds)?, bounds, scale: 1.0 };
    let labels = (1..).zip(findings).map(|(number, finding)| Label {
        text: format!("{number}"),
        bounds: finding.bounds.inflated(2.0),
    });
    scene.draw_labels(&labels.collect::<Vec<_>>())?;
    Ok(scene.image)
}

fn side_by_side(first: &Raster, second: &Raster, bounds: Rect) -> Result<Image> {
    // The area may lie outside the smaller picture.
    let [first, second] =
        [first, second].map(|raster| raster.cropped(bounds.inflated(CROP_MARGIN)).ok());
    contact_sheet(&[
        Tile { caption: vec!["first".to_owned()], images: first.iter().collect() },
        Tile { caption: vec!["second".to_owned()], images: second.iter().collect() },
    ])
}
