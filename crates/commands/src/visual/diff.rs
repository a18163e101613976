use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use xamine_base::{Error, ErrorCode, IoContext, Result, files, paths};
use xamine_image::{
    ChangedRegion, Difference, Finding, Image, Label, Leniency, PngRows, Raster, Scene, Tile,
    contact_sheet,
};
use xamine_protocol::Rect;

use crate::{
    Command, Context, Effect, Group, Report,
    parameters::{Between, rect},
};

const AROUND_A_CROP: f64 = 16.0;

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
    #[arg(long, default_value_t = 12, between = 1u32..=100)]
    pub max_findings: u32,
    /// The most regions of changed pixels to give
    #[arg(long, default_value_t = 8, between = 1u32..=100)]
    pub max_regions: u32,
    /// Give no finding for a region with fewer changed pixels
    #[arg(long, default_value_t = 4, between = 1u32..=1_000_000)]
    pub min_changed_pixels: u32,
}

/// How two pictures differ.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Measures {
    pub first_size: [u32; 2],
    pub second_size: [u32; 2],
    pub changed_pixels: u64,
    pub changed_percent: f64,
    pub antialiased_pixels: u64,
    pub max_delta: u8,
    pub changed_area: Option<Rect>,
    /// A file has 16 bits a channel, of which only the upper 8 were compared.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_reduced: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    #[serde(flatten)]
    pub measures: Measures,
    pub diff_path: Option<PathBuf>,
    #[serde(flatten)]
    pub semantic: Option<Semantic>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Semantic {
    pub region_count: usize,
    pub regions: Vec<ChangedRegion>,
    pub findings: Vec<Cropped>,
    pub annotated_path: Option<PathBuf>,
    #[serde(skip)]
    pub annotated: Option<Image>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cropped {
    #[serde(flatten)]
    pub finding: Finding,
    pub crop_path: Option<PathBuf>,
}

#[derive(Clone)]
pub struct PngFile {
    /// For errors.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl PngFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: paths::shown(path), bytes: fs::read(path).cannot("read", path)? })
    }

    pub fn raster(&self) -> Result<Raster> {
        self.rows()?.whole()
    }

    pub fn compare(&self, second: &Self, leniency: &Leniency) -> Result<(Measures, Difference)> {
        let (first, second) = (self.rows()?, second.rows()?);
        let sizes = Measures {
            first_size: [first.width, first.height],
            second_size: [second.width, second.height],
            is_reduced: first.is_deep || second.is_deep,
            ..Default::default()
        };
        let difference = Difference::of_pngs(first, second, leniency)?;
        let Difference {
            changed_pixels, antialiased_pixels, max_delta, area: changed_area, ..
        } = difference;
        Ok((
            Measures {
                changed_pixels,
                antialiased_pixels,
                max_delta,
                changed_area,
                changed_percent: difference.changed_percent(),
                ..sizes
            },
            difference,
        ))
    }

    fn rows(&self) -> Result<PngRows<'_>> {
        PngRows::open(&self.name, &self.bytes)
    }
}

impl Command for Diff {
    const NAME: &'static str = "diff";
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
            ignored: self.ignore.clone(),
        };
        let (measures, difference) = first.compare(&second, &leniency)?;
        self.out.iter().try_for_each(|path| files::save(path, difference.to_png()?))?;
        let semantic = self
            .semantic
            .then(|| self.interpret(&first.raster()?, &second.raster()?, &difference))
            .transpose()?;
        Ok(Compared { measures, diff_path: self.out, semantic })
    }
}

