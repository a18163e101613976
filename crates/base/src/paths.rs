//! Paths as users write and read them.

use std::path::{Component, Path, PathBuf};

use crate::{Error, IoContext, Result, error, text::is_name_char};

pub fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).cannot("resolve", path)
}

/// Resolves links. On Windows the result is in the usual form, since MSBuild and .NET reject `\\?\`.
pub fn canonicalize(path: impl AsRef<Path>) -> std::io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    Ok(real.to_str().and_then(usual_share_path).unwrap_or(real))
}

/// `dunce` simplifies only the paths that are on a drive.
fn usual_share_path(path: &str) -> Option<PathBuf> {
    path.strip_prefix(r"\\?\UNC\").map(|share| format!(r"\\{share}").into())
}

pub fn own_binary() -> Result<PathBuf> {
    let binary = std::env::current_exe().map_err(Error::internal)?;
    // After an upgrade, a running server's own file has been replaced.
    match binary.to_str().and_then(|path| path.strip_suffix(" (deleted)")) {
        Some(path) => Ok(path.into()),
        None => Ok(binary),
    }
}

/// Returns the last part of a path, which is empty for a root.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns a file's name without its extension.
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

/// Joins a path that is written with either separator to `base`, without reading the disk.
/// The result has no `.`, and has `..` only at the start of a relative path.
pub fn resolve(base: &Path, written: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in base.join(written.replace('\\', "/")).components() {
        match part {
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            Component::ParentDir if path.has_root() => {}
            Component::CurDir => {}
            _ => path.push(part),
        }
    }
    path
}

/// Commands check this first, so that a typo wastes no work and overwrites no other kind of file.
pub fn require_extension(path: Option<&Path>, extensions: &[&str]) -> Result<()> {
    if let Some(path) = path
        && !has_extension(path, extensions)
    {
        let wanted = format!(".{}", extensions.join(" or ."));
        return Err(error!(InvalidArgument, "{} does not end in {wanted}", path.display())
            .hint(format!("name a {wanted} file")));
    }
    Ok(())
}

/// Refuses to write over a file that the command reads.
pub fn require_other(written: Option<&Path>, read: &[&Path]) -> Result<()> {
    match read.iter().find(|path| written.is_some_and(|written| real(written) == real(path))) {
        Some(path) => Err(error!(InvalidArgument, "that would write over {}", shown(path))
            .hint("name another place for the output")),
        None => Ok(()),
    }
}

/// Makes a path absolute and resolves its links, whether it exists or not.
fn real(path: &Path) -> PathBuf {
    let path = absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve = |above: &Path| {
        let rest = path.strip_prefix(above).ok()?.to_string_lossy();
        Some(resolve(&canonicalize(above).ok()?, &rest))
    };
    path.ancestors().find_map(resolve).unwrap_or_default()
}

/// Shows a path relative to the working folder, when it is inside it.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().ok().filter(|here| here.parent().is_some());
    here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).display().to_string()
}

/// Returns the way from `base` to `path`, with forward slashes so that it works on every system.
pub fn relative(base: &Path, path: &Path) -> String {
    let (base, path) = (real(base), real(path));
    let shared =
        base.components().zip(path.components()).take_while(|(one, other)| one == other).count();
    // Paths on two drives share nothing, and the result is then absolute.
    let levels_up = if shared == 0 { 0 } else { base.components().count() - shared };
    let parts =
        std::iter::repeat_n(Component::ParentDir, levels_up).chain(path.components().skip(shared));
    let text = parts.collect::<PathBuf>().to_string_lossy().replace('\\', "/");
    if text.is_empty() { ".".to_owned() } else { text }
}

/// Returns the way to a file from the root of its Git repository. That of the working folder comes first, since the
/// file may be in a submodule of it. Outside any repository, the working folder is the root.
pub fn from_repository_root(file: &Path) -> PathBuf {
    let (here, file) = (real(Path::new(".")), real(file));
    let is_root = |folder: &&Path| folder.join(".git").exists();
    let root = here.ancestors().find(is_root).filter(|root| file.starts_with(root));
    let root = root.or_else(|| file.ancestors().find(is_root)).unwrap_or(&here);
    file.strip_prefix(root).unwrap_or(&file).to_owned()
}

/// Makes text safe as a part of a file's name on any system.
pub fn file_word(text: &str) -> String {
    let word: String =
        text.chars().take(100).map(|c| if is_name_char(c) { c } else { '-' }).collect();
    if word.is_empty() { "_".to_owned() } else { word }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::{collection::vec, prelude::*};

    use super::*;

    #[test]
    fn a_share_loses_its_verbatim_prefix() {
        assert_eq!(usual_share_path(r"\\?\UNC\nas\src\App").unwrap(), Path::new(r"\\nas\src\App"));
        assert_eq!(usual_share_path(r"C:\UNC\App"), None);
    }

    #[test]
    fn a_leading_parent_is_kept_and_the_root_has_none() {
        assert_eq!(resolve(Path::new(""), "../Shared/V.axaml"), Path::new("../Shared/V.axaml"));
        assert_eq!(resolve(Path::new("./App"), r"..\..\..\V.axaml"), Path::new("../../V.axaml"));
        assert_eq!(resolve(Path::new("/App"), "../../V.axaml"), Path::new("/V.axaml"));
    }

    proptest! {
        #[test]
        fn a_resolved_path_leads_to_the_same_place(
            base in vec(r"a|\.|\.\.", 0..3),
            written in vec(r"b|\.|\.\.", 1..5),
            separator in r"/|\\",
        ) {
            let start = ["1", "2", "3", "4", "5", "6", "7"];
            let walk = |steps: Vec<&str>| {
                let mut folder = PathBuf::from_iter(start);
                for step in steps {
                    match step {
                        "." => {}
                        ".." => _ = folder.pop(),
                        name => folder.push(name),
                    }
                }
                folder
            };
            let resolved = resolve(Path::new(&base.join("/")), &written.join(&separator));
            let steps = resolved.iter().map(|step| step.to_str().unwrap()).collect_vec();
            let mut inner_steps = steps.iter().skip_while(|step| **step == "..");
            prop_assert!(!inner_steps.any(|step| step.starts_with('.')));
            let expected = walk(base.iter().chain(&written).map(String::as_str).collect());
            prop_assert_eq!(walk(steps), expected);
        }
    }
}
