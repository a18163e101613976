//! The files that commands write.

use std::{
    fs,
    path::{Path, PathBuf},
};

use xamine_protocol::{Error, IoContext, Result};
use xamine_session::{Store, files};

/// Checked before the work, so that a slip costs nothing and overwrites no other kind of file.
pub(crate) fn require_extension(path: Option<&Path>, extensions: &[&str]) -> Result<()> {
    match path.filter(|path| !extensions.iter().any(|extension| has_extension(path, extension))) {
        Some(path) => {
            let wanted = extensions
                .iter()
                .map(|extension| format!(".{extension}"))
                .collect::<Vec<_>>()
                .join(" or ");
            Err(Error::invalid_argument(format!("{} does not end in {wanted}", path.display()))
                .hint(format!("name a {wanted} file")))
        }
        None => Ok(()),
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(crate) fn or_unnamed(path: Option<PathBuf>, extension: &str) -> Result<PathBuf> {
    path.map_or_else(|| Store::locate()?.output_path(extension), Ok)
}

pub(crate) fn save(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).cannot("create", folder)?;
    }
    files::write_atomically(path, bytes.as_ref())
}

pub(crate) fn save_json(path: &Path, record: &impl serde::Serialize) -> Result<()> {
    save(path, serde_json::to_string_pretty(record).map_err(Error::internal)? + "\n")
}
