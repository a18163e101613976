//! What a project file or an import names: files, other imports and properties. MSBuild is not run.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::Node;
use xamine_base::{paths::has_extension, prelude::*};

use super::PROJECT_EXTENSIONS;

/// The `Include` of these items is not a path.
const NON_FILE_ITEMS: &str = "PackageReference PackageVersion Using Import Folder InternalsVisibleTo AssemblyAttribute AssemblyMetadata TrimmerRootAssembly SourceRoot RuntimeHostConfigurationOption";
/// The hooks report the files of these items, whatever properties their paths use.
const REPORTED_ITEMS: &str = "Compile EmbeddedResource Content None AdditionalFiles AvaloniaResource AvaloniaXaml Page Resource ApplicationDefinition Reference ProjectReference Analyzer";
/// A path that starts with one of these is in the build's own output.
const OUTPUT_PROPERTIES: [&str; 7] = [
    "BaseOutputPath",
    "OutputPath",
    "OutDir",
    "TargetDir",
    "TargetPath",
    "BaseIntermediateOutputPath",
    "IntermediateOutputPath",
];
const PATH_ATTRIBUTES: [&str; 5] = ["Include", "Update", "File", "SourceFiles", "Inputs"];
/// These tasks and properties run a program, or code of the project's own.
const PROGRAM_RUNNERS: [&str; 5] =
    ["Exec", "MSBuild", "UsingTask", "PreBuildEvent", "PostBuildEvent"];
const READING_FUNCTIONS: [&str; 3] =
    ["System.IO.File]", "System.IO.Directory]", "GetEnvironmentVariable"];
const PLAIN_SDKS: [&str; 2] = ["Microsoft.NET.Sdk", "Microsoft.NET.Sdk.WindowsDesktop"];

/// How much a build may read beyond the files that it names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Sources,
    /// It has targets or an SDK of its own, which may read any file in the project's folder.
    ProjectFolder,
    /// It runs a program.
    Anywhere,
}

#[derive(Debug, Default)]
pub struct ProjectContents {
    pub assembly_name: Option<String>,
    /// The paths and globs of the files that it names, as they are written.
    pub paths: Vec<String>,
    /// Those of `paths` that a task or a package reads, and that no report of the build lists.
    pub unreported_paths: Vec<String>,
    pub imports: Vec<String>,
    /// Each property whose value starts with an output folder, and the property that names the folder.
    pub derived_outputs: BTreeSet<(String, &'static str)>,
    /// The names in `$(Name)`, in lower case.
    pub properties_read: BTreeSet<String>,
    pub reach: Reach,
    pub names_output_folder: bool,
}

impl ProjectContents {
    pub fn read(file: &Path) -> Self {
        Self::parse(&files::read_text_lossy(file).unwrap_or_default())
    }

    /// Lists the paths, globs and imports that depend on no property, relative to the project.
    pub fn plain_patterns(&self) -> impl Iterator<Item = String> {
        let written = self.paths.iter().chain(&self.imports);
        let relative = written.map(|path| path.replace("$(MSBuildThisFileDirectory)", ""));
        relative.filter(|path| !path.is_empty() && !path.contains(['$', '@']))
    }

    fn parse(text: &str) -> Self {
        let Ok(document) = roxmltree::Document::parse(text.trim_start()) else {
            return Self { reach: Reach::Anywhere, ..Self::default() };
        };
        let mut contents = Self::default();
        for element in document.descendants().filter(Node::is_element) {
            contents.add(element);
        }
        contents
    }

