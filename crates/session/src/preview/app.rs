//! Which app a view is previewed in.

use std::path::{Path, PathBuf};

use xamine_base::{Result, files, paths};

use super::{HostKey, compiler, sources};
use crate::{
    process::program_name,
    projects::{self, PROJECT_EXTENSIONS, ProjectFacts, SOLUTION_EXTENSIONS},
    storage,
};

pub(super) const STAND_IN: &str = "Xamine.Preview.csproj";
/// For a loose file, which names no version.
const AVALONIA_VERSION: &str = "12.1.6";

/// The nearest project above a file.
pub fn owner_of(file: &Path) -> Option<PathBuf> {
    file.ancestors().skip(1).find_map(|folder| {
        files::entries(folder)
            .into_iter()
            .find(|entry| paths::has_extension(entry, PROJECT_EXTENSIONS))
    })
}

/// The project itself; or for a library the nearest desktop app that uses it, whose styles its views expect.
pub(super) fn that_runs(project: &Path) -> Option<PathBuf> {
    if ProjectFacts::read(project).runs_here() {
        return Some(project.to_owned());
    }
    let is_top = |folder: &Path| {
        files::entries(folder).iter().any(|entry| {
            entry.ends_with(".git") || paths::has_extension(entry, SOLUTION_EXTENSIONS)
        })
    };
    let levels = project.ancestors().skip(1).take(5).position(is_top).map_or(2, |level| level + 1);
    project.ancestors().skip(1).take(levels.max(2)).find_map(|folder| {
        let apps =
            projects::under(folder, 3).into_iter().map(|app| (ProjectFacts::read(&app), app));
        let users = apps.filter(|(facts, app)| {
            facts.runs_here() && sources::closure(std::slice::from_ref(app)).contains_key(project)
        });
        users.min_by_key(|(facts, _)| !facts.is_desktop).map(|(_, app)| app)
    })
}

/// An app that has nothing but the framework, and the view's library if there is one.
pub(super) fn write_stand_in(
    folder: &Path,
    key: &HostKey,
    library: Option<&Path>,
    is_ready: bool,
) -> Result<PathBuf> {
    let attribute = |path: &Path| {
        path.to_string_lossy()
            .replace('%', "%25")
            .replace(';', "%3B")
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('"', "&quot;")
    };
    let mut items = Vec::new();
    match (library.filter(|_| is_ready), &key.project) {
        (Some(library), _) => items.push(format!(
            "<Reference Include=\"{}\"><HintPath>{}</HintPath></Reference>",
            attribute(program_name(library).as_ref()),
            attribute(library)
        )),
        (None, Some(project)) => {
            items.push(format!("<ProjectReference Include=\"{}\" />", attribute(project)))
        }
        (None, None) => {}
    }
    if !key.is_wpf {
        let version = library
            .and_then(compiler::avalonia_version)
            .unwrap_or_else(|| AVALONIA_VERSION.to_owned());
        let packages = ["Avalonia.Desktop", "Avalonia.Themes.Fluent", "Avalonia.Fonts.Inter"];
        items.extend(
            packages.map(|name| {
                format!("<PackageReference Include=\"{name}\" Version=\"{version}\" />")
            }),
        );
    }
    let (platform, uses_wpf, items) =
        (if key.is_wpf { "-windows" } else { "" }, key.is_wpf, items.join("\n    "));
    let project = format!(
        r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>WinExe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion){platform}</TargetFramework>
    <UseWPF>{uses_wpf}</UseWPF>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup>
    {items}
  </ItemGroup>
</Project>
"#
    );
    // The empty settings keep out those of any folder above.
    let parts = [
        (STAND_IN, project.as_str()),
        ("Program.cs", "return;\n"),
        ("Directory.Build.props", "<Project />\n"),
        ("Directory.Packages.props", "<Project />\n"),
    ];
    for (name, text) in parts
        .into_iter()
        .filter(|(name, text)| storage::read_text(&folder.join(name)).ok().as_deref() != Some(text))
    {
        files::write_atomically(&folder.join(name), text.as_bytes())?;
    }
    Ok(folder.join(STAND_IN))
}
