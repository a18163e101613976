//! Guesses, from pixels alone, what kind of change each part of a difference is.

use itertools::{Itertools, iproduct};
use serde::Serialize;
use xamine_protocol::Rect;

use self::FindingKind::*;
use crate::{
    Difference, Raster,
    diff::CHANGED,
    raster::{Area, Pixel, by_frequency, distance},
};

/// Changes that are about this near to each other are one region.
const CELL: u32 = 6;
/// This much background around a shape separates it from others. A space between words is less.
const MARGIN: u32 = 8;
/// A channel must differ from the background's by more than this to be content.
const FAINT: u8 = 6;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangedRegion {
    pub bounds: Rect,
    pub changed_pixels: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    CenterMismatch,
    EdgeMismatch,
    PaddingDifference,
    BorderOrSeamDifference,
    WrappingDifference,
    /// The shape stays in place, with other colours or content.
    ContentDifference,
}

xamine_base::display_as_json!(FindingKind);

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub message: String,
    pub confidence: f64,
    pub provenance: &'static str,
    pub bounds: Rect,
}

impl Difference {
    /// Groups the changed pixels into regions, with the largest first.
    pub fn regions(&self) -> Vec<ChangedRegion> {
        let columns = self.width.div_ceil(CELL) as usize;
        let mut cells: Vec<Option<(Area, u64)>> =
            vec![None; columns * self.height.div_ceil(CELL) as usize];
        let join = |one: (Area, u64), other: (Area, u64)| (one.0.union(other.0), one.1 + other.1);
        for (index, _) in self.marks.iter().enumerate().filter(|(_, mark)| **mark == CHANGED) {
            let (x, y) = (index as u32 % self.width, index as u32 / self.width);
            let cell = &mut cells[(y / CELL) as usize * columns + (x / CELL) as usize];
            let pixel = (Area::pixel(x, y), 1);
            *cell = Some(cell.map_or(pixel, |own| join(own, pixel)));
        }
        let mut regions = Vec::new();
        for start in 0..cells.len() {
            let (mut pending, mut whole) = (vec![start], None);
            while let Some(index) = pending.pop() {
                let Some(cell) = cells.get_mut(index).and_then(Option::take) else { continue };
                whole = Some(whole.map_or(cell, |whole| join(whole, cell)));
                let (column, row) = (index % columns, index / columns);
                for row in row.saturating_sub(1)..=row + 1 {
                    let beside = column.saturating_sub(1)..columns.min(column + 2);
                    pending.extend(beside.map(|column| row * columns + column));
                }
            }
            if let Some((area, changed_pixels)) = whole {
                regions.push(ChangedRegion { bounds: area.into(), changed_pixels });
            }
        }
        regions.sort_by_key(|region| std::cmp::Reverse(region.changed_pixels));
        regions
    }
}

/// Makes at most one finding for each region. The regions of one shape share a finding.
pub fn findings(first: &Raster, second: &Raster, regions: &[ChangedRegion]) -> Vec<Finding> {
    let mut all: Vec<Finding> = Vec::new();
    let pair = Pair { images: [first, second], whole: first.area().within(second.area()) };
    for area in regions.iter().map(|region| Area::of(region.bounds)) {
        if !all.iter().any(|known| area.within(Area::of(known.bounds)) == area) {
            all.push(pair.classify(area));
        }
    }
    all
}

struct Pair<'r> {
    images: [&'r Raster; 2],
    /// The area that both images have.
    whole: Area,
}

