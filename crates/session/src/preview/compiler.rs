//! The run-time XAML compiler that each Avalonia package carries for its own designer.

use std::{collections::BTreeMap, env, process::Command};

use serde::de::IgnoredAny;
use xamine_base::prelude::*;

use crate::{dotnet, process::output_of};

pub fn avalonia_version(assembly: &Path) -> Option<String> {
    avalonia_versions_in(&assembly.with_extension("deps.json")).pop()
}

/// Reads a `deps.json` or a `project.assets.json`, which list their packages alike.
pub(crate) fn avalonia_versions_in(file: &Path) -> Vec<String> {
    #[derive(Default, Deserialize)]
    struct Dependencies {
        libraries: BTreeMap<String, IgnoredAny>,
    }
    let Dependencies { libraries } = files::read_json_lossy(file).unwrap_or_default();
    libraries.keys().filter_map(|name| name.strip_prefix("Avalonia/")).map(str::to_owned).collect()
}

pub fn find(assembly: &Path, project: &Path) -> Result<PathBuf> {
    let version = avalonia_version(assembly).ok_or_else(|| {
        error!(PreviewFailed, "{} does not use the Avalonia package", assembly.display())
            .reason("host")
            .hint("name the view's app with --project")
    })?;
    let inside = |packages: PathBuf| {
        let tools = packages.join("avalonia").join(version.to_lowercase()).join("tools");
        ["netstandard2.0", "net8.0", "net10.0"]
            .iter()
            .map(|runtime| tools.join(runtime).join("designer/Avalonia.Designer.HostApp.dll"))
            .find(|file| file.exists())
    };
    let usual = env::var_os("NUGET_PACKAGES")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".nuget/packages")));
    usual.and_then(inside).or_else(|| inside(configured_packages(project)?)).ok_or_else(|| {
        let package = format!("the package Avalonia {version}, which has the XAML compiler");
        error!(PreviewFailed, "{package}, is not in NuGet's cache")
            .reason("host")
            .hint("run dotnet restore")
    })
}

fn configured_packages(project: &Path) -> Option<PathBuf> {
    let mut command = Command::new(dotnet::host().ok()?);
    command.args(["nuget", "locals", "global-packages", "--list"]).current_dir(project.parent()?);
    Some(output_of(&mut command).ok()?.split_once("global-packages:")?.1.trim().into())
}
