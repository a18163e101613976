//! A point of an element that a drag goes to.

use xamine_base::prelude::*;
use xamine_protocol::{ElementId, Point, PointerPhase, PointerStep, Step};
use xamine_tree::{Action, Selector};

use crate::{
    action::{Aimed, Driver, Needs, gate},
    window::ScreenMap,
};

pub struct Place {
    pub aimed: Aimed,
    /// The point counts from the corner of the element's own window.
    pub point: Point,
}

impl Place {
    pub fn find(
        driver: &mut Driver,
        argument: &'static str,
        selector: &Selector,
        offset: Option<Point>,
    ) -> Result<Self> {
        let needs = Needs { uses_pointer: false, offset, ..Needs::to(Action::Click) };
        let aimed = locate(driver, argument, selector, needs)?;
        Ok(Self { point: aimed.point()?, aimed })
    }

    /// A drop indicator takes no input, and lies under whatever is being dragged. Only its bounds count.
    pub fn find_indicator(
        driver: &mut Driver,
        selector: &Selector,
        offset: Option<Point>,
    ) -> Result<Self> {
        let needs =
            Needs { enabled: false, uses_pointer: false, offset, ..Needs::to(Action::Hover) };
        let aimed = locate(driver, "to", selector, needs.anywhere())?;
        let (bounds, visible) = (aimed.geometry.bounds, aimed.geometry.visible_bounds);
        let point = match offset {
            Some(Point { x, y }) => Point { x: bounds.x + x, y: bounds.y + y },
            None if visible.is_empty() => aimed.point()?,
            None => visible.center(),
        };
        Ok(Self { point, aimed })
    }

    pub fn window(&self) -> ElementId {
        self.aimed.found.element().window().id()
    }

    pub fn on_screen(&self, driver: &mut Driver) -> Result<Point> {
        Ok(ScreenMap::of(&driver.app.window_info(self.window())?).to_screen(self.point))
    }

    /// Gives the point in the coordinates of any window.
    pub fn seen_from(&self, driver: &mut Driver, window: ElementId) -> Result<Point> {
        if window == self.window() {
            return Ok(self.point);
        }
        Ok(ScreenMap::of(&driver.app.window_info(window)?).to_window(self.on_screen(driver)?))
    }

    /// The release is sent to the source's window, so its own check would not see what it lands on.
    pub fn check_consent(&self, driver: &mut Driver) -> Result<()> {
        let (phase, point) = (PointerPhase::Up, Some(self.point));
        let release = Step::Pointer(PointerStep { phase, point, ..Default::default() });
        match gate::check(&mut driver.app, &self.aimed.found, &[release]) {
            // An indicator may go as soon as the pointer is over it.
            Err(error) if error.code == ErrorCode::StaleRef => Ok(()),
            checked => checked,
        }
    }
}

/// `--window` chooses the source. It chooses the destination too only if that window has a match.
fn locate(
    driver: &mut Driver,
    argument: &'static str,
    selector: &Selector,
    needs: Needs,
) -> Result<Aimed> {
    let chosen = driver.app.window;
    if chosen.is_some() && driver.app.resolve(selector).is_err() {
        driver.app.window = None;
    }
    let aimed = driver.locate(argument, selector, needs);
    driver.app.window = chosen;
    aimed.map_err(|error| match error.code {
        ErrorCode::InvalidArgument if needs.offset.is_some() => {
            error.hint("--to-at counts from the destination's top left corner")
        }
        _ => error,
    })
}
