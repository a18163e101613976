//! The files that commands write.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use xamine_protocol::{Error, ErrorCode, IoContext, Result};
use xamine_report::Exhibit;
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

/// Refuses to write over a file that the command reads.
pub(crate) fn require_other(written: Option<&Path>, read: &[&Path]) -> Result<()> {
    match read.iter().find(|path| written.is_some_and(|written| real(written) == real(path))) {
        Some(path) => {
            Err(Error::invalid_argument(format!("that would write over {}", shown(path)))
                .hint("name another place for the output"))
        }
        None => Ok(()),
    }
}

/// Absolute and without links, whether it exists or not.
fn real(path: &Path) -> PathBuf {
    let path = files::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve = |above: &Path| {
        Some(xamine_document::resolve(
            &dunce::canonicalize(above).ok()?,
            &path.strip_prefix(above).ok()?.to_string_lossy(),
        ))
    };
    path.ancestors().find_map(resolve).unwrap_or_default()
}

/// For the formats of which there is one version so far.
pub(crate) fn require_version(version: u32, path: &Path) -> Result<()> {
    let message = || format!("{} was saved by a later Xamine", shown(path));
    if version > 1 {
        Err(Error::new(ErrorCode::InvalidFile, message()).hint("update Xamine"))
    } else {
        Ok(())
    }
}

/// Relative to the working folder, when it is inside it.
pub(crate) fn shown(path: &Path) -> String {
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).display().to_string()
}

/// With forward slashes, so that a file that has it works on every system.
pub(crate) fn relative(base: &Path, path: &Path) -> String {
    let (base, path) = (real(base), real(path));
    let shared =
        base.components().zip(path.components()).take_while(|(one, other)| one == other).count();
    let parts = base
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .filter(|_| shared > 0)
        .chain(path.components().skip(shared));
    let text = parts.collect::<PathBuf>().to_string_lossy().replace('\\', "/");
    if text.is_empty() { ".".to_owned() } else { text }
}

/// Text as a part of a file's name on any system.
pub(crate) fn file_word(text: &str) -> String {
    let word: String = text
        .chars()
        .take(100)
        .map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' })
        .collect();
    if word.is_empty() { "_".to_owned() } else { word }
}

/// A picture that is gone is left out.
pub(crate) fn with_pictures(exhibits: &[Exhibit]) -> Vec<(&Exhibit, Option<Vec<u8>>)> {
    exhibits
        .iter()
        .map(|exhibit| (exhibit, exhibit.path.as_ref().and_then(|path| fs::read(path).ok())))
        .collect()
}
