//! Matches `:near()`: the candidate that is closest to the right of an anchor, or below it.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use xamine_base::Result;
use xamine_protocol::{DetailsCall, Rect};

use super::LazyFacts;
use crate::Element;

/// Neighbours may overlap by this much, through borders and rounding.
const SLACK: f64 = 2.0;

/// Returns the nearest candidate of each anchor, in tree order. Candidates that are equally near are all returned.
pub(super) fn nearest<'t>(
    facts: &mut dyn LazyFacts,
    anchors: &[Element<'t>],
    candidates: &[Element<'t>],
) -> Result<Vec<Element<'t>>> {
    let visible = |elements: &[Element<'t>]| {
        elements.iter().copied().filter(|element| element.is_visible()).collect_vec()
    };
    let (anchors, candidates) = (visible(anchors), visible(candidates));
    if anchors.is_empty() || candidates.is_empty() {
        return Ok(Vec::new());
    }
    let elements = anchors.iter().chain(&candidates).map(|element| element.id()).unique().collect();
    let details = facts.details(DetailsCall { elements, geometry: true, ..Default::default() })?;
    let bounds: FxHashMap<_, _> =
        details.into_iter().filter_map(|own| Some((own.id, own.geometry?.bounds))).collect();
    let of_anchor = |anchor: &Element<'t>| {
        let window = anchor.window();
        let measured = candidates.iter().filter_map(|candidate| {
            let distance = distance(*bounds.get(&anchor.id())?, *bounds.get(&candidate.id())?)?;
            (candidate != anchor && candidate.window() == window).then_some((distance, *candidate))
        });
        measured.min_set_by_key(|(distance, _)| *distance)
    };
    let found = anchors.iter().flat_map(of_anchor).map(|(_, candidate)| candidate);
    Ok(found.sorted_by_key(|element| element.index()).dedup().collect())
}

/// Orders candidates: those on the anchor's line or in its column, and then the others, each by the gap.
/// A label often stretches under its field, so the gap is at least zero, and the start decides between equals.
fn distance(anchor: Rect, candidate: Rect) -> Option<(bool, u32, u32)> {
    let is_on_line = candidate.y < anchor.bottom() - SLACK && anchor.y < candidate.bottom() - SLACK;
    let is_in_column = candidate.x < anchor.right() - SLACK && anchor.x < candidate.right() - SLACK;
    let (across, down) = (candidate.x - anchor.right(), candidate.y - anchor.bottom());
    let is_aligned =
        (is_on_line && candidate.x > anchor.x + SLACK) || (is_in_column && down >= -SLACK);
    if !is_aligned && (across < -SLACK || down < -SLACK) {
        return None;
    }
    let gap = across.max(0.0).hypot(down.max(0.0));
    let between_starts = (candidate.x - anchor.x).hypot(candidate.y - anchor.y);
    Some((!is_aligned, gap.round() as u32, between_starts.round() as u32))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
        Rect { x, y, width, height }
    }

    #[test]
    fn a_field_beside_or_under_its_label_beats_one_of_the_next_row() {
        let label = rect(0.0, 40.0, 60.0, 20.0);
        let beside = distance(label, rect(200.0, 36.0, 100.0, 30.0));
        let next_row = distance(label, rect(70.0, 70.0, 100.0, 30.0));
        let under = distance(label, rect(0.0, 62.0, 100.0, 30.0));
        assert!(under < beside && beside < next_row && under.is_some());
        assert_eq!(distance(label, rect(0.0, 0.0, 100.0, 30.0)), None);
    }

    proptest! {
        #[test]
        fn nothing_above_or_to_the_left_is_near(x in -500.0..500.0, y in -500.0..500.0, size in 5.0..50.0) {
            let anchor = rect(0.0, 0.0, 40.0, 20.0);
            let candidate = rect(x, y, size, size);
            let is_behind = candidate.right() <= 0.0 || candidate.bottom() <= 0.0;
            prop_assert!(!is_behind || distance(anchor, candidate).is_none());
        }
    }
}
