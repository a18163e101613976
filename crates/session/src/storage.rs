//! Where Xamine keeps things, and how it reads and writes them.

use std::{env, fs, io::Write};

use etcetera::BaseStrategy;
use serde::de::DeserializeOwned;
use xamine_base::{
    files::{read_if_present, write_atomically},
    paths::absolute,
    prelude::*,
    random,
};

use crate::os;

/// The version of every record in a session's folder.
const FORMAT_VERSION: u32 = 1;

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
    let base = etcetera::choose_base_strategy()
        .map_err(|_| error!(IoError, "there is no home folder").hint(format!("set {variable}")))?;
    Ok(default(&base))
}

/// Writes a file that only its owner may read, atomically, even in a shared folder.
pub fn write_privately(path: &Path, bytes: &[u8]) -> Result<()> {
    // On Windows a file takes its rights from the folder that it is made in, and keeps them.
    let folder = path.with_extension(random::name()?);
    let draft = folder.join("draft");
    os::create_private_folder(&folder).cannot("write", path)?;
    let written = os::owner_only().write(true).create_new(true).open(&draft);
    let written = written.and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    let written = written.and_then(|()| files::replace(&draft, path));
    _ = fs::remove_dir_all(folder);
    written.cannot("write", path)
}

#[derive(Serialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    record: T,
}

pub fn encode_record(record: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(&Versioned { version: FORMAT_VERSION, record }).map_err(Error::internal)
}

pub(crate) fn decode_record<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    if decode_json::<Header>(bytes, path)?.version > FORMAT_VERSION {
        return Err(error!(ProtocolMismatch, "{} was written by a newer Xamine", path.display())
            .hint("update Xamine"));
    }
    decode_json(bytes, path)
}

fn decode_json<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|cause| {
        error!(IoError, "{} is damaged: {cause}", path.display()).hint("launch or attach again")
    })
}

pub fn write_record(path: &Path, record: &impl Serialize) -> Result<()> {
    write_atomically(path, &encode_record(record)?)
}

/// Returns `None` when there is no such file.
pub fn read_record<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_if_present(path)?.map(|bytes| decode_record(&bytes, path)).transpose()
}

/// Reads a file that is shared with the probe. It has the protocol's version, and not a record's.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    read_if_present(path)?.map(|bytes| decode_json(&bytes, path)).transpose()
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(path, &serde_json::to_vec(value).map_err(Error::internal)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_from_a_newer_version_is_refused_by_name() {
        let error = decode_record::<()>(br#"{"version":2}"#, Path::new("app.json")).unwrap_err();
        assert_eq!(error.message, "app.json was written by a newer Xamine");
    }
}
