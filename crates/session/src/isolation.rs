//! Gives an app empty folders of its own, in the place of the user's.

use std::{collections::BTreeMap, env};

use xamine_base::prelude::*;

use crate::{LaunchSpec, Run, os};

const ISOLATED_FOLDERS: [(&str, &str); 11] = [
    ("HOME", "home"),
    ("USERPROFILE", "home"),
    ("APPDATA", "config"),
    ("LOCALAPPDATA", "data"),
    ("XDG_CONFIG_HOME", "config"),
    ("XDG_DATA_HOME", "data"),
    ("XDG_STATE_HOME", "state"),
    ("XDG_CACHE_HOME", "cache"),
    ("TMPDIR", "temp"),
    ("TEMP", "temp"),
    ("TMP", "temp"),
];

/// Makes the folders of an isolated app, and returns the variables that point to them.
pub(crate) fn prepare(
    run: &Run,
    spec: &LaunchSpec,
    is_under_wine: bool,
) -> Result<BTreeMap<String, String>> {
    let mut variables = BTreeMap::new();
    if !spec.isolate {
        return Ok(variables);
    }
    os::create_private_folders(&state_folder(run, spec))?;
    if is_under_wine {
        return Ok(variables);
    }
    for (variable, folder) in ISOLATED_FOLDERS {
        let folder = state_folder(run, spec).join(folder);
        os::create_private_folders(&folder)?;
        variables.insert(variable.to_owned(), folder.to_string_lossy().into_owned());
    }
    // The X server's cookie is looked for in the home folder.
    if let (None, Some(home)) = (env::var_os("XAUTHORITY"), env::home_dir()) {
        let authority = paths::absolute(&home.join(".Xauthority"))?;
        variables.insert("XAUTHORITY".to_owned(), authority.to_string_lossy().into_owned());
    }
    Ok(variables)
}

pub(crate) fn state_folder(run: &Run, spec: &LaunchSpec) -> PathBuf {
    spec.state_folder.clone().unwrap_or_else(|| run.file("isolated"))
}
