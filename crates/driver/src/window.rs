//! A window's state, and how it stands in the way of input and pictures.

use xamine_base::prelude::*;
use xamine_protocol::{
    ElementId, FrameState, MethodName, Point, WindowFrame, WindowFrameCall, WindowInfo,
};

use crate::app::App;

/// A state in which a user cannot see or reach a window.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Obstacle {
    Hidden,
    Minimized,
    OffScreen,
}

impl Obstacle {
    pub fn of(frame: &WindowFrame) -> Option<Self> {
        let mut parts = frame.screens.iter().map(|screen| screen.intersection(frame.bounds));
        let is_placed = !frame.screens.is_empty() && !frame.bounds.is_empty();
        match frame.state {
            FrameState::Hidden => Some(Self::Hidden),
            FrameState::Minimized => Some(Self::Minimized),
            _ => (is_placed && parts.all(|part| part.is_empty())).then_some(Self::OffScreen),
        }
    }

    /// The `reason` of an error.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Hidden => "hidden",
            Self::Minimized => "minimized",
            Self::OffScreen => "offScreen",
        }
    }

    /// Completes "the window is".
    pub fn state(self) -> &'static str {
        match self {
            Self::OffScreen => "off the screen",
            other => other.reason(),
        }
    }

    pub fn remedy(self, window: ElementId) -> String {
        match self {
            Self::Hidden => {
                "only the app can show it, as through its tray icon or a menu".to_owned()
            }
            Self::Minimized => format!("xamine window restore --window {window}"),
            Self::OffScreen => format!("xamine window move 0,0 --window {window}"),
        }
    }

    /// `subject` is the start of the message, such as the window's name.
    pub fn error(self, code: ErrorCode, subject: &str, window: ElementId) -> Error {
        Error::new(code, format!("{subject} is {}", self.state()))
            .reason(self.reason())
            .hint(self.remedy(window))
    }
}

/// Converts between a window's own coordinates and the screen's, as the window stood when this was read.
#[derive(Debug, Clone, Copy)]
pub struct ScreenMap {
    origin: Point,
    scaling: f64,
}

impl ScreenMap {
    pub fn of(window: &WindowInfo) -> Self {
        // macOS counts the screen in the same units as a window.
        let scaling = if cfg!(target_os = "macos") { 1.0 } else { window.scaling };
        Self { origin: window.client_origin, scaling }
    }

    pub fn to_screen(self, Point { x, y }: Point) -> Point {
        Point { x: self.origin.x + x * self.scaling, y: self.origin.y + y * self.scaling }
    }

    pub fn to_window(self, Point { x, y }: Point) -> Point {
        Point { x: (x - self.origin.x) / self.scaling, y: (y - self.origin.y) / self.scaling }
    }
}

impl App {
    pub fn frame_of(&mut self, window: ElementId) -> Result<WindowFrame> {
        self.call(WindowFrameCall { window })
    }

    /// An older probe reports no obstacle.
    pub fn window_obstacle(&mut self, window: ElementId) -> Result<Option<Obstacle>> {
        if !self.can(MethodName::WindowFrame) {
            return Ok(None);
        }
        Ok(Obstacle::of(&self.frame_of(window)?))
    }

    /// A window that is off the screen can still be drawn.
    pub fn require_drawable(&mut self, window: ElementId) -> Result<()> {
        let obstacle = self.window_obstacle(window)?;
        self.refuse_picture(window, obstacle.filter(|own| *own != Obstacle::OffScreen))
    }

    pub fn require_on_screen(&mut self, window: ElementId) -> Result<()> {
        let obstacle = self.window_obstacle(window)?;
        self.refuse_picture(window, obstacle)
    }

    fn refuse_picture(&mut self, window: ElementId, obstacle: Option<Obstacle>) -> Result<()> {
        let Some(obstacle) = obstacle else { return Ok(()) };
        let name = self.element(window)?.brief();
        Err(obstacle.error(ErrorCode::ElementNotRenderable, &name, window))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use xamine_protocol::Rect;

    use super::*;

    proptest! {
        #[test]
        fn a_window_is_off_the_screen_only_if_no_screen_shows_a_part(x in -3000..6000i32, y in -2000..2000i32) {
            let screen = |x| Rect { x, y: 0.0, width: 1920.0, height: 1080.0 };
            let bounds = Rect { x: x.into(), y: y.into(), width: 400.0, height: 300.0 };
            let frame = WindowFrame { bounds, screens: vec![screen(0.0), screen(1920.0)], ..Default::default() };
            let is_seen = (-399..3840).contains(&x) && (-299..1080).contains(&y);
            prop_assert_eq!(Obstacle::of(&frame), (!is_seen).then_some(Obstacle::OffScreen));
        }

        #[test]
        fn a_point_comes_back_from_the_screen(x in -9e3..9e3f64, y in -9e3..9e3f64, scaling in 0.5..4.0f64) {
            let map = ScreenMap { origin: Point { x: -70.0, y: 31.0 }, scaling };
            let back = map.to_window(map.to_screen(Point { x, y }));
            prop_assert!((back.x - x).abs() + (back.y - y).abs() < 1e-6);
        }
    }
}