impl Pair<'_> {
    fn classify(&self, changed: Area) -> Finding {
        if changed.within(self.whole) != changed {
            let [was, now] = self.images.map(|image| format!("{}x{}", image.width, image.height));
            return finding(
                EdgeMismatch,
                1.0,
                changed,
                format!("the image is {now}, and was {was}"),
            );
        }
        // A narrow margin separates a box from its neighbours, and a wide one keeps a text together.
        let shapes = [1, MARGIN].map(|margin| self.shape_around(changed, margin));
        let [narrow, wide] = shapes.map(|shape| self.motion_of(shape?, changed));
        let moved_whole =
            |found: &Finding| matches!(found.kind, CenterMismatch | PaddingDifference);
        let extents = shapes[0].map(|(area, background)| self.contents_of(area, background));
        if let Some(found) = narrow.clone().filter(moved_whole).or(wide).or(narrow) {
            return found;
        }
        let (kind, confidence, message) = match extents {
            _ if self.is_outline(changed) => {
                (BorderOrSeamDifference, 0.8, "a thin line or outline differs")
            }
            Some([None, Some(_)]) => (ContentDifference, 0.8, "something appeared"),
            Some([Some(_), None]) => (ContentDifference, 0.8, "something went"),
            _ => (ContentDifference, 0.5, "its colours or content differ"),
        };
        finding(kind, confidence, changed, message.to_owned())
    }

    /// Says how a shape moved. Returns `None` when it has the same outline in both images.
    fn motion_of(&self, (area, background): (Area, Pixel), changed: Area) -> Option<Finding> {
        let [Some(old), Some(new)] = self.contents_of(area, background) else { return None };
        let [old_lines, new_lines] = self.images.map(|image| lines_in(image, area, background));
        let moved = |old: u32, new: u32| i64::from(new) - i64::from(old);
        let (left, top) = (moved(old.left, new.left), moved(old.top, new.top));
        let (right, bottom) = (moved(old.right, new.right), moved(old.bottom, new.bottom));
        let (kind, confidence, message) = if old_lines != new_lines
            && old_lines.min(new_lines) > 0
            && bottom != top
        {
            (WrappingDifference, 0.7, format!("it has {new_lines} lines, and had {old_lines}"))
        } else if old == new {
            return None;
        } else if (left, top) == (right, bottom) && left != top {
            (CenterMismatch, 0.9, format!("it moved {}", shift(left, top)))
        } else if (left, top) == (right, bottom) {
            (
                PaddingDifference,
                0.7,
                format!("it moved {}, as when the space around it changes", shift(left, top)),
            )
        } else if (left, top) == (-right, -bottom) {
            (
                PaddingDifference,
                0.8,
                format!(
                    "the space around it changed by {left} px at the sides and {top} px above and below"
                ),
            )
        } else {
            let edges = [
                ("left", shift(left, 0)),
                ("top", shift(0, top)),
                ("right", shift(right, 0)),
                ("bottom", shift(0, bottom)),
            ];
            let mut moved = edges
                .iter()
                .filter(|(_, how)| !how.is_empty())
                .map(|(edge, how)| format!("its {edge} edge moved {how}"));
            (EdgeMismatch, 0.75, moved.join(", "))
        };
        Some(finding(kind, confidence, old.union(new).union(changed), message))
    }

    /// Finds the smallest area around the change that is surrounded by one colour in both images.
    /// Returns it with that background colour.
    fn shape_around(&self, changed: Area, margin: u32) -> Option<(Area, Pixel)> {
        let near = self
            .sides(changed, 2)
            .into_iter()
            .flat_map(|side| self.images.into_iter().flat_map(move |image| image.inside(side)));
        let shapes = by_frequency(near).into_iter().take(3).filter_map(|background| {
            let mut area = changed;
            // A colour that ends before the shape does is not its background.
            for _ in 0..2000 {
                let parts = self
                    .sides(area, margin)
                    .into_iter()
                    .flat_map(|side| self.contents_of(side, background));
                match parts.flatten().reduce(Area::union) {
                    Some(more) => area = area.union(more),
                    None if area == self.whole => return None,
                    None => return Some((area, background)),
                }
            }
            None
        });
        shapes.min_by_key(|(area, _)| area.pixels())
    }

    fn contents_of(&self, area: Area, background: Pixel) -> [Option<Area>; 2] {
        self.images.map(|image| content_of(image, area, background))
    }

    fn sides(&self, area: Area, by: u32) -> [Area; 4] {
        let outer = Area {
            left: area.left.saturating_sub(by),
            top: area.top.saturating_sub(by),
            right: area.right + by,
            bottom: area.bottom + by,
        };
        [
            Area { bottom: area.top, ..outer },
            Area { top: area.bottom, ..outer },
            Area { right: area.left, ..outer },
            Area { left: area.right, ..outer },
        ]
        .map(|side| side.within(self.whole))
    }

    /// Whether nothing differs further than a few pixels from the area's edges.
    fn is_outline(&self, area: Area) -> bool {
        const THIN: u32 = 3;
        let (longer, shorter) = (area.width().max(area.height()), area.width().min(area.height()));
        let [first, second] = self.images;
        // The inset is wider than the line, to allow for round corners.
        let inner = || Area {
            left: area.left + 2 * THIN,
            top: area.top + 2 * THIN,
            right: area.right - 2 * THIN,
            bottom: area.bottom - 2 * THIN,
        };
        longer >= 4 * THIN
            && (shorter <= THIN
                || (shorter > 5 * THIN && first.inside(inner()).eq(second.inside(inner()))))
    }
}

fn finding(kind: FindingKind, confidence: f64, area: Area, message: String) -> Finding {
    let provenance = match kind {
        BorderOrSeamDifference => "edge_band_heuristic",
        WrappingDifference => "line_band_heuristic",
        _ => "content_bounds_heuristic",
    };
    Finding { kind, message, confidence, provenance, bounds: area.into() }
}

fn content_of(image: &Raster, area: Area, background: Pixel) -> Option<Area> {
    let places = iproduct!(area.top..area.bottom, area.left..area.right);
    places
        .zip(image.inside(area))
        .filter(|(_, pixel)| distance(*pixel, background) > FAINT)
        .map(|((y, x), _)| Area::pixel(x, y))
        .reduce(Area::union)
}

/// Counts the runs of rows with content that are high enough to be text, and not its accents.
fn lines_in(image: &Raster, area: Area, background: Pixel) -> usize {
    let rows: Vec<_> = (area.top..area.bottom)
        .map(|y| content_of(image, Area { top: y, bottom: y + 1, ..area }, background).is_some())
        .collect();
    rows.split(|has_content| !has_content).filter(|run| run.len() >= 5).count()
}

fn shift(x: i64, y: i64) -> String {
    let parts = [(x, "right", "left"), (y, "down", "up")].into_iter().filter(|(by, ..)| *by != 0);
    parts
        .map(|(by, more, less)| format!("{} px {}", by.abs(), if by > 0 { more } else { less }))
        .join(" and ")
}
