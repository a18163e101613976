//! The app's X server, which is also that of an app under Wine.

use std::path::Path;

use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        xproto::{self, AtomEnum, ConnectionExt, ImageFormat, InputFocus, MapState, Window},
        xtest::ConnectionExt as _,
    },
    rust_connection::RustConnection,
};
use xamine_base::Result;
use xamine_protocol::PointerButton;

use crate::screen::{DeviceEvent, Pixel, ScreenArea, unavailable};

const KEY_SYMBOLS: &[(&str, u32)] = &[
    ("Return", 0xFF0D),
    ("Escape", 0xFF1B),
    ("Tab", 0xFF09),
    ("Space", 0x20),
    ("Back", 0xFF08),
    ("Delete", 0xFFFF),
    ("Insert", 0xFF63),
    ("Home", 0xFF50),
    ("Left", 0xFF51),
    ("Up", 0xFF52),
    ("Right", 0xFF53),
    ("Down", 0xFF54),
    ("PageUp", 0xFF55),
    ("PageDown", 0xFF56),
    ("End", 0xFF57),
    ("Apps", 0xFF67),
    ("LeftShift", 0xFFE1),
    ("LeftCtrl", 0xFFE3),
    ("LeftAlt", 0xFFE9),
    ("LWin", 0xFFEB),
    ("OemMinus", 0x2D),
    ("OemPlus", 0x3D),
    ("OemOpenBrackets", 0x5B),
    ("OemCloseBrackets", 0x5D),
    ("OemPipe", 0x5C),
    ("OemSemicolon", 0x3B),
    ("OemQuotes", 0x27),
    ("OemTilde", 0x60),
    ("OemComma", 0x2C),
    ("OemPeriod", 0x2E),
    ("OemQuestion", 0x2F),
];

pub(crate) struct Screen {
    server: RustConnection,
    root: Window,
    bounds: ScreenArea,
    pid_atom: u32,
    pid: u32,
}

/// Waits for the reply to a request.
macro_rules! ask {
    ($request:expr) => {
        $request.map_err(unavailable)?.reply().map_err(unavailable)?
    };
}

impl Screen {
    pub fn open(pid: u32, display: Option<&str>, run_folder: &Path) -> Result<Self> {
        let display = match display {
            Some(display) if cfg!(target_os = "linux") => display,
            _ => return Err(unavailable("the app is on no X11 display")),
        };
        let (server, number) = super::display::connect(display, run_folder).map_err(unavailable)?;
        let screen = server.setup().roots.get(number);
        let screen = screen.ok_or_else(|| unavailable("its display has no screen"))?;
        let bounds = ScreenArea {
            corner: (0, 0),
            width: screen.width_in_pixels.into(),
            height: screen.height_in_pixels.into(),
        };
        let (root, pid_atom) = (screen.root, ask!(server.intern_atom(false, b"_NET_WM_PID")).atom);
        Ok(Self { server, root, bounds, pid_atom, pid })
    }

    pub fn bounds(&self) -> ScreenArea {
        self.bounds
    }

    pub fn has_app_at(&self, at: Pixel) -> Result<bool> {
        Ok(self.apps_window_at(at)?.is_some())
    }

    pub fn pointer(&self) -> Result<Pixel> {
        let reply = ask!(self.server.query_pointer(self.root));
        Ok((reply.root_x.into(), reply.root_y.into()))
    }

    pub fn put_pointer(&self, (x, y): Pixel) {
        let request = self.server.warp_pointer(NONE, self.root, 0, 0, 0, 0, x as i16, y as i16);
        _ = request.map(|request| request.check());
    }