    fn add(&mut self, element: Node<'_, '_>) {
        let text = element.text().unwrap_or_default().trim();
        match element.tag_name().name() {
            "AssemblyName" => {
                self.assembly_name = Some(text.to_owned()).filter(|name| !name.contains('$'))
            }
            "HintPath" => self.paths.extend(list(text)),
            "Import" if !element.has_attribute("Sdk") => {
                self.imports.extend(element.attribute("Project").into_iter().flat_map(list));
            }
            name if is_listed(name, NON_FILE_ITEMS) => {}
            "None" if !is_copied(element) => {}
            name if element
                .parent_element()
                .is_some_and(|group| group.tag_name().name() == "PropertyGroup") =>
            {
                self.names_output_folder |=
                    matches!(name, "BaseOutputPath" | "OutputPath" | "OutDir");
                self.derived_outputs
                    .extend(output_property_of(text).map(|folder| (name.to_owned(), folder)));
                // An item may take its glob from a property.
                let is_glob = |value: &String| value.contains("*.") || value.contains("**");
                self.paths
                    .extend(list(text).filter(|value| is_glob(value) && !name.contains("Exclude")));
            }
            name => {
                let lists = PATH_ATTRIBUTES.iter().filter_map(|name| element.attribute(*name));
                let paths = lists
                    .flat_map(list)
                    .filter(|path| output_property_of(path).is_none())
                    .collect_vec();
                if !is_listed(name, REPORTED_ITEMS)
                    && !element.ancestors().any(runs_only_to_publish)
                {
                    self.unreported_paths.extend(paths.iter().cloned());
                }
                self.paths.extend(paths);
            }
        }
        for value in element.attributes().map(|attribute| attribute.value()).chain([text]) {
            self.properties_read.extend(between(value, "$(", &['.', ')']).map(str::to_lowercase));
            self.paths.extend(between(value, "Exists('", &['\'']).flat_map(list));
        }
        if !element.ancestors().any(runs_only_to_publish) {
            self.reach = self.reach.max(reach_of(element));
        }
    }
}

fn is_listed(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn output_property_of(path: &str) -> Option<&'static str> {
    let (name, _) = path.strip_prefix("$(")?.split_once(')')?;
    OUTPUT_PROPERTIES.into_iter().find(|output| output.eq_ignore_ascii_case(name))
}

fn is_copied(item: Node<'_, '_>) -> bool {
    const METADATA: &str = "CopyToOutputDirectory";
    item.has_attribute(METADATA) || item.children().any(|child| child.tag_name().name() == METADATA)
}

fn reach_of(element: Node<'_, '_>) -> Reach {
    let name = element.tag_name().name();
    let text = element.text().unwrap_or_default().trim();
    // Visual Studio writes empty build events.
    let runs_program =
        PROGRAM_RUNNERS.contains(&name) && !(name.ends_with("Event") && text.is_empty());
    let mut values = element.attributes().map(|attribute| attribute.value()).chain([text]);
    if runs_program || values.any(|value| READING_FUNCTIONS.iter().any(|name| value.contains(name)))
    {
        return Reach::Anywhere;
    }
    let sdk = element.attribute(if name == "Sdk" { "Name" } else { "Sdk" });
    if name == "Target" || sdk.is_some_and(|sdk| !PLAIN_SDKS.contains(&sdk)) {
        return Reach::ProjectFolder;
    }
    Reach::Sources
}

fn runs_only_to_publish(target: Node<'_, '_>) -> bool {
    let triggers =
        ["BeforeTargets", "AfterTargets"].into_iter().filter_map(|name| target.attribute(name));
    let mut triggers = triggers.flat_map(list).peekable();
    triggers.peek().is_some() && triggers.all(|name| ["Publish", "Pack", "Clean"].contains(&&*name))
}

fn list(text: &str) -> impl Iterator<Item = String> {
    text.split(';').map(|part| part.trim().replace('\\', "/")).filter(|part| !part.is_empty())
}

/// Lists each piece of text that follows `start`, up to the first of `ends`.
fn between<'a>(text: &'a str, start: &'a str, ends: &'a [char]) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| rest.split(ends).next())
}

/// Returns the projects and all that they reference by a plain path, each with its contents.
pub fn with_references(projects: &[PathBuf]) -> BTreeMap<PathBuf, ProjectContents> {
    let mut all = BTreeMap::new();
    let mut pending = projects.to_vec();
    while let Some(project) = pending.pop() {
        if all.contains_key(&project) || !has_extension(&project, PROJECT_EXTENSIONS) {
            continue;
        }
        let contents = ProjectContents::read(&project);
        let references = contents
            .plain_patterns()
            .filter(|path| has_extension(path.as_ref(), PROJECT_EXTENSIONS));
        pending.extend(
            references.flat_map(|path| paths::canonicalize(project.with_file_name("").join(path))),
        );
        all.insert(project, contents);
    }
    all
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn own_steps_widen_what_a_build_may_read() {
        for (body, reach) in [
            ("<PostBuildEvent> </PostBuildEvent><!-- <Exec/> -->", Reach::Sources),
            ("<Target AfterTargets='Publish'><Exec/></Target>", Reach::Sources),
            ("<Target AfterTargets='Build'><Copy/></Target>", Reach::ProjectFolder),
            ("<Sdk Name='Microsoft.NET.Sdk.Razor'/>", Reach::ProjectFolder),
            ("<Target AfterTargets='Publish;Build'><Exec/></Target>", Reach::Anywhere),
            ("<V>$([System.IO.File]::ReadAllText('v'))</V>", Reach::Anywhere),
        ] {
            let project = format!("<Project Sdk='Microsoft.NET.Sdk'>{body}</Project>");
            assert_eq!(ProjectContents::parse(&project).reach, reach, "{body}");
        }
    }

    proptest! {
        #[test]
        fn a_list_gives_each_path(paths in prop::collection::vec("[a-cé*\\\\]{1,5}", 1..4)) {
            let project = format!("<Project><Page Include='{};$(Other.Trim())'/></Project>", paths.join(" ; "));
            let expected: Vec<_> = paths.iter().map(|path| path.replace('\\', "/")).collect();
            let contents = ProjectContents::parse(&project);
            prop_assert_eq!(contents.plain_patterns().collect_vec(), expected);
            prop_assert_eq!(Vec::from_iter(contents.properties_read), ["other"]);
        }
    }
}
