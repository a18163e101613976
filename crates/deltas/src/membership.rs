//! Which project would compile a new file. MSBuild is not run, so a doubt means a restart.

use xamine_base::prelude::*;
use xamine_protocol::{ChangedSource, CompiledBuild, CompiledProject};
use xamine_session::projects;

use crate::{GENERATED_FOLDER, RestartReason};

const EXCLUDING_PROPERTIES: [&str; 3] =
    ["DefaultItemExcludes", "DefaultExcludesInProjectFolder", "DefaultItemExcludesInProjectFolder"];

/// Gives each new file its project, and returns a reason for each that has none.
pub(crate) fn place_new_files(
    changed: &mut [ChangedSource],
    read_build: impl FnOnce() -> Result<CompiledBuild>,
) -> Result<Vec<RestartReason>> {
    let new_files = changed.iter_mut().filter(|source| source.built.is_none()).collect_vec();
    if new_files.is_empty() {
        return Ok(Vec::new());
    }
    let build = read_build()?;
    let mut reasons = Vec::new();
    for source in new_files {
        match project_of(Path::new(&source.path), &build.projects) {
            Ok(project) => source.project = Some(project.path.clone()),
            Err(message) => {
                let file = Some(PathBuf::from(&source.path));
                reasons.push(RestartReason { file, line: None, message });
            }
        }
    }
    Ok(reasons)
}

fn project_of<'a>(
    file: &Path,
    projects: &'a [CompiledProject],
) -> Result<&'a CompiledProject, String> {
    let within = |project: &'a CompiledProject| {
        Some((project, file.strip_prefix(Path::new(&project.path).parent()?).ok()?))
    };
    let nearest =
        projects.iter().filter_map(within).min_set_by_key(|(_, rest)| rest.iter().count());
    let (project, relative) = match nearest[..] {
        [] => return Err("it is new, and in no C# project's folder".to_owned()),
        [first, ..] if nearest.iter().all(|(other, _)| other.path == first.0.path) => first,
        _ => return Err("it is new, and its folder has several projects".to_owned()),
    };
    let path = Path::new(&project.path);
    let is_excluded = || {
        let texts =
            projects::settings_files(path).into_iter().map(|file| files::read_text_lossy(&file));
        let mut globs = texts.flatten().flat_map(|text| excluding_globs(&text));
        is_excluded_by_default(relative) || globs.any(|glob| may_match(&glob, relative))
    };
    if relative.starts_with(GENERATED_FOLDER) || (project.has_default_items && !is_excluded()) {
        return Ok(project);
    }
    Err(format!("it is new, and {} may not compile it", paths::file_name(path)))
}

fn is_excluded_by_default(relative: &Path) -> bool {
    let mut folders = relative.parent().into_iter().flatten();
    relative.starts_with("bin")
        || relative.starts_with("obj")
        || folders.any(|folder| folder.to_string_lossy().starts_with('.'))
}

/// Conditions are not evaluated, so this may list a glob that does not apply.
fn excluding_globs(project: &str) -> Vec<String> {
    let Ok(document) = roxmltree::Document::parse(project.trim_start()) else { return Vec::new() };
    let lists = document.descendants().filter_map(|element| match element.tag_name().name() {
        "Compile" => element.attribute("Remove"),
        name if EXCLUDING_PROPERTIES.contains(&name) => element.text(),
        _ => None,
    });
    let is_earlier_value =
        |glob: &str| EXCLUDING_PROPERTIES.iter().any(|name| glob == format!("$({name})"));
    let globs = lists.flat_map(|list| list.split(';')).map(str::trim);
    globs.filter(|glob| !is_earlier_value(glob)).map(str::to_owned).collect()
}

/// Looks for the glob's plain parts in order. Each wildcard, property and item list may stand for anything.
fn may_match(glob: &str, relative: &Path) -> bool {
    let normal = |text: &str| text.replace('\\', "/").to_lowercase();
    let (glob, path) = (normal(glob), normal(&relative.to_string_lossy()));
    if glob.contains(['$', '@', '%', ':']) || glob.contains("..") || glob.starts_with('/') {
        let ending = glob.rsplit(['*', '?', ')', '/']).next().unwrap_or_default();
        return path.ends_with(ending);
    }
    let glob = glob.trim_start_matches("./").replace("**/", "*");
    xamine_base::text::matches_wildcards(&glob.replace('?', "*"), &path)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn project(path: &Path) -> CompiledProject {
        let path = path.to_string_lossy().into_owned();
        CompiledProject { path, has_default_items: true, ..Default::default() }
    }

    #[test]
    fn a_new_file_goes_to_the_nearest_project_that_would_compile_it() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().join(path);
        let removes =
            r#"<Project><ItemGroup><Compile Remove="Old\**;*.Draft.cs" /></ItemGroup></Project>"#;
        files::save(&at("App/App.csproj"), removes).unwrap();
        let listed =
            CompiledProject { has_default_items: false, ..project(&at("Listed/L.csproj")) };
        let projects = [project(&at("App/App.csproj")), project(&at("App/Core/C.csproj")), listed];
        let owner = |file| Some(paths::stem(project_of(&at(file), &projects).ok()?.path.as_ref()));

        assert_eq!(owner("App/Views/New.cs").unwrap(), "App");
        assert_eq!(owner("App/Core/New.cs").unwrap(), "C");
        assert_eq!(owner("Listed/obj/xamine/View.g.cs").unwrap(), "L");
        for file in
            ["App/Old/A.cs", "App/A.Draft.cs", "App/obj/A.cs", "App/.x/A.cs", "Listed/A.cs", "A.cs"]
        {
            assert_eq!(owner(file), None, "{file}");
        }
    }

    proptest! {
        #[test]
        fn a_glob_made_from_a_path_may_match_it(
            folder in "[a-cé]{1,3}", name in "[a-cé]{1,3}", form in 0..7usize,
        ) {
            let globs = [
                format!("{folder}\\{name}.cs"),
                format!("./{}/**", folder.to_uppercase()),
                format!("**/{name}.cs"),
                format!("{folder}/**/*.cs"),
                format!("**/{folder}/*"),
                format!("$(MSBuildThisFileDirectory){folder}/{name}.cs"),
                "@(Generated)".to_owned(),
            ];
            let path = PathBuf::from(format!("{folder}/{name}.cs"));
            prop_assert!(may_match(&globs[form], &path));
            prop_assert_eq!(may_match(&globs[form], Path::new("x/y.cs")), form == 6);
        }
    }
}
