//! The record of a project's last build, which says how much of it is still current.

use std::time::SystemTime;

use xamine_base::prelude::*;

use super::{
    BuildOutput,
    inputs::{BuiltProject, Fingerprint, Inputs},
    report::ProjectReport,
    steps::Steps,
};
use crate::projects::BuildSettings;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BuildRecord {
    pub output: BuildOutput,
    pub framework: Option<String>,
    pub has_unknown_inputs: bool,
    /// This is `dotnet`, or Visual Studio's MSBuild.
    program: PathBuf,
    restore: Option<Fingerprint>,
    build: Option<Fingerprint>,
}

impl BuildRecord {
    pub fn new(
        steps: &Steps<'_>,
        framework: Option<String>,
        reports: Vec<ProjectReport>,
        started: SystemTime,
    ) -> Result<Self> {
        let output = BuildOutput::of(&reports, started)?;
        let with_settings = |report: ProjectReport| BuiltProject {
            settings: BuildSettings::of(&report.project, steps.request.solution.as_deref()),
            report,
        };
        let projects = reports.into_iter().map(with_settings).collect_vec();
        let folder = steps.msbuild.folder;
        let inputs = [
            Inputs::of_restore(&projects, steps.hook_folder, folder),
            Inputs::of_build(&projects, &output.assembly),
        ];
        let has_unknown_inputs = inputs.iter().any(Option::is_none);
        let [restore, build] = inputs.map(|inputs| inputs?.fingerprint(started, folder));
        let program = steps.msbuild.program.to_owned();
        Ok(Self { output, framework, has_unknown_inputs, program, restore, build })
    }

    pub fn is_restored_by(&self, program: &Path) -> bool {
        self.program == program && self.restore.as_ref().is_some_and(Fingerprint::is_current)
    }

    /// This counts only if the restore is current too.
    pub fn is_compiled(&self) -> bool {
        self.build.as_ref().is_some_and(Fingerprint::is_current)
    }
}
