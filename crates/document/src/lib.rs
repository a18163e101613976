//! Reads the files that users write: JSON with comments, or YAML, with keys in any letter case.

mod decode;
mod mistake;
mod place;
mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::de::DeserializeOwned;
use xamine_base::{Encoding, NotText, Result, files, paths};

use mistake::ReadError;

pub use decode::{UnknownKeys, or_text};
pub use mistake::{FilePosition, Mistake, Position};
pub use place::Place;

const MAX_MIB: u64 = 8;
/// Two bytes of a file can become a record of a kilobyte.
const MAX_LIST_ITEMS: usize = 500_000;
const MAX_MISTAKES: usize = 50;

/// How [`parse_with_recovery`] treats an unknown key.
#[derive(Debug, Clone, Copy)]
pub enum Strictness {
    /// An unknown key is a mistake.
    Strict,
    /// An unknown key is a warning, unless it is in `except_key`, contains it, or resembles it.
    Lenient { except_key: &'static str },
}

pub struct Recovered<T> {
    /// The file's value without its wrong keys and values, if the rest can be read.
    pub value: Option<T>,
    pub mistakes: Vec<Mistake>,
    pub warnings: Vec<Mistake>,
}

pub fn read<T: DeserializeOwned>(path: &Path, unknown_keys: UnknownKeys) -> Result<T> {
    parse(&read_bytes(path)?, path, unknown_keys)
}

/// Reads a file of named entries, of which one is used, so that a mistake in another does not stand in its way.
///
/// Each step of `chosen` is a key, and the name of the entry under it that is used. The other entries read as empty.
pub fn read_chosen<T: DeserializeOwned>(path: &Path, chosen: &[(&str, Option<&str>)]) -> Result<T> {
    let value = syntax_tree(&read_bytes(path)?, path).and_then(|mut root| {
        root.empty_unchosen(chosen);
        decode::value(&root, UnknownKeys::Refused, None)
    });
    value.map_err(|error| error.in_file(path).into())
}

/// Reads data whose types only another program knows. Each scalar becomes a JSON string, as it is written.
pub fn read_as_written(path: &Path) -> Result<String> {
    let json = syntax_tree(&read_bytes(path)?, path).and_then(|mut root| {
        root.quote_scalars();
        decode::value::<serde_json::Value>(&root, UnknownKeys::Ignored, None)
    });
    Ok(json.map_err(|error| error.in_file(path))?.to_string())
}

/// Refuses a file over the limit before it is read whole.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    files::read_at_most(path, MAX_MIB)
}

/// Returns `text` if the caller gave the content inline, and otherwise reads the file.
pub fn given_or_read(text: Option<&str>, path: &Path) -> Result<Vec<u8>> {
    match text {
        Some(text) if text.len() as u64 > MAX_MIB << 20 => Err(files::too_large(path, MAX_MIB)),
        Some(text) => Ok(text.into()),
        None => read_bytes(path),
    }
}

/// `path` names the file in errors, and its extension may say that it is YAML.
pub fn parse<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    unknown_keys: UnknownKeys,
) -> Result<T> {
    let value = syntax_tree(bytes, path).and_then(|root| decode::value(&root, unknown_keys, None));
    value.map_err(|error| error.in_file(path).into())
}

/// Finds every mistake in a file, by removing each wrong key or value and reading the rest again.
pub fn parse_with_recovery<T: DeserializeOwned>(
    bytes: &[u8],
    path: &Path,
    strictness: Strictness,
) -> Recovered<T> {
    let mut recovered = Recovered { value: None, mistakes: Vec::new(), warnings: Vec::new() };
    let mut root = match syntax_tree(bytes, path) {
        Ok(root) => root,
        Err(error) => return Recovered { mistakes: vec![error.in_file(path)], ..recovered },
    };
    while recovered.mistakes.len() < MAX_MISTAKES {
        let leniency = match strictness {
            Strictness::Strict => None,
            Strictness::Lenient { except_key } => Some(decode::Leniency::new(except_key)),
        };
        let result = decode::value(&root, UnknownKeys::Refused, leniency.as_ref());
        if let Some(leniency) = leniency {
            let warnings = leniency.warnings.into_inner().into_iter().take(MAX_MISTAKES);
            recovered.warnings = warnings.map(|warning| warning.in_file(path)).collect();
        }
        let error = match result {
            Ok(value) => return Recovered { value: Some(value), ..recovered },
            Err(error) => error,
        };
        let was_removed = error.at.is_some_and(|at| root.remove_at(at));
        let mistake = error.in_file(path);
        if !recovered.mistakes.contains(&mistake) {
            recovered.mistakes.push(mistake);
        }
        if !was_removed {
            break;
        }
    }
    recovered
}

fn syntax_tree(bytes: &[u8], path: &Path) -> Result<syntax::Node, ReadError> {
    let (text, _) = Encoding::decode(bytes).map_err(|NotText { line, column }| {
        ReadError::new(Position { line, column }, "this is not text").hint("save the file as UTF-8")
    })?;
    let is_json = !paths::has_extension(path, &["yaml", "yml"])
        && text.trim_start().starts_with(['{', '[', '/']);
    let root = if is_json { syntax::json(&text) } else { syntax::yaml(&text) }?;
    if root.list_items() > MAX_LIST_ITEMS {
        return Err(ReadError::new(root.at, "its lists have more than 500,000 items"));
    }
    Ok(root)
}
