//! Pieces of text that several commands print.

use std::path::Path;

pub fn saved(path: impl AsRef<Path>) -> String {
    format!("saved {}", path.as_ref().display())
}
