//! A pointer that goes down, travels and comes up.

mod drop;
mod place;
mod travel;

use strum::{Display, VariantArray};
use xamine_protocol::{
    ElementId, Modifiers, Point, PointerButton, PointerPhase, PointerStep, Rect,
};
use xamine_tree::Selector;

use self::{place::Place, travel::Travel};
use super::{
    aim::Needs,
    driver::{ActionResult, Driver},
    report::Gesture,
    strategy::{Strategy, lacking},
};

const FRAME_MS: u32 = 16;
/// How far inside an edge a gesture starts and ends.
const INSET: f64 = 6.0;

#[derive(Debug, Clone, Copy, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
    Start,
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Motion {
    Linear,
    EaseIn,
    EaseOut,
    EaseInOut,
}

pub struct Stroke {
    pub button: PointerButton,
    pub modifiers: Modifiers,
    pub duration_ms: u32,
    pub motion: Motion,
}

impl Direction {
    /// Whether it goes along x, and whether towards the larger coordinates.
    pub fn in_area(self, area: Rect) -> (bool, bool) {
        let is_across = match self {
            Self::Start | Self::End => area.width >= area.height,
            _ => matches!(self, Self::Left | Self::Right),
        };
        (is_across, matches!(self, Self::Right | Self::Down | Self::End))
    }

    /// Returns a start just inside the opposite edge, and an end that at 100 percent is just inside the other edge.
    pub fn span(self, area: Rect, percent: f64) -> [Point; 2] {
        let (is_across, is_forward) = self.in_area(area);
        let length = if is_across { area.width } else { area.height };
        let reach = (length / 2.0 - INSET.min(length / 4.0)) * if is_forward { 1.0 } else { -1.0 };
        let Point { x, y } = area.center();
        [-reach, reach * (percent / 50.0 - 1.0)].map(|along| {
            if is_across { Point { x: x + along, y } } else { Point { x, y: y + along } }
        })
    }
}

impl Motion {
    fn progress(self, time: f64) -> f64 {
        match self {
            Self::Linear => time,
            Self::EaseIn => time * time,
            Self::EaseOut => time * (2.0 - time),
            Self::EaseInOut => time * time * (3.0 - 2.0 * time),
        }
    }
}

impl Stroke {
    /// The points after the first, at even times.
    fn path(&self, [from, to]: [Point; 2]) -> Vec<Point> {
        let count = if from == to { 1 } else { (self.duration_ms / FRAME_MS).clamp(4, 60) };
        let progress =
            (1..=count).map(|step| self.motion.progress(f64::from(step) / f64::from(count)));
        progress
            .map(|part| Point {
                x: from.x * (1.0 - part) + to.x * part,
                y: from.y * (1.0 - part) + to.y * part,
            })
            .collect()
    }

    fn step(&self, phase: PointerPhase, point: Point) -> PointerStep {
        let (button, modifiers) = (self.button, self.modifiers);
        PointerStep { phase, point: Some(point), button, modifiers, ..Default::default() }
    }

    /// If it ends early, the probe lets go of the button as the input lock is released.
    pub fn perform(
        &self,
        driver: &mut Driver,
        source: &Selector,
        needs: Needs,
        end: impl Fn(Point) -> Point,
    ) -> ActionResult<Gesture> {
        let mut travel = Travel::begin(self, driver, source, needs, &end)?;
        travel.go(driver, end(travel.start()), None)?;
        let gesture = travel.release(driver)?;
        driver.judge_drop(None)?;
        Ok(gesture)
    }

    /// Drags from an element in `window` to a destination in any window, at a point from its top left corner.
    ///
    /// With `via`, the pointer goes there first, and the destination is looked for only then.
    pub fn perform_to(
        &self,
        driver: &mut Driver,
        (source, needs): (&Selector, Needs),
        window: ElementId,
        (to, to_at): (&Selector, Option<Point>),
        via: Option<&Selector>,
    ) -> ActionResult<Gesture> {
        if via.is_some() && driver.options.strategy == Some(Strategy::Native) {
            return Err(lacking("native input cannot stop on the way").into());
        }
        let mut place = match via {
            Some(via) => Place::find(driver, "via", via, None)?,
            None => Place::find(driver, "to", to, to_at)?,
        };
        let end = place.seen_from(driver, window)?;
        let mut travel = Travel::begin(self, driver, source, needs, &|_| end)?;
        travel.go(driver, end, Some(&place))?;
        if via.is_some() {
            travel.rest(driver)?;
            place = match Place::find_indicator(driver, to, to_at) {
                Ok(place) => place,
                Err(error) => return Err(travel.give_up(driver, error).into()),
            };
            let end = travel.point_of(driver, &place)?;
            travel.go(driver, end, Some(&place))?;
        }
        // A linear stroke is still moving when it lets go.
        if self.motion != Motion::Linear || via.is_some() {
            travel.rest(driver)?;
        }
        let indicators = driver.indicators_for_moved_window()?;
        place.check_consent(driver)?;
        let gesture = travel.release(driver)?;
        driver.judge_drop(Some(&place.aimed.found))?;
        driver.judge_docking(&place.aimed.found, indicators)?;
        Ok(Gesture { destination_bounds: Some(place.aimed.geometry.bounds), ..gesture })
    }
}

/// Lists the points just after the start. An app begins a drag only once the pointer has gone a few pixels, and
/// only if it is still over the source then.
fn first_moves(start: Point, from: Point, to: Point) -> Vec<Point> {
    let distance = |point: Point| (point.x - start.x).hypot(point.y - start.y);
    let whole = distance(to);
    let between =
        [2.0, 5.0, 8.0, 12.0].into_iter().filter(|own| distance(from) < *own && *own < whole);
    between
        .map(|own| Point {
            x: start.x + (to.x - start.x) * own / whole,
            y: start.y + (to.y - start.y) * own / whole,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_stroke_stays_inside_its_target_and_never_turns_back(
            width in 1.0..900.0, height in 1.0..900.0, percent in 1.0..=100.0, duration_ms in 50..5000u32,
            direction in prop::sample::select(Direction::VARIANTS), motion in prop::sample::select(Motion::VARIANTS),
        ) {
            let area = Rect { x: 7.0, y: -3.0, width, height };
            let ends = direction.span(area, percent);
            let path = Stroke { button: PointerButton::Left, modifiers: Modifiers::default(), duration_ms, motion }.path(ends);
            let way = if direction.in_area(area).1 { 1.0 } else { -1.0 };
            prop_assert!(area.contains(ends[0]) && path.iter().all(|point| area.contains(*point)));
            prop_assert!(path.is_sorted_by(|a, b| (b.x + b.y - a.x - a.y) * way > -1e-9));
            prop_assert_eq!(path.last(), Some(&ends[1]));
        }

        #[test]
        fn no_move_jumps_over_the_start_of_a_drag(x in -2000.0..2000.0, y in 20.0..2000.0, duration_ms in 50..5000u32) {
            let start = Point::default();
            let stroke = Stroke { button: PointerButton::Left, modifiers: Modifiers::default(), duration_ms, motion: Motion::EaseInOut };
            let mut sent = vec![start];
            for point in stroke.path([start, Point { x, y }]) {
                sent.extend(first_moves(start, sent[sent.len() - 1], point));
                sent.push(point);
            }
            let distances: Vec<_> = sent.iter().map(|point| point.x.hypot(point.y)).collect();
            prop_assert!(distances.is_sorted_by(|a, b| b - a > -1e-9 && (*a > 11.9 || b - a < 4.01)));
        }
    }
}
