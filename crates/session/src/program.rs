//! Finds the program that a path means, and reads its runtime settings.

use std::env::consts::EXE_SUFFIX;

use xamine_base::{paths::has_extension, prelude::*};

use crate::{
    bundle::{self, Bundle},
    dotnet::{self, Installation},
    process::{file_contains, program_name},
    projects::{self, PROJECT_EXTENSIONS, SOLUTION_EXTENSIONS},
};

pub(crate) enum Program {
    Project(PathBuf),
    /// An assembly or an executable.
    Built(PathBuf),
}

impl Program {
    pub fn at(path: &Path) -> Result<Self> {
        let path = paths::canonicalize(path).map_err(|cause| {
            error!(LaunchFailed, "cannot open {}: {cause}", path.display())
                .hint("name a project, folder, solution, dll or executable, or use xamine launch -- COMMAND")
        })?;
        files::refuse_special(&path)?;
        if path.is_dir() || has_extension(&path, SOLUTION_EXTENSIONS) {
            return projects::find_app(&path)
                .map(Self::Project)
                .or_else(|error| published_app(&path).map(Self::Built).ok_or(error));
        }
        let is_project = has_extension(&path, PROJECT_EXTENSIONS);
        Ok(if is_project { Self::Project(path) } else { Self::Built(path) })
    }

    pub fn path(&self) -> &Path {
        let (Self::Project(path) | Self::Built(path)) = self;
        path
    }
}

/// Returns the project that a path means, or `None` for an app that is already built.
pub fn project_at(path: &Path) -> Result<Option<PathBuf>> {
    Ok(match Program::at(path)? {
        Program::Project(project) => Some(project),
        Program::Built(_) => None,
    })
}

/// Finds the only app in a folder of build output.
fn published_app(folder: &Path) -> Option<PathBuf> {
    let apps = files::entries(folder).into_iter().filter_map(|path| {
        Some(format!("{}.dll", path.to_str()?.strip_suffix(".runtimeconfig.json")?))
    });
    apps.exactly_one().ok().map(PathBuf::from)
}

/// Returns the executable and its first arguments. An app's own host is preferred, because a
/// self-contained app needs it.
pub(crate) fn command_for(
    built: &Path,
    installation: Option<&Installation>,
) -> Result<(PathBuf, Vec<String>)> {
    if !has_extension(built, &["dll"]) {
        return Ok((built.to_owned(), Vec::new()));
    }
    let own_host = built.with_file_name(format!("{}{EXE_SUFFIX}", program_name(built)));
    if which::which(&own_host).is_ok() {
        return Ok((own_host, Vec::new()));
    }
    // A version manager's wrapper may not work in the app's environment, which can have another home.
    let real_host = installation.map(|found| found.root.join(format!("dotnet{EXE_SUFFIX}")));
    let host = real_host.filter(|host| host.is_file()).map_or_else(dotnet::host, Ok)?;
    Ok((host, vec![built.to_string_lossy().into_owned()]))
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
    roll_forward: String,
    framework: Option<SharedFramework>,
    frameworks: Vec<SharedFramework>,
    /// The frameworks that a self-contained app carries.
    included_frameworks: Vec<SharedFramework>,
}

/// A part of the .NET runtime, such as `Microsoft.NETCore.App`.
#[derive(Deserialize)]
pub(crate) struct SharedFramework {
    pub name: String,
    version: String,
}

impl SharedFramework {
    /// Returns the major and minor version, such as `8.0`.
    pub fn release(&self) -> &str {
        let second_dot = self.version.match_indices('.').nth(1);
        second_dot.map_or(&self.version, |(end, _)| &self.version[..end])
    }
}

#[derive(Default, Deserialize)]
struct ConfigProperties {
    #[serde(rename = "System.StartupHookProvider.IsSupported")]
    supports_hooks: Option<bool>,
}

pub(crate) const HOOKS_OFF_HINT: &str = "leave StartupHookSupport on, or have the app call XamineAgent.Start of the Xamine.Agent package";

pub(crate) const AGENT_FILE: &str = "Xamine.Agent.dll";

/// An app whose settings cannot be read has the defaults.
fn options_of(built: &Path) -> RuntimeOptions {
    let settings = built.with_file_name(format!("{}.runtimeconfig.json", program_name(built)));
    let bundled = || serde_json::from_str(&Bundle::of(built)?.settings).ok();
    files::read_json_lossy::<RuntimeConfig>(&settings)
        .or_else(bundled)
        .unwrap_or_default()
        .runtime_options
}

/// Whether the app's settings switch startup hooks off, as trimming does.
pub(crate) fn has_hooks_off(built: &Path) -> bool {
    options_of(built).config_properties.supports_hooks == Some(false)
}

/// Whether the app has startup hooks off, and no in-app package to load the probe instead.
pub(crate) fn refuses_probe(built: &Path) -> bool {
    has_hooks_off(built)
        && !built.with_file_name(AGENT_FILE).exists()
        && !bundle::holds(built, AGENT_FILE)
}

pub(crate) fn rolls_to_later_majors(built: &Path) -> bool {
    let policy = std::env::var("DOTNET_ROLL_FORWARD").unwrap_or(options_of(built).roll_forward);
    policy.to_lowercase().ends_with("major")
}

/// Lists the shared frameworks that must be installed.
pub(crate) fn frameworks_needed_by(built: &Path) -> Vec<SharedFramework> {
    let options = options_of(built);
    options.framework.into_iter().chain(options.frameworks).collect()
}

fn all_frameworks(built: &Path) -> impl Iterator<Item = SharedFramework> {
    frameworks_needed_by(built).into_iter().chain(options_of(built).included_frameworks)
}

pub fn runtime_major(built: &Path) -> Option<u32> {
    all_frameworks(built).next()?.version.split('.').next()?.parse().ok()
}

pub(crate) fn is_for_windows(built: &Path) -> bool {
    has_extension(built, &["exe"])
        || all_frameworks(built).any(|framework| framework.name == "Microsoft.WindowsDesktop.App")
}

/// A .NET Framework executable is itself an assembly, which starts through mscoree.
pub(crate) fn is_for_net_framework(executable: &Path) -> bool {
    let is_small = executable.metadata().is_ok_and(|file| file.len() < 50_000_000);
    runtime_major(executable).is_none() && is_small && file_contains(executable, b"_CorExeMain")
}
