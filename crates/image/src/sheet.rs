//! Draws several images on one sheet, each under its caption.

use tiny_skia::{Color, PixmapPaint, Transform};
use xamine_base::Result;

use crate::{Image, text::TextPainter};

const GAP: u32 = 12;
const BACKGROUND: [u8; 3] = [52, 56, 64];
/// Wider images are scaled down before a model sees them.
const WIDEST: u32 = 1568;

#[derive(Debug, Clone)]
pub struct Tile<'i> {
    pub caption: Vec<String>,
    /// The images are drawn one under the other.
    pub images: Vec<&'i Image>,
}

pub fn contact_sheet(tiles: &[Tile<'_>]) -> Result<Image> {
    let painter = TextPainter::new(15.0)?;
    let largest = |measure: &dyn Fn(&Tile<'_>) -> Option<u32>| {
        tiles.iter().filter_map(measure).max().unwrap_or(0)
    };
    let caption_height =
        largest(&|tile| Some(tile.caption.len() as u32)) * painter.height() + GAP / 2;
    let width = GAP
        + largest(&|tile| {
            tile.images
                .iter()
                .map(|image| image.width())
                .chain(tile.caption.iter().map(|line| painter.width(line)))
                .max()
        });
    let height = caption_height
        + largest(&|tile| {
            Some(tile.images.iter().map(|image| image.height() + GAP).sum::<u32>().max(GAP))
        });
    let count = (tiles.len() as u32).max(1);
    let rows = count.div_ceil(((WIDEST - GAP) / width).max(1));
    let columns = count.div_ceil(rows);

    let mut sheet = Image::blank(
        f64::from(GAP + columns * width),
        f64::from(GAP) + f64::from(rows) * f64::from(height),
    )?;
    sheet.pixels.fill(Color::from_rgba8(BACKGROUND[0], BACKGROUND[1], BACKGROUND[2], u8::MAX));
    for (index, tile) in (0..).zip(tiles) {
        let (left, top) = ((GAP + index % columns * width) as i32, GAP + index / columns * height);
        for (row, line) in (0..).zip(&tile.caption) {
            painter.draw(
                &mut sheet,
                (left, (top + row * painter.height()) as i32),
                line,
                BACKGROUND,
            );
        }
        let mut top = top + caption_height;
        for image in &tile.images {
            sheet.pixels.draw_pixmap(
                left,
                top as i32,
                image.pixels.as_ref(),
                &PixmapPaint::default(),
                Transform::identity(),
                None,
            );
            top += image.height() + GAP;
        }
    }
    Ok(sheet)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]

        #[test]
        fn every_pixel_of_every_image_is_on_the_sheet(sizes in prop::collection::vec((1u32..700, 1u32..6), 1..6)) {
            let images: Vec<_> = sizes.iter().map(|(width, height)| {
                let mut image = Image::blank((*width).into(), (*height).into()).unwrap();
                image.pixels.fill(Color::from_rgba8(255, 0, 0, 255));
                image
            }).collect();
            let tiles: Vec<_> = images.iter().map(|image| Tile { caption: vec!["hover".into()], images: vec![image, image] }).collect();
            let sheet = contact_sheet(&tiles).unwrap();
            let red = sheet.pixels.data().chunks(4).filter(|pixel| *pixel == [255, 0, 0, 255]).count();
            prop_assert_eq!(red as u32, sizes.iter().map(|(width, height)| 2 * width * height).sum::<u32>());
            prop_assert!(sheet.width() <= WIDEST);
        }
    }
}