impl Diff {
    fn interpret(
        &self,
        first: &Raster,
        second: &Raster,
        difference: &Difference,
    ) -> Result<Semantic> {
        let mut regions = difference.regions();
        let large = regions
            .partition_point(|region| region.changed_pixels >= self.min_changed_pixels.into());
        let mut findings = xamine_image::findings(
            first,
            second,
            &regions[..large.min(8 * self.max_findings as usize)],
        );
        findings.truncate(self.max_findings as usize);
        let mut overview =
            Scene { image: second.cropped(second.bounds())?, bounds: second.bounds(), scale: 1.0 };
        let labels = (1..).zip(&findings).map(|(number, finding)| Label {
            text: format!("{number}"),
            bounds: finding.bounds.inflated(2.0),
        });
        overview.draw_labels(&labels.collect::<Vec<_>>())?;
        let saved = |name: String, image: &dyn Fn() -> Result<Image>| {
            self.crops
                .as_ref()
                .map(|folder| folder.join(name))
                .map(|path| files::save(&path, image()?.to_png()?).map(|()| path))
                .transpose()
        };
        let cropped = (1..).zip(findings).map(|(number, finding)| {
            let side_by_side = || {
                let crops = [first, second]
                    .map(|raster| raster.cropped(finding.bounds.inflated(AROUND_A_CROP)).ok());
                let tiles = ["first", "second"].into_iter().zip(&crops).map(|(caption, crop)| {
                    Tile { caption: vec![caption.to_owned()], images: crop.iter().collect() }
                });
                contact_sheet(&tiles.collect::<Vec<_>>())
            };
            Ok(Cropped {
                crop_path: saved(format!("{number}-{}.png", finding.kind), &side_by_side)?,
                finding,
            })
        });
        Ok(Semantic {
            findings: cropped.collect::<Result<_>>()?,
            annotated_path: match &self.annotated {
                Some(path) => {
                    files::save(path, overview.image.to_png()?).map(|()| Some(path.clone()))?
                }
                None => saved("annotated.png".to_owned(), &|| Ok(overview.image.clone()))?,
            },
            annotated: Some(overview.image).filter(|_| large > 0),
            region_count: regions.len(),
            regions: regions.drain(..).take(self.max_regions as usize).collect(),
        })
    }
}

pub fn place(Rect { x, y, width, height }: Rect) -> String {
    format!("{x},{y},{width},{height}")
}

impl Measures {
    pub fn line(&self) -> String {
        let ([old_width, old_height], [width, height]) = (self.first_size, self.second_size);
        let parts = [
            (self.first_size != self.second_size)
                .then(|| format!("it is {width}x{height}, and was {old_width}x{old_height}")),
            Some(self.changed_area.map_or("no pixel differs".to_owned(), |area| {
                format!(
                    "{} pixels differ ({:.2}%) by up to {}, in {}",
                    self.changed_pixels,
                    self.changed_percent,
                    self.max_delta,
                    place(area)
                )
            })),
            (self.changed_pixels == 0 && self.max_delta > 0)
                .then(|| format!("the largest that was allowed is {}", self.max_delta)),
            (self.antialiased_pixels > 0)
                .then(|| format!("{} look like anti-aliasing", self.antialiased_pixels)),
            self.is_reduced.then(|| "a 16-bit file was compared at 8 bits".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

impl Report for Compared {
    fn lines(&self) -> Vec<String> {
        let findings = (1..).zip(self.semantic.iter().flat_map(|semantic| &semantic.findings));
        let findings = findings.map(|(number, Cropped { finding, .. })| {
            format!(
                "{number} {} at {}: {} ({})",
                finding.kind,
                place(finding.bounds),
                finding.message,
                finding.confidence
            )
        });
        let saved = self
            .diff_path
            .iter()
            .chain(self.semantic.iter().flat_map(|semantic| &semantic.annotated_path));
        [self.measures.line()]
            .into_iter()
            .chain(findings)
            .chain(saved.map(|path| format!("saved {}", path.display())))
            .collect()
    }

    fn images(&self) -> Vec<&Image> {
        self.semantic.iter().flat_map(|semantic| &semantic.annotated).collect()
    }

    fn failure(&self) -> Option<Error> {
        (self.measures.changed_pixels > 0)
            .then(|| Error::new(ErrorCode::CheckFailed, "the pictures differ"))
    }
}
