//! Builds a project with source positions, into a folder of Xamine's own, unless that build is current.

mod arguments;
mod copy;
mod frameworks;
mod hooks;
mod inputs;
mod prebuilt;
mod record;
mod report;
mod steps;
mod timestamps;

use std::{collections::BTreeMap, fs, time::SystemTime};

use sha2::{Digest, Sha256};
use xamine_base::{Progress, clock, prelude::*};

use crate::{
    DeltaCompiler, Run,
    cache::{self, LockedFolder},
    dotnet,
    msbuild::{LOG_FILE, MsBuild, visual_studio},
    os,
    process::program_name,
    projects::{self, BuildSettings, ProjectFacts},
    storage,
};
use hooks::HookSettings;
use record::BuildRecord;
use report::ProjectReport;
use steps::Steps;

pub(crate) use copy::has_running_copy;
pub use prebuilt::built_output;
pub(crate) use prebuilt::estimate_build_time;

const RECORD_FILE: &str = "last-build.json";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct BuildRequest {
    pub project: PathBuf,
    /// The solution that the user named. Without one, the nearest that has the project is used.
    pub solution: Option<PathBuf>,
    pub configuration: String,
    pub framework: Option<String>,
    /// MSBuild properties.
    pub properties: BTreeMap<String, String>,
    pub no_restore: bool,
    /// More arguments for `dotnet build`.
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    /// The folder for the output, instead of Xamine's cache.
    pub folder: Option<PathBuf>,
    pub allows_library: bool,
    /// MSBuild runs even if nothing is known to have changed.
    pub is_forced: bool,
}

/// A finished build, which several launches can share.
#[derive(Debug, Clone)]
pub struct Built {
    pub request: BuildRequest,
    pub output: BuildOutput,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BuildOutput {
    pub assembly: PathBuf,
    /// A source that was written before this time is in the build.
    pub started_unix_millis: u64,
    /// The main project, and all that were built with it.
    pub projects: Vec<PathBuf>,
    pub is_library: bool,
    /// The files that each start gets anew, even if the app has changed them. They are relative to the output.
    pub always_copied: Vec<PathBuf>,
    /// The project's `StartArguments`, which `dotnet run` gives the app.
    pub start_arguments: String,
    /// The project's `RunWorkingDirectory`, in which `dotnet run` starts the app.
    pub run_folder: String,
}

/// No other build of the project starts while this exists.
pub(crate) struct LockedBuild {
    pub built: Built,
    folder: LockedFolder,
}

impl BuildRequest {
    pub fn build(&self, progress: &Progress) -> Result<Built> {
        Ok(self.build_locked(progress)?.built)
    }

    pub(crate) fn build_locked(&self, progress: &Progress) -> Result<LockedBuild> {
        files::refuse_special(&self.project)?;
        cache::limit_bytes()?;
        let request = self.resolved();
        let folder = LockedFolder::open(request.cache_folder()?, &self.project, progress)?;
        let output = request.current_output(&folder, progress)?;
        if output.is_library && !self.allows_library {
            return Err(error!(
                LaunchFailed,
                "{} is a library, not an app",
                self.project.display()
            )
            .hint("launch the project that has the Main method, or the solution"));
        }
        Ok(LockedBuild { built: Built { request, output }, folder })
    }

    pub fn log(&self) -> Result<String> {
        let folder = self.folder.clone().map_or_else(|| self.resolved().cache_folder(), Ok)?;
        files::read_text_lossy(&folder.join(LOG_FILE))
    }

    /// Makes requests that mean the same equal, so that they share a build.
    fn resolved(&self) -> Self {
        let mut request = self.clone();
        // MSBuild reports a project by its real path.
        request.project = paths::canonicalize(&self.project).unwrap_or(request.project);
        for (name, value) in &self.properties {
            match name.to_lowercase().as_str() {
                "configuration" => request.configuration = value.clone(),
                "targetframework" => request.framework = Some(value.clone()),
                _ => continue,
            }
            request.properties.remove(name);
        }
        let uses_solution = |project: &PathBuf| {
            ProjectFacts::read(project).is_classic
                || BuildSettings::of(project, None).uses_solution()
        };
        request.solution = if request.referenced_projects().iter().any(uses_solution) {
            request.solution.or_else(|| projects::solution_of(&request.project))
        } else {
            None
        };
        request
    }

    fn referenced_projects(&self) -> Vec<PathBuf> {
        projects::with_references(std::slice::from_ref(&self.project)).into_keys().collect()
    }

    fn hook_settings(&self) -> HookSettings {
        let projects = self.referenced_projects();
        let settings =
            projects.iter().map(|project| BuildSettings::of(project, self.solution.as_deref()));
        HookSettings {
            derived_outputs: settings.flat_map(|settings| settings.derived_outputs).collect(),
            uses_wpf: ProjectFacts::read(&self.project).uses_wpf,
        }
    }

    fn cache_folder(&self) -> Result<PathBuf> {
        let same_output =
            Self { no_restore: false, allows_library: false, is_forced: false, ..self.clone() };
        let key = hex::encode(&Sha256::digest(format!("{same_output:?}"))[..6]);
        Ok(storage::cache_folder()?.join("builds").join(key))
    }

