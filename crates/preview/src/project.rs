//! Reads project files without MSBuild: which project a view belongs to, and which app shows it.

use xamine_base::{paths::has_extension, prelude::*};
use xamine_session::projects::{
    self, PROJECT_EXTENSIONS, ProjectFacts, SOLUTION_EXTENSIONS, with_references,
};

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
