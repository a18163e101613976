//! The real screen, pointer and keyboard. Input goes only where the app's own window is.

use xamine_base::{Error, ErrorCode, Result};
use xamine_protocol::PointerButton;

use crate::{Process, Run, os};

/// A place on the screen, in physical pixels.
pub type Pixel = (i32, i32);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScreenArea {
    pub corner: Pixel,
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum DeviceEvent {
    Move(Pixel),
    Button {
        button: PointerButton,
        is_down: bool,
    },
    /// One notch, right and down.
    Wheel(Pixel),
    /// A name of the frameworks' `Key` enum.
    Key {
        name: String,
        is_down: bool,
    },
}

pub struct ScreenPicture {
    /// The part of the asked area that is on the screen.
    pub area: ScreenArea,
    /// Blue, green, red and an opaque alpha.
    pub pixels: Vec<u8>,
    /// Where other programs' windows are over the app's.
    pub covered: Vec<ScreenArea>,
}

/// The pointer goes back to where it was when this is dropped.
pub struct Desktop {
    screen: os::Screen,
    home: Option<Pixel>,
}

pub(crate) fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::UnsupportedAction,
        format!("the real screen and input cannot be used: {cause}"),
    )
    .hint("leave out --strategy native and --screen")
}

impl Desktop {
    pub fn of(run: &Run) -> Result<Self> {
        let app = run
            .process()
            .and_then(|app| Process::find(app.pid))
            .ok_or_else(|| unavailable("the app has ended"))?;
        Ok(Self { screen: os::Screen::of(&app, run)?, home: None })
    }

    /// Sends all the events at once, so that a kill cannot leave a button down. Keys go to the window at `window`.
    pub fn send(&mut self, window: Pixel, events: &[DeviceEvent]) -> Result<()> {
        let first_place = events
            .iter()
            .find_map(|event| if let DeviceEvent::Move(at) = event { Some(*at) } else { None });
        let at = first_place.unwrap_or(window);
        if !self.screen.is_apps(at)? {
            return Err(Error::new(
                ErrorCode::NotActionable,
                "on the real screen, the app's window is not on top there",
            )
            .reason("covered")
            .hint("bring it to the front, or leave out --strategy native"));
        }
        self.home = self.home.or(self.screen.pointer().ok());
        self.screen.send(at, events)
    }

    /// For a hover, which lasts only while the pointer is there.
    pub fn leave_pointer(&mut self) {
        self.home = None;
    }

    pub fn capture(&self, area: ScreenArea) -> Result<ScreenPicture> {
        let area = area.within(self.screen.bounds()).ok_or_else(|| {
            Error::new(ErrorCode::ElementNotRenderable, "the window is off the screen")
        })?;
        // A window can come or go while the pixels are read.
        let mut covered = self.screen.foreign_windows(area)?;
        let mut pixels = self.screen.pixels(area)?;
        covered.extend(self.screen.foreign_windows(area)?);
        pixels.chunks_exact_mut(4).for_each(|pixel| pixel[3] = u8::MAX);
        Ok(ScreenPicture { area, pixels, covered })
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.home.inspect(|home| self.screen.put_pointer(*home));
    }
}

impl ScreenArea {
    pub(crate) fn within(self, other: Self) -> Option<Self> {
        let far =
            |area: Self| (area.corner.0 + area.width as i32, area.corner.1 + area.height as i32);
        let corner = (self.corner.0.max(other.corner.0), self.corner.1.max(other.corner.1));
        let length = |near: i32, own: i32, others: i32| {
            u32::try_from(own.min(others) - near).ok().filter(|length| *length > 0)
        };
        Some(Self {
            corner,
            width: length(corner.0, far(self).0, far(other).0)?,
            height: length(corner.1, far(self).1, far(other).1)?,
        })
    }
}

/// All of `area` that is not surely the app's: `windows` go from the top down, each with whether it is.
pub(crate) fn not_the_apps(
    area: ScreenArea,
    windows: impl IntoIterator<Item = (ScreenArea, bool)>,
) -> Vec<ScreenArea> {
    let mut over = Vec::new();
    for (window, is_apps) in windows {
        match area.within(window) {
            Some(part) if is_apps && part == area => return over,
            Some(part) if !is_apps => over.push(part),
            _ => {}
        }
    }
    vec![area]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn area() -> impl Strategy<Value = ScreenArea> {
        (-3..6, -3..6, 1..9u32, 1..9u32).prop_map(|(x, y, width, height)| ScreenArea {
            corner: (x, y),
            width,
            height,
        })
    }

    proptest! {
        #[test]
        fn no_pixel_of_another_program_is_left_open(wanted in area(), windows in prop::collection::vec((area(), any::<bool>()), 0..5), x in -3..15, y in -3..15) {
            let has = |area: &ScreenArea| area.within(ScreenArea { corner: (x, y), width: 1, height: 1 }).is_some();
            let is_apps = windows.iter().find(|(window, _)| has(window)).is_some_and(|(_, is_apps)| *is_apps);
            prop_assert!(!has(&wanted) || is_apps || not_the_apps(wanted, windows).iter().any(has));
        }
    }
}
