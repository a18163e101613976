//! Builds a project with source positions, into a folder of Xamine's own.

mod timestamps;

use std::{
    collections::BTreeMap,
    fs::{self, File},
};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;
use xamine_base::{Progress, clock, prelude::*};

use crate::{
    ProcessId,
    dotnet::{self, Builder, property},
    os,
    process::program_name,
    projects::ProjectFacts,
    storage,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct BuildRequest {
    pub project: PathBuf,
    pub configuration: String,
    pub framework: Option<String>,
    pub no_restore: bool,
    /// More arguments for `dotnet build`.
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// The folder for the output, instead of Xamine's cache.
    pub folder: Option<PathBuf>,
    pub allows_library: bool,
}

/// A finished build, which several launches can share.
#[derive(Debug, Clone)]
pub struct Built {
    pub project: PathBuf,
    pub assembly: PathBuf,
    pub started_unix_millis: u64,
}

/// No other build of the project starts while this exists.
pub(crate) struct LockedBuild {
    pub built: Built,
    _lock: File,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Evaluation {
    properties: Properties,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Properties {
    target_path: PathBuf,
    target_frameworks: String,
    output_type: String,
    #[serde(rename = "UseWPF")]
    use_wpf: String,
}

impl BuildRequest {
    pub fn build(&self, progress: &Progress) -> Result<Built> {
        Ok(self.build_locked(progress)?.built)
    }

    pub(crate) fn build_locked(&self, progress: &Progress) -> Result<LockedBuild> {
        let Self { project, environment, .. } = self;
        files::refuse_special(project)?;
        let lock = lock_project(project, progress)?;
        let folder = self.output_folder()?;
        fs::create_dir_all(&folder).cannot("create", &folder)?;
        progress.report(&format!("building {}", program_name(project)));

        let started_unix_millis = clock::now_millis();
        let builder = Builder { project, folder, environment, progress };
        let properties = timestamps::dated_from_start(&builder.folder, || self.compile(&builder))?;
        if !self.allows_library && !properties.output_type.to_lowercase().ends_with("exe") {
            return Err(error!(LaunchFailed, "{} is a library, not an app", project.display())
                .hint("launch the project that has the Main method, or the solution"));
        }
        let assembly = properties.target_path;
        let built = Built { project: project.clone(), assembly, started_unix_millis };
        Ok(LockedBuild { built, _lock: lock })
    }

    fn compile(&self, builder: &Builder<'_>) -> Result<Properties> {
        // The user's own restore is in the project's obj folder, which this build does not use.
        let skips_restore = self.no_restore && builder.folder.join("obj").is_dir();
        let run =
            |arguments: Vec<String>| Ok(builder.msbuild::<Evaluation>(&arguments)?.properties);
        let build = |framework, uses_wpf| {
            let mut arguments = self.arguments_for(&["build", "-target:Build"], framework);
            if uses_wpf && os::NEEDS_WINE {
                arguments
                    .extend(["--runtime", "win-x64", "--no-self-contained"].map(str::to_owned));
            }
            if skips_restore {
                arguments.push("--no-restore".to_owned());
            }
            arguments.extend(self.arguments.iter().cloned());
            run(arguments)
        };

        let facts = ProjectFacts::read(&self.project);
        let framework = self.framework.as_deref();
        // Building for every framework would fail on those whose workload is not installed.
        let evaluates_first = framework.is_none() && facts.has_several_frameworks;
        let first = if evaluates_first {
            run(self.arguments_for(&["msbuild"], None))?
        } else {
            build(framework, facts.uses_wpf)?
        };
        let uses_wpf = facts.uses_wpf || first.use_wpf.eq_ignore_ascii_case("true");
        let lacks_windows_host = uses_wpf && !facts.uses_wpf && os::NEEDS_WINE;
        if evaluates_first || lacks_windows_host || first.target_path.as_os_str().is_empty() {
            let newest = desktop_framework(&first.target_frameworks, uses_wpf || !os::NEEDS_WINE);
            return build(framework.or(newest), uses_wpf);
        }
        Ok(first)
    }

    fn arguments_for(&self, verb: &[&str], framework: Option<&str>) -> Vec<String> {
        let mut arguments: Vec<_> = verb.iter().copied().map(str::to_owned).collect();
        arguments.extend([
            "-getProperty:TargetPath,TargetFrameworks,OutputType,UseWPF".to_owned(),
            property("Configuration", &self.configuration),
            property("AvaloniaXamlCreateSourceInfo", "true"),
            property("XamlDebuggingInformation", "true"),
            // PublishTrimmed and PublishAot turn it off, even in a build that is not published.
            property("StartupHookSupport", "true"),
        ]);
        if let Some(framework) = framework {
            arguments.push(property("TargetFramework", framework));
        }
        arguments
    }

    pub fn output_folder(&self) -> Result<PathBuf> {
        self.folder.clone().map_or_else(|| cache_folder_of(&self.project), Ok)
    }

    pub fn log(&self) -> Result<String> {
        files::read_text_lossy(&self.output_folder()?.join(dotnet::LOG_FILE))
    }
}

impl Built {
    pub(crate) fn lock(&self, progress: &Progress) -> Result<LockedBuild> {
        Ok(LockedBuild { built: self.clone(), _lock: lock_project(&self.project, progress)? })
    }
}

impl LockedBuild {
    /// The app runs from a copy, so that the next build cannot change the files under it.
    pub fn copy_to(self, folder: &Path) -> Result<PathBuf> {
        let assembly = &self.built.assembly;
        let output = assembly.parent().unwrap_or(Path::new("."));
        for entry in WalkDir::new(output).follow_links(true) {
            let entry = entry.map_err(std::io::Error::from).cannot("read", output)?;
            let relative = entry.path().strip_prefix(output).map_err(Error::internal)?;
            let copy = folder.join(relative);
            if entry.file_type().is_dir() {
                fs::create_dir_all(&copy).cannot("create", &copy)?;
                continue;
            }
            // Native libraries for every platform are most of the bytes, and no edit changes them.
            let is_linked =
                relative.starts_with("runtimes") && fs::hard_link(entry.path(), &copy).is_ok();
            if !is_linked {
                fs::copy(entry.path(), &copy).cannot("write", &copy)?;
            }
        }
        Ok(folder.join(assembly.file_name().unwrap_or_default()))
    }
}

fn cache_folder_of(project: &Path) -> Result<PathBuf> {
    let key = hex::encode(&Sha256::digest(project.as_os_str().as_encoded_bytes())[..6]);
    Ok(storage::cache_folder()?.join("builds").join(key))
}

fn lock_project(project: &Path, progress: &Progress) -> Result<File> {
    let folder = cache_folder_of(project)?;
    os::create_private_folders(&folder)?;
    files::lock(&folder.join("lock"), "waiting for another build of the project", progress)
}

/// Picks the newest framework that runs on this desktop.
fn desktop_framework(frameworks: &str, has_windows: bool) -> Option<&str> {
    let rank = |framework: &str| {
        let rest = framework.strip_prefix("net")?;
        let (version, platform) = rest.split_once('-').unwrap_or((rest, ""));
        let major: u32 = version.split_once('.')?.0.parse().ok()?;
        let runs_here =
            matches!(platform, "" | "desktop") || (has_windows && platform.starts_with("windows"));
        runs_here.then_some(major)
    };
    let listed = frameworks.split(';').map(str::trim).filter(|framework| !framework.is_empty());
    listed.rev().max_by_key(|framework| rank(framework))
}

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
            .hint("build it first, or take noBuild out")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_newest_desktop_framework_is_chosen() {
        assert_eq!(
            desktop_framework("net48;net10.0-android; net8.0 ;net10.0;netstandard2.0;", false),
            Some("net10.0")
        );
        assert_eq!(desktop_framework("net48;net472", false), Some("net48"));
        assert_eq!(desktop_framework("", false), None);
    }

    proptest! {
        #[test]
        fn the_chosen_framework_is_one_of_those_listed(listed in "(net|[0-9.;é-]|ios){0,12}") {
            if let Some(chosen) = desktop_framework(&listed, false) {
                prop_assert!(listed.split(';').any(|framework| framework == chosen));
            }
        }
    }
}
