//! Keeps an index of the files that each run wrote, and a pointer to each task's latest run.

use std::cmp::Reverse;

use sha2::{Digest, Sha256};
use xamine_base::{prelude::*, random, text::quote};
use xamine_document::UnknownKeys;
use xamine_report::Exhibit;

const LATEST_FILE: &str = "latest-run.json";
const INDEX_FILE: &str = "run-index.json";

/// A folder that has a folder for each task, which has one for each run.
pub struct RunFolder(PathBuf);

#[derive(Default)]
pub struct RunFacts {
    pub command: &'static str,
    /// The name that the run is filed under.
    pub task: String,
    pub failure: Option<Error>,
    pub pictures: Vec<Exhibit>,
    pub reports: Vec<PathBuf>,
    pub diagnostics: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RunIndex {
    pub version: u32,
    pub run_id: String,
    pub task: String,
    pub command: String,
    pub unix_millis: u64,
    pub success: bool,
    pub error: Option<String>,
    pub screenshots: Vec<PathBuf>,
    pub reports: Vec<PathBuf>,
    pub diagnostics: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexFiles {
    pub json_path: PathBuf,
    pub html_path: PathBuf,
    pub latest_path: PathBuf,
    #[serde(flatten)]
    pub index: RunIndex,
}

/// Names a run by its id and not by its path, so that the whole folder can be moved.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct LatestRun {
    version: u32,
    run_id: String,
}

impl RunFolder {
    pub fn open(path: &Path) -> Result<Self> {
        paths::canonicalize(path).cannot("read", path).map(Self)
    }

    /// Adds a run to the folder at `path`, which need not exist.
    pub fn add(path: &Path, facts: RunFacts) -> Result<IndexFiles> {
        let now = jiff::Timestamp::now();
        let pictures = facts.pictures.iter().filter_map(|picture| picture.path.as_deref());
        let index = RunIndex {
            version: 1,
            run_id: format!("{}-{}", now.strftime("%Y%m%d-%H%M%S"), random::name()?),
            task: facts.task,
            command: facts.command.to_owned(),
            unix_millis: now.as_millisecond() as u64,
            success: facts.failure.is_none(),
            error: facts.failure.map(|error| error.message),
            screenshots: pictures.map(paths::absolute).try_collect()?,
            reports: facts.reports.iter().map(|path| paths::absolute(path)).try_collect()?,
            diagnostics: facts.diagnostics.into_iter().take(200).collect(),
        };
        let latest = LatestRun { version: 1, run_id: index.run_id.clone() };
        let json = serde_json::to_string_pretty(&index).map_err(Error::internal)?;
        let folder = Self(paths::absolute(path)?).task_folder(&index.task).join(&index.run_id);
        let saved = IndexFiles::new(&folder, index);
        xamine_preview::save_viewer(
            &saved.html_path,
            saved.heading(),
            saved.details(),
            &facts.pictures,
            &json,
        )?;
        files::save_json(&saved.json_path, &saved.index)?;
        files::save_json(&saved.latest_path, &latest)?;
        Ok(saved)
    }

    /// Returns the newest run of one task, or of any.
    pub fn latest(&self, task: Option<&str>) -> Result<Option<IndexFiles>> {
        let runs = self.task_folders(task).map(|folder| IndexFiles::read_latest(&folder));
        runs.process_results(|runs| runs.min_by_key(|run| Reverse(run.index.unix_millis)))
    }

    /// Returns the runs that can be read, with the newest first.
    pub fn list(&self, task: Option<&str>) -> Vec<IndexFiles> {
        let folders = self.task_folders(task).flat_map(|folder| files::entries(&folder));
        let runs = folders.filter_map(|folder| IndexFiles::read(&folder).ok());
        runs.sorted_by_key(|run| Reverse(run.index.unix_millis)).collect()
    }

    pub fn tasks(&self) -> impl Iterator<Item = String> {
        self.task_folders(None)
            .filter_map(|folder| Some(IndexFiles::read_latest(&folder).ok()?.index.task))
    }

    fn task_folders(&self, task: Option<&str>) -> impl Iterator<Item = PathBuf> {
        let folders = match task {
            Some(task) => vec![self.task_folder(task)],
            None => files::entries(&self.0),
        };
        folders.into_iter().filter(|folder| folder.join(LATEST_FILE).exists())
    }

    fn task_folder(&self, task: &str) -> PathBuf {
        let mut name = paths::file_word(task).to_lowercase();
        if name != task {
            name += &format!("-{}", hex::encode(&Sha256::digest(task)[..4]));
        }
        self.0.join(name)
    }
}

impl IndexFiles {
    fn new(folder: &Path, index: RunIndex) -> Self {
        Self {
            json_path: folder.join(INDEX_FILE),
            html_path: folder.join("run-index.html"),
            latest_path: folder.with_file_name(LATEST_FILE),
            index,
        }
    }

    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(INDEX_FILE);
        let index: RunIndex = xamine_document::read(&path, UnknownKeys::Ignored)?;
        files::require_version(index.version, &path)?;
        Ok(Self::new(folder, index))
    }

    fn read_latest(task_folder: &Path) -> Result<Self> {
        let latest: LatestRun =
            xamine_document::read(&task_folder.join(LATEST_FILE), UnknownKeys::Ignored)?;
        Self::read(&task_folder.join(paths::file_word(&latest.run_id)))
    }

    pub fn line(&self) -> String {
        format!("run index: {}", paths::shown(&self.html_path))
    }

    pub fn heading(&self) -> String {
        let RunIndex { task, command, success, unix_millis, .. } = &self.index;
        let time = jiff::Timestamp::from_millisecond(*unix_millis as i64).unwrap_or_default();
        let status = if *success { "passed" } else { "failed" };
        format!("{} {command} {} {status}", time.strftime("%Y-%m-%d %H:%M:%SZ"), quote(task))
    }

    pub fn details(&self) -> Vec<String> {
        let RunIndex { error, diagnostics, screenshots, reports, .. } = &self.index;
        let files = screenshots.iter().chain(reports).map(|path| paths::shown(path));
        error.iter().chain(diagnostics).cloned().chain(files).collect()
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn each_task_has_a_folder_of_its_own_inside_the_root(one in "[aA./\\\\ é-]{0,5}", other in "[aA./\\\\ é-]{0,5}") {
        let root = RunFolder("/runs".into());
        let folder = root.task_folder(&one);
        proptest::prop_assert_eq!(folder.parent(), Some(Path::new("/runs")));
        proptest::prop_assert_eq!(folder == root.task_folder(&other), one == other);
    }
}
