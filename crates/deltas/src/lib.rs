//! Applies edits of C# files to a running app.

use xamine_base::{Progress, prelude::*};
use xamine_driver::App;
use xamine_session::Session;

/// A C# file that differs from the build.
#[derive(Debug, Clone, PartialEq)]
pub struct CodeFile {
    pub path: PathBuf,
    /// A new file has none.
    pub built: Option<Vec<u8>>,
    /// A deleted file has none.
    pub current: Option<Vec<u8>>,
}

pub enum Prepared {
    /// The app already runs this code.
    Unchanged,
    Errors(Vec<CompileError>),
    NeedsRestart(Vec<RestartReason>),
    Ready(Update),
}

#[derive(Debug, Clone, PartialEq)]
pub struct CompileError {
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
    pub code: String,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RestartReason {
    pub file: Option<PathBuf>,
    pub line: Option<u32>,
    /// This names what needs the restart, such as "changing a base class".
    pub message: String,
}

/// Compiled changes that the app does not have yet. Dropping this discards them.
pub struct Update {
    added_names: Vec<String>,
}

/// `files` are all that differ from the build now. It may be empty after an earlier reload.
pub fn prepare(_: &Session, _: &mut App, files: &[CodeFile], _: &Progress) -> Result<Prepared> {
    let Some(file) = files.first() else { return Ok(Prepared::Unchanged) };
    let message = "an edit to C#".to_owned();
    Ok(Prepared::NeedsRestart(vec![RestartReason {
        file: Some(file.path.clone()),
        line: None,
        message,
    }]))
}

impl Update {
    /// The simple names of the types and members that it adds, generated ones too.
    pub fn added_names(&self) -> &[String] {
        &self.added_names
    }

    /// Says what the running app will not see, in one line each.
    pub fn not_run_again(&self) -> Vec<String> {
        Vec::new()
    }

    /// Returns the reason if the app refused the update.
    pub fn apply(self, _: &mut App) -> Result<Option<RestartReason>> {
        Ok(None)
    }
}
