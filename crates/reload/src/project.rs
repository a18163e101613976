//! Finds the project that a session's app was built from.

use xamine_base::prelude::*;
use xamine_driver::App;
use xamine_preview::owner_of;
use xamine_protocol::DetailsCall;
use xamine_session::{
    Origin, program_name,
    projects::{PROJECT_EXTENSIONS, with_references},
    wine::unix_path,
};

use crate::running::RunningSources;

/// Returns the projects whose sources a reload reads, without those that they reference.
pub fn projects_of(app: &mut App) -> Result<Vec<PathBuf>> {
    Ok(RunningSources::open(app)?.projects().to_vec())
}

pub(crate) fn find(app: &mut App) -> Result<Vec<PathBuf>> {
    if let Origin::Launched(spec) = app.session().origin() {
        let launched =
            spec.path.clone().filter(|path| paths::has_extension(path, PROJECT_EXTENSIONS));
        if let Some(project) = launched.or(spec.built_from.clone()) {
            return Ok(vec![paths::canonicalize(&project).unwrap_or(project)]);
        }
    }
    // A build may be anywhere, and then only the positions of its windows lead to the sources.
    let folder = unix_path(&app.welcome().app_folder);
    let has_built_it =
        |project: &PathBuf| folder.join(format!("{}.dll", assembly_name(project))).exists();
    let mut projects = Vec::from_iter(owner_of(&folder.join("app")).filter(has_built_it));
    if projects.is_empty() {
        for window in app.windows()? {
            let source = app
                .details_of(window.id, DetailsCall { origin: true, ..Default::default() })?
                .source;
            let file =
                source.map(|source| unix_path(&source.file)).filter(|file| file.is_absolute());
            projects.extend(file.as_deref().and_then(owner_of).filter(has_built_it));
        }
    }
    if projects.is_empty() {
        return Err(error!(UnsupportedAction, "the project of the app in {} was not found", paths::shown(&folder))
            .hint("xamine launch PROJECT; an app that you start must run from its project's bin folder, or have its symbols"));
    }
    Ok(projects.into_iter().unique().collect())
}

/// Returns an assembly of the running app, whose list of dependencies names its Avalonia.
pub(crate) fn main_assembly(app: &App) -> PathBuf {
    let folder = unix_path(&app.welcome().app_folder);
    let lists = files::entries(&folder).into_iter().filter_map(|file| {
        Some(folder.join(format!("{}.dll", paths::file_name(&file).strip_suffix(".deps.json")?)))
    });
    let own = app.session().run().process_name();
    lists.max_by_key(|assembly| Some(program_name(assembly)) == own).unwrap_or(folder)
}

fn assembly_name(project: &Path) -> String {
    let items = with_references(&[project.to_owned()]).remove(project);
    items.and_then(|items| items.assembly_name).unwrap_or_else(|| program_name(project))
}
