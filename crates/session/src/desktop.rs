//! The real screen, pointer and keyboard. Input goes only where the app's own window is.

use xamine_base::{Result, error};

use crate::{
    DeviceEvent, Pixel, Run, ScreenArea, os,
    screen::{foreign_areas, front_window, unavailable},
};

/// A run's folder has this file only if the app has an X server of its own.
pub(crate) const AUTHORITY_FILE: &str = "Xauthority";

impl Run {
    pub fn has_private_display(&self) -> bool {
        self.file(AUTHORITY_FILE).exists()
    }
}

pub struct ScreenPicture {
    /// The part of the asked area that is on the screen.
    pub area: ScreenArea,
    /// Blue, green, red and an opaque alpha.
    pub pixels: Vec<u8>,
    /// The areas where other programs' windows are over the app's.
    pub covered: Vec<ScreenArea>,
}

/// The pointer goes back to where it was when this is dropped.
pub struct Desktop {
    screen: os::Screen,
    home: Option<Pixel>,
}

impl Desktop {
    pub fn of(run: &Run) -> Result<Self> {
        let app = run.find_process().ok_or_else(|| unavailable("the app has ended"))?;
        let screen = os::Screen::open(app.id.pid, app.variable("DISPLAY"), &run.folder)?;
        Ok(Self { screen, home: None })
    }

    /// Sends all the events at once, so that a kill cannot leave a button down.
    /// Keys go to the window that is at the pixel `window`.
    pub fn send(&mut self, window: Pixel, events: &[DeviceEvent]) -> Result<()> {
        let first_place = events
            .iter()
            .find_map(|event| if let DeviceEvent::Move(at) = event { Some(*at) } else { None });
        let at = first_place.unwrap_or(window);
        if !self.screen.has_app_at(at)? {
            return Err(error!(
                NotActionable,
                "on the real screen, the app's window is not on top there"
            )
            .reason("covered")
            .hint("bring it to the front, or leave out --strategy native"));
        }
        self.home = self.home.or(self.screen.pointer().ok());
        self.screen.send(at, events)
    }

    /// Leaves the pointer where it is, because a hover lasts only while it is there.
    pub fn leave_pointer(&mut self) {
        self.home = None;
    }

    /// Finds the app's topmost window without its help. A menu or a tooltip is part of the window under it.
    pub fn front_window(&self) -> Result<ScreenArea> {
        front_window(self.screen.windows()?).ok_or_else(|| {
            error!(ElementNotRenderable, "the app has no window on the screen").hint("xamine stack")
        })
    }

    pub fn capture(&self, area: ScreenArea) -> Result<ScreenPicture> {
        let area = area
            .within(self.screen.bounds())
            .ok_or_else(|| error!(ElementNotRenderable, "the window is off the screen"))?;
        // A window can come or go while the pixels are read.
        let mut covered = foreign_areas(area, self.screen.windows()?);
        let mut pixels = self.screen.pixels(area)?;
        covered.extend(foreign_areas(area, self.screen.windows()?));
        pixels.chunks_exact_mut(4).for_each(|pixel| pixel[3] = u8::MAX);
        Ok(ScreenPicture { area, pixels, covered })
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if let Some(home) = self.home {
            self.screen.put_pointer(home);
        }
    }
}
