//! The build that a host runs, and whether it is still current.

use std::collections::BTreeSet;

use xamine_base::{Progress, clock, prelude::*};
use xamine_session::{
    BuildOutput, BuildRequest, Built, built_output, preview::HostKey, runtime_major, storage,
};

use crate::{
    bare_app::{self, Library},
    dialect,
    failure::FailureReason,
    project,
    sources::Sources,
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HostBuild {
    pub key: HostKey,
    /// The project that runs.
    pub app: PathBuf,
    /// The app's project, and all that were built with it.
    pub projects: Vec<PathBuf>,
    pub assembly: PathBuf,
    pub unix_millis: u64,
    /// The sources as they were when the build started.
    sources: Sources,
}

impl HostBuild {
    /// Returns the last build if it is current and `rebuild` is not set, or else makes a new one.
    pub fn get(key: &HostKey, rebuild: bool, progress: &Progress) -> Result<Self> {
        let folder = key.cache_folder()?;
        let record = folder.join("build.json");
        if !rebuild
            && let Ok(Some(last)) = storage::read_record::<Self>(&record)
            && last.assembly.exists()
            && last.app.exists()
            && last.is_current(&Sources::of(&last.projects))
        {
            return Ok(last);
        }
        let build = Builder { key, folder: &folder, rebuild, progress }.build()?;
        storage::write_record(&record, &build)?;
        Ok(build)
    }

    pub fn as_built(&self) -> Built {
        let (assembly, started_unix_millis) = (self.assembly.clone(), self.unix_millis);
        let output = BuildOutput { assembly, started_unix_millis, ..Default::default() };
        Built { request: request(&self.key, &self.app), output }
    }

    /// Returns whether the user builds the app, in which case only its age says what is in it.
    pub fn is_prebuilt(&self) -> bool {
        (self.key.no_build || self.key.assembly.is_some())
            && !self.app.ends_with(bare_app::PROJECT_FILE)
    }

    /// Edits to XAML do not outdate a build, because the host can load them.
    pub fn is_current(&self, now: &Sources) -> bool {
        if self.is_prebuilt() {
            newest_library_beside(&self.assembly) == self.unix_millis
        } else {
            now.has_only_xaml_edits_since(&self.sources)
        }
    }

    pub fn edited_xaml(&self, now: &Sources) -> BTreeSet<PathBuf> {
        let xaml_files = now.xaml_files().map(Path::to_owned);
        if self.is_prebuilt() {
            return xaml_files
                .filter(|file| clock::modified_millis(file) > Some(self.unix_millis))
                .collect();
        }
        let changed = now.changed_since(&self.sources);
        xaml_files.filter(|file| changed.contains(file)).collect()
    }
}

struct Builder<'a> {
    key: &'a HostKey,
    /// The folder for a bare app.
    folder: &'a Path,
    rebuild: bool,
    progress: &'a Progress,
}

impl Builder<'_> {
    fn build(&self) -> Result<HostBuild> {
        let (app, prebuilt) = self.choose_app()?;
        let started = clock::now_millis();
        let (assembly, projects) = match prebuilt {
            Some(assembly) => (assembly, vec![app.clone()]),
            None => self.build_project(&app).map(|output| (output.assembly, output.projects))?,
        };
        if runtime_major(&assembly).is_none_or(|major| major < 6) {
            let message = format!(
                "{} is not an app for .NET 6 or newer, which a preview needs",
                assembly.display()
            );
            return Err(FailureReason::Host
                .error(message)
                .hint("name the app with --project, or use xamine launch"));
        }
        Ok(HostBuild {
            key: self.key.clone(),
            unix_millis: newest_library_beside(&assembly),
            sources: Sources::of(&projects).before(started + 1),
            app,
            projects,
            assembly,
        })
    }

    /// Returns the project to run, and its assembly if the user has built it.
    fn choose_app(&self) -> Result<(PathBuf, Option<PathBuf>)> {
        let key = self.key;
        let app = key.project.as_deref().and_then(project::app_for);
        let project = app.as_ref().or(key.project.as_ref());
        let prebuilt = match (&key.assembly, project) {
            (None, Some(project)) if key.no_build => {
                Some(built_output(project, &key.configuration, key.framework.as_deref())?)
            }
            (given, _) => given.clone(),
        };
        Ok(match (prebuilt, &app) {
            (Some(assembly), _) if runtime_major(&assembly).is_some() => {
                (project.unwrap_or(&assembly).clone(), Some(assembly))
            }
            (None, Some(app)) => (app.clone(), None),
            (library, _) => (self.write_bare_app(library.as_deref())?, None),
        })
    }

    fn write_bare_app(&self, prebuilt_library: Option<&Path>) -> Result<PathBuf> {
        let project = self.key.project.as_deref();
        let assembly = || match prebuilt_library {
            Some(assembly) => Ok(Some(assembly.to_owned())),
            None => project.map(|project| Ok(self.build_project(project)?.assembly)).transpose(),
        };
        let settings = dialect::of(self.key.ui_framework).bare_app(&assembly)?;
        let library = prebuilt_library.map(Library::Assembly).or(project.map(Library::Project));
        bare_app::write(self.folder, settings, library)
    }

    fn build_project(&self, project: &Path) -> Result<BuildOutput> {
        let request = BuildRequest { is_forced: self.rebuild, ..request(self.key, project) };
        let built = request.build(self.progress).map_err(|error| {
            if !error.has_reason("unsupportedFramework") {
                return error;
            }
            FailureReason::Host
                .error(error.message)
                .hint(error.details.next_action.unwrap_or_default())
        });
        Ok(built?.output)
    }
}

fn request(key: &HostKey, project: &Path) -> BuildRequest {
    let is_bare_app = project.ends_with(bare_app::PROJECT_FILE);
    BuildRequest {
        project: project.to_owned(),
        configuration: key.configuration.clone(),
        framework: if is_bare_app { None } else { key.framework.clone() },
        folder: key.build_root.clone(),
        allows_library: true,
        ..Default::default()
    }
}

/// Looks at every library, because one can be rebuilt without the app that uses it.
fn newest_library_beside(assembly: &Path) -> u64 {
    files::entries(&assembly.with_file_name(""))
        .iter()
        .filter(|file| paths::has_extension(file, &["dll"]))
        .filter_map(|file| clock::modified_millis(file))
        .max()
        .unwrap_or(0)
}
