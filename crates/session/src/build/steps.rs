//! The runs of MSBuild that make one build: the restore, and then the compilation.

use std::fs;

use walkdir::WalkDir;
use xamine_base::prelude::*;

use super::{BuildRequest, frameworks, report::ProjectReport, timestamps};
use crate::{
    avalonia_version, dotnet,
    msbuild::{LOG_FILE, MsBuild, property, users_property},
    os,
    preview::compiler::avalonia_versions_in,
    process::program_name,
    projects::ProjectFacts,
};

pub(super) struct Steps<'a> {
    pub request: &'a BuildRequest,
    pub msbuild: MsBuild<'a>,
    pub is_visual_studio: bool,
    pub hook_folder: &'a Path,
    /// The arguments that bring in the hooks.
    pub hooks: Vec<String>,
}

impl Steps<'_> {
    /// Restores the packages, and returns the framework to build. What cannot work is refused here.
    pub fn restore(&self) -> Result<Option<String>> {
        let BuildRequest { project, environment, arguments, no_restore, .. } = self.request;
        let name = program_name(project);
        if !self.is_visual_studio {
            dotnet::sdk_version(&project.with_file_name(""), environment)
                .map_err(|error| error.context(format!("{name} does not build")))?;
        }
        // This also fails in an MSBuild.exe that is too old for the hooks, before it has written anything.
        if self.is_visual_studio || *no_restore || !arguments.is_empty() {
            self.run("msbuild", ["-target:XamineDescribe".to_owned()])?;
        }
        // Other arguments are for `dotnet build`, and may change the restore, so that command does it.
        let restores = arguments.is_empty() && !(*no_restore && self.was_restored());
        if restores {
            self.run("msbuild", ["-target:Restore".to_owned()])?;
        }
        let described =
            ProjectReport::description(self.msbuild.folder).ok_or_else(|| self.unreported())?;
        if restores {
            refuse_old_avalonia(&described)?;
        }
        if !arguments.is_empty() && self.request.framework.is_some() {
            return Ok(self.request.framework.clone());
        }
        let has_windows =
            !os::NEEDS_WINE || described.uses_wpf || ProjectFacts::read(project).uses_wpf;
        frameworks::choose(&described, self.request.framework.as_deref(), has_windows)
    }

    /// Returns the report of each project, with the main one's first.
    pub fn compile(&self, framework: Option<&str>) -> Result<Vec<ProjectReport>> {
        let request = self.request;
        let mut arguments = vec!["-target:Build".to_owned()];
        arguments.extend(framework.map(|framework| property("TargetFramework", framework)));
        arguments.extend(request.arguments.iter().cloned());
        let verb = if request.arguments.is_empty() { "msbuild" } else { "build" };
        if verb == "build" && request.no_restore && self.was_restored() && !self.is_visual_studio {
            arguments.push("--no-restore".to_owned());
        } else if verb == "build" && self.is_visual_studio {
            arguments.push("-restore".to_owned());
        }
        let output = self.msbuild.folder;
        timestamps::dated_from_start(output, || self.run(verb, arguments))
            .inspect_err(|_| forget_half_compiled(output))?;

        let mut reports = ProjectReport::all_built(output);
        let is_main = |report: &ProjectReport| report.project == request.project;
        let main = reports.iter().position(is_main).ok_or_else(|| self.unreported())?;
        reports.swap(0, main);
        refuse_old_avalonia(&reports[0]).map(|()| reports)
    }

    fn was_restored(&self) -> bool {
        ProjectReport::description(self.msbuild.folder)
            .is_some_and(|described| described.assets_file.exists())
    }

    fn run(&self, verb: &str, own: impl IntoIterator<Item = String>) -> Result<()> {
        let mut arguments = if self.is_visual_studio { Vec::new() } else { vec![verb.to_owned()] };
        arguments.extend(self.hooks.iter().cloned());
        arguments.extend([
            property("Configuration", &self.request.configuration),
            property("EnableWindowsTargeting", "true"),
            property("AvaloniaXamlCreateSourceInfo", "true"),
            property("XamlDebuggingInformation", "true"),
            // PublishTrimmed and PublishAot turn it off, even in a build that is not published.
            property("StartupHookSupport", "true"),
        ]);
        if self.is_visual_studio {
            arguments.push(property("RestorePackagesConfig", "true"));
        }
        arguments
            .extend(self.request.solution.as_deref().into_iter().flat_map(solution_properties));
        arguments.extend(
            self.request.properties.iter().map(|(name, value)| users_property(name, value)),
        );
        arguments.extend(own);
        self.msbuild.run(&arguments)
    }

    fn unreported(&self) -> Error {
        error!(
            BuildFailed,
            "MSBuild did not say what {} builds",
            program_name(&self.request.project)
        )
        .hint("build it yourself, and launch its dll or executable")
    }
}

/// MSBuild sets these only when it builds a whole solution.
fn solution_properties(solution: &Path) -> [String; 5] {
    let extension = format!(".{}", solution.extension().unwrap_or_default().display());
    [
        property("SolutionDir", &solution.with_file_name("").to_string_lossy()),
        property("SolutionPath", &solution.to_string_lossy()),
        property("SolutionFileName", &paths::file_name(solution)),
        property("SolutionName", &paths::stem(solution)),
        property("SolutionExt", &extension),
    ]
}

/// Each target framework may have a version of its own, so one that is supported is enough.
fn refuse_old_avalonia(report: &ProjectReport) -> Result<()> {
    let versions = avalonia_versions_in(&report.assets_file);
    let verdicts = versions
        .iter()
        .map(|version| avalonia_version::refuse_unsupported(&report.project, version));
    verdicts.reduce(Result::or).unwrap_or(Ok(()))
}

/// After an error in XAML, the next build would take the assembly for finished, and succeed with no XAML in it.
fn forget_half_compiled(output: &Path) {
    if !files::read_text_lossy(&output.join(LOG_FILE))
        .is_ok_and(|log| log.contains(": Avalonia error "))
    {
        return;
    }
    for file in WalkDir::new(output.join("obj")).into_iter().flatten() {
        if paths::has_extension(file.path(), &["dll"]) {
            _ = fs::remove_file(file.path());
        }
    }
}
