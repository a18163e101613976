//! Which pixels of two images differ.

use std::{sync::mpsc, thread};

use itertools::iproduct;
use xamine_base::{Error, Result};
use xamine_protocol::Rect;

use crate::{
    Image, PngRows, Raster, check_size,
    image::encode_png,
    raster::{Area, Pixel, distance},
};

// Each pixel's mark is one of these, or else a shade of grey from 0 (white) to 12.
const IGNORED: u8 = 13;
const ANTIALIASED: u8 = 14;
pub(crate) const CHANGED: u8 = 15;
const ROWS_IN_A_BAND: usize = 16;

#[derive(Default)]
pub struct Leniency {
    /// The largest difference in a channel that does not count as a change.
    pub tolerance: u8,
    pub ignores_antialiasing: bool,
    pub ignored: Vec<Rect>,
}

/// The comparison of two images. A pixel that only one of them has counts as changed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Difference {
    pub width: u32,
    pub height: u32,
    pub changed_pixels: u64,
    pub antialiased_pixels: u64,
    /// The largest difference in a channel, outside the ignored regions.
    pub max_delta: u8,
    /// The bounds of all changed pixels.
    pub area: Option<Rect>,
    /// The mark of each pixel, row by row.
    pub(crate) marks: Vec<u8>,
}

/// Rows of the second image, with their shades.
type Band = Vec<(Vec<Pixel>, Vec<u8>)>;

impl Difference {
    pub fn of_images(first: &Image, second: &Image, tolerance: u8) -> Result<Self> {
        Self::between(&first.into(), &second.into(), &Leniency { tolerance, ..Default::default() })
    }

    pub fn between(first: &Raster, second: &Raster, leniency: &Leniency) -> Result<Self> {
        let mut difference =
            Self::sized(first.width.max(second.width), first.height.max(second.height))?;
        let mut shades = Vec::new();
        for y in 0..difference.height {
            shade(second.row(y), &mut shades);
            let is_antialiasing = |x| {
                leniency.ignores_antialiasing
                    && (is_antialiased(first, second, x, y) || is_antialiased(second, first, x, y))
            };
            difference.add_row(first.row(y), second.row(y), &shades, leniency, is_antialiasing);
        }
        Ok(difference)
    }

    /// Decodes both files in parallel, and holds neither in memory as a whole.
    pub fn of_pngs(
        mut first: PngRows<'_>,
        mut second: PngRows<'_>,
        leniency: &Leniency,
    ) -> Result<Self> {
        // The test for anti-aliasing needs the rows around each pixel.
        if leniency.ignores_antialiasing {
            return Self::between(&first.whole()?, &second.whole()?, leniency);
        }
        let mut difference =
            Self::sized(first.width.max(second.width), first.height.max(second.height))?;
        thread::scope(|scope| {
            let (filled, bands) = mpsc::channel::<Result<Band>>();
            let (spare, spares) = mpsc::channel::<Band>();
            for _ in 0..8 {
                _ = spare.send(vec![Default::default(); ROWS_IN_A_BAND]);
            }
            scope.spawn(move || {
                for mut band in spares {
                    let read = band.iter_mut().try_for_each(|(row, shades)| {
                        second.read(row).map(|()| shade(row, shades))
                    });
                    _ = filled.send(read.map(|()| band));
                }
            });
            let (mut row, mut rows_left) = (Vec::new(), difference.height as usize);
            while rows_left > 0 {
                let band = bands.recv().map_err(Error::internal)??;
                for (other, shades) in band.iter().take(rows_left) {
                    first.read(&mut row)?;
                    difference.add_row(&row, other, shades, leniency, |_| false);
                    rows_left -= 1;
                }
                _ = spare.send(band);
            }
            Ok(difference)
        })
    }

    pub fn changed_percent(&self) -> f64 {
        100.0 * self.changed_pixels as f64 / self.marks.len() as f64
    }

    pub fn changed_in(&self, bounds: Rect) -> u64 {
        let whole = Area { left: 0, top: 0, right: self.width, bottom: self.height };
        let area = Area::of(bounds).within(whole);
        let places = iproduct!(area.top..area.bottom, area.left..area.right);
        places.filter(|(y, x)| self.marks[(y * self.width + x) as usize] == CHANGED).count() as u64
    }

    /// Draws the second image pale, with changes red, anti-aliasing yellow and ignored areas blue.
    pub fn image(&self) -> Result<Image> {
        let colors = self.marks.iter().copied().map(color_of);
        let pixels = colors.map(|[red, green, blue]| [red, green, blue, u8::MAX]);
        Image::of_pixels(self.width, self.height, pixels)
    }

