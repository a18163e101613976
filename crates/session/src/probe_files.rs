//! The probe's assemblies, which this binary carries and an app must load from disk.

use std::fs;

use xamine_base::prelude::*;

use crate::{mark, os, storage};

include!(concat!(env!("OUT_DIR"), "/probe_files.rs"));

pub(crate) const HOOK_FILE: &str = "Xamine.Probe.dll";
const NET_FRAMEWORK_FOLDER: &str = "framework";

pub(crate) fn for_net_framework(hook: &Path) -> PathBuf {
    hook.with_file_name(NET_FRAMEWORK_FOLDER).join(HOOK_FILE)
}

/// Writes the probe to the cache, and returns the path of its startup hook.
pub(crate) fn unpack() -> Result<PathBuf> {
    let folder = storage::cache_folder()?.join("probe").join(HASH);
    unpack_to(&folder).map(|()| folder.join(HOOK_FILE)).map_err(|error| {
        error.hint("make room in the cache and allow writing there, or set XAMINE_CACHE_DIR")
    })
}

fn unpack_to(folder: &Path) -> Result<()> {
    mark::create(folder)?;
    for adapters in [folder, &folder.join(NET_FRAMEWORK_FOLDER)] {
        os::create_private_folders(&adapters.join("attach"))?;
    }
    // A hook that does not load aborts the app, so a cache is checked and not trusted.
    for (name, bytes) in FILES {
        let path = folder.join(name);
        if fs::read(&path).ok().as_deref() != Some(bytes) {
            files::write_atomically(&path, bytes)?;
        }
    }
    Ok(())
}

/// Whether a hook that some process has loaded is the one that this binary carries.
pub(crate) fn is_current(hook: &Path) -> bool {
    hook.ancestors().take(3).any(|folder| folder.ends_with(HASH) && folder.is_dir())
}

pub fn probe_version() -> &'static str {
    HASH
}
