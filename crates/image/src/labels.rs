//! Draws refs on a screenshot, so that what is seen can be named.

use tiny_skia::IntRect;
use xamine_base::Result;
use xamine_protocol::Rect;

use crate::{Scene, text::TextPainter};

const COLORS: [[u8; 3]; 4] = [[200, 20, 90], [0, 105, 60], [110, 40, 190], [170, 75, 0]];

pub struct Label {
    pub text: String,
    pub bounds: Rect,
}

impl Scene {
    pub fn draw_labels(&mut self, labels: &[Label]) -> Result<()> {
        let painter = TextPainter::new(12.0 * self.scale.max(1.0) as f32)?;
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
            let size = (painter.width(&label.text) + 2, painter.height());
            let Some(tag) = self.place_tag(area, size, &tags) else { continue };
            tags.push(tag);
            self.fill(tag, color);
            painter.draw(&mut self.image, (tag.x() + 1, tag.y()), &label.text, color);
        }
        Ok(())
    }

    /// Draws a cross with a white edge, which shows on any background.
    pub fn draw_pointer(&mut self, at: xamine_protocol::Point) {
        for (color, reach, half) in [([255; 3], 9.0, 2.0), (COLORS[0], 8.0, 1.0)] {
            for (x, y) in [(reach, half), (half, reach)] {
                if let Some(bar) =
                    self.area_of(Rect { x: at.x - x, y: at.y - y, width: 2.0 * x, height: 2.0 * y })
                {
                    self.fill(bar, color);
                }
            }
        }
    }

    fn frame(&mut self, area: IntRect, color: [u8; 3]) {
        let (x, y, width, height) = (area.x(), area.y(), area.width(), area.height());
        let edges = [
            (x, y, width, 1),
            (x, area.bottom() - 1, width, 1),
            (x, y, 1, height),
            (area.right() - 1, y, 1, height),
        ];
        for (x, y, width, height) in edges {
            if let Some(edge) = IntRect::from_xywh(x, y, width, height) {
                self.fill(edge, color);
            }
        }
    }

    /// Picks the first corner that has no tag. Text starts at the left, so the right comes first.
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
