//! Draws refs on a screenshot, so that what is seen can be named.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tiny_skia::{ColorU8, IntRect};
use xamine_protocol::{Error, Rect, Result};

use crate::Scene;

const COLORS: [[u8; 3]; 4] = [[200, 20, 90], [0, 105, 60], [110, 40, 190], [170, 75, 0]];

#[derive(Debug, Clone)]
pub struct Label {
    pub text: String,
    pub bounds: Rect,
}

impl Scene {
    pub fn draw_labels(&mut self, labels: &[Label]) -> Result<()> {
        let font =
            FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).map_err(Error::internal)?;
        let font = font.as_scaled(12.0 * self.scale.max(1.0) as f32);
        let advance = font.h_advance(font.glyph_id('0')).ceil();
        let boxes: Vec<_> = labels
            .iter()
            .zip(COLORS.into_iter().cycle())
            .filter_map(|(label, color)| Some((label, self.area_of(label.bounds)?, color)))
            .collect();
        for (_, area, color) in &boxes {
            self.frame(*area, *color);
        }

        let mut tags = Vec::new();
        for (label, area, color) in boxes {
            let size =
                ((advance * label.text.len() as f32) as u32 + 2, font.height().ceil() as u32);
            let Some(tag) = self.place_tag(area, size, &tags) else { continue };
            tags.push(tag);
            self.fill(tag, color);
            for (column, character) in label.text.chars().enumerate() {
                let mut glyph = font.scaled_glyph(character);
                glyph.position = point(
                    tag.x() as f32 + 1.0 + advance * column as f32,
                    tag.y() as f32 + font.ascent().round(),
                );
                let Some(outline) = font.outline_glyph(glyph) else { continue };
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, coverage| {
                    self.whiten(
                        corner.x as i32 + x as i32,
                        corner.y as i32 + y as i32,
                        color,
                        coverage,
                    )
                });
            }
        }
        Ok(())
    }

    fn frame(&mut self, area: IntRect, color: [u8; 3]) {
        let (x, y, width, height) = (area.x(), area.y(), area.width(), area.height());
        let edges = [
            (x, y, width, 1),
            (x, area.bottom() - 1, width, 1),
            (x, y, 1, height),
            (area.right() - 1, y, 1, height),
        ];
        for edge in edges
            .into_iter()
            .filter_map(|(x, y, width, height)| IntRect::from_xywh(x, y, width, height))
        {
            self.fill(edge, color);
        }
    }

    /// The first corner that no other tag has. Text starts at the left, so the right comes first.
    fn place_tag(
        &self,
        area: IntRect,
        (width, height): (u32, u32),
        taken: &[IntRect],
    ) -> Option<IntRect> {
        let (right, above) = (area.right() - width as i32, area.y() - height as i32);
        let top = if area.height() < height * 2 || area.width() < width * 4 {
            above + 2
        } else {
            area.y()
        };
        let corners = [
            (right, top),
            (area.x(), top),
            (right, area.bottom() - height as i32),
            (area.x(), area.bottom()),
        ];
        let mut places = corners.into_iter().filter_map(|(x, y)| {
            let x = x.min(self.image.width() as i32 - width as i32).max(0);
            let y = y.min(self.image.height() as i32 - height as i32).max(0);
            IntRect::from_xywh(x, y, width, height)
        });
        let is_free = |place: &IntRect| taken.iter().all(|other| other.intersect(place).is_none());
        places.clone().find(is_free).or_else(|| places.next())
    }

    fn whiten(&mut self, x: i32, y: i32, under: [u8; 3], coverage: f32) {
        let (width, height) = (self.image.width() as i32, self.image.height() as i32);
        if (0..width).contains(&x) && (0..height).contains(&y) && coverage > 0.05 {
            let [red, green, blue] =
                under.map(|part| part + (f32::from(u8::MAX - part) * coverage.min(1.0)) as u8);
            self.image.pixels.pixels_mut()[(y * width + x) as usize] =
                ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Image;

    proptest! {
        #[test]
        fn a_label_is_drawn_when_its_element_is_in_view(x in -60i32..90, y in -60i32..90, side in 1u32..60) {
            let bounds = Rect { x: 0.0, y: 0.0, width: side.into(), height: side.into() };
            let mut scene = Scene { image: Image::blank(bounds.width, bounds.height).unwrap(), bounds, scale: 1.0 };
            let label = Label { text: "e123".into(), bounds: Rect { x: x.into(), y: y.into(), width: 30.0, height: 30.0 } };
            let is_in_view = [x, y].iter().all(|start| (-29..side as i32).contains(start));
            scene.draw_labels(&[label]).unwrap();
            prop_assert_eq!(scene.image.pixels.data().iter().any(|byte| *byte != 0), is_in_view);
        }
    }
}
