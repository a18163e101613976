//! The MSBuild files that every project of a build imports, without a change to the project.
//!
//! They move the build's output into Xamine's folder, leave out other machines' libraries, and report what was read.

use std::collections::BTreeSet;

use xamine_base::prelude::*;

use crate::{msbuild::property, os};

const FILES: [(&str, &str); 4] = [
    ("Start.props", include_str!("hooks/Start.props")),
    ("BeforeProject.props", include_str!("hooks/BeforeProject.props")),
    ("AfterProject.targets", include_str!("hooks/AfterProject.targets")),
    ("End.targets", include_str!("hooks/End.targets")),
];

/// Each property that names a folder to write to, and the part of Xamine's folder that takes its place.
const MOVED_FOLDERS: [(&str, &str); 6] = [
    ("BaseOutputPath", "bin"),
    ("OutputPath", "bin"),
    ("OutDir", "bin"),
    ("BaseIntermediateOutputPath", "obj"),
    ("IntermediateOutputPath", "obj"),
    ("MSBuildProjectExtensionsPath", "obj"),
];

/// What the hooks must know of the projects before MSBuild has read them.
pub(super) struct HookSettings {
    /// Each property whose value starts with an output folder, and the property that names the folder.
    pub derived_outputs: BTreeSet<(String, &'static str)>,
    pub uses_wpf: bool,
}

/// Writes the files into `folder`. Returns the arguments that make MSBuild use them, and write to `output`.
pub(super) fn install(
    folder: &Path,
    output: &Path,
    settings: &HookSettings,
) -> Result<Vec<String>> {
    // These go first, while their folders still have the values that they were made from.
    let derived = settings.derived_outputs.iter().map(|(name, folder)| move_derived(name, folder));
    let moves: String =
        derived.chain(MOVED_FOLDERS.map(|(name, part)| move_folder(name, part))).collect();
    for (name, template) in FILES {
        let (path, text) = (folder.join(name), template.replace("<!-- MOVE FOLDERS -->", &moves));
        // MSBuild compiles everything again after an import has been written.
        if files::read_if_present(&path)?.as_deref() != Some(text.as_bytes()) {
            files::save(&path, text)?;
        }
    }
    Ok(vec![
        property("CustomBeforeDirectoryBuildProps", &folder.join(FILES[0].0).to_string_lossy()),
        property("XamineOutput", &output.join("").to_string_lossy()),
        property("XamineUsesWine", &os::NEEDS_WINE.to_string()),
        property("XamineMainUsesWpf", &settings.uses_wpf.to_string()),
        // These would write to the user's folders.
        property("GeneratePackageOnBuild", "false"),
        property("EmitCompilerGeneratedFiles", "false"),
        // The lock file names frameworks and runtimes that this build may leave out.
        property("RestoreLockedMode", "false"),
    ])
}

/// The whole path is repeated under Xamine's folder, so that projects which write beside each other still do.
fn move_folder(name: &str, part: &str) -> String {
    let full = format!("$([MSBuild]::NormalizeDirectory($(MSBuildProjectDirectory), $({name}))");
    format!(
        r#"
  <PropertyGroup Condition="'$({name})' != '' and !{full}.StartsWith($(XamineOutput)))">
    <XamineMovedFolders>$(XamineMovedFolders);$({name})/**</XamineMovedFolders>
    <{name}>$([MSBuild]::NormalizeDirectory($(XamineOutput), '{part}', {full}.Replace(':', '').TrimStart('/\'))))</{name}>
  </PropertyGroup>"#
    )
}

/// Moves a path such as `$(OutputPath)data`, which the project has worked out before its folder was moved.
fn move_derived(name: &str, folder: &str) -> String {
    let part_of =
        |wanted: &str| MOVED_FOLDERS.iter().find(|(own, _)| own.eq_ignore_ascii_case(wanted));
    let (None, Some((_, part))) = (part_of(name), part_of(folder)) else { return String::new() };
    let full = format!("$([MSBuild]::NormalizePath($(MSBuildProjectDirectory), $({name}))");
    format!(
        r#"
  <PropertyGroup Condition="'$({folder})' != '' and $({name}.StartsWith($({folder}))) and !{full}.StartsWith($(XamineOutput)))">
    <{name}>$([MSBuild]::NormalizePath($(XamineOutput), '{part}', {full}.Replace(':', '').TrimStart('/\'))))</{name}>
  </PropertyGroup>"#
    )
}
