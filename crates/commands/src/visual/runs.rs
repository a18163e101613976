use xamine_base::text::quote;
use xamine_visual::{IndexFiles, RunFacts, RunFolder};

use crate::prelude::*;

const MAX_LISTED: usize = 200;

/// Find what earlier previews, audits and baseline checks left with --run-index
#[derive(Debug, Clone, clap::Args)]
pub struct Runs {
    /// The newest run, or a line for each
    pub operation: RunsOperation,
    /// What --run-index named
    pub folder: PathBuf,
    /// Only the runs of this task
    #[arg(long)]
    pub task: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum RunsOperation {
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

#[derive(Serialize)]
pub struct FoundRuns {
    /// The newest run is first.
    pub runs: Vec<IndexFiles>,
    #[serde(skip)]
    operation: RunsOperation,
}

impl IndexOptions {
    /// Saves an index if one was asked for. `--task` replaces the task of the facts.
    pub(crate) fn save(&self, facts: impl FnOnce() -> RunFacts) -> Result<Option<IndexFiles>> {
        let Some(folder) = &self.run_index else { return Ok(None) };
        let facts = facts();
        let task = self.task.clone().unwrap_or(facts.task);
        RunFolder::add(folder, RunFacts { task, ..facts }).map(Some)
    }
}

impl Command for Runs {
    const NAME: &str = "runs";
    const GROUP: Group = Group::Test;
    const EFFECT: Effect = Effect::Reads;
    const NEEDS_SESSION: bool = false;
    type Output = FoundRuns;

    fn run(self, _: &Context) -> Result<FoundRuns> {
        let folder = RunFolder::open(&self.folder)?;
        let task = self.task.as_deref();
        let runs: Vec<_> = match self.operation {
            RunsOperation::Latest => folder.latest(task)?.into_iter().collect(),
            RunsOperation::List => folder.list(task).into_iter().take(MAX_LISTED).collect(),
        };
        if runs.is_empty() {
            let of_task = prefixed(" of the task ", task.map(quote));
            return Err(error!(ItemNotFound, "{} has no run{of_task}", self.folder.display())
                .lines(folder.tasks().take(20))
                .hint("give a preview, an audit or a baseline check --run-index"));
        }
        Ok(FoundRuns { runs, operation: self.operation })
    }
}

impl Report for FoundRuns {
    fn lines(&self) -> Vec<String> {
        let lines = |run: &IndexFiles| match self.operation {
            RunsOperation::Latest => {
                [vec![run.heading()], run.details(), vec![run.line()]].concat()
            }
            RunsOperation::List => {
                vec![format!("{}  {}", run.heading(), paths::shown(&run.html_path))]
            }
        };
        self.runs.iter().flat_map(lines).collect()
    }
}
