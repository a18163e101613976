//! Source positions as the caller can open them.

use std::{cell::RefCell, collections::HashMap, env, fmt};

use schemars::JsonSchema;
use xamine_base::{clock, prelude::*};
use xamine_protocol::{Framework, SourcePosition};
use xamine_session::{Session, avalonia_version, wine::unix_path};

use crate::app::App;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// Relative to the working folder, when it is inside it.
    pub file: String,
    /// The line is 0 when only the file of the view around the element is known.
    pub line: u32,
    pub column: u32,
    /// The position is that of the nearest ancestor that has one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inherited: bool,
    /// The file was edited after the app was built.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

pub struct Locations {
    /// The folder that relative positions start from.
    project_folder: PathBuf,
    built_unix_millis: Option<u64>,
    /// Caches each file's shown path and staleness, since thousands of positions share a few files.
    files: RefCell<HashMap<String, (String, bool)>>,
}

impl Locations {
    pub fn new(session: &Session) -> Self {
        let launched = match session.origin() {
            xamine_session::Origin::Launched(spec) => spec.path.as_deref().and_then(Path::parent),
            _ => None,
        };
        Self {
            project_folder: launched.map(Path::to_owned).unwrap_or_default(),
            built_unix_millis: session.run().built_unix_millis(),
            files: RefCell::default(),
        }
    }

    pub fn of(&self, position: Option<SourcePosition>) -> Option<Location> {
        let SourcePosition { file, line, column, inherited } = position?;
        let mut files = self.files.borrow_mut();
        let (file, stale) = files.entry(file).or_insert_with_key(|file| self.resolve(file)).clone();
        // A view may hold elements of a template from another file, and only a line can be out of date.
        let has_line = line > 0;
        Some(Location {
            file,
            line,
            column,
            inherited: inherited || !has_line,
            stale: stale && has_line,
        })
    }

    /// Where only a resource's dictionary has a position, its file says where the entry is.
    pub fn of_key(&self, position: Option<SourcePosition>, key: &str) -> Option<Location> {
        let near = self.of(position)?;
        let entry = || {
            let bytes = xamine_document::read_bytes(Path::new(&near.file)).ok()?;
            let (text, _) = xamine_base::Encoding::decode(&bytes).ok()?;
            xamine_xaml::key_positions(&text)
                .into_iter()
                .find(|(own, line, _)| own == key && *line >= near.line)
        };
        Some(match near.inherited.then(entry).flatten() {
            Some((_, line, column)) => Location { line, column, inherited: false, ..near },
            None => near,
        })
    }

    fn resolve(&self, file: &str) -> (String, bool) {
        let file = unix_path(file);
        let path = &as_on_disk(&self.project_folder.join(&file)).unwrap_or(file);
        let stale = clock::modified_millis(path)
            .zip(self.built_unix_millis)
            .is_some_and(|(edited, built)| edited > built);
        (paths::shown(path), stale)
    }
}

impl App {
    /// Says why the app's elements have no `file:line`, if its framework is too old to record it.
    pub fn source_note(&self) -> Option<String> {
        let version = &self.welcome().framework_version;
        (self.welcome().is_on(Framework::Avalonia) && !avalonia_version::records_lines(version)).then(|| {
            format!(
                "no line numbers: Avalonia {version} records none; update it to 11.3.12 or newer"
            )
        })
    }
}

impl Location {
    /// Whether `path` is its file, a folder around that, or the end of either, with any separators and letter case.
    pub fn is_in(&self, path: &str) -> bool {
        let parts = |path: &str| {
            let mut parts = Vec::new();
            for part in path.to_lowercase().split(['/', '\\']) {
                match part {
                    "" | "." => {}
                    ".." => _ = parts.pop(),
                    _ => parts.push(part.to_owned()),
                }
            }
            parts
        };
        let own = parts(&env::current_dir().unwrap_or_default().join(&self.file).to_string_lossy());
        let wanted = parts(path);
        wanted.is_empty() || own.windows(wanted.len()).any(|run| run == wanted)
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
        write!(f, "{}{}", if self.inherited { "within " } else { "" }, self.file)?;
        if self.line > 0 {
            write!(f, ":{}", self.line)?;
        }
        f.write_str(if self.stale { " (stale: edited since the build)" } else { "" })
    }
}
