//! The files that configure a project's build: the project, what MSBuild finds above it, and their imports.

use std::collections::BTreeSet;

use xamine_base::prelude::*;

use super::{ProjectContents, Reach};

const IMPORTED_FROM_ABOVE: [&str; 3] =
    ["Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props"];
const READ_FROM_ABOVE: [&str; 5] =
    ["Directory.Build.rsp", "global.json", "nuget.config", "NuGet.config", "NuGet.Config"];

#[derive(Debug, Default)]
pub(crate) struct BuildSettings {
    /// This includes files that do not exist, and would be read if they did.
    pub files: BTreeSet<PathBuf>,
    /// The paths and globs that the files name.
    pub patterns: BTreeSet<PathBuf>,
    /// The names in `$(Name)`, in lower case. Any may be an environment variable.
    pub properties_read: BTreeSet<String>,
    /// Each property whose value starts with an output folder, and the property that names the folder.
    pub derived_outputs: BTreeSet<(String, &'static str)>,
    pub reach: Reach,
    /// An import's path depends on a property that only MSBuild knows.
    pub has_unknown_import: bool,
}

impl BuildSettings {
    pub fn of(project: &Path, solution: Option<&Path>) -> Self {
        let mut settings = Self::default();
        let mut pending =
            vec![project.to_owned(), project.with_file_name(paths::file_name(project) + ".user")];
        for folder in project.ancestors().skip(1) {
            pending.extend(IMPORTED_FROM_ABOVE.map(|name| folder.join(name)));
            settings.files.extend(READ_FROM_ABOVE.map(|name| folder.join(name)));
        }
        let project_folder = project.with_file_name("");
        while let Some(file) = pending.pop() {
            if !settings.files.insert(file.clone()) || !file.is_file() {
                continue;
            }
            let contents = ProjectContents::read(&file);
            let expand = |written: &str| expand(written, &file, project, solution);
            for import in contents.imports.iter().map(|import| expand(import)) {
                match find_import(&import, &file) {
                    Some(found) => pending.extend(found),
                    None => settings.has_unknown_import = true,
                }
            }
            for path in contents.paths.iter().map(|path| expand(path)) {
                if !path.contains(['$', '@', '%']) {
                    settings.patterns.insert(paths::resolve(&project_folder, &path));
                } else if path.contains('*') {
                    settings.reach = Reach::Anywhere;
                }
            }
            if contents.unreported_paths.iter().any(|path| expand(path).contains('$')) {
                settings.reach = Reach::Anywhere;
            }
            settings.reach = settings.reach.max(contents.reach);
            settings.derived_outputs.extend(contents.derived_outputs);
            settings.properties_read.extend(contents.properties_read);
        }
        settings
    }

    pub fn uses_solution(&self) -> bool {
        let names =
            ["solutiondir", "solutionpath", "solutionname", "solutionfilename", "solutionext"];
        names.iter().any(|name| self.properties_read.contains(*name))
    }
}

fn expand(written: &str, file: &Path, project: &Path, solution: Option<&Path>) -> String {
    let folder_of = |file: &Path| file.with_file_name("").to_string_lossy().into_owned();
    written
        .replace("$(MSBuildThisFileDirectory)", &folder_of(file))
        .replace("$(MSBuildProjectDirectory)", &folder_of(project))
        .replace("$(ProjectDir)", &folder_of(project))
        .replace("$(SolutionDir)", &solution.map(folder_of).unwrap_or_default())
}

/// Lists the files that an import may mean, or returns `None` if that cannot be told.
fn find_import(import: &str, importer: &Path) -> Option<Vec<PathBuf>> {
    let is_msbuild_s_own = [
        "$(MSBuildExtensionsPath",
        "$(MSBuildToolsPath)",
        "$(MSBuildBinPath)",
        "$(MSBuildSDKsPath)",
    ];
    if is_msbuild_s_own.iter().any(|start| import.starts_with(start)) {
        return Some(Vec::new());
    }
    if import.contains('*') {
        return None;
    }
    if !import.contains('$') {
        return Some(vec![paths::resolve(&importer.with_file_name(""), import)]);
    }
    // A property that starts a path nearly always names a folder above, as GetPathOfFileAbove does.
    let mut words =
        import.split(['(', ')', '\'', ',']).map(|word| word.trim().trim_start_matches('/'));
    let name = words.rfind(|word| paths::has_extension(word.as_ref(), &["props", "targets"]))?;
    let candidates =
        importer.ancestors().skip(1).map(|folder| paths::resolve(folder, name)).collect_vec();
    candidates.iter().any(|file| file.is_file()).then_some(candidates)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_followed_until_one_cannot_be_found() {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, body: &str| {
            files::save(&root.path().join(name), format!("<Project>{body}</Project>")).unwrap();
        };
        write(
            "src/App/App.csproj",
            r#"<Import Project="..\Local.props"/><Import Project="$(MSBuildToolsPath)\A.targets"/>"#,
        );
        write("Directory.Build.props", r#"<Import Project="$(RepoRoot)eng/Shared.props"/>"#);
        write(
            "eng/Shared.props",
            r#"<Compile Include="$(MSBuildThisFileDirectory)*.cs"/><A>$(SolutionDir)</A>"#,
        );
        let read = || BuildSettings::of(&root.path().join("src/App/App.csproj"), None);
        let settings = read();
        assert!(settings.files.contains(&root.path().join("src/Local.props")));
        assert!(settings.patterns.contains(&root.path().join("eng/*.cs")));
        assert!(settings.uses_solution() && !settings.has_unknown_import);

        write("src/Local.props", r#"<Import Project="$(Elsewhere)"/>"#);
        assert!(read().has_unknown_import);
    }
}
