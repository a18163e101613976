//! Pixels as a PNG file has them, read a few rows at a time.

use std::io::Cursor;

use itertools::Itertools;
use png::{BitDepth, ColorType, DecodingError, Transformations};
use xamine_base::{Error, Result, error};
use xamine_protocol::Rect;

use crate::{Backdrop, Image, check_size};

/// Red, green, blue and straight alpha. A fully transparent pixel is all zeros.
pub(crate) type Pixel = [u8; 4];

/// An image with straight alpha. Unlike an [`Image`], it keeps translucent pixels exact.
#[derive(Debug, Clone, PartialEq)]
pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub(crate) pixels: Vec<Pixel>,
}

/// A rectangle of whole pixels. `right` and `bottom` are just outside.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Area {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

pub struct PngRows<'b> {
    pub width: u32,
    pub height: u32,
    /// The file has 16 bits a channel, of which the upper 8 are read.
    pub is_deep: bool,
    /// The colour behind the transparent pixels.
    backdrop: Option<Backdrop>,
    name: String,
    reader: png::Reader<Cursor<&'b [u8]>>,
    /// One row as the file has it, or all of an interlaced image.
    buffer: Vec<u8>,
    next_row: u32,
}

impl<'b> PngRows<'b> {
    /// `name` names the file in errors.
    pub fn open(name: &str, bytes: &'b [u8]) -> Result<Self> {
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(error!(InvalidFile, "{name} is a Git LFS pointer").hint("run git lfs pull"));
        }
        if !bytes.starts_with(b"\x89PNG") {
            let kind = match bytes {
                [] => "empty",
                [0xff, 0xd8, ..] => "a JPEG file",
                _ => "not a PNG file",
            };
            return Err(error!(InvalidFile, "{name} is {kind}").hint("give a PNG file"));
        }
        let mut decoder =
            png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: 1 << 30 });
        decoder.set_transformations(Transformations::EXPAND | Transformations::STRIP_16);

        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(|cause| damaged(name, cause))?;
        let png::Info { width, height, bit_depth, interlaced, .. } = *header;
        let is_deep = bit_depth == BitDepth::Sixteen;
        check_size(width.into(), height.into())
            .map_err(|error| error.context(name).hint("crop it or scale it down"))?;
        let mut reader = decoder.read_info().map_err(|cause| damaged(name, cause))?;
        let length =
            if interlaced { reader.output_buffer_size() } else { reader.output_line_size(width) };
        let mut buffer = vec![0; length.unwrap_or(0)];
        if interlaced {
            reader.next_frame(&mut buffer).map_err(|cause| damaged(name, cause))?;
        }
        let (name, backdrop) = (name.to_owned(), Backdrop::of_png(reader.info()));
        Ok(Self { width, height, is_deep, backdrop, name, reader, buffer, next_row: 0 })
    }

    /// Lends one file's backdrop to the other, if that has none. The first release saved windows without one.
    pub fn share_backdrop(&mut self, other: &mut PngRows<'_>) {
        self.backdrop = self.backdrop.or(other.backdrop);
        other.backdrop = other.backdrop.or(self.backdrop);
    }

    /// Fills `row` with the next row, or empties it when there are no more.
    pub(crate) fn read(&mut self, row: &mut Vec<Pixel>) -> Result<()> {
        row.resize(if self.next_row < self.height { self.width as usize } else { 0 }, [0; 4]);
        if row.is_empty() {
            return Ok(());
        }
        let color = self.reader.output_color_type().0;
        let length = row.len() * color.samples();
        let samples = if self.reader.info().interlaced {
            &self.buffer[self.next_row as usize * length..][..length]
        } else {
            self.reader.read_row(&mut self.buffer).map_err(|cause| damaged(&self.name, cause))?;
            &self.buffer
        };
        self.next_row += 1;
        let normalized = |pixel: Pixel| if pixel[3] == 0 { [0; 4] } else { pixel };
        match color {
            ColorType::Rgba => expand(samples, row, normalized),
            ColorType::Rgb => expand(samples, row, |[red, green, blue]| [red, green, blue, 255]),
            ColorType::GrayscaleAlpha => {
                expand(samples, row, |[gray, alpha]| normalized([gray, gray, gray, alpha]))
            }
            _ => expand(samples, row, |[gray]| [gray, gray, gray, 255]),
        }
        if let Some(backdrop) = self.backdrop {
            for pixel in row.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
                *pixel = backdrop.behind(*pixel);
            }
        }
        // The checksum of the last rows comes after them.
        if self.next_row == self.height {
            self.reader.finish().map_err(|cause| damaged(&self.name, cause))?;
        }
        Ok(())
    }

    pub fn whole(mut self) -> Result<Raster> {
        let (mut pixels, mut row) = (Vec::new(), Vec::new());
        for _ in 0..self.height {
            self.read(&mut row)?;
            pixels.extend_from_slice(&row);
        }
        Ok(Raster { width: self.width, height: self.height, pixels })
    }
}

