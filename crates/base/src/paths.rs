//! Paths as users write and read them.

use std::path::{Component, Path, PathBuf};

use crate::{Error, IoContext, Result};

pub fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).cannot("resolve", path)
}

/// A file's name without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

pub fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|own| names.iter().any(|other| own.eq_ignore_ascii_case(other)))
}

/// A path as a file has it, with either separator. No `.` or `..` is left.
pub fn resolve(base: &Path, written: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in base.join(written.replace('\\', "/")).components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            _ => path.push(part),
        }
    }
    path
}

/// Checked before the work, so that a slip costs nothing and overwrites no other kind of file.
pub fn require_extension(path: Option<&Path>, extensions: &[&str]) -> Result<()> {
    match path.filter(|path| !has_extension(path, extensions)) {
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

/// Refuses to write over a file that the command reads.
pub fn require_other(written: Option<&Path>, read: &[&Path]) -> Result<()> {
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
    let path = absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve = |above: &Path| {
        Some(resolve(
            &dunce::canonicalize(above).ok()?,
            &path.strip_prefix(above).ok()?.to_string_lossy(),
        ))
    };
    path.ancestors().find_map(resolve).unwrap_or_default()
}

/// Relative to the working folder, when it is inside it.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).display().to_string()
}

/// With forward slashes, so that a file that has it works on every system.
pub fn relative(base: &Path, path: &Path) -> String {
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
pub fn file_word(text: &str) -> String {
    let word: String = text
        .chars()
        .take(100)
        .map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' })
        .collect();
    if word.is_empty() { "_".to_owned() } else { word }
}
