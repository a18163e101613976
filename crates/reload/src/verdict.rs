//! The result of a reload, and the reasons for a restart.

use std::fmt;

use xamine_base::{
    prelude::*,
    text::{count, prefixed},
};
use xamine_driver::{action::ActionReport, problem::Problem};

const ERRORS_SHOWN: usize = 20;

pub enum Verdict {
    /// The app already runs what is on disk.
    Unchanged,
    Applied(Box<Applied>),
    NeedsRestart(Vec<Reason>),
}

pub struct Applied {
    pub files: Vec<PathBuf>,
    /// Its problems are those that have come with the edit.
    pub report: ActionReport,
    pub solved_problems: Vec<Problem>,
}

/// Why an edit needs a restart.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub message: String,
}

/// Ends a reload before the edits are in the app.
pub(crate) enum Stop {
    Restart(Vec<Reason>),
    Failed(Error),
}

pub(crate) struct SourceError {
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Reason {
    pub(crate) fn in_file(file: &Path, message: impl Into<String>) -> Self {
        Self::at(file, None, message)
    }

    pub(crate) fn at(
        file: &Path,
        line: impl Into<Option<u32>>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            file: Some(paths::shown(file)),
            // The compilers give line 0 when they know no line.
            line: line.into().filter(|line| *line > 0),
            message: message.into(),
        }
    }

    pub(crate) fn of_app(message: impl Into<String>) -> Self {
        Self { file: None, line: None, message: message.into() }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}{}: ", prefixed(":", self.line))?;
        }
        f.write_str(&self.message)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self::Restart(vec![reason])
    }
}

impl From<Vec<SourceError>> for Stop {
    fn from(errors: Vec<SourceError>) -> Self {
        let more = (errors.len() > ERRORS_SHOWN)
            .then(|| format!("... {} more", errors.len() - ERRORS_SHOWN));
        let lines = errors.iter().take(ERRORS_SHOWN).map(SourceError::to_string).chain(more);
        let error = error!(
            BuildFailed,
            "the edit has {}, and the app is as it was",
            count(errors.len(), "error")
        );
        Self::Failed(error.lines(lines).hint("correct it, and reload again"))
    }
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [line, column] =
            [self.line, self.column].map(|number| prefixed(":", (number > 0).then_some(number)));
        write!(f, "{}{line}{column}: {}", paths::shown(&self.file), self.message)
    }
}
