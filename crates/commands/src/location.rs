//! Source positions as the caller can open them.

use std::{
    env, fmt,
    path::{Path, PathBuf},
};

use serde::Serialize;
use xamine_protocol::SourcePosition;
use xamine_session::{Session, files};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Location {
    /// Relative to the working folder, when it is inside it.
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The position is that of the nearest ancestor that has one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inherited: bool,
    /// The file was edited after the app was built.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

pub(crate) struct Locations {
    here: PathBuf,
    /// What a relative position is relative to.
    project_folder: PathBuf,
    built_unix_millis: Option<u64>,
}

impl Locations {
    pub fn new(session: &Session) -> Self {
        let launched = match session.origin() {
            xamine_session::Origin::Launched(spec) => spec.path.as_deref().and_then(Path::parent),
            _ => None,
        };
        Self {
            project_folder: launched.map(Path::to_owned).unwrap_or_default(),
            here: env::current_dir().unwrap_or_default(),
            built_unix_millis: session.run().built_unix_millis(),
        }
    }

    pub fn of(&self, position: Option<SourcePosition>) -> Option<Location> {
        let SourcePosition { file, line, column, inherited } = position?;
        let path =
            &as_on_disk(&self.project_folder.join(&file)).unwrap_or_else(|| PathBuf::from(&file));
        let stale = files::modified_millis(path)
            .zip(self.built_unix_millis)
            .is_some_and(|(edited, built)| edited > built);
        let shown = path
            .strip_prefix(&self.here)
            .ok()
            .filter(|_| self.here.parent().is_some())
            .unwrap_or(path);
        Some(Location { file: shown.display().to_string(), line, column, inherited, stale })
    }
}

/// WPF names its files in lower case.
fn as_on_disk(path: &Path) -> Option<PathBuf> {
    if cfg!(unix) && path.exists() {
        return Some(path.to_owned());
    }
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
        return path.exists().then(|| path.to_owned());
    };
    let wanted = name.to_string_lossy().to_lowercase();
    let mut entries = as_on_disk(folder)?.read_dir().ok()?.flatten();
    entries
        .find(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted)
        .map(|entry| entry.path())
        .or_else(|| path.exists().then(|| path.to_owned()))
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}:{}", if self.inherited { "within " } else { "" }, self.file, self.line)?;
        f.write_str(if self.stale { " (stale: edited since the build)" } else { "" })
    }
}
