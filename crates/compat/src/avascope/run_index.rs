//! The index of runs.

use xamine_commands::visual::runs::{IndexOptions, Runs, RunsOperation};
use xamine_visual::IndexFiles;

use super::envelope::ToolResult;
use crate::prelude::*;

#[derive(clap::Args)]
pub struct IndexArgs {
    /// Record this run in that folder
    #[arg(long)]
    run_index: Option<PathBuf>,
    /// The name that it is recorded under
    #[arg(long, requires = "run_index")]
    task: Option<String>,
}

#[derive(clap::Args)]
pub struct LatestArgs {
    /// The index's folder
    #[arg(long)]
    run_index: PathBuf,
    /// The name that the run was recorded under
    #[arg(long)]
    task: Option<String>,
}

impl IndexArgs {
    pub fn options(&self) -> IndexOptions {
        IndexOptions { run_index: self.run_index.clone(), task: self.task.clone() }
    }
}

pub fn latest(args: LatestArgs, cx: &Context) -> Result<ToolResult> {
    let LatestArgs { run_index: folder, task } = args;
    let found = cx.call(Runs { operation: RunsOperation::Latest, folder, task })?;
    ToolResult::of(found.runs.first().map(entry))
}

pub fn entry(
    IndexFiles { json_path, html_path, latest_path, index }: &IndexFiles,
) -> impl Serialize {
    answer!(RunIndexEntry {
        index_json_path: json_path,
        index_html_path: html_path,
        latest_pointer_path: latest_path,
        version: index.version,
        run_id: &index.run_id,
        task: &index.task,
        command: &index.command,
        unix_millis: index.unix_millis,
        success: index.success,
        error: &index.error,
        screenshot_paths: &index.screenshots,
        report_paths: &index.reports,
        diagnostics: &index.diagnostics,
    })
}
