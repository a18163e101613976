//! Reads solutions: `.sln`, `.slnx`, and the filters over them, `.slnf`.

use xamine_base::{paths::has_extension, prelude::*};
use xamine_document::UnknownKeys;

use super::{PROJECT_EXTENSIONS, SOLUTION_EXTENSIONS};

/// A solution is looked for in a project's folder, and in the folders up to this far above it.
const LEVELS_ABOVE: usize = 5;

#[derive(Deserialize)]
struct Filter {
    solution: FilteredSolution,
}

#[derive(Deserialize)]
struct FilteredSolution {
    path: String,
    /// These are relative to the solution, and not to the filter.
    #[serde(default)]
    projects: Vec<String>,
}

/// Returns the solution that a path names, by itself or through a filter.
pub fn solution_at(path: &Path) -> Result<Option<PathBuf>> {
    if path.is_dir() || !has_extension(path, SOLUTION_EXTENSIONS) {
        return Ok(None);
    }
    let path = paths::canonicalize(path).cannot("open", path)?;
    Ok(Some(if has_extension(&path, &["slnf"]) { read_filter(&path)?.0 } else { path }))
}

/// Finds the nearest solution that has the project.
pub(crate) fn solution_of(project: &Path) -> Option<PathBuf> {
    let has_project = |solution: &PathBuf| {
        projects_in(solution)
            .is_ok_and(|all| all.iter().any(|own| own.as_os_str().eq_ignore_ascii_case(project)))
    };
    let mut nearby = project.ancestors().skip(1).take(LEVELS_ABOVE + 1).flat_map(files::entries);
    nearby.find(|entry| has_extension(entry, &["sln", "slnx"]) && has_project(entry))
}

pub(super) fn projects_in(file: &Path) -> Result<Vec<PathBuf>> {
    let (solution, written) = if has_extension(file, &["slnf"]) {
        read_filter(file)?
    } else if has_extension(file, &["slnx"]) {
        let projects = slnx_projects(&files::read_text_lossy(file)?).map_err(|cause| {
            error!(LaunchFailed, "{} is not valid XML: {cause}", file.display())
                .hint("repair it, or name the project")
        })?;
        (file.to_owned(), projects)
    } else {
        (file.to_owned(), sln_projects(&files::read_text_lossy(file)?))
    };
    let folder = solution.with_file_name("");
    let paths = written.iter().map(|path| paths::resolve(&folder, path));
    Ok(paths.filter(|path| has_extension(path, PROJECT_EXTENSIONS)).collect())
}

fn read_filter(file: &Path) -> Result<(PathBuf, Vec<String>)> {
    let Filter { solution } = xamine_document::read(file, UnknownKeys::Ignored)?;
    Ok((paths::resolve(&file.with_file_name(""), &solution.path), solution.projects))
}

fn slnx_projects(text: &str) -> Result<Vec<String>, roxmltree::Error> {
    let document = roxmltree::Document::parse(text.trim_start())?;
    let projects = document.descendants().filter(|element| element.has_tag_name("Project"));
    Ok(projects.filter_map(|project| project.attribute("Path")).map(str::to_owned).collect())
}

/// The path is the third quoted text of `Project("{kind}") = "name", "path", "{id}"`.
fn sln_projects(text: &str) -> Vec<String> {
    let lines = text.split(['\r', '\n']).filter(|line| line.trim_start().starts_with("Project("));
    lines.filter_map(|line| line.split('"').nth(5)).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_filter_s_projects_are_relative_to_its_solution() {
        let root = tempfile::tempdir().unwrap();
        let filter = root.path().join("filters/Desktop.slnf");
        let text =
            r#"{ "solution": { "path": "..\\All.sln", "projects": ["src\\A\\A.fsproj",] } }"#;
        files::save(&filter, format!("\u{feff}{text}")).unwrap();
        assert_eq!(projects_in(&filter).unwrap(), [root.path().join("src/A/A.fsproj")]);
        assert!(solution_at(&filter).unwrap().unwrap().ends_with("All.sln"));
    }

    #[test]
    fn a_nearer_solution_without_the_project_is_passed_over() {
        let root = tempfile::tempdir().unwrap();
        let slnx = |path| format!(r#"<Solution><Project Path="{path}"/></Solution>"#);
        files::save(&root.path().join("src/Tools.slnx"), slnx("T/T.csproj")).unwrap();
        files::save(&root.path().join("All.slnx"), slnx(r"src\A\A.csproj")).unwrap();
        let project = root.path().join("src/A/A.csproj");
        assert_eq!(solution_of(&project), Some(root.path().join("All.slnx")));
    }

    proptest! {
        #[test]
        fn a_solution_gives_each_path(paths in prop::collection::vec("[a-zé, \\\\.]{1,12}", 0..4), newline in "\r\n|\n|\r") {
            let text: String = paths.iter().map(|path| format!(r#"Project("{{1}}") = "a, b", "{path}", "{{2}}"{newline}EndProject{newline}"#)).collect();
            prop_assert_eq!(sln_projects(&text), paths);
        }
    }
}
