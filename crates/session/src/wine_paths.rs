//! Converts between Unix paths and the paths that an app under Wine sees.

use std::path::{Path, PathBuf};

/// Wine shows the whole file system as drive Z.
pub fn windows_path(path: &Path) -> String {
    format!("Z:{}", path.to_string_lossy().replace('/', "\\"))
}

/// A path that is not on drive Z stays as it is.
pub fn unix_path(path: &str) -> PathBuf {
    match path.strip_prefix("Z:") {
        Some(rest) if cfg!(unix) => rest.replace('\\', "/").into(),
        _ => path.into(),
    }
}

#[cfg(all(test, unix))]
proptest::proptest! {
    #[test]
    fn a_path_converts_back(path in "(/[a-zé .]{1,5}){1,4}") {
        proptest::prop_assert_eq!(unix_path(&windows_path(Path::new(&path))), Path::new(&path));
    }
}
