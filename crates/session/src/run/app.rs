//! The app's process, and the paths that it sees.

use xamine_base::prelude::*;

use super::Run;
use crate::{Process, ProcessId, storage, wine_paths::windows_path};

const APP_FILE: &str = "app.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct AppRecord {
    process: ProcessId,
    built_unix_millis: u64,
    /// This and the working folder tell a new process of the app, once this one has gone.
    #[serde(default)]
    name: Option<String>,
    #[serde(default)]
    working_folder: Option<PathBuf>,
}

impl Run {
    pub(crate) fn record_app(&self, process: ProcessId, built_unix_millis: u64) -> Result<()> {
        let (name, working_folder) =
            Process::of(process).map(|found| (found.name, found.working_folder)).unzip();
        let working_folder = working_folder.flatten();
        let record = AppRecord { process, built_unix_millis, name, working_folder };
        storage::write_record(&self.file(APP_FILE), &record)
    }

    pub fn note_built(&self, built_unix_millis: u64) -> Result<()> {
        let Some(app) = self.app() else { return Ok(()) };
        storage::write_record(&self.file(APP_FILE), &AppRecord { built_unix_millis, ..app })
    }

    pub(crate) fn app_name(&self) -> Option<String> {
        self.app()?.name
    }

    /// Finds the newest process that has the app's name and working folder, and is not older than `since`.
    pub(crate) fn later_instance(&self, since_unix_millis: u64) -> Option<Process> {
        let app = self.app()?;
        Process::all().into_iter().rfind(|process| {
            process.is_own
                && !process.is_helper_of_xamine()
                && Some(&process.name) == app.name.as_ref()
                && process.working_folder == app.working_folder
                && process.id.started_unix_seconds + 1 >= since_unix_millis / 1000
        })
    }

    fn app(&self) -> Option<AppRecord> {
        storage::read_record(&self.file(APP_FILE)).ok()?
    }

    pub fn process(&self) -> Option<ProcessId> {
        self.app().map(|app| app.process)
    }

    /// A source file that changed after this time is not what the app runs.
    pub fn built_unix_millis(&self) -> Option<u64> {
        self.app().map(|app| app.built_unix_millis)
    }

    /// The folder for copies of the sources that the app runs.
    pub fn sources_folder(&self) -> PathBuf {
        self.file("sources")
    }

    /// The path of a trace that the probe has written under this name.
    pub fn trace_file(&self, name: &str) -> PathBuf {
        self.file(&paths::file_name(name.as_ref()))
    }

    /// Returns an absolute path as the app would write it.
    pub fn path_as_seen(&self, path: &Path) -> Result<String> {
        Ok(if self.is_under_wine()? { windows_path(path) } else { path.display().to_string() })
    }

    pub(crate) fn is_under_wine(&self) -> Result<bool> {
        Ok(self.config()?.endpoint.is_empty())
    }

    pub(crate) fn find_process(&self) -> Option<Process> {
        Process::of(self.process()?)
    }

    pub fn program(&self) -> Option<PathBuf> {
        self.find_process()?.program
    }

    pub fn process_name(&self) -> Option<String> {
        Some(self.find_process()?.name)
    }
}
