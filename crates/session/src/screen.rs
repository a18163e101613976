//! Places and events on the real screen, as both operating systems take them.

use xamine_base::{Error, error};
use xamine_protocol::PointerButton;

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
    /// One notch of the wheel. Positive values are right and down.
    Wheel(Pixel),
    /// A key, by its name in the frameworks' `Key` enum.
    Key {
        name: String,
        is_down: bool,
    },
}

pub(crate) fn unavailable(cause: impl std::fmt::Display) -> Error {
    error!(UnsupportedAction, "the real screen and input cannot be used: {cause}")
        .hint("leave out --strategy native and --screen")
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

/// Returns the parts of `area` that may show another program. `windows` go from the top down,
/// each with a flag that says whether it is the app's.
pub(crate) fn foreign_areas(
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

/// Returns the lowest of the app's windows that have its topmost one within them. `windows` are as above.
pub(crate) fn front_window(windows: Vec<(ScreenArea, bool)>) -> Option<ScreenArea> {
    let mut own =
        windows.into_iter().filter(|(area, is_apps)| *is_apps && area.width.min(area.height) > 1);
    let (top, _) = own.next()?;
    let holds_top = |(area, _): &(ScreenArea, bool)| top.within(*area) == Some(top);
    Some(own.rfind(holds_top).map_or(top, |(area, _)| area))
}

/// A top-level window of the Windows desktop.
#[cfg(any(windows, test))]
pub(crate) struct ListedWindow {
    pub bounds: ScreenArea,
    pub is_apps: bool,
    pub is_visible: bool,
    /// It counts as visible and is not drawn, like a suspended Store app or one on another virtual desktop.
    pub is_cloaked: bool,
}

/// Selects the windows that [`foreign_areas`] must know of.
#[cfg(any(windows, test))]
pub(crate) fn drawn_windows(
    listed: impl IntoIterator<Item = ListedWindow>,
) -> impl Iterator<Item = (ScreenArea, bool)> {
    let drawn = listed.into_iter().filter(|window| window.is_visible && !window.is_cloaked);
    drawn.map(|window| (window.bounds, window.is_apps))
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

    #[test]
    fn a_cloaked_window_neither_covers_nor_shows() {
        let bounds = ScreenArea { corner: (0, 0), width: 9, height: 9 };
        let window =
            |is_apps, is_cloaked| ListedWindow { bounds, is_apps, is_visible: true, is_cloaked };
        let covered = |windows| foreign_areas(bounds, drawn_windows(windows));
        assert_eq!(covered([window(false, true), window(true, false)]), []);
        assert_eq!(covered([window(false, false), window(true, false)]), [bounds]);
        assert_eq!(covered([window(true, true), window(false, false)]), [bounds]);
    }

    proptest! {
        #[test]
        fn no_pixel_of_another_program_is_left_open(wanted in area(), windows in prop::collection::vec((area(), any::<bool>()), 0..5), x in -3..15, y in -3..15) {
            let has = |area: &ScreenArea| area.within(ScreenArea { corner: (x, y), width: 1, height: 1 }).is_some();
            let is_apps = windows.iter().find(|(window, _)| has(window)).is_some_and(|(_, is_apps)| *is_apps);
            prop_assert!(!has(&wanted) || is_apps || foreign_areas(wanted, windows).iter().any(has));
        }
    }
}
