//! What the hooks report of one project, as lines of `Name=value`.

use xamine_base::prelude::*;

const FOLDER: &str = "reports";
/// The hooks write this in the place of a backslash that must stay one.
const BACKSLASH: char = '\u{e000}';

#[derive(Debug, Default, PartialEq)]
pub(super) struct ProjectReport {
    pub project: PathBuf,
    pub target_path: PathBuf,
    pub framework: String,
    /// This is empty unless the project has several, and none has been chosen.
    pub frameworks: Vec<String>,
    pub is_executable: bool,
    pub uses_wpf: bool,
    pub is_32_bit: bool,
    pub assets_file: PathBuf,
    pub tools_folder: PathBuf,
    pub start_arguments: String,
    pub run_folder: String,
    pub sources: Vec<PathBuf>,
    /// These are relative to the output.
    pub always_copied: Vec<PathBuf>,
    /// The assemblies and other files that come from packages and other projects.
    pub references: Vec<PathBuf>,
    pub project_references: Vec<PathBuf>,
    /// This file has the C# compiler's arguments, one to a line. A project in another language has none.
    pub arguments_file: PathBuf,
    pub reference_assembly: Option<PathBuf>,
    pub has_default_items: bool,
}

impl ProjectReport {
    /// Reads what is known of the main project before its build.
    pub fn description(output: &Path) -> Option<Self> {
        Self::read(&output.join(FOLDER).join("description.txt"))
    }

    /// Reads the report of each project that was built.
    pub fn all_built(output: &Path) -> Vec<Self> {
        let reports = files::entries(&output.join(FOLDER));
        let built = reports.iter().filter(|file| paths::has_extension(file, &["built"]));
        built.filter_map(|file| Self::read(file)).collect()
    }

    pub fn remove_all(output: &Path) {
        for file in files::entries(&output.join(FOLDER)) {
            if paths::has_extension(&file, &["built"]) || file.ends_with("description.txt") {
                _ = std::fs::remove_file(file);
            }
        }
    }

    fn read(file: &Path) -> Option<Self> {
        Some(Self::parse(&files::read_text_lossy(file).ok()?))
    }

    fn parse(text: &str) -> Self {
        let mut report = Self::default();
        for (name, value) in text.lines().filter_map(|line| line.split_once('=')) {
            // The project is on the first line, and the other paths may be relative to it.
            let path = paths::resolve(&report.project.with_file_name(""), value);
            match name {
                "Project" => report.project = path,
                "TargetPath" => report.target_path = path,
                "TargetFramework" => report.framework = value.to_owned(),
                "TargetFrameworks" => {
                    let listed = value.split(';').map(str::trim).filter(|name| !name.is_empty());
                    report.frameworks = listed.map(str::to_owned).collect();
                }
                "OutputType" => report.is_executable = value.to_lowercase().ends_with("exe"),
                "UseWPF" => report.uses_wpf = value.eq_ignore_ascii_case("true"),
                "PlatformTarget" => report.is_32_bit = value.eq_ignore_ascii_case("x86"),
                "AssetsFile" => report.assets_file = path,
                "ToolsFolder" => report.tools_folder = path,
                "StartArguments" => report.start_arguments = value.replace(BACKSLASH, "\\"),
                "RunWorkingDirectory" => report.run_folder = value.to_owned(),
                "Source" => report.sources.push(path),
                "AlwaysCopied" => report.always_copied.push(paths::resolve(Path::new(""), value)),
                "Reference" => report.references.push(path),
                "ProjectReference" => report.project_references.push(path),
                "ArgumentsFile" => report.arguments_file = path,
                "ReferenceAssembly" => report.reference_assembly = Some(path),
                "HasDefaultItems" => report.has_default_items = true,
                _ => {}
            }
        }
        report
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_source_is_relative_to_its_project(name in "[a-zé=; ]{1,8}", newline in "\r\n|\n") {
        let text = ["Project=/a/b/App.csproj", &format!("Source=..\\{name}"), "noise"].join(&newline);
        proptest::prop_assert_eq!(ProjectReport::parse(&text).sources, [Path::new("/a").join(name)]);
    }
}
