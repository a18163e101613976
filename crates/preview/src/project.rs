//! Reads project files without MSBuild: which project a view belongs to, and which app shows it.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use xamine_base::{paths::has_extension, prelude::*};
use xamine_session::projects::{self, PROJECT_EXTENSIONS, ProjectFacts, SOLUTION_EXTENSIONS};

/// The `Include` of these items is not a path.
const NON_FILE_ITEMS: [&str; 4] = ["PackageReference", "Using", "Folder", "InternalsVisibleTo"];

#[derive(Default)]
pub(crate) struct ProjectItems {
    pub assembly_name: Option<String>,
    /// The paths and globs of the files that it names, relative to the project.
    pub patterns: Vec<String>,
}

/// Returns the nearest project above a file.
pub fn owner_of(file: &Path) -> Option<PathBuf> {
    let mut entries = file.ancestors().skip(1).flat_map(files::entries);
    entries.find(|entry| has_extension(entry, PROJECT_EXTENSIONS))
}

/// Returns the project if it is an app, or else the nearest app that references it.
///
/// A library's views expect that app's styles.
pub(crate) fn app_for(project: &Path) -> Option<PathBuf> {
    if ProjectFacts::read(project).runs_here() {
        return Some(project.to_owned());
    }
    let is_repository_root = |folder: &Path| {
        let is_marker =
            |entry: &PathBuf| entry.ends_with(".git") || has_extension(entry, SOLUTION_EXTENSIONS);
        files::entries(folder).iter().any(is_marker)
    };
    let folders = project.ancestors().skip(1);
    let root_level = folders.clone().take(5).position(is_repository_root).unwrap_or(0);
    folders.take(root_level.max(1) + 1).find_map(|folder| {
        projects::under(folder, 3)
            .into_iter()
            .filter(|app| ProjectFacts::read(app).runs_here())
            .filter(|app| with_references(std::slice::from_ref(app)).contains_key(project))
            .min_by_key(|app| !ProjectFacts::read(app).is_desktop)
    })
}

/// Returns the projects and all that they reference, each with its items.
pub(crate) fn with_references(projects: &[PathBuf]) -> BTreeMap<PathBuf, ProjectItems> {
    let mut all = BTreeMap::new();
    let mut pending = projects.to_vec();
    while let Some(project) = pending.pop() {
        if all.contains_key(&project) || !has_extension(&project, PROJECT_EXTENSIONS) {
            continue;
        }
        let mut items = ProjectItems::parse(&files::read_text_lossy(&project).unwrap_or_default());
        let is_project =
            |pattern: &mut String| has_extension(Path::new(pattern), PROJECT_EXTENSIONS);
        for reference in items.patterns.extract_if(.., is_project) {
            pending.extend(dunce::canonicalize(project.with_file_name("").join(reference)));
        }
        all.insert(project, items);
    }
    all
}

/// Returns the projects that a build restored, which include references that only MSBuild can read.
pub(crate) fn restored_in(output_folder: &Path) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    struct RestoreGraph {
        projects: BTreeMap<PathBuf, IgnoredAny>,
    }
    files::entries(&output_folder.join("obj"))
        .iter()
        .flat_map(|folder| files::entries(folder))
        .filter(|file| file.to_string_lossy().ends_with(".dgspec.json"))
        .filter_map(|file| files::read_json_lossy(&file))
        .flat_map(|graph: RestoreGraph| graph.projects.into_keys())
        .filter_map(|project| dunce::canonicalize(project).ok())
        .collect()
}

impl ProjectItems {
    fn parse(text: &str) -> Self {
        let Ok(document) = roxmltree::Document::parse(text.trim_start()) else {
            return Self::default();
        };
        let texts_of = |tag: &'static str| {
            let elements = document.descendants().filter(move |node| node.tag_name().name() == tag);
            elements.filter_map(|node| node.text())
        };
        let patterns = document
            .descendants()
            .filter(|node| !NON_FILE_ITEMS.contains(&node.tag_name().name()))
            .filter_map(|node| {
                ["Include", "Update", "Project"].iter().find_map(|name| node.attribute(*name))
            })
            .chain(texts_of("HintPath"))
            .flat_map(|list| list.split(';'))
            .map(|pattern| {
                pattern.trim().replace("$(MSBuildThisFileDirectory)", "").replace('\\', "/")
            })
            .filter(|pattern| !pattern.is_empty() && !pattern.contains(['$', '@']))
            .collect();
        let assembly_name = texts_of("AssemblyName").next_back().filter(|name| !name.contains('$'));
        Self { assembly_name: assembly_name.map(|name| name.trim().to_owned()), patterns }
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_list_gives_each_path(paths in proptest::collection::vec("[a-cé*\\\\]{1,5}", 1..4)) {
        let project = format!("<Project><Page Include='{};$(Other)'/></Project>", paths.join(" ; "));
        let expected: Vec<_> = paths.iter().map(|path| path.replace('\\', "/")).collect();
        proptest::prop_assert_eq!(ProjectItems::parse(&project).patterns, expected);
    }
}
