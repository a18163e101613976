//! A build that is made apart from a launch, so that several launches can share it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;
use xamine_base::{Error, ErrorCode, Progress, Result, clock};

use crate::{dotnet, process::program_name, program::Program, storage};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct BuildRequest {
    pub project: PathBuf,
    pub configuration: String,
    pub framework: Option<String>,
    pub no_restore: bool,
    /// For `dotnet build`.
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// For the output, in the place of Xamine's cache.
    pub folder: Option<PathBuf>,
    pub allows_library: bool,
}

#[derive(Debug, Clone)]
pub struct Built {
    pub project: PathBuf,
    pub assembly: PathBuf,
    pub started_unix_millis: u64,
}

impl BuildRequest {
    pub fn build(&self, progress: &Progress) -> Result<Built> {
        let dotnet::Build { assembly, started_unix_millis, .. } = dotnet::build(self, progress)?;
        Ok(Built { project: self.project.clone(), assembly, started_unix_millis })
    }

    pub fn output_folder(&self) -> Result<PathBuf> {
        self.folder.clone().map_or_else(|| dotnet::folder_for(&self.project), Ok)
    }

    /// What the project's last build printed.
    pub fn log(&self) -> Result<String> {
        storage::read_text(&self.output_folder()?.join(dotnet::LOG_FILE))
    }
}

impl Built {
    pub(crate) fn reopen(&self, progress: &Progress) -> Result<dotnet::Build> {
        Ok(dotnet::Build {
            assembly: self.assembly.clone(),
            started_unix_millis: self.started_unix_millis,
            _lock: dotnet::lock(&self.project, progress)?,
        })
    }
}

/// The project that a path means. `None` for what is built already.
pub fn project_at(path: &Path) -> Result<Option<PathBuf>> {
    Ok(match Program::at(path)? {
        Program::Project(project) => Some(project),
        Program::Built(_) => None,
    })
}

/// What the user's own `dotnet build` has made of a project: the newest, if there are several.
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
        Error::new(
            ErrorCode::LaunchFailed,
            format!("noBuild is set, and there is no built app in {}", folder.display()),
        )
        .hint("build it first, or take noBuild out")
    })
}
