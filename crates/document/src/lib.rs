//! Files that users write, as they really save them: any encoding, JSON with comments or YAML, keys in any case.

mod decode;
mod encoding;
mod syntax;
#[cfg(test)]
mod tests;

use std::{fs::File, io::Read, path::Path};

pub use decode::UnknownKeys;
pub use encoding::Encoding;
use serde::de::DeserializeOwned;
use xamine_protocol::{Error, ErrorCode, IoContext, Result};

const MAX_BYTES: u64 = 8 << 20;

pub fn read<T: DeserializeOwned>(path: &Path, unknown_keys: UnknownKeys) -> Result<T> {
    parse(&read_bytes(path)?, path, unknown_keys)
}

/// Refuses a file over the limit before it is read whole.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .cannot("read", path)?;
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
    let invalid = |place: String, message: String| {
        Error::new(ErrorCode::InvalidFile, format!("{}{place}: {message}", path.display()))
    };
    let (text, _) = Encoding::decode(bytes).ok_or_else(|| {
        invalid(String::new(), "it is not text".to_owned()).hint("save it as UTF-8")
    })?;
    let is_yaml = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"));
    let is_json = !is_yaml && text.trim_start().starts_with(['{', '[', '/']);
    let root = if is_json { syntax::json(&text) } else { syntax::yaml(&text) };
    root.and_then(|root| decode::value(&root, unknown_keys)).map_err(|fault| {
        let place = fault.at.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        invalid(place, fault.message)
            .hint(fault.hint.unwrap_or_else(|| "correct the file".to_owned()))
    })
}