    pub fn send(&self, at: Pixel, events: &[DeviceEvent]) -> Result<()> {
        let mut raw = Vec::new();
        let button = |number: u8, is_down| {
            let kind =
                if is_down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT };
            (kind, number, (0, 0))
        };
        for event in events {
            match *event {
                DeviceEvent::Move(to) => raw.push((xproto::MOTION_NOTIFY_EVENT, 0, to)),
                DeviceEvent::Button { button: which, is_down } => {
                    let number = match which {
                        PointerButton::Left => 1,
                        PointerButton::Middle => 2,
                        PointerButton::Right => 3,
                    };
                    raw.push(button(number, is_down));
                }
                DeviceEvent::Wheel((x, y)) => {
                    let number = if x == 0 { 4 + u8::from(y > 0) } else { 6 + u8::from(x > 0) };
                    raw.extend([button(number, true), button(number, false)]);
                }
                DeviceEvent::Key { ref name, is_down } => {
                    let kind =
                        if is_down { xproto::KEY_PRESS_EVENT } else { xproto::KEY_RELEASE_EVENT };
                    raw.push((kind, self.key_code(name)?, (0, 0)));
                }
            }
        }
        if events.iter().any(|event| matches!(event, DeviceEvent::Key { .. })) {
            let window =
                self.apps_window_at(at)?.ok_or_else(|| unavailable("the app's window has gone"))?;
            self.server
                .set_input_focus(InputFocus::POINTER_ROOT, window, CURRENT_TIME)
                .map_err(unavailable)?
                .check()
                .map_err(unavailable)?;
        }
        for (kind, detail, (x, y)) in raw {
            self.server
                .xtest_fake_input(kind, detail, CURRENT_TIME, self.root, x as i16, y as i16, 0)
                .map_err(unavailable)?;
        }
        self.pointer().map(drop)
    }

    pub fn pixels(&self, area: ScreenArea) -> Result<Vec<u8>> {
        let ScreenArea { corner: (x, y), width, height } = area;
        let pixels = ask!(self.server.get_image(
            ImageFormat::Z_PIXMAP,
            self.root,
            x as i16,
            y as i16,
            width as u16,
            height as u16,
            u32::MAX
        ));
        let is_true_color = matches!(pixels.depth, 24 | 32)
            && pixels.data.len() == width as usize * height as usize * 4;
        if !is_true_color {
            return Err(unavailable("the screen does not have 24-bit colour"));
        }
        Ok(pixels.data)
    }

    /// Lists the windows from the top down, each with a flag that says whether it is the app's.
    pub fn windows(&self) -> Result<Vec<(ScreenArea, bool)>> {
        let shown = |window: Window| {
            let state = self.server.get_window_attributes(window).ok()?.reply().ok()?;
            let place = self.server.get_geometry(window).ok()?.reply().ok()?;
            let edge = 2 * u32::from(place.border_width);
            let bounds = ScreenArea {
                corner: (place.x.into(), place.y.into()),
                width: u32::from(place.width) + edge,
                height: u32::from(place.height) + edge,
            };
            (state.map_state == MapState::VIEWABLE
                && state.class == xproto::WindowClass::INPUT_OUTPUT)
                .then(|| (bounds, self.holds_apps_window(window, 2)))
        };
        let bottom_up = ask!(self.server.query_tree(self.root)).children;
        Ok(bottom_up.into_iter().rev().filter_map(shown).collect())
    }

    /// A window manager puts its frames around the app's windows.
    fn holds_apps_window(&self, window: Window, levels: u32) -> bool {
        let children = || Some(self.server.query_tree(window).ok()?.reply().ok()?.children);
        let holds = |child| self.holds_apps_window(child, levels - 1);
        self.is_of_app(window) || (levels > 0 && children().into_iter().flatten().any(holds))
    }

    fn is_of_app(&self, window: Window) -> bool {
        let request =
            self.server.get_property(false, window, self.pid_atom, AtomEnum::CARDINAL, 0, 1);
        request.ok().and_then(|request| request.reply().ok()?.value32()?.next()) == Some(self.pid)
    }

    fn apps_window_at(&self, (x, y): Pixel) -> Result<Option<Window>> {
        let mut window = self.root;
        while window != NONE && !self.is_of_app(window) {
            window = ask!(self.server.translate_coordinates(self.root, window, x as i16, y as i16))
                .child;
        }
        Ok((window != NONE).then_some(window))
    }

    fn key_code(&self, name: &str) -> Result<u8> {
        let numbered = |prefix: &str, first: u32| {
            Some(first + name.strip_prefix(prefix)?.parse::<u32>().ok()?)
        };
        let named = KEY_SYMBOLS.iter().find(|(known, _)| *known == name).map(|(_, symbol)| *symbol);
        let symbol = named
            .or(name.to_lowercase().parse::<char>().ok().map(u32::from))
            .or(numbered("D", 0x30))
            .or(numbered("F", 0xFFBD));
        let xproto::Setup { min_keycode, max_keycode, .. } = *self.server.setup();
        let layout =
            ask!(self.server.get_keyboard_mapping(min_keycode, max_keycode - min_keycode + 1));
        let index = layout
            .keysyms
            .chunks(layout.keysyms_per_keycode.max(1).into())
            .position(|symbols| symbols.first().copied() == symbol);
        index
            .map(|index| min_keycode + index as u8)
            .ok_or_else(|| unavailable(format!("the keyboard's layout has no key {name}")))
    }
}
