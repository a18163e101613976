//! Draws text in one embedded monospaced font.

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont, point};
use tiny_skia::ColorU8;
use xamine_base::{Error, Result};

use crate::Image;

pub(crate) struct TextPainter {
    font: PxScaleFont<FontRef<'static>>,
    advance: f32,
}

impl TextPainter {
    pub fn new(size: f32) -> Result<Self> {
        let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR)
            .map_err(Error::internal)?
            .into_scaled(size);
        Ok(Self { advance: font.h_advance(font.glyph_id('0')).ceil(), font })
    }

    pub fn width(&self, text: &str) -> u32 {
        (self.advance * text.chars().count() as f32) as u32
    }

    pub fn height(&self) -> u32 {
        self.font.height().ceil() as u32
    }

    /// Draws white text on an area that has been filled with `background`.
    pub fn draw(
        &self,
        image: &mut Image,
        (left, top): (i32, i32),
        text: &str,
        background: [u8; 3],
    ) {
        let (width, height) = (image.width() as i32, image.height() as i32);
        for (column, character) in text.chars().enumerate() {
            let mut glyph = self.font.scaled_glyph(character);
            glyph.position = point(
                left as f32 + self.advance * column as f32,
                top as f32 + self.font.ascent().round(),
            );
            let Some(outline) = self.font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (x, y) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                if (0..width).contains(&x) && (0..height).contains(&y) && coverage > 0.05 {
                    let [red, green, blue] = background
                        .map(|part| part + (f32::from(u8::MAX - part) * coverage.min(1.0)) as u8);
                    image.pixels.pixels_mut()[(y * width + x) as usize] =
                        ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
                }
            });
        }
    }
}
