//! Apps that the user has built.

use walkdir::WalkDir;
use xamine_base::{clock, prelude::*};

use crate::{ProcessId, process::program_name};

/// Estimates from its files when an app that Xamine did not build was built.
pub(crate) fn estimate_build_time(app_folder: &Path, process: ProcessId) -> u64 {
    let started = (process.started_unix_seconds + 1) * 1000;
    let newest = files::entries(app_folder)
        .iter()
        .filter(|path| paths::has_extension(path, &["dll", "exe"]))
        .filter_map(|path| clock::modified_millis(path))
        .max();
    newest.map_or(started, |newest| newest.min(started))
}

/// Finds the newest app that the user's own `dotnet build` has made of a project.
pub fn built_output(
    project: &Path,
    configuration: &str,
    framework: Option<&str>,
) -> Result<PathBuf> {
    let folder =
        project.with_file_name("bin").join(configuration).join(framework.unwrap_or_default());
    let found =
        WalkDir::new(&folder).max_depth(3).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let apps = found.filter_map(|path| {
        Some(PathBuf::from(format!("{}.dll", path.to_str()?.strip_suffix(".deps.json")?)))
    });
    let newest = apps.max_by_key(|app| {
        (program_name(app) == program_name(project), clock::modified_millis(app))
    });
    newest.ok_or_else(|| {
        error!(LaunchFailed, "noBuild is set, and there is no built app in {}", folder.display())
            .hint(
                "build it first, take noBuild out, or name its dll if the project builds elsewhere",
            )
    })
}