fn expand<const N: usize>(samples: &[u8], row: &mut [Pixel], convert: impl Fn([u8; N]) -> Pixel) {
    row.iter_mut().zip(samples.as_chunks().0).for_each(|(pixel, sample)| *pixel = convert(*sample));
}

fn damaged(name: &str, cause: DecodingError) -> Error {
    match cause {
        DecodingError::IoError(_) => error!(InvalidFile, "{name} is truncated"),
        _ => error!(InvalidFile, "{name} is damaged: {cause}"),
    }
    .hint("save or fetch it again")
}

impl From<&Image> for Raster {
    fn from(image: &Image) -> Self {
        let pixels = image.pixels.clone().take_demultiplied().as_chunks().0.to_vec();
        Self { width: image.width(), height: image.height(), pixels }
    }
}

impl Raster {
    pub fn bounds(&self) -> Rect {
        self.area().into()
    }

    pub fn cropped(&self, bounds: Rect) -> Result<Image> {
        let area = Area::of(bounds).within(self.area());
        Image::of_pixels(area.width(), area.height(), self.inside(area))
    }

    pub(crate) fn area(&self) -> Area {
        Area { left: 0, top: 0, right: self.width, bottom: self.height }
    }

    /// A row below the last one is empty.
    pub(crate) fn row(&self, y: u32) -> &[Pixel] {
        self.pixels.chunks(self.width as usize).nth(y as usize).unwrap_or_default()
    }

    pub(crate) fn at(&self, x: u32, y: u32) -> Option<Pixel> {
        self.row(y).get(x as usize).copied()
    }

    pub(crate) fn inside(&self, area: Area) -> impl Iterator<Item = Pixel> {
        let area = area.within(self.area());
        (area.top..area.bottom)
            .flat_map(move |y| &self.row(y)[area.left as usize..area.right as usize])
            .copied()
    }
}

pub(crate) fn distance(one: Pixel, other: Pixel) -> u8 {
    (0..4).map(|channel| one[channel].abs_diff(other[channel])).fold(0, u8::max)
}

/// Lists the distinct colours, with the most frequent first.
pub(crate) fn by_frequency(pixels: impl Iterator<Item = Pixel>) -> Vec<Pixel> {
    let mut pixels: Vec<_> = pixels.map(u32::from_le_bytes).collect();
    pixels.sort_unstable();
    let runs = pixels.chunk_by(u32::eq).sorted_by_key(|run| std::cmp::Reverse(run.len()));
    runs.map(|run| run[0].to_le_bytes()).collect()
}

impl Area {
    /// Covers every pixel that `bounds` touches.
    pub fn of(bounds: Rect) -> Self {
        Self {
            left: bounds.x as u32,
            top: bounds.y as u32,
            right: bounds.right().ceil() as u32,
            bottom: bounds.bottom().ceil() as u32,
        }
    }

    pub fn pixel(x: u32, y: u32) -> Self {
        Self { left: x, top: y, right: x + 1, bottom: y + 1 }
    }

    pub fn pixels(self) -> u64 {
        u64::from(self.width()) * u64::from(self.height())
    }

    pub fn width(self) -> u32 {
        self.right - self.left
    }

    pub fn height(self) -> u32 {
        self.bottom - self.top
    }

    pub fn within(self, outer: Self) -> Self {
        let x = |x: u32| x.clamp(outer.left, outer.right);
        let y = |y: u32| y.clamp(outer.top, outer.bottom);
        Self { left: x(self.left), top: y(self.top), right: x(self.right), bottom: y(self.bottom) }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

impl From<Area> for Rect {
    fn from(area: Area) -> Self {
        Self {
            x: area.left.into(),
            y: area.top.into(),
            width: area.width().into(),
            height: area.height().into(),
        }
    }
}
