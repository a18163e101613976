//! A stroke from its press to its release.

use xamine_base::prelude::*;
use xamine_protocol::{ElementId, Geometry, Point, PointerPhase, PointerStep, Step, tenths};
use xamine_tree::Selector;

use super::{Stroke, first_moves, place::Place};
use crate::{
    action::{ActionResult, Aimed, Driver, Gesture, Needs, Stop, Strategy},
    target::Found,
    window::ScreenMap,
};

/// Its points count from where the source's window was at the press, since the drag may move or close that window.
pub struct Travel<'s> {
    stroke: &'s Stroke,
    source: Aimed,
    /// It is absent for native input, which sends the whole stroke at once.
    carrier: Option<Carrier>,
    path: Vec<Point>,
    started: Instant,
}

struct Carrier {
    /// The window that the steps are sent to. The source itself may be moved away, or be replaced.
    window: Found,
    map: ScreenMap,
    /// The destination's window.
    over: Option<ElementId>,
}

impl<'s> Travel<'s> {
    pub fn begin(
        stroke: &'s Stroke,
        driver: &mut Driver,
        source: &Selector,
        needs: Needs,
        end: &dyn Fn(Point) -> Point,
    ) -> ActionResult<Self> {
        let is_burst = driver.options.strategy == Some(Strategy::Native);
        let (mut start, mut started) = (Point::default(), Instant::now());
        let source = driver.perform(source, needs, |aimed| {
            start = if needs.offset.is_some() { aimed.point()? } else { aimed.own_point()? };
            started = Instant::now();
            let mut steps = vec![stroke.step(PointerPhase::Down, start)];
            if is_burst {
                let path = stroke.path([start, end(start)]);
                steps.extend(path.into_iter().map(|point| stroke.step(PointerPhase::Move, point)));
                steps.push(stroke.step(PointerPhase::Up, end(start)));
            }
            Ok(steps.into_iter().map(Step::Pointer).collect())
        })?;
        let mut carrier = None;
        if !is_burst {
            let window = driver.app.element(source.found.element().window().id())?;
            let map = ScreenMap::of(&driver.app.window_info(window.id())?);
            (carrier, started) = (Some(Carrier { window, map, over: None }), Instant::now());
        }
        Ok(Self { stroke, source, carrier, path: vec![start], started })
    }

    pub fn start(&self) -> Point {
        self.path[0]
    }

    pub fn point_of(&self, driver: &mut Driver, place: &Place) -> Result<Point> {
        match &self.carrier {
            Some(carrier) => Ok(carrier.map.to_window(place.on_screen(driver)?)),
            None => Ok(place.point),
        }
    }

    /// Moves the pointer, taking the stroke's whole duration.
    pub fn go(&mut self, driver: &mut Driver, end: Point, place: Option<&Place>) -> ActionResult {
        let (leg, started) = (self.stroke.path([self.position(), end]), Instant::now());
        let Some(carrier) = &mut self.carrier else {
            self.path.extend(leg);
            return Ok(());
        };
        carrier.over = place.map(Place::window);
        let duration = Duration::from_millis(self.stroke.duration_ms.into());
        for (number, &point) in (1..).zip(&leg) {
            let due = duration * number / leg.len() as u32;
            driver.app.progress().sleep(due.saturating_sub(started.elapsed()))?;
            if self.path.len() <= leg.len() {
                for early in first_moves(self.start(), self.position(), point) {
                    self.post(driver, PointerPhase::Move, early)?;
                }
            }
            self.post(driver, PointerPhase::Move, point)?;
            self.path.push(point);
        }
        Ok(())
    }

    /// Lets the app draw its answer to the pointer's place, and then see the pointer over that.
    pub fn rest(&mut self, driver: &mut Driver) -> ActionResult {
        if self.carrier.is_some() {
            driver.settle(&self.source.found)?;
            self.post(driver, PointerPhase::Move, self.position())?;
            driver.settle(&self.source.found)?;
        }
        Ok(())
    }

    pub fn release(mut self, driver: &mut Driver) -> ActionResult<Gesture> {
        self.post(driver, PointerPhase::Up, self.position())?;
        let effective_ms = self.started.elapsed().as_millis();
        driver.settle(&self.source.found)?;
        let Geometry { bounds, visible_bounds, .. } = self.source.geometry;
        let rounded = |point: &Point| Point { x: tenths(point.x), y: tenths(point.y) };
        Ok(Gesture {
            path: self.path.iter().map(rounded).collect(),
            provenance: "pointer",
            source_bounds: bounds,
            clipped: visible_bounds.to_string() != bounds.to_string(),
            requested_ms: self.stroke.duration_ms,
            effective_ms,
            ..Default::default()
        })
    }

    /// Cancels the drag because its destination did not show, and adds to the error what did.
    pub fn give_up(mut self, driver: &mut Driver, error: Error) -> Error {
        driver.app.reset_deadline();
        let shown = driver.indicators().unwrap_or_default();
        // If this fails, the probe cancels the drag as the input lock is released.
        if self.post(driver, PointerPhase::Cancel, self.position()).is_ok() {
            _ = driver.settle(&self.source.found);
        }
        let error = error.lines(["the drag was cancelled".to_owned()]);
        match shown {
            Some(names) => error.hint(format!("during the drag the app showed {names}")),
            None => error,
        }
    }

    fn position(&self) -> Point {
        self.path[self.path.len() - 1]
    }

    fn post(&mut self, driver: &mut Driver, phase: PointerPhase, point: Point) -> ActionResult {
        let Some(carrier) = &mut self.carrier else { return Ok(()) };
        let step = Step::Pointer(PointerStep {
            screen_point: Some(carrier.map.to_screen(point)),
            over: carrier.over,
            ..self.stroke.step(phase, point)
        });
        match driver.post(&carrier.window, vec![step.clone()]) {
            // A window closes when its last pane is dragged out.
            Err(Stop::Failed(error)) if error.code == ErrorCode::StaleRef => {
                driver.app.window = None;
                let other = driver.app.front_window()?.id;
                carrier.window = driver.app.element(other)?;
                driver.post(&carrier.window, vec![step])
            }
            posted => posted,
        }
    }
}
