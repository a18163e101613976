//! The colour that stands in for what is behind a transparent window.

use std::fmt;

use tiny_skia::ColorU8;

use crate::{Image, image::lowest_alpha, raster::Pixel};

/// Red, green and blue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Backdrop([u8; 3]);

impl Backdrop {
    /// A PNG file names its backdrop in a text chunk with this keyword.
    pub(crate) const KEYWORD: &str = "Xamine backdrop";

    pub(crate) fn of_argb(argb: u32) -> Self {
        let [_, red, green, blue] = argb.to_be_bytes();
        Self([red, green, blue])
    }

    pub(crate) fn of_png(info: &png::Info<'_>) -> Option<Self> {
        let chunk =
            info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == Self::KEYWORD)?;
        u32::from_str_radix(chunk.text.strip_prefix('#')?, 16).ok().map(Self::of_argb)
    }

    /// The image of an opaque window stays as it is, and gets no backdrop.
    pub(crate) fn put_behind(self, image: &mut Image) {
        if !is_transparent(image) {
            return;
        }
        for pixel in image.pixels.data_mut().as_chunks_mut().0 {
            *pixel = self.behind_premultiplied(*pixel);
        }
        image.backdrop = Some(self);
    }

    /// Gives a stored pixel the value that [`Self::put_behind`] would have given it.
    pub(crate) fn behind(self, [red, green, blue, alpha]: Pixel) -> Pixel {
        let color = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        self.behind_premultiplied([color.red(), color.green(), color.blue(), alpha])
    }

    fn behind_premultiplied(self, pixel: [u8; 4]) -> Pixel {
        let through = u16::from(u8::MAX - pixel[3]);
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let share = (u16::from(self.0[channel]) * through + 127) / 255;
            pixel[channel].saturating_add(share as u8)
        });
        [red, green, blue, u8::MAX]
    }
}

/// Rounding leaves some pixels of WPF's text not quite opaque, and a window may end within its last row and column.
fn is_transparent(image: &Image) -> bool {
    const NEARLY_OPAQUE: u8 = 250;
    let mut rows = image.pixels.data().chunks(image.width() as usize * 4).rev().skip(1);
    rows.any(|row| lowest_alpha(&row[..row.len() - 4]) < NEARLY_OPAQUE)
}

impl fmt::Display for Backdrop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02X}{green:02X}{blue:02X}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::{Difference, Leniency, PngRows};

    fn changed_pixels(first: &Image, second: &Image) -> u64 {
        let files = [first, second].map(|image| image.to_png().unwrap());
        let [mut first, mut second] =
            files.each_ref().map(|file| PngRows::open("a", file).unwrap());
        first.share_backdrop(&mut second);
        Difference::of_pngs(first, second, &Leniency::default()).unwrap().changed_pixels
    }

    #[test]
    fn only_what_is_transparent_takes_the_colour() {
        let pixels = [[0, 0, 0, 0], [255, 255, 255, 128], [1, 2, 3, 255]];
        let mut image = Image::of_pixels(3, 2, pixels.into_iter().cycle()).unwrap();
        Backdrop::of_argb(0xFF202020).put_behind(&mut image);
        assert_eq!(image.pixels.data()[..12], [32, 32, 32, 255, 144, 144, 144, 255, 1, 2, 3, 255]);
        assert_eq!(image.backdrop.unwrap().to_string(), "#202020");
    }

    #[test]
    fn rounding_does_not_make_a_window_transparent() {
        let pixels = [254, 128, 128, 64].map(|alpha| [255, 255, 255, alpha]);
        let opaque = Image::of_pixels(2, 2, pixels.into_iter()).unwrap();
        let mut image = opaque.clone();
        Backdrop::of_argb(0xFF000000).put_behind(&mut image);
        assert_eq!(image, opaque);
    }

    proptest! {
        #[test]
        fn a_transparent_picture_of_the_first_release_matches_the_new_one(pixels in vec(any::<Pixel>(), 64), argb: u32) {
            let stored = Image::of_pixels(8, 8, pixels.into_iter()).unwrap();
            let mut current = stored.clone();
            Backdrop::of_argb(argb).put_behind(&mut current);
            prop_assert_eq!(changed_pixels(&stored, &current), 0);
            prop_assert_eq!(changed_pixels(&current, &stored), 0);
            current.pixels.data_mut()[0] ^= 0x80;
            prop_assert_eq!(changed_pixels(&stored, &current), 1);
        }
    }
}
