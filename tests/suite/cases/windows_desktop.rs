//! The real screen and pointer, where Windows stretches a window that is not drawn for the monitor's DPI.

use serde_json::Value;
use xamine_session::wine::windows_path;

use super::windows_binary::Windows;
use crate::harness::{Picture, Setup, User};

crate::list! {
    UnderWine: a_stretched_window, a_stretched_window_from_linux;
}

const SCALING: f64 = 1.5;

fn a_stretched_window(setup: Setup) {
    let windows = Windows::of(setup.flavor.executable(), Some(SCALING));
    windows
        .run(&format!("launch '{}' -- desk dpi-unaware", windows_path(&windows.app)))
        .has("#password");
    windows.run("windows").lacks("scaling=");
    windows.run("click #add --strategy native").has("\"0\" -> \"1\"");

    windows.run("screenshot --screen --out pair.png").has("from the real screen");
    check_mask(&windows.user, &windows.run("--json inspect #password"));
}

fn a_stretched_window_from_linux(setup: Setup) {
    let user = User::new();
    user.ok(&format!(
        "launch '{}' --scaling {SCALING} -- desk dpi-unaware",
        setup.flavor.executable().display()
    ));
    user.ok("click #add --strategy native");
    user.ok("wait #count --text 1");
    user.ok("screenshot --screen --out pair.png");
    check_mask(&user, &user.ok("--json inspect #password"));
}

fn check_mask(user: &User, password: &str) {
    let screen = Picture::open(&user.path("pair.screen.png"));
    assert_eq!(screen.size, (1200, 900));
    let password: Value = serde_json::from_str(password).unwrap();
    let [x, y, width, height] = ["x", "y", "width", "height"]
        .map(|part| password["value"]["bounds"][part].as_f64().unwrap() * SCALING);
    assert_eq!(screen.at(x + 2.0, y + 2.0), Picture::MASK);
    assert_eq!(screen.at(x + width - 2.0, y + height - 2.0), Picture::MASK);
    assert_ne!(screen.at(x + 2.0, y + height + 4.0), Picture::MASK);
}
