//! Which pixels of two images differ.

use tiny_skia::{ColorU8, PremultipliedColorU8};
use xamine_protocol::{Rect, Result};

use crate::Image;

#[derive(Debug, Clone)]
pub struct Difference {
    pub changed_pixels: u64,
    /// Around all that changed, in pixels.
    pub area: Option<Rect>,
    /// The second image, pale, with what changed in red.
    pub image: Image,
}

impl Difference {
    /// Channels may differ by `tolerance`. A pixel that only one image has is a change.
    pub fn between(first: &Image, second: &Image, tolerance: u8) -> Result<Self> {
        let (width, height) =
            (first.width().max(second.width()), first.height().max(second.height()));
        let mut difference = Self {
            changed_pixels: 0,
            area: None,
            image: Image::blank(width.into(), height.into())?,
        };
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        for ((x, y), shown) in places.zip(difference.image.pixels.pixels_mut()) {
            let [red, green, blue] = match (channels(first, x, y), channels(second, x, y)) {
                (Some(old), Some(new))
                    if old.iter().zip(new).all(|(old, new)| old.abs_diff(new) <= tolerance) =>
                {
                    [paled(new); 3]
                }
                (None, None) => [u8::MAX; 3],
                _ => {
                    let pixel = Rect { x: x.into(), y: y.into(), width: 1.0, height: 1.0 };
                    difference.changed_pixels += 1;
                    difference.area = Some(difference.area.map_or(pixel, |area| area.union(pixel)));
                    [230, 20, 60]
                }
            };
            *shown = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
        }
        Ok(difference)
    }
}

fn channels(image: &Image, x: u32, y: u32) -> Option<[u8; 4]> {
    let pixel: PremultipliedColorU8 = image.pixels.pixel(x, y).filter(|_| x < image.width())?;
    Some([pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()])
}

/// Its lightness over white, at a quarter of the contrast.
fn paled([red, green, blue, alpha]: [u8; 4]) -> u8 {
    let lightness =
        (u32::from(red) + 2 * u32::from(green) + u32::from(blue)) / 4 + u32::from(u8::MAX - alpha);
    u8::MAX - (u8::MAX - lightness.min(255) as u8) / 4
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_pixel_counts_once_it_is_past_the_tolerance(x in 0u32..5, y in 0u32..4, by: u8, tolerance: u8) {
            let first = Image::blank(5.0, 4.0).unwrap();
            let mut second = first.clone();
            second.pixels.data_mut()[(y * 5 + x) as usize * 4 + 3] = by;
            let found = Difference::between(&first, &second, tolerance).unwrap();
            prop_assert_eq!(found.changed_pixels, u64::from(by > tolerance));
            prop_assert_eq!(found.area, (by > tolerance).then_some(Rect { x: x.into(), y: y.into(), width: 1.0, height: 1.0 }));
        }

        #[test]
        fn what_only_one_image_has_is_changed(sides: [u8; 4]) {
            let [a, b, c, d] = sides.map(|side| u64::from(side % 6 + 1));
            let found = Difference::between(&Image::blank(a as f64, b as f64).unwrap(), &Image::blank(c as f64, d as f64).unwrap(), 0).unwrap();
            prop_assert_eq!(found.changed_pixels, a * b + c * d - 2 * a.min(c) * b.min(d));
        }
    }
}
