mod app;
mod client;
mod flavor;
mod normalize;
mod picture;
mod running;
mod table;
mod transcript;
mod user;

use std::{
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

pub use client::Client;
pub use flavor::Flavor;
pub use picture::Picture;
pub use running::{Running, Surroundings, wine};
pub use table::{Table, table_text};
pub use transcript::Transcript;
pub use user::{Text, User};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Route {
    Launched,
    Attached,
}

#[derive(Debug, Clone, Copy)]
pub struct Setup {
    pub flavor: Flavor,
    pub route: Route,
}

impl Setup {
    /// WPF records them only if it is told to at its start.
    pub fn has_source_positions(self) -> bool {
        !self.flavor.is_wpf() || self.route == Route::Launched
    }
}

/// `XAMINE_RELEASE` names an optimised build, and then the test apps are optimised too.
pub fn release() -> Option<PathBuf> {
    std::env::var_os("XAMINE_RELEASE").map(PathBuf::from)
}

/// The binary under test. `XAMINE_BINARY` names another than the one that cargo built.
pub fn binary() -> PathBuf {
    let named = std::env::var_os("XAMINE_BINARY").map(PathBuf::from);
    named.or(release()).unwrap_or(env!("CARGO_BIN_EXE_xamine").into())
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

/// One of tests/workflows, with each `(old, new)` replaced.
#[track_caller]
pub fn request(name: &str, changes: &[(&str, &str)]) -> serde_json::Value {
    let text =
        std::fs::read_to_string(root().join(format!("tests/workflows/{name}.json"))).unwrap();
    let changed = changes.iter().fold(text, |text, (old, new)| {
        assert!(text.contains(old), "{name} has no {old}");
        text.replace(old, new)
    });
    serde_json::from_str(&changed).unwrap()
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "never saw that {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

pub fn is_running(pid: u32) -> bool {
    xamine_session::ProcessId::of(pid).is_some()
}

/// On Windows it only says that the file is there: its rights are those of the private folder it was made in.
pub fn is_owner_only(path: &Path) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077 == 0;
    #[cfg(windows)]
    return path.is_file();
}
