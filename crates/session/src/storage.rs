//! Where Xamine keeps things, and how it reads and writes them.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xamine_base::{
    Error, ErrorCode, IoContext, Result,
    files::{read_if_present, write_atomically},
    paths::absolute,
    random,
};

/// The version of every record in a session's folder.
pub(crate) const FORMAT_VERSION: u32 = 1;

pub(crate) fn sessions_folder() -> Result<PathBuf> {
    user_folder("XAMINE_SESSION_DIR", |base| {
        base.state_dir().unwrap_or_else(|| base.cache_dir()).join("xamine").join("sessions")
    })
}

pub(crate) fn cache_folder() -> Result<PathBuf> {
    user_folder("XAMINE_CACHE_DIR", |base| base.cache_dir().join("xamine"))
}

fn user_folder(
    variable: &str,
    default: impl FnOnce(&dyn BaseStrategy) -> PathBuf,
) -> Result<PathBuf> {
    if let Some(chosen) = env::var_os(variable).filter(|path| !path.is_empty()) {
        return absolute(chosen.as_ref());
    }
    let base = etcetera::choose_base_strategy().map_err(|_| {
        Error::new(ErrorCode::IoError, "there is no home folder").hint(format!("set {variable}"))
    })?;
    Ok(default(&base))
}

/// The same for a file of the user's, which keeps its rights, and stays a link if it is one.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<()> {
    let Ok(real) = dunce::canonicalize(path) else {
        path.parent().map_or(Ok(()), fs::create_dir_all).cannot("write", path)?;
        return write_atomically(path, bytes);
    };
    let rights = real.metadata().cannot("read", path)?.permissions();
    if rights.readonly() {
        return Err(io::Error::from(io::ErrorKind::PermissionDenied)).cannot("write", path);
    }
    // On Windows a private draft would keep its rights, and a plain one gets those of the folder.
    if cfg!(windows) { write_atomically(&real, bytes) } else { write_privately(&real, bytes) }?;
    fs::set_permissions(&real, rights).cannot("write", path)
}

/// What starts this program: its name if the PATH leads to one, or else its file.
pub fn own_command() -> Result<String> {
    match which::which("xamine") {
        Ok(_) => Ok("xamine".to_owned()),
        Err(_) => crate::keeper::own_binary().map(|path| path.display().to_string()),
    }
}

/// Atomically, for a file in a shared folder that only its owner may read.
pub(crate) fn write_privately(path: &Path, bytes: &[u8]) -> Result<()> {
    // On Windows a file takes its rights from the folder that it is made in, and keeps them.
    let folder = path.with_extension(random::name()?);
    let draft = folder.join("draft");
    crate::os::create_private_folder(&folder).cannot("write", path)?;
    let written = owner_only().write(true).create_new(true).open(&draft);
    let written = written.and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    let written = written.and_then(|()| fs::rename(&draft, path));
    _ = fs::remove_dir_all(folder);
    written.cannot("write", path)
}

/// For a file in a private folder.
pub(crate) fn owner_only() -> fs::OpenOptions {
    #[cfg_attr(windows, expect(unused_mut, reason = "the folder's rights are inherited"))]
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    record: T,
}

pub(crate) fn encode_record(record: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(&Versioned { version: FORMAT_VERSION, record }).map_err(Error::internal)
}

pub(crate) fn decode_record<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    if decode_json::<Header>(bytes, path)?.version > FORMAT_VERSION {
        let message = format!("{} was written by a newer Xamine", path.display());
        return Err(Error::new(ErrorCode::ProtocolMismatch, message).hint("update Xamine"));
    }
    decode_json(bytes, path)
}

fn decode_json<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|cause| {
        Error::new(ErrorCode::IoError, format!("{} is damaged: {cause}", path.display()))
            .hint("launch or attach again")
    })
}

pub fn write_record(path: &Path, record: &impl Serialize) -> Result<()> {
    write_atomically(path, &encode_record(record)?)
}

/// `None` when there is no such file.
pub fn read_record<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_if_present(path)?.map(|bytes| decode_record(&bytes, path)).transpose()
}

/// For the files that the probe shares, which carry the protocol's version.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_if_present(path)?.map(|bytes| decode_json(&bytes, path)).transpose()
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(path, &serde_json::to_vec(value).map_err(Error::internal)?)
}

/// Reads text as editors save it: UTF-8 or UTF-16, with or without a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    fs::read(path).map(|bytes| decode_text(&bytes)).cannot("read", path)
}

fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_start_matches('\u{feff}').to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn text_reads_the_same_in_every_encoding(text in "<\\PC{0,20}", mark in "\u{feff}?") {
            let saved = format!("{mark}{text}");
            prop_assert_eq!(&decode_text(saved.as_bytes()), &text);
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                prop_assert_eq!(&decode_text(&saved.encode_utf16().flat_map(unit).collect::<Vec<_>>()), &text);
            }
        }
    }

    #[test]
    fn a_record_from_a_newer_version_is_refused_by_name() {
        let error = decode_record::<crate::ProcessId>(br#"{"version":2}"#, Path::new("app.json"))
            .unwrap_err();
        assert_eq!(error.message, "app.json was written by a newer Xamine");
    }
}