    /// Returns Visual Studio's MSBuild, if the projects need it.
    fn visual_studio(&self) -> Result<Option<PathBuf>> {
        let facts = self
            .referenced_projects()
            .into_iter()
            .map(|project| (ProjectFacts::read(&project), project))
            .collect_vec();
        if !facts.iter().any(|(facts, _)| facts.is_classic || facts.has_com_reference) {
            return Ok(None);
        }
        // The SDK can build a classic library, unless it has XAML.
        let needs_it = |(facts, project): &&(ProjectFacts, PathBuf)| {
            facts.is_classic && (facts.uses_wpf || *project == self.project)
        };
        match (visual_studio::find(), facts.iter().find(needs_it)) {
            (None, Some((_, project))) => Err(visual_studio::missing_for(project)),
            (found, _) => Ok(found),
        }
    }

    fn current_output(&self, folder: &LockedFolder, progress: &Progress) -> Result<BuildOutput> {
        let visual_studio = self.visual_studio()?;
        let is_visual_studio = visual_studio.is_some();
        let program = &visual_studio.map_or_else(dotnet::host, Ok)?;
        let output = self.folder.as_deref().unwrap_or(&folder.path);
        let made = fs::create_dir_all(output).and_then(|()| paths::canonicalize(output));
        let output = &made.cannot("create", output)?;
        let hook_folder = &folder.path.join("hooks");
        let hooks = hooks::install(hook_folder, output, &self.hook_settings())?;
        let Self { project, environment, .. } = self;
        let msbuild = MsBuild { program, project, folder: output, environment, progress };
        let steps = Steps { request: self, msbuild, is_visual_studio, hook_folder, hooks };
        bring_up_to_date(&steps, folder)
    }
}

/// Runs only the steps whose inputs have changed.
fn bring_up_to_date(steps: &Steps<'_>, folder: &LockedFolder) -> Result<BuildOutput> {
    let Steps { request, msbuild, .. } = steps;
    let started = SystemTime::now();
    let record_path = folder.path.join(RECORD_FILE);
    let last = storage::read_record::<BuildRecord>(&record_path).ok().flatten();
    let is_always_built = last.as_ref().is_some_and(|last| last.has_unknown_inputs);
    // What other arguments make MSBuild read or do is unknown.
    let may_skip = !request.is_forced && request.arguments.is_empty();
    let restored = last.filter(|last| may_skip && last.is_restored_by(msbuild.program));
    if let Some(last) = restored.as_ref().filter(|last| last.is_compiled()) {
        let started_unix_millis = clock::unix_millis(started);
        return Ok(BuildOutput { started_unix_millis, ..last.output.clone() });
    }

    _ = fs::remove_file(&record_path);
    let reason =
        if is_always_built { ", as always, since only MSBuild knows what it reads" } else { "" };
    msbuild.progress.report(&format!("building {}{reason}", program_name(&request.project)));
    msbuild.clear_log()?;
    ProjectReport::remove_all(msbuild.folder);
    let framework = restored.map_or_else(|| steps.restore(), |last| Ok(last.framework));
    let record = framework.and_then(|framework| {
        let reports = steps.compile(framework.as_deref())?;
        arguments::save(&reports, msbuild.folder, started, &folder.path)?;
        BuildRecord::new(steps, framework, reports, started)
    });
    // A failed build takes room too.
    folder.note_growth()?;
    let record = record?;
    storage::write_record(&record_path, &record).map(|()| record.output)
}

impl BuildOutput {
    /// The main project's report is the first.
    fn of(reports: &[ProjectReport], started: SystemTime) -> Result<Self> {
        let main = &reports[0];
        if os::NEEDS_WINE && main.uses_wpf && main.is_32_bit {
            let name = program_name(&main.project);
            return Err(error!(
                LaunchFailed,
                "{name} is 32-bit, and its build runs only on Windows"
            )
            .hint("add --property PlatformTarget=x64, or run Xamine on Windows"));
        }
        Ok(Self {
            assembly: main.target_path.clone(),
            started_unix_millis: clock::unix_millis(started),
            projects: reports.iter().map(|report| report.project.clone()).unique().collect(),
            is_library: !main.is_executable,
            always_copied: main.always_copied.clone(),
            start_arguments: main.start_arguments.clone(),
            run_folder: main.run_folder.clone(),
        })
    }
}

impl Built {
    /// Builds again if the build has been dropped from the cache meanwhile.
    pub(crate) fn lock(&self, progress: &Progress) -> Result<LockedBuild> {
        let path = self.request.resolved().cache_folder()?;
        let folder = LockedFolder::open(path, &self.request.project, progress)?;
        if !self.output.assembly.exists() {
            self.request.resolved().current_output(&folder, progress)?;
        }
        Ok(LockedBuild { built: self.clone(), folder })
    }
}

impl LockedBuild {
    /// Copies the build for a run, and returns the copy's assembly. Without a `place`, one of the build's own is used.
    pub fn copy_for(self, run: &Run, place: Option<PathBuf>) -> Result<PathBuf> {
        let assembly = &self.built.output.assembly;
        let is_in_cache = place.is_none();
        let copy = place.unwrap_or_else(|| copy::choose(&self.folder.path, run));
        if copy::update(&self.built.output, &copy, run)? && is_in_cache {
            self.folder.note_growth()?;
        }
        DeltaCompiler::of(run).note_build(&self.folder.path.join(arguments::FILE), &copy)?;
        Ok(copy.join(assembly.file_name().unwrap_or_default()))
    }
}
