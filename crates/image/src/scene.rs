//! A window and its popups as one image, addressed in the window's own coordinates.

use tiny_skia::{BlendMode, IntRect, IntSize, Paint, Pixmap, Transform};
use xamine_base::{Error, Result, error};
use xamine_protocol::{ElementId, Layer, Rect};

use crate::{Backdrop, Image};

#[derive(Debug, Clone)]
pub struct Scene {
    pub image: Image,
    /// The area that the image shows. A popup can reach beyond the window.
    pub bounds: Rect,
    pub scale: f64,
}

/// An area to paint over. Popups above its layer still show.
#[derive(Debug, Clone, Copy)]
pub struct Mask {
    pub layer: ElementId,
    pub bounds: Rect,
}

impl Scene {
    /// `pixels` holds each layer in turn. A mask whose layer is not among them goes on the window.
    pub fn compose(
        layers: &[Layer],
        mut pixels: Vec<u8>,
        scale: f64,
        masks: &[Mask],
    ) -> Result<Self> {
        let malformed = || Error::internal("the probe's pixels do not match its layers");
        let mut parts = Vec::new();
        for layer in layers {
            let size =
                IntSize::from_wh(layer.pixel_width, layer.pixel_height).ok_or_else(malformed)?;
            let length = size.width() as usize * size.height() as usize * 4;
            if pixels.len() < length {
                return Err(malformed());
            }
            let rest = pixels.split_off(length);
            let mut bytes = std::mem::replace(&mut pixels, rest);
            if layer.bgra {
                bytes.as_chunks_mut().0.iter_mut().for_each(swap_red_and_blue);
            }
            let drawn = Pixmap::from_vec(bytes, size).ok_or_else(malformed)?;
            let mut image = Image { pixels: drawn, backdrop: None };
            if let Some(argb) = layer.backdrop {
                Backdrop::of_argb(argb).put_behind(&mut image);
            }
            parts.push(Self { image, bounds: layer.bounds, scale });
        }
        let bounds =
            layers.iter().map(|layer| layer.bounds).reduce(Rect::union).ok_or_else(malformed)?;
        for mask in masks {
            let index = layers.iter().position(|layer| layer.root == mask.layer).unwrap_or(0);
            parts[index].cover(mask.bounds);
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }

        let mut image =
            Image::blank((bounds.width * scale).ceil(), (bounds.height * scale).ceil())?;
        image.backdrop = parts[0].image.backdrop;
        for (index, part) in parts.iter().enumerate() {
            let x = ((part.bounds.x - bounds.x) * scale).round() as i32;
            let y = ((part.bounds.y - bounds.y) * scale).round() as i32;
            let blend_mode = if index == 0 { BlendMode::Source } else { BlendMode::SourceOver };
            image.draw(x, y, &part.image, blend_mode);
        }
        Ok(Self { image, bounds, scale })
    }

    /// Paints over an area, whichever layer shows there.
    pub fn cover(&mut self, bounds: Rect) {
        if let Some(area) = self.area_of(bounds) {
            self.fill(area, [64, 64, 64]);
        }
    }

    pub fn cropped(&self, bounds: Rect) -> Result<Self> {
        let nothing = || error!(ElementNotRenderable, "no part of the element is in view");
        let area = self.area_of(bounds).ok_or_else(nothing)?;
        let pixels = self.image.pixels.clone_rect(area).ok_or_else(nothing)?;
        let image = Image { pixels, backdrop: self.image.backdrop };
        let bounds = Rect {
            x: self.bounds.x + f64::from(area.x()) / self.scale,
            y: self.bounds.y + f64::from(area.y()) / self.scale,
            width: f64::from(area.width()) / self.scale,
            height: f64::from(area.height()) / self.scale,
        };
        Ok(Self { image, bounds, scale: self.scale })
    }

    /// Returns the pixels that `bounds` touches, if any.
    pub(crate) fn area_of(&self, bounds: Rect) -> Option<IntRect> {
        // Layout at a fractional scale leaves edges a rounding error past a whole pixel.
        const SLACK: f64 = 0.01;
        if bounds.is_empty() {
            return None;
        }
        let x = |x: f64| ((x - self.bounds.x) * self.scale).clamp(0.0, self.image.width().into());
        let y = |y: f64| ((y - self.bounds.y) * self.scale).clamp(0.0, self.image.height().into());
        IntRect::from_ltrb(
            (x(bounds.x) + SLACK).floor() as i32,
            (y(bounds.y) + SLACK).floor() as i32,
            (x(bounds.right()) - SLACK).ceil() as i32,
            (y(bounds.bottom()) - SLACK).ceil() as i32,
        )
    }

    pub(crate) fn fill(&mut self, area: IntRect, [red, green, blue]: [u8; 3]) {
        let mut paint = Paint { anti_alias: false, ..Default::default() };
        paint.set_color_rgba8(red, green, blue, u8::MAX);
        self.image.pixels.fill_rect(area.to_rect(), &paint, Transform::identity(), None);
    }
}

/// Arithmetic on the whole pixel lets the compiler use vector instructions.
fn swap_red_and_blue(pixel: &mut [u8; 4]) {
    let whole = u32::from_le_bytes(*pixel);
    *pixel = ((whole & 0xFF00_FF00) | (whole & 0x00FF_00FF).rotate_left(16)).to_le_bytes();
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
        Rect { x, y, width, height }
    }

    /// A red window of 10 by 10, and a blue popup that hangs over its left edge.
    fn scene(masks: &[Mask]) -> Scene {
        let layer = |root, bounds: Rect, bgra| Layer {
            root: ElementId(root),
            bounds,
            pixel_width: bounds.width as u32 * 2,
            pixel_height: bounds.height as u32 * 2,
            bgra,
            backdrop: None,
        };
        let layers = [
            layer(1, rect(0.0, 0.0, 10.0, 10.0), false),
            layer(2, rect(-2.0, 0.0, 4.0, 4.0), true),
        ];
        Scene::compose(&layers, [255, 0, 0, 255].repeat(400 + 64), 2.0, masks).unwrap()
    }

    fn color_at(scene: &Scene, x: f64, y: f64) -> Vec<u8> {
        scene.cropped(rect(x, y, 0.5, 0.5)).unwrap().image.pixels.data().to_vec()
    }

    #[test]
    fn a_popup_widens_the_image_and_lies_over_a_mask_below_it() {
        let scene = scene(&[Mask { layer: ElementId(1), bounds: rect(0.0, 0.0, 5.0, 5.0) }]);
        assert_eq!((scene.image.width(), scene.image.height()), (24, 20));
        assert_eq!(color_at(&scene, 1.0, 1.0), [0, 0, 255, 255]);
        assert_eq!(color_at(&scene, 3.0, 3.0), [64, 64, 64, 255]);
        assert_eq!(color_at(&scene, 6.0, 6.0), [255, 0, 0, 255]);
        assert_eq!(color_at(&scene, -1.0, 6.0), [0, 0, 0, 0]);
    }

    proptest! {
        #[test]
        fn a_mask_covers_all_that_a_crop_of_it_shows(x in 2.0..9.0, y in -5.0..9.0, width in 0.1..20.0, height in 5.1..20.0) {
            let bounds = rect(x, y, width, height);
            let crop = scene(&[Mask { layer: ElementId(1), bounds }]).cropped(bounds).unwrap();
            prop_assert!(crop.image.pixels.data().chunks(4).all(|pixel| pixel == [64, 64, 64, 255]));
        }
    }
}
