//! From what a user names to something that can be run.

use std::{
    env::consts::EXE_SUFFIX,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use xamine_protocol::{Error, ErrorCode, Result};

use crate::{
    dotnet,
    files::{self, has_extension},
    process::program_name,
    projects::{self, PROJECT_EXTENSIONS, SOLUTION_EXTENSIONS},
};

pub(crate) enum Program {
    Project(PathBuf),
    /// An assembly or an executable.
    Built(PathBuf),
}

impl Program {
    pub fn at(path: &Path) -> Result<Self> {
        let path = dunce::canonicalize(path).map_err(|cause| {
            Error::new(ErrorCode::LaunchFailed, format!("cannot open {}: {cause}", path.display()))
                .hint("name a project, folder, solution, dll or executable, or use xamine launch -- COMMAND")
        })?;
        if path.is_dir() || has_extension(&path, SOLUTION_EXTENSIONS) {
            return projects::find_app(&path)
                .map(Self::Project)
                .or_else(|error| published_app(&path).map(Self::Built).ok_or(error));
        }
        Ok(if has_extension(&path, PROJECT_EXTENSIONS) {
            Self::Project(path)
        } else {
            Self::Built(path)
        })
    }

    pub fn path(&self) -> &Path {
        let (Self::Project(path) | Self::Built(path)) = self;
        path
    }
}

/// The only app in a folder of build output.
fn published_app(folder: &Path) -> Option<PathBuf> {
    let mut apps = files::entries(folder).into_iter().filter_map(|path| {
        Some(format!("{}.dll", path.to_str()?.strip_suffix(".runtimeconfig.json")?))
    });
    apps.next().filter(|_| apps.next().is_none()).map(PathBuf::from)
}

/// The executable and its first arguments. An app's own host is preferred: a self-contained app needs it.
pub(crate) fn command_for(built: &Path) -> Result<(PathBuf, Vec<String>)> {
    if !has_extension(built, &["dll"]) {
        return Ok((built.to_owned(), Vec::new()));
    }
    let own_host = built.with_file_name(format!("{}{EXE_SUFFIX}", program_name(built)));
    if which::which(&own_host).is_ok() {
        return Ok((own_host, Vec::new()));
    }
    Ok((dotnet::host()?, vec![built.to_string_lossy().into_owned()]))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RuntimeConfig {
    runtime_options: RuntimeOptions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct RuntimeOptions {
    config_properties: ConfigProperties,
}

#[derive(Default, Deserialize)]
struct ConfigProperties {
    #[serde(rename = "System.StartupHookProvider.IsSupported")]
    supports_hooks: Option<bool>,
}

pub(crate) const HOOKS_OFF_REMEDY: &str =
    "use a build that is not trimmed, with StartupHookSupport left on";

/// Whether the app's settings switch startup hooks off, as trimming does.
pub(crate) fn has_hooks_off(built: &Path) -> bool {
    let settings = built.with_file_name(format!("{}.runtimeconfig.json", program_name(built)));
    let config = files::read_text(&settings)
        .ok()
        .and_then(|text| serde_json::from_str::<RuntimeConfig>(&text).ok());
    config.is_some_and(|config| {
        config.runtime_options.config_properties.supports_hooks == Some(false)
    })
}
