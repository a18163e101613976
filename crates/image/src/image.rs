use std::borrow::Cow;

use tiny_skia::{BlendMode, ColorU8, FilterQuality, Pixmap, PixmapPaint, Transform};
use xamine_base::{Error, Result, error};

use crate::{Backdrop, raster::Pixel};

const MAX_PIXELS: f64 = 128e6;

#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub(crate) pixels: Pixmap,
    /// The colour that was put behind the parts that the window leaves transparent.
    pub backdrop: Option<Backdrop>,
}

/// Refuses a size before anyone allocates it.
pub fn check_size(width: f64, height: f64) -> Result<()> {
    if width * height > MAX_PIXELS {
        let size = format!("{width:.0}x{height:.0}");
        return Err(error!(
            LimitExceeded,
            "an image of {size} is over the limit of 128 megapixels"
        )
        .hint("use a smaller --scale"));
    }
    Ok(())
}

impl Image {
    pub(crate) fn blank(width: f64, height: f64) -> Result<Self> {
        check_size(width, height)?;
        Pixmap::new(width as u32, height as u32)
            .map(|pixels| Self { pixels, backdrop: None })
            .ok_or_else(|| error!(ElementNotRenderable, "the image would have no pixels"))
    }

    /// Makes an image of pixels that have straight alpha, row by row.
    pub(crate) fn of_pixels(
        width: u32,
        height: u32,
        pixels: impl Iterator<Item = Pixel>,
    ) -> Result<Self> {
        let mut image = Self::blank(width.into(), height.into())?;
        for (shown, [red, green, blue, alpha]) in image.pixels.pixels_mut().iter_mut().zip(pixels) {
            *shown = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        }
        Ok(image)
    }

    pub(crate) fn draw(&mut self, x: i32, y: i32, other: &Self, blend_mode: BlendMode) {
        let paint = PixmapPaint { blend_mode, ..Default::default() };
        self.pixels.draw_pixmap(x, y, other.pixels.as_ref(), &paint, Transform::identity(), None);
    }

    pub fn width(&self) -> u32 {
        self.pixels.width()
    }

    pub fn height(&self) -> u32 {
        self.pixels.height()
    }

    /// Returns a copy whose longer side is at most `longest`.
    pub fn fitted(&self, longest: u32) -> Result<Self> {
        let mut image = self.clone();
        // The filter reads few pixels, so one large step would drop thin lines.
        while image.width().max(image.height()) > longest {
            let (width, height) = (f64::from(image.width()), f64::from(image.height()));
            let factor = (f64::from(longest) / width.max(height)).max(0.5);
            let mut smaller =
                Self::blank((width * factor).round().max(1.0), (height * factor).round().max(1.0))?;
            let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..Default::default() };
            let shrink = Transform::from_scale(
                smaller.width() as f32 / width as f32,
                smaller.height() as f32 / height as f32,
            );
            smaller.pixels.draw_pixmap(0, 0, image.pixels.as_ref(), &paint, shrink, None);
            image = smaller;
        }
        Ok(image)
    }

    /// Returns the width of the band of columns in which the two differ. It is the largest if their sizes do.
    pub fn changed_width(&self, other: &Self) -> u32 {
        if (self.width(), self.height()) != (other.width(), other.height()) {
            return u32::MAX;
        }
        let stride = self.width() as usize * 4;
        let rows = self.pixels.data().chunks(stride).zip(other.pixels.data().chunks(stride));
        let (mut left, mut right) = (usize::MAX, 0);
        for (one, other) in rows.filter(|(one, other)| one != other) {
            let same_before = one.iter().zip(other).take_while(|(a, b)| a == b).count();
            let same_after = one.iter().zip(other).rev().take_while(|(a, b)| a == b).count();
            left = left.min(same_before / 4);
            right = right.max((stride - same_after).div_ceil(4));
        }
        right.saturating_sub(left) as u32
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        // A window's picture is opaque, and undoing the multiplication would take as long as the encoding.
        let pixels = match lowest_alpha(self.pixels.data()) {
            u8::MAX => Cow::from(self.pixels.data()),
            _ => Cow::from(self.pixels.clone().take_demultiplied()),
        };
        encode_png(self.width(), self.height(), &pixels, |encoder| {
            encoder.set_color(png::ColorType::Rgba);
            if let Some(backdrop) = self.backdrop {
                // This fails only for a keyword that PNG does not allow.
                _ = encoder.add_text_chunk(Backdrop::KEYWORD.to_owned(), backdrop.to_string());
            }
        })
    }
}

/// It has no early exit, so that the compiler can use vector instructions.
pub(crate) fn lowest_alpha(rgba: &[u8]) -> u8 {
    let pixels = rgba.as_chunks().0.iter().map(|pixel| u32::from_le_bytes(*pixel));
    pixels.fold(u8::MAX, |lowest, pixel| lowest.min((pixel >> 24) as u8))
}

pub(crate) fn encode_png(
    width: u32,
    height: u32,
    data: &[u8],
    set_format: impl FnOnce(&mut png::Encoder<'_, &mut Vec<u8>>),
) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_compression(png::Compression::Fast);
    set_format(&mut encoder);
    let mut writer = encoder.write_header().map_err(Error::internal)?;
    writer.write_image_data(data).and_then(|()| writer.finish()).map_err(Error::internal)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use xamine_base::ErrorCode;

    use super::*;

    proptest! {
        #[test]
        fn a_fitted_image_fits_and_never_grows(width in 1u32..200, height in 1u32..200, longest in 1u32..200) {
            let fitted = Image::blank(width.into(), height.into()).unwrap().fitted(longest).unwrap();
            prop_assert_eq!(fitted.width().max(fitted.height()), longest.min(width.max(height)));
        }
    }

    #[test]
    fn a_png_holds_straight_alpha() {
        let mut image = Image::blank(1.0, 1.0).unwrap();
        image.pixels.data_mut().copy_from_slice(&[128, 0, 0, 128]);
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(image.to_png().unwrap())).read_info().unwrap();
        let mut pixel = [0; 4];
        reader.next_frame(&mut pixel).unwrap();
        assert_eq!(pixel, [255, 0, 0, 128]);
    }

    #[test]
    fn an_oversized_image_is_refused() {
        assert_eq!(Image::blank(12_000.0, 12_000.0).unwrap_err().code, ErrorCode::LimitExceeded);
    }
}
