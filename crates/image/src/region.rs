//! How much is drawn in a part of an image.

use xamine_protocol::Rect;

use crate::{
    Raster,
    raster::{Area, by_frequency, distance},
};

impl Raster {
    /// Counts the pixels that stand out from the area's most frequent colour.
    pub fn non_blank_in(&self, bounds: Rect, tolerance: u8) -> u64 {
        let pixels = || self.inside(Area::of(bounds));
        by_frequency(pixels()).first().map_or(0, |background| {
            pixels().filter(|pixel| distance(*pixel, *background) > tolerance).count() as u64
        })
    }

    pub fn pixels_in(&self, bounds: Rect) -> u64 {
        Area::of(bounds).within(self.area()).pixels()
    }
}
