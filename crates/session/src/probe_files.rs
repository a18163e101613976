//! The probe's assemblies, which this binary carries and an app must load from disk.

use std::{
    fs,
    path::{Path, PathBuf},
};

use xamine_protocol::Result;

use crate::files;

include!(concat!(env!("OUT_DIR"), "/probe_files.rs"));

pub(crate) const HOOK_FILE: &str = "Xamine.Probe.dll";

/// The path of the startup hook, with the adapters beside it.
pub(crate) fn unpack() -> Result<PathBuf> {
    let folder = files::cache_folder()?.join("probe").join(HASH);
    files::create_private_folders(&folder.join("attach"))?;
    // A hook that does not load aborts the app, so a cache is checked and not trusted.
    for (name, bytes) in FILES {
        let path = folder.join(name);
        if fs::read(&path).ok().as_deref() != Some(bytes) {
            files::write_atomically(&path, bytes)?;
        }
    }
    Ok(folder.join(HOOK_FILE))
}

/// Whether a hook that some process has loaded is the one that this binary carries.
pub(crate) fn is_current(hook: &Path) -> bool {
    hook.parent().is_some_and(|folder| folder.ends_with(HASH) && folder.is_dir())
}
