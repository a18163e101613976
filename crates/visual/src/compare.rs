//! Compares two PNG files pixel by pixel.

use std::fmt;

use xamine_base::prelude::*;
use xamine_image::{Difference, Leniency, PngRows, Raster};
use xamine_protocol::Rect;

#[derive(Clone)]
pub struct PngFile {
    /// The name that errors use.
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

/// How much two pictures differ.
#[derive(Debug, Clone, Serialize)]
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

impl PngFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: paths::shown(path), bytes: files::read(path)? })
    }

    pub fn raster(&self) -> Result<Raster> {
        self.rows()?.whole()
    }

    /// Decodes both files as [`Self::compare`] sees them.
    pub fn rasters_with(&self, second: &Self) -> Result<(Raster, Raster)> {
        let (first, second) = self.rows_with(second)?;
        Ok((first.whole()?, second.whole()?))
    }

    pub fn compare(&self, second: &Self, leniency: &Leniency) -> Result<(Measures, Difference)> {
        let (first, second) = self.rows_with(second)?;
        let first_size = [first.width, first.height];
        let second_size = [second.width, second.height];
        let is_reduced = first.is_deep || second.is_deep;
        let difference = Difference::of_pngs(first, second, leniency)?;
        let measures = Measures {
            first_size,
            second_size,
            changed_pixels: difference.changed_pixels,
            changed_percent: difference.changed_percent(),
            antialiased_pixels: difference.antialiased_pixels,
            max_delta: difference.max_delta,
            changed_area: difference.area,
            is_reduced,
        };
        Ok((measures, difference))
    }

    fn rows_with<'f>(&'f self, second: &'f Self) -> Result<(PngRows<'f>, PngRows<'f>)> {
        let (mut first, mut second) = (self.rows()?, second.rows()?);
        first.share_backdrop(&mut second);
        Ok((first, second))
    }

    fn rows(&self) -> Result<PngRows<'_>> {
        PngRows::open(&self.name, &self.bytes)
    }
}

impl fmt::Display for Measures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { changed_pixels, changed_percent, max_delta, .. } = *self;
        if self.first_size != self.second_size {
            let ([old_width, old_height], [width, height]) = (self.first_size, self.second_size);
            write!(f, "it is {width}x{height}, and was {old_width}x{old_height}; ")?;
        }
        match self.changed_area.map(as_argument) {
            Some(area) => write!(
                f,
                "{changed_pixels} pixels differ ({changed_percent:.2}%) by up to {max_delta}, in {area}"
            )?,
            None => write!(f, "no pixel differs")?,
        }
        if changed_pixels == 0 && max_delta > 0 {
            write!(f, "; the largest that was allowed is {max_delta}")?;
        }
        if self.antialiased_pixels > 0 {
            write!(f, "; {} look like anti-aliasing", self.antialiased_pixels)?;
        }
        if self.is_reduced {
            write!(f, "; a 16-bit file was compared at 8 bits")?;
        }
        Ok(())
    }
}

/// Writes an area as `region` and `--ignore` take it.
pub(crate) fn as_argument(Rect { x, y, width, height }: Rect) -> String {
    format!("{x},{y},{width},{height}")
}
