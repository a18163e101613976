//! The MSBuild files that every project of a build imports, without a change to the project.
//!
//! They move the build's output into Xamine's folder, leave out other machines' libraries, and report what was read.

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

/// Writes the files into `folder`. Returns the arguments that make MSBuild use them, and write to `output`.
pub(super) fn install(folder: &Path, output: &Path) -> Result<Vec<String>> {
    let moves = MOVED_FOLDERS.map(|(name, part)| move_folder(name, part)).concat();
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
