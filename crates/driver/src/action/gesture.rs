//! A pointer that goes down, travels and comes up.

use std::time::{Duration, Instant};

use strum::{Display, VariantArray};
use xamine_protocol::{
    Geometry, Modifiers, Point, PointerButton, PointerPhase, PointerStep, Rect, Step, tenths,
};
use xamine_tree::Selector;

use super::{
    aim::Needs,
    driver::{ActionResult, Driver},
    report::Gesture,
    strategy::Strategy,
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

    fn step(&self, phase: PointerPhase, point: Point) -> Step {
        Step::Pointer(PointerStep {
            phase,
            point: Some(point),
            button: self.button,
            modifiers: self.modifiers,
            stays_down: false,
        })
    }

    /// If it ends early, the probe lets go of the button as the input lock is released.
    pub fn perform(
        &self,
        driver: &mut Driver,
        source: &Selector,
        needs: Needs,
        end: impl Fn(Point) -> Point,
    ) -> ActionResult<Gesture> {
        let is_burst = driver.options.strategy == Some(Strategy::Native);
        let (mut ends, mut started) = ([Point::default(); 2], Instant::now());
        let aimed = driver.perform(source, needs, |aimed| {
            let start = if needs.offset.is_some() { aimed.point()? } else { aimed.own_point()? };
            (ends, started) = ([start, end(start)], Instant::now());
            let mut steps = vec![self.step(PointerPhase::Down, start)];
            if is_burst {
                for point in self.path(ends) {
                    steps.push(self.step(PointerPhase::Move, point));
                }
                steps.push(self.step(PointerPhase::Up, ends[1]));
            }
            Ok(steps)
        })?;
        let path = self.path(ends);
        if !is_burst {
            // The source itself may be moved away, or be replaced, as it is dragged.
            let window = driver.app.element(aimed.found.element().window().id())?;
            started = Instant::now();
            for (number, point) in (1..).zip(&path) {
                let due =
                    Duration::from_millis(self.duration_ms.into()) * number / path.len() as u32;
                driver.app.progress().sleep(due.saturating_sub(started.elapsed()))?;
                driver.post(&window, vec![self.step(PointerPhase::Move, *point)])?;
            }
            driver.post(&window, vec![self.step(PointerPhase::Up, ends[1])])?;
        }
        let effective_ms = started.elapsed().as_millis();
        driver.settle(&aimed.found)?;
        let Geometry { bounds, visible_bounds, .. } = aimed.geometry;
        Ok(Gesture {
            path: [ends[0]]
                .into_iter()
                .chain(path)
                .map(|point| Point { x: tenths(point.x), y: tenths(point.y) })
                .collect(),
            provenance: "pointer",
            source_bounds: bounds,
            clipped: visible_bounds.to_string() != bounds.to_string(),
            requested_ms: self.duration_ms,
            effective_ms,
            ..Default::default()
        })
    }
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
    }
}
