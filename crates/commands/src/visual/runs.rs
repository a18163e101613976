//! Indexes of what runs have left, and the pointer to each task's latest.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use xamine_base::{Error, ErrorCode, IoContext, Result, files, paths, random, text::quote};
use xamine_document::UnknownKeys;
use xamine_report::{Exhibit, Page, ViewerPage};

use crate::{Command, Context, Effect, Group, Report, output};

const LATEST_FILE: &str = "latest-run.json";
const INDEX_FILE: &str = "run-index.json";

/// Find what earlier previews, audits and baseline checks left with --run-index
#[derive(Debug, Clone, clap::Args)]
pub struct Runs {
    /// The newest run, or a line for each
    pub operation: Operation,
    /// What --run-index named
    pub folder: PathBuf,
    /// Only the runs of this task
    #[arg(long)]
    pub task: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Operation {
    Latest,
    List,
}

#[derive(Debug, Clone, Default, clap::Args)]
pub struct IndexOptions {
    /// Keep an index of this run in this folder, for `runs latest`
    #[arg(long, value_name = "FOLDER")]
    pub run_index: Option<PathBuf>,
    /// The name that the run is filed under
    #[arg(long, requires = "run_index")]
    pub task: Option<String>,
}

pub struct RunFacts {
    pub command: &'static str,
    pub usual_task: String,
    pub failure: Option<Error>,
    pub pictures: Vec<Exhibit>,
    pub reports: Vec<PathBuf>,
    pub diagnostics: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Index {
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

/// It names a folder beside it, so that the whole can be moved.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Pointer {
    pub version: u32,
    pub run_id: String,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexFiles {
    pub json_path: PathBuf,
    pub html_path: PathBuf,
    pub latest_path: PathBuf,
    #[serde(flatten)]
    pub index: Index,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    /// The newest first.
    pub runs: Vec<IndexFiles>,
    #[serde(skip)]
    pub is_brief: bool,
}

fn folder_of(root: &Path, task: &str) -> PathBuf {
    let word = paths::file_word(task).to_lowercase();
    root.join(if word == task {
        word
    } else {
        format!("{word}-{}", hex::encode(&Sha256::digest(task)[..4]))
    })
}

impl IndexOptions {
    pub fn save(&self, facts: impl FnOnce() -> RunFacts) -> Result<Option<IndexFiles>> {
        let Some(root) = &self.run_index else { return Ok(None) };
        let facts = facts();
        let now = jiff::Timestamp::now();
        let absolute = |paths: Vec<&PathBuf>| {
            paths.into_iter().map(|path| paths::absolute(path)).collect::<Result<Vec<_>>>()
        };
        let index = Index {
            version: 1,
            run_id: format!("{}-{}", now.strftime("%Y%m%d-%H%M%S"), random::name()?),
            task: self.task.clone().unwrap_or_else(|| facts.usual_task.clone()),
            command: facts.command.to_owned(),
            unix_millis: now.as_millisecond() as u64,
            success: facts.failure.is_none(),
            error: facts.failure.as_ref().map(|error| error.message.clone()),
            screenshots: absolute(
                facts.pictures.iter().flat_map(|picture| &picture.path).collect(),
            )?,
            reports: absolute(facts.reports.iter().collect())?,
            diagnostics: facts.diagnostics.iter().take(200).cloned().collect(),
        };
        let saved = IndexFiles::new(
            &folder_of(&paths::absolute(root)?, &index.task).join(&index.run_id),
            index,
        );
        let json = serde_json::to_string_pretty(&saved.index).map_err(Error::internal)?;
        // The page holds the pictures, since a later run may write over their files.
        let page = ViewerPage {
            title: saved.head(),
            facts: saved.details(),
            exhibits: output::with_pictures(&facts.pictures),
            json: &json,
        };
        files::save(&saved.html_path, page.html()?)?;
        files::save_json(&saved.json_path, &saved.index)?;
        files::save_json(
            &saved.latest_path,
            &Pointer { version: 1, run_id: saved.index.run_id.clone() },
        )
        .map(|()| Some(saved))
    }
}

impl IndexFiles {
    fn new(folder: &Path, index: Index) -> Self {
        Self {
            json_path: folder.join(INDEX_FILE),
            html_path: folder.join("run-index.html"),
            latest_path: folder.with_file_name(LATEST_FILE),
            index,
        }
    }

    fn read(folder: &Path) -> Result<Self> {
        let index: Index = xamine_document::read(&folder.join(INDEX_FILE), UnknownKeys::Ignored)?;
        files::require_version(index.version, &folder.join(INDEX_FILE))
            .map(|()| Self::new(folder, index))
    }

    pub fn line(&self) -> String {
        format!("run index: {}", paths::shown(&self.html_path))
    }

    fn head(&self) -> String {
        let Index { task, command, success, unix_millis, .. } = &self.index;
        let time = jiff::Timestamp::from_millisecond(*unix_millis as i64).unwrap_or_default();
        format!(
            "{} {command} {} {}",
            time.strftime("%Y-%m-%d %H:%M:%SZ"),
            quote(task),
            if *success { "passed" } else { "failed" }
        )
    }

    fn details(&self) -> Vec<String> {
        let files =
            self.index.screenshots.iter().chain(&self.index.reports).map(|path| paths::shown(path));
        self.index.error.iter().chain(&self.index.diagnostics).cloned().chain(files).collect()
    }
}

impl Command for Runs {
    const NAME: &'static str = "runs";
    const GROUP: Group = Group::Test;
    const EFFECT: Effect = Effect::Reads;
    const NEEDS_SESSION: bool = false;
    type Output = Found;

    fn run(self, _: &Context) -> Result<Found> {
        let root = dunce::canonicalize(&self.folder).cannot("read", &self.folder)?;
        let latest = |task: &Path| {
            let pointer: Pointer =
                xamine_document::read(&task.join(LATEST_FILE), UnknownKeys::Ignored)?;
            IndexFiles::read(&task.join(paths::file_word(&pointer.run_id)))
        };
        let all: Vec<_> = files::entries(&root)
            .into_iter()
            .filter(|task| task.join(LATEST_FILE).exists())
            .collect();
        let tasks = all.iter().filter(|task| {
            self.task.as_ref().is_none_or(|wanted| **task == folder_of(&root, wanted))
        });
        let mut runs = match self.operation {
            Operation::Latest => tasks.map(|task| latest(task)).collect::<Result<Vec<_>>>()?,
            Operation::List => tasks
                .flat_map(|task| files::entries(task))
                .filter_map(|run| IndexFiles::read(&run).ok())
                .collect(),
        };
        runs.sort_by_key(|run| std::cmp::Reverse(run.index.unix_millis));
        runs.truncate(if self.operation == Operation::Latest { 1 } else { 200 });
        if runs.is_empty() {
            let message = format!(
                "{} has no run{}",
                self.folder.display(),
                self.task.map(|task| format!(" of the task {}", quote(&task))).unwrap_or_default()
            );
            let known = all.iter().filter_map(|task| latest(task).ok()).map(|run| run.index.task);
            return Err(Error::new(ErrorCode::ItemNotFound, message)
                .lines(known.take(20))
                .hint("give a preview, an audit or a baseline check --run-index"));
        }
        Ok(Found { runs, is_brief: self.operation == Operation::List })
    }
}

impl Report for Found {
    fn lines(&self) -> Vec<String> {
        let lines = |run: &IndexFiles| match self.is_brief {
            true => vec![format!("{}  {}", run.head(), paths::shown(&run.html_path))],
            false => [vec![run.head()], run.details(), vec![run.line()]].concat(),
        };
        self.runs.iter().flat_map(lines).collect()
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn each_task_has_a_folder_of_its_own_inside_the_root(one in "[aA./\\\\ é-]{0,5}", other in "[aA./\\\\ é-]{0,5}") {
        let root = Path::new("/root");
        proptest::prop_assert_eq!(folder_of(root, &one).parent().map(Path::to_owned), Some(root.to_owned()));
        proptest::prop_assert_eq!(folder_of(root, &one) == folder_of(root, &other), one == other);
    }
}
