//! The files that commands write.

use std::{fs, path::PathBuf};

use xamine_base::Result;
use xamine_report::Exhibit;
use xamine_session::Store;

pub fn or_unnamed(path: Option<PathBuf>, extension: &str) -> Result<PathBuf> {
    path.map_or_else(|| Store::locate()?.output_path(extension), Ok)
}

/// A picture that is gone is left out.
pub fn with_pictures(exhibits: &[Exhibit]) -> Vec<(&Exhibit, Option<Vec<u8>>)> {
    exhibits
        .iter()
        .map(|exhibit| (exhibit, exhibit.path.as_ref().and_then(|path| fs::read(path).ok())))
        .collect()
}
