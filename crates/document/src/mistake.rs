//! What is wrong in a file, and where.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize, Serializer};
use xamine_base::{Error, error};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Text and JSON show this as `file:line:column`.
#[derive(Debug, Clone, PartialEq)]
pub struct FilePosition {
    pub file: PathBuf,
    /// A mistake of the file as a whole has no position.
    pub position: Option<Position>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Mistake {
    pub place: FilePosition,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

pub(crate) type ReadResult<T> = Result<T, ReadError>;

/// A mistake as the parser and the decoder report it. They do not know the file's name.
#[derive(Debug)]
pub(crate) struct ReadError {
    pub at: Option<Position>,
    message: String,
    hint: Option<String>,
}

impl fmt::Display for FilePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(at) => write!(f, "{}:{}:{}", self.file.display(), at.line, at.column),
            None => write!(f, "{}", self.file.display()),
        }
    }
}

impl Serialize for FilePosition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Mistake {
    pub fn new(path: &Path, at: Option<Position>, message: String, hint: Option<String>) -> Self {
        Self { place: FilePosition { file: path.to_owned(), position: at }, message, hint }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)?;
        match &self.hint {
            Some(hint) => write!(f, "; {hint}"),
            None => Ok(()),
        }
    }
}

impl From<Mistake> for Error {
    fn from(Mistake { place, message, hint }: Mistake) -> Self {
        error!(InvalidFile, "{place}: {message}")
            .hint(hint.unwrap_or_else(|| "correct the file".to_owned()))
    }
}

impl ReadError {
    pub fn new(at: impl Into<Option<Position>>, message: impl Into<String>) -> Self {
        Self { at: at.into(), message: message.into(), hint: None }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn in_file(self, path: &Path) -> Mistake {
        Mistake::new(path, self.at, self.message, self.hint)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ReadError {}

impl serde::de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(None, message.to_string())
    }
}
