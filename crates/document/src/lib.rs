//! Files that users write, as they really save them: any encoding, JSON with comments or YAML, keys in any case.

mod decode;
mod encoding;
mod place;
mod syntax;
#[cfg(test)]
mod tests;

use std::{fs::File, io::Read, path::Path};

use serde::de::DeserializeOwned;
use xamine_base::{Error, ErrorCode, IoContext, Result};

pub use decode::UnknownKeys;
pub use encoding::Encoding;
pub use place::{Mistake, Place, Position, or_text};

const MAX_BYTES: u64 = 8 << 20;
/// Two bytes of a file can become a record of a kilobyte.
const MAX_LIST_ITEMS: usize = 500_000;
const MAX_MISTAKES: usize = 50;

pub fn read<T: DeserializeOwned>(path: &Path, unknown_keys: UnknownKeys) -> Result<T> {
    parse(&read_bytes(path)?, path, unknown_keys)
}

/// Refuses a file over the limit before it is read whole.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .cannot("read", path)?;
    within_limit(bytes, path)
}

/// Text that stands in the place of a file, or else the file.
pub fn given_or_read(text: Option<&str>, path: &Path) -> Result<Vec<u8>> {
    text.map_or_else(|| read_bytes(path), |text| within_limit(text.into(), path))
}

fn within_limit(bytes: Vec<u8>, path: &Path) -> Result<Vec<u8>> {
    if bytes.len() as u64 > MAX_BYTES {
        let message = format!("{} is over the limit of 8 MiB", path.display());
        return Err(Error::new(ErrorCode::LimitExceeded, message).hint("split it"));
    }
    Ok(bytes)
}

/// `path` names the file in errors, and its extension may say that it is YAML.
pub fn parse<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    unknown_keys: UnknownKeys,
) -> Result<T> {
    let value = tree(bytes, path).and_then(|root| decode::value(&root, unknown_keys, None));
    value.map_err(|fault| Mistake::of(fault, path).into())
}

/// What can be read when each wrong key and value is left out, and all that was wrong.
pub fn salvage<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> (Option<T>, Vec<Mistake>) {
    salvage_with(bytes, path, None)
}

/// The same, but unknown keys are only warnings, which come last. In and around `strict_key` they are mistakes.
pub fn salvage_leniently<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    strict_key: &'static str,
) -> (Option<T>, Vec<Mistake>, Vec<Mistake>) {
    let leniency = decode::Leniency { strict_key, noted: Default::default() };
    let (value, mistakes) = salvage_with(bytes, path, Some(&leniency));
    let noted = leniency.noted.into_inner().into_iter().take(MAX_MISTAKES);
    (value, mistakes, noted.map(|fault| Mistake::of(fault, path)).collect())
}

fn salvage_with<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    leniency: Option<&decode::Leniency>,
) -> (Option<T>, Vec<Mistake>) {
    let mut root = match tree(bytes, path) {
        Ok(root) => root,
        Err(fault) => return (None, vec![Mistake::of(fault, path)]),
    };
    let mut mistakes = Vec::new();
    while mistakes.len() < MAX_MISTAKES {
        leniency.inspect(|leniency| leniency.noted.borrow_mut().clear());
        let fault = match decode::value(&root, UnknownKeys::Refused, leniency) {
            Ok(value) => return (Some(value), mistakes),
            Err(fault) => fault,
        };
        let is_pruned = fault.at.is_some_and(|at| root.prune(at));
        mistakes.extend(Some(Mistake::of(fault, path)).filter(|new| !mistakes.contains(new)));
        if !is_pruned {
            break;
        }
    }
    (None, mistakes)
}

impl From<Mistake> for Error {
    fn from(Mistake { place, message, hint }: Mistake) -> Self {
        Error::new(ErrorCode::InvalidFile, format!("{place}: {message}"))
            .hint(hint.unwrap_or_else(|| "correct the file".to_owned()))
    }
}

fn tree(bytes: &[u8], path: &Path) -> Result<syntax::Node, syntax::Fault> {
    let (text, _) = Encoding::decode(bytes).ok_or_else(|| syntax::Fault {
        at: None,
        message: "it is not text".to_owned(),
        hint: Some("save it as UTF-8".to_owned()),
    })?;
    let is_yaml = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"));
    let is_json = !is_yaml && text.trim_start().starts_with(['{', '[', '/']);
    let root = if is_json { syntax::json(&text) } else { syntax::yaml(&text) }?;
    if root.list_items() > MAX_LIST_ITEMS {
        return Err(syntax::Fault::new(root.at, "its lists have more than 500,000 items"));
    }
    Ok(root)
}
