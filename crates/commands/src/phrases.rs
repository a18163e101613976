//! Pieces of text that several commands print.

use std::{fmt::Display, path::Path};

use xamine_base::text::nearest;

/// Returns the prefix and the value, or nothing when there is no value.
pub fn prefixed(prefix: &str, value: Option<impl Display>) -> String {
    value.map(|value| format!("{prefix}{value}")).unwrap_or_default()
}

pub fn saved(path: impl AsRef<Path>) -> String {
    format!("saved {}", path.as_ref().display())
}

/// Returns a hint that names the nearest candidate, or `otherwise` when none is near.
pub fn did_you_mean<'a>(
    wanted: &str,
    candidates: impl Iterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    nearest(wanted, candidates).map_or(otherwise.to_owned(), |near| format!("did you mean {near}?"))
}
