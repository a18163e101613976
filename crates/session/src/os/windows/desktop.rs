//! The Windows desktop. Events go to the app's window as messages, so they cannot land elsewhere.

use std::{path::Path, ptr::null_mut};

use windows_sys::Win32::{
    Foundation::{HWND, POINT, RECT},
    Graphics::{
        Dwm::{DWMWA_CLOAKED, DwmGetWindowAttribute},
        Gdi::*,
    },
    System::Threading::{AttachThreadInput, GetCurrentThreadId},
    UI::{
        HiDpi::{
            DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE, GetWindowDpiAwarenessContext,
            SetThreadDpiAwarenessContext,
        },
        Input::KeyboardAndMouse::{GetKeyboardState, SetKeyboardState},
        WindowsAndMessaging::*,
    },
};
use xamine_base::Result;
use xamine_protocol::PointerButton;

use crate::screen::{DeviceEvent, ListedWindow, Pixel, ScreenArea, drawn_windows, unavailable};

/// A handler that shows a dialog does not return.
const HANDLED_WITHIN_MS: u32 = 1000;

pub(crate) struct Screen {
    pid: u32,
}

// SAFETY, for all of this file: each pointer is to a local of the size that the call takes, and a
// window handle that has become invalid only makes a call fail.
impl Screen {
    pub fn open(pid: u32, _display: Option<&str>, _run_folder: &Path) -> Result<Self> {
        unsafe { SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE) };
        Ok(Self { pid })
    }

    pub fn bounds(&self) -> ScreenArea {
        let [x, y, width, height] =
            [SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN, SM_CXVIRTUALSCREEN, SM_CYVIRTUALSCREEN]
                .map(|metric| unsafe { GetSystemMetrics(metric) });
        ScreenArea { corner: (x, y), width: width.unsigned_abs(), height: height.unsigned_abs() }
    }

    pub fn has_app_at(&self, (x, y): Pixel) -> Result<bool> {
        Ok(self.owns(unsafe { WindowFromPoint(POINT { x, y }) }))
    }

    pub fn pointer(&self) -> Result<Pixel> {
        let mut at = POINT::default();
        if unsafe { GetCursorPos(&mut at) } == 0 {
            return Err(unavailable("the desktop is locked"));
        }
        Ok((at.x, at.y))
    }

    pub fn put_pointer(&self, (x, y): Pixel) {
        unsafe { SetCursorPos(x, y) };
    }

    pub fn send(&self, (x, y): Pixel, events: &[DeviceEvent]) -> Result<()> {
        if events
            .iter()
            .any(|event| matches!(event, DeviceEvent::Key { .. } | DeviceEvent::Wheel(_)))
        {
            return Err(unavailable(
                "on Windows, native input has no keys and no wheel, since they could reach another program",
            ));
        }
        let window = unsafe { WindowFromPoint(POINT { x, y }) };
        let (own, apps) =
            unsafe { (GetCurrentThreadId(), GetWindowThreadProcessId(window, null_mut())) };
        // The app asks its thread's key state for the buttons, whatever a message says.
        unsafe { AttachThreadInput(own, apps, 1) };
        let (mut place, mut buttons) = (POINT::default(), 0);
        for event in events {
            let message = match *event {
                DeviceEvent::Move((x, y)) => {
                    self.put_pointer((x, y));
                    place = place_in(window, (x, y));
                    WM_MOUSEMOVE
                }
                DeviceEvent::Button { button, is_down } => {
                    let (down, key, flag) = match button {
                        PointerButton::Left => (WM_LBUTTONDOWN, 1, 0x1),
                        PointerButton::Right => (WM_RBUTTONDOWN, 2, 0x2),
                        PointerButton::Middle => (WM_MBUTTONDOWN, 4, 0x10),
                    };
                    buttons = if is_down { buttons | flag } else { buttons & !flag };
                    let mut keys = [0; 256];
                    unsafe { GetKeyboardState(keys.as_mut_ptr()) };
                    keys[key] = if is_down { 0x80 } else { 0 };
                    unsafe { SetKeyboardState(keys.as_ptr()) };
                    down + u32::from(!is_down)
                }
                _ => continue,
            };
            let position = (place.y << 16 | place.x & 0xFFFF) as isize;
            as_seen_by(window, || unsafe {
                SendMessageTimeoutW(
                    window,
                    message,
                    buttons,
                    position,
                    SMTO_NORMAL,
                    HANDLED_WITHIN_MS,
                    null_mut(),
                )
            });
        }
        unsafe { AttachThreadInput(own, apps, 0) };
        Ok(())
    }

    pub fn pixels(
        &self,
        ScreenArea { corner: (x, y), width, height }: ScreenArea,
    ) -> Result<Vec<u8>> {
        let mut pixels = vec![0; width as usize * height as usize * 4];
        let header = BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: width as i32,
            biHeight: -(height as i32),
            biPlanes: 1,
            biBitCount: 32,
            ..Default::default()
        };
        let mut format = BITMAPINFO { bmiHeader: header, ..Default::default() };
        let is_read = unsafe {
            let screen = GetDC(null_mut());
            let (memory, bitmap) = (
                CreateCompatibleDC(screen),
                CreateCompatibleBitmap(screen, width as i32, height as i32),
            );
            let before = SelectObject(memory, bitmap);
            let is_copied = BitBlt(
                memory,
                0,
                0,
                width as i32,
                height as i32,
                screen,
                x,
                y,
                SRCCOPY | CAPTUREBLT,
            ) != 0;
            SelectObject(memory, before);
            let rows = GetDIBits(
                memory,
                bitmap,
                0,
                height,
                pixels.as_mut_ptr().cast(),
                &mut format,
                DIB_RGB_COLORS,
            );
            DeleteObject(bitmap);
            DeleteDC(memory);
            ReleaseDC(null_mut(), screen);
            is_copied && rows == height as i32
        };
        if !is_read {
            return Err(unavailable("the screen cannot be read; it may be locked"));
        }
        Ok(pixels)
    }

    /// Lists the windows from the top down, each with a flag that says whether it is the app's.
    pub fn windows(&self) -> Result<Vec<(ScreenArea, bool)>> {
        let existing = |window: HWND| Some(window).filter(|window| !window.is_null());
        let windows =
            std::iter::successors(existing(unsafe { GetTopWindow(null_mut()) }), |window| {
                existing(unsafe { GetWindow(*window, GW_HWNDNEXT) })
            });
        // The order can change during the walk, which then has no end.
        let listed = windows.take(10_000).map(|window| {
            let (mut edges, mut cloaked) = (RECT::default(), 0u32);
            let is_visible =
                unsafe { IsWindowVisible(window) != 0 && GetWindowRect(window, &mut edges) != 0 };
            if is_visible {
                unsafe {
                    DwmGetWindowAttribute(
                        window,
                        DWMWA_CLOAKED as u32,
                        (&raw mut cloaked).cast(),
                        size_of_val(&cloaked) as u32,
                    )
                };
            }
            let bounds = ScreenArea {
                corner: (edges.left, edges.top),
                width: edges.right.abs_diff(edges.left),
                height: edges.bottom.abs_diff(edges.top),
            };
            ListedWindow {
                bounds,
                is_apps: self.owns(window),
                is_visible,
                is_cloaked: cloaked != 0,
            }
        });
        Ok(drawn_windows(listed).collect())
    }

    fn owns(&self, window: HWND) -> bool {
        let mut owner = 0;
        unsafe { GetWindowThreadProcessId(window, &mut owner) };
        owner == self.pid
    }
}

/// Runs `work` in the window's own pixels, which are not the screen's if Windows stretches it.
fn as_seen_by<T>(window: HWND, work: impl FnOnce() -> T) -> T {
    let own = unsafe { SetThreadDpiAwarenessContext(GetWindowDpiAwarenessContext(window)) };
    let result = work();
    unsafe { SetThreadDpiAwarenessContext(own) };
    result
}

/// Converts a pixel of the screen to the point of the client area that the window expects in a message.
fn place_in(window: HWND, (x, y): Pixel) -> POINT {
    let width = || {
        let mut area = RECT::default();
        unsafe { GetClientRect(window, &mut area) };
        area.right.max(1)
    };
    let (real, seen) = (width(), as_seen_by(window, width));
    let mut place = POINT { x, y };
    unsafe { ScreenToClient(window, &mut place) };
    POINT { x: place.x * seen / real, y: place.y * seen / real }
}