    /// Encodes [`Self::image`] at four bits a pixel, which leaves the encoder an eighth of the work.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut packed = Vec::with_capacity(self.width.div_ceil(2) as usize * self.height as usize);
        for row in self.marks.chunks(self.width as usize) {
            let (pairs, odd) = row.as_chunks();
            packed.extend(pairs.iter().map(|[left, right]| left << 4 | right));
            packed.extend(odd.iter().map(|last| last << 4));
        }
        encode_png(self.width, self.height, &packed, |encoder| {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_depth(png::BitDepth::Four);
            encoder.set_palette((0..=CHANGED).flat_map(color_of).collect::<Vec<_>>());
            encoder.set_filter(png::Filter::NoFilter);
        })
    }

    fn sized(width: u32, height: u32) -> Result<Self> {
        check_size(width.into(), height.into())?;
        let marks = Vec::with_capacity(width as usize * height as usize);
        Ok(Self { width, height, marks, ..Default::default() })
    }

    fn add_row(
        &mut self,
        first: &[Pixel],
        second: &[Pixel],
        shades: &[u8],
        leniency: &Leniency,
        is_antialiasing: impl Fn(u32) -> bool,
    ) {
        const RUN: usize = 64;
        let (start, width) = (self.marks.len(), self.width as usize);
        let y = (start / width) as u32;
        self.marks.extend_from_slice(shades);
        self.marks.resize(start + width, 0);
        let marks = &mut self.marks[start..];
        for bounds in &leniency.ignored {
            let area = Area::of(*bounds);
            if !bounds.is_empty() && (area.top..area.bottom).contains(&y) {
                marks[width.min(area.left as usize)..width.min(area.right as usize)].fill(IGNORED);
            }
        }
        let length = first.len().max(second.len());
        let runs = (0..length).step_by(RUN).map(|from| from..length.min(from + RUN));
        let differing = runs.filter(|run| {
            first.get(run.clone()) != second.get(run.clone()) || first.len() != second.len()
        });
        let mut changed: Option<Area> = None;
        for x in differing.flatten() {
            let delta = first.get(x).zip(second.get(x)).map(|(old, new)| distance(*old, *new));
            if marks[x] == IGNORED {
                continue;
            }
            self.max_delta = self.max_delta.max(delta.unwrap_or(u8::MAX));
            if delta.is_some_and(|delta| delta <= leniency.tolerance) {
                continue;
            }
            if delta.is_some() && is_antialiasing(x as u32) {
                marks[x] = ANTIALIASED;
                self.antialiased_pixels += 1;
            } else {
                marks[x] = CHANGED;
                self.changed_pixels += 1;
                let pixel = Area::pixel(x as u32, y);
                changed = Some(changed.map_or(pixel, |area| area.union(pixel)));
            }
        }
        if let Some(changed) = changed.map(Rect::from) {
            self.area = Some(self.area.map_or(changed, |area| area.union(changed)));
        }
    }
}

fn color_of(mark: u8) -> [u8; 3] {
    match mark {
        CHANGED => [230, 20, 60],
        ANTIALIASED => [245, 190, 0],
        IGNORED => [205, 222, 248],
        shade => [u8::MAX - 6 * shade; 3],
    }
}

/// Returns the lightness of a pixel over white, from 0 to 255.
fn lightness(pixel: Pixel) -> u32 {
    let bits = u32::from_le_bytes(pixel);
    let gray = ((bits & 255) + 2 * (bits >> 8 & 255) + (bits >> 16 & 255)) >> 2;
    255 - (((255 - gray) * (bits >> 24) + 255) >> 8)
}

fn shade(row: &[Pixel], shades: &mut Vec<u8>) {
    shades.clear();
    shades.extend(row.iter().map(|pixel| (((255 - lightness(*pixel)) * 13) >> 8) as u8));
}

/// Whether a pixel lies between a darker and a lighter neighbour, one of which is in a flat area
/// of both images. The test is Vyšniauskas's (2009).
fn is_antialiased(own: &Raster, other: &Raster, x: u32, y: u32) -> bool {
    fn around(raster: &Raster, x: u32, y: u32) -> impl Iterator<Item = (u32, u32, Pixel)> {
        iproduct!(y.saturating_sub(1)..=y + 1, x.saturating_sub(1)..=x + 1)
            .filter(move |place| *place != (y, x))
            .filter_map(|(y, x)| Some((x, y, raster.at(x, y)?)))
    }
    let is_flat = |raster: &Raster, x, y| {
        around(raster, x, y).filter(|(.., pixel)| Some(*pixel) == raster.at(x, y)).count() > 2
    };
    let middle = own.at(x, y).map(lightness);
    let darkest = around(own, x, y)
        .min_by_key(|(.., pixel)| lightness(*pixel))
        .filter(|(.., pixel)| Some(lightness(*pixel)) < middle);
    let lightest = around(own, x, y)
        .max_by_key(|(.., pixel)| lightness(*pixel))
        .filter(|(.., pixel)| Some(lightness(*pixel)) > middle);
    !is_flat(own, x, y)
        && darkest.zip(lightest).is_some_and(|(dark, light)| {
            [dark, light].iter().any(|&(x, y, _)| is_flat(own, x, y) && is_flat(other, x, y))
        })
}
