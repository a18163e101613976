//! Finds the `dotnet` command, and the SDK and runtimes behind it.

use std::{collections::BTreeMap, process::Command};

use xamine_base::prelude::*;

use crate::process::output_of;

const OLDEST_SDK: u32 = 8;

/// Links are not resolved, since snap and mise tell by the command's name what to run.
pub(crate) fn host() -> Result<PathBuf> {
    let found = which::which("dotnet").map_err(|_| {
        error!(LaunchFailed, "dotnet is not on the PATH").hint("install the .NET SDK")
    })?;
    paths::absolute(&found)
}

/// Returns the version of the SDK that builds in `folder`, and refuses one that is too old.
pub(crate) fn sdk_version(folder: &Path, environment: &BTreeMap<String, String>) -> Result<String> {
    let mut command = Command::new(host()?);
    command.arg("--version").current_dir(folder).envs(environment).env("DOTNET_NOLOGO", "1");
    let printed = output_of(&mut command).map_err(|said| no_sdk(&said.to_string()))?;
    let version = printed.lines().last().unwrap_or_default();
    if version
        .split('.')
        .next()
        .and_then(|major| major.parse().ok())
        .is_some_and(|major: u32| major < OLDEST_SDK)
    {
        return Err(error!(BuildFailed, "the .NET SDK is {version}, and a build needs {OLDEST_SDK} or newer")
            .hint("install a newer SDK and allow it in global.json, or build the app yourself and launch its dll"));
    }
    Ok(version.to_owned())
}

/// `dotnet` reports a missing SDK in a dozen lines, most of them about other causes.
fn no_sdk(said: &str) -> Error {
    let after = |label| said.lines().find_map(|line| line.trim().strip_prefix(label));
    match after("global.json file: ").zip(after("Requested SDK version: ")) {
        Some((file, version)) => {
            error!(BuildFailed, "{file} asks for SDK {version}, which is not installed")
                .hint("install that SDK, or allow another with rollForward in that file")
        }
        None => error!(BuildFailed, "dotnet has no SDK for this folder")
            .lines(said.lines().take(3).map(str::to_owned))
            .hint("install the .NET SDK, or check global.json"),
    }
}

/// An installed part of the runtime, such as `Microsoft.NETCore.App`.
#[derive(Debug, PartialEq)]
pub(crate) struct Runtime {
    pub name: String,
    pub version: String,
    folder: PathBuf,
}

/// A version manager chooses the installation by `folder`. A machine with no `dotnet` has no runtimes.
pub(crate) fn runtimes(folder: &Path) -> Vec<Runtime> {
    let Ok(host) = host() else { return Vec::new() };
    let listed = output_of(Command::new(host).arg("--list-runtimes").current_dir(folder));
    listed.unwrap_or_default().lines().filter_map(Runtime::parse).collect()
}

impl Runtime {
    /// Reads a line such as `Microsoft.NETCore.App 8.0.1 [/usr/lib/dotnet/shared/Microsoft.NETCore.App]`.
    fn parse(line: &str) -> Option<Self> {
        let (name, version, place) = line.trim().splitn(3, ' ').collect_tuple()?;
        let folder = Path::new(place.strip_prefix('[')?.strip_suffix(']')?).join(version);
        Some(Self { name: name.to_owned(), version: version.to_owned(), folder })
    }
}

/// Where `dotnet` really is, behind any wrapper script.
pub(crate) struct Installation {
    pub root: PathBuf,
    /// The variable that names the root to apps of its own architecture only, such as `DOTNET_ROOT_X64`.
    pub variable: String,
}

impl Installation {
    pub fn find(folder: &Path) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Dependencies {
            runtime_target: RuntimeTarget,
        }
        #[derive(Deserialize)]
        struct RuntimeTarget {
            /// This ends in the runtime identifier, such as `linux-x64`.
            name: String,
        }
        let base = runtimes(folder)
            .into_iter()
            .rfind(|runtime| runtime.name == "Microsoft.NETCore.App")?;
        let Dependencies { runtime_target } =
            files::read_json_lossy(&base.folder.join("Microsoft.NETCore.App.deps.json"))?;
        let architecture = runtime_target.name.rsplit('-').next()?.to_uppercase();
        let root = base.folder.ancestors().nth(3)?.to_owned();
        Some(Self { root, variable: format!("DOTNET_ROOT_{architecture}") })
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_runtime_s_folder_may_hold_spaces_and_brackets(root in "[a-cé \\[\\]]{1,12}") {
        let runtime = Runtime::parse(&format!("A.B 8.0.1-rc [/{root}/shared/A.B]\r")).unwrap();
        proptest::prop_assert_eq!(runtime.folder, PathBuf::from(format!("/{root}/shared/A.B/8.0.1-rc")));
    }
}
