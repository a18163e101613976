//! Draws several images on one sheet, each under its caption.

use tiny_skia::{BlendMode, Color};
use xamine_base::Result;

use crate::{Image, text::TextPainter};

const GAP: u32 = 12;
const BACKGROUND: [u8; 3] = [52, 56, 64];
/// Wider images are scaled down before a model sees them.
const WIDEST: u32 = 1568;

pub struct Tile<'i> {
    pub caption: Vec<String>,
    /// The images are drawn one under the other.
    pub images: Vec<&'i Image>,
}

pub fn contact_sheet(tiles: &[Tile<'_>]) -> Result<Image> {
    let painter = TextPainter::new(15.0)?;
    let captions = tiles.iter().flat_map(|tile| &tile.caption).map(|line| painter.width(line));
    let images = tiles.iter().flat_map(|tile| &tile.images).map(|image| image.width());
    let width = GAP + captions.chain(images).max().unwrap_or(0);
    let largest = |measure: fn(&Tile<'_>) -> u32| tiles.iter().map(measure).max().unwrap_or(0);
    let caption_height = largest(|tile| tile.caption.len() as u32) * painter.height() + GAP / 2;
    let height = caption_height
        + largest(|tile| {
            tile.images.iter().map(|image| image.height() + GAP).sum::<u32>().max(GAP)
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
        let left = (GAP + index % columns * width) as i32;
        let mut top = GAP + index / columns * height;
        for (row, line) in (0..).zip(&tile.caption) {
            let top = top + row * painter.height();
            painter.draw(&mut sheet, (left, top as i32), line, BACKGROUND);
        }
        top += caption_height;
        for image in &tile.images {
            sheet.draw(left, top as i32, image, BlendMode::SourceOver);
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
