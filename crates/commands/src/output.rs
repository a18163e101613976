//! The files that commands write.

use std::path::PathBuf;

use xamine_base::Result;
use xamine_session::Store;

pub fn or_unnamed(path: Option<PathBuf>, extension: &str) -> Result<PathBuf> {
    path.map_or_else(|| Store::locate()?.output_path(extension), Ok)
}
