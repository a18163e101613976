//! Finds the app among the projects of a folder or solution.

mod contents;
mod settings;
mod solution;

use walkdir::WalkDir;
use xamine_base::{paths::has_extension, prelude::*};

pub use contents::{ProjectContents, Reach, with_references};
pub(crate) use settings::BuildSettings;
pub use solution::solution_at;
pub(crate) use solution::solution_of;

pub const PROJECT_EXTENSIONS: &[&str] = &["csproj", "fsproj", "vbproj"];
pub const SOLUTION_EXTENSIONS: &[&str] = &["sln", "slnx", "slnf"];

/// What a project file says of itself, before MSBuild evaluates it.
#[derive(Debug, Default, PartialEq)]
pub struct ProjectFacts {
    is_executable: bool,
    pub is_desktop: bool,
    is_mobile_web_or_tests: bool,
    pub uses_wpf: bool,
    /// It has no `Sdk`, as projects for .NET Framework had none before 2017.
    pub(crate) is_classic: bool,
    pub(crate) has_com_reference: bool,
}

impl ProjectFacts {
    /// A file that does not parse has no facts. The build will say what is wrong with it.
    pub fn read(project: &Path) -> Self {
        Self::parse(&files::read_text_lossy(project).unwrap_or_default())
    }

    pub fn runs_here(&self) -> bool {
        self.is_executable && !self.is_mobile_web_or_tests
    }

    fn parse(text: &str) -> Self {
        let mut facts = Self::default();
        let Ok(document) = roxmltree::Document::parse(text.trim_start()) else { return facts };
        let has_sdk = document
            .descendants()
            .any(|node| node.has_attribute("Sdk") || node.tag_name().name() == "Sdk");
        facts.is_classic = !has_sdk && document.root_element().has_attribute("ToolsVersion");
        for element in document.descendants() {
            let value = element.text().unwrap_or_default().trim().to_lowercase();
            let package = element.attribute("Include").unwrap_or_default().to_lowercase();
            match element.tag_name().name().to_lowercase().as_str() {
                "outputtype" => {
                    facts.is_executable |= value.ends_with("exe");
                    facts.is_desktop |= value == "winexe";
                }
                "usewpf" => facts.uses_wpf = value == "true",
                "reference" => facts.uses_wpf |= package.starts_with("presentationframework"),
                "comreference" => facts.has_com_reference = true,
                "targetframeworkversion" => facts.is_classic = !has_sdk,
                "targetframework" => {
                    let platforms = ["-android", "-ios", "-browser"];
                    facts.is_mobile_web_or_tests |=
                        platforms.iter().any(|name| value.contains(name));
                }
                "packagereference" => {
                    facts.is_desktop |= package == "avalonia.desktop";
                    facts.is_mobile_web_or_tests |=
                        package == "microsoft.net.test.sdk" || package.starts_with("xunit");
                }
                _ => {}
            }
        }
        facts
    }
}

/// Lists the files that configure a project's build. Some may not exist.
pub fn settings_files(project: &Path) -> Vec<PathBuf> {
    BuildSettings::of(project, None).files.into_iter().collect()
}

pub fn names_projects(path: &Path) -> bool {
    path.is_dir()
        || has_extension(path, PROJECT_EXTENSIONS)
        || has_extension(path, SOLUTION_EXTENSIONS)
}

pub(crate) fn find_app(place: &Path) -> Result<PathBuf> {
    let projects = if place.is_dir() { in_folder(place) } else { solution::projects_in(place)? };
    let candidates = projects
        .iter()
        .map(|project| (project, ProjectFacts::read(project)))
        .filter(|(_, facts)| !facts.is_mobile_web_or_tests)
        // A desktop executable comes first, and then a project that is one of the two.
        .max_set_by_key(|(_, facts)| u8::from(facts.is_executable) + u8::from(facts.is_desktop));
    match candidates.as_slice() {
        [(only, _)] => Ok(only.to_path_buf()),
        [] => Err(error!(LaunchFailed, "{} has no desktop app project", place.display())
            .hint("name a project, dll or executable, or use xamine launch -- COMMAND")),
        several => {
            let (place, count) = (place.display(), several.len());
            Err(error!(AmbiguousTarget, "{place} has {count} projects that could be the app")
                .lines(several.iter().take(20).map(|(project, _)| project.display().to_string()))
                .hint("launch one of them"))
        }
    }
}

fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let own = under(folder, 1);
    if own.is_empty() { under(folder, 5) } else { own }
}

pub fn under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_output = matches!(&*name, "bin" | "obj" | "node_modules" | "target");
        entry.depth() == 0 || !(name.starts_with('.') || is_output)
    };
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    walk.filter_entry(is_searched)
        .flatten()
        .map(|entry| entry.into_path())
        // WPF's build makes a copy of the project for a moment, and leaves it if it is killed.
        .filter(|path| {
            has_extension(path, PROJECT_EXTENSIONS) && !paths::stem(path).ends_with("_wpftmp")
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;

    use super::*;

    fn folder_with(projects: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, body) in projects {
            fs::create_dir_all(root.path().join(name)).unwrap();
            fs::write(
                root.path().join(format!("{name}/{name}.csproj")),
                format!("\u{feff}<Project>{body}</Project>"),
            )
            .unwrap();
        }
        root
    }

    #[test]
    fn the_desktop_head_is_chosen_over_libraries_tools_and_other_platforms() {
        let root = folder_with(&[
            ("App", ""),
            (
                "App.Android",
                "<OutputType>Exe</OutputType><TargetFramework>net10.0-android</TargetFramework>",
            ),
            ("App.Desktop", "<OutputType>WinExe</OutputType>"),
            ("Tool", "<OutputType>Exe</OutputType><!-- <OutputType>WinExe</OutputType> -->"),
        ]);
        assert!(find_app(root.path()).unwrap().ends_with("App.Desktop.csproj"));
        let solution = root.path().join("App.slnx");
        fs::write(&solution, r#"<Solution><Folder><Project Path="Tool\Tool.csproj"/></Folder><Project Path="App/App.csproj"/></Solution>"#).unwrap();
        assert!(find_app(&solution).unwrap().ends_with("Tool/Tool.csproj"));
    }

    #[test]
    fn two_apps_are_listed_and_neither_is_chosen() {
        let root = folder_with(&[
            ("A", "<OutputType>WinExe</OutputType>"),
            ("B", "<OutputType>WinExe</OutputType>"),
        ]);
        let error = find_app(root.path()).unwrap_err();
        assert_eq!(
            (error.code, error.details.lines.len()),
            (xamine_base::ErrorCode::AmbiguousTarget, 2)
        );
    }

    #[test]
    fn a_project_with_no_sdk_is_classic() {
        let body = r#"<TargetFrameworkVersion>v4.8</TargetFrameworkVersion><Reference Include="PresentationFramework"/>"#;
        let facts =
            ProjectFacts::parse(&format!(r#"<Project xmlns="urn:msbuild">{body}</Project>"#));
        assert!(facts.is_classic && facts.uses_wpf);
        let imported = format!(
            r#"<Project><Import Project="Sdk.props" Sdk="Microsoft.NET.Sdk"/>{body}</Project>"#
        );
        assert!(!ProjectFacts::parse(&imported).is_classic);
    }

    proptest! {
        #[test]
        fn text_that_is_no_project_has_no_facts(text in "[<>a/ &\"]{0,30}") {
            prop_assert_eq!(ProjectFacts::parse(&text), ProjectFacts::default());
        }
    }
}
