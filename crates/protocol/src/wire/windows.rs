//! A window's frame on the screen, what its title bar does, and the clipboard.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{ElementId, Point, Rect};

#[wire_struct]
pub struct WindowStep {
    pub operation: WindowOperation,
    /// Where a move puts the top left corner of the frame, in the screen's pixels.
    pub position: Point,
}

#[wire_enum]
pub enum WindowOperation {
    /// Bring it to the front, and give it the keyboard.
    #[default]
    Activate,
    /// Ask it to close, which the app may refuse.
    Close,
    /// Minimise it.
    Minimize,
    /// Maximise it.
    Maximize,
    /// Give it the state that it had before it was minimised or maximised.
    Restore,
    /// Move it.
    Move,
}

#[wire_struct]
pub struct WindowFrameCall {
    pub window: ElementId,
}

/// The areas are in the screen's pixels.
#[wire_struct]
pub struct WindowFrame {
    pub state: FrameState,
    /// The window with its title bar and borders.
    pub bounds: Rect,
    pub screens: Vec<Rect>,
    pub is_active: bool,
    /// The display has no window manager, so the probe does that work.
    pub is_unmanaged: bool,
}

#[wire_enum]
pub enum FrameState {
    /// It has its own size and place.
    #[default]
    Normal,
    /// It is minimised.
    Minimized,
    /// It fills the screen.
    Maximized,
    /// The app has hidden it, or has never shown it.
    Hidden,
}

/// Reads the clipboard, after it has put the text there if there is one.
#[wire_struct]
pub struct ClipboardCall {
    /// Empty text clears the clipboard.
    pub text: Option<String>,
}

#[wire_struct]
pub struct ClipboardReply {
    /// It is absent if the clipboard has no text or a secret, and after a text was put there.
    pub text: Option<String>,
    /// The text was longer than a reply may be.
    pub is_cut: bool,
    pub is_secret: bool,
    /// The clipboard holds the text that was put there.
    pub is_entered: bool,
    /// The names of all its formats.
    pub formats: Vec<String>,
}

impl crate::WindowInfo {
    pub fn is_minimized(&self) -> bool {
        self.state == "Minimized"
    }

    /// Gives the window the origin and the scaling that it has on the real screen.
    pub fn in_physical_pixels(mut self) -> Self {
        if let Some(area) = self.stretched_to.take().filter(|_| self.size.width > 0.0) {
            self.client_origin = Point { x: area.x, y: area.y };
            self.scaling = area.width / self.size.width;
        }
        self
    }
}
