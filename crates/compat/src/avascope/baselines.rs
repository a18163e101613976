//! Sets of baselines.

use xamine_commands::{
    preview::ViewOptions,
    visual::baseline::{Baseline, BaselineOperation},
};
use xamine_document::UnknownKeys;
use xamine_preview::Extent;

use super::{
    envelope::{AgentReview, ToolResult},
    previews::{ViewArgs, size_list},
    run_index::{self, IndexArgs},
    values::{List, tolerance},
};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct CreateArgs {
    #[command(flatten)]
    view: ViewArgs,
    /// The JSON file to write
    #[arg(long)]
    manifest: PathBuf,
    /// A file that lists the views and their variants
    #[arg(long, conflicts_with_all = ["view_path", "profile"])]
    suite: Option<PathBuf>,
    /// Such as 1440x900,1280x720
    #[arg(long, value_parser = size_list)]
    sizes: Option<List<Extent>>,
    /// The folder for the pictures
    #[arg(long)]
    out_dir: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The set's JSON file
    #[arg(long = "manifest")]
    manifest_path: PathBuf,
    /// The folder for the current pictures
    #[arg(long = "out-dir")]
    output_directory: Option<PathBuf>,
    /// The folder for the differences
    #[arg(long = "diff-dir")]
    diff_directory: Option<PathBuf>,
    /// How far a colour channel may differ
    #[arg(long, value_parser = tolerance)]
    tolerance: Option<f64>,
    /// Save the result as JSON
    #[arg(long = "report")]
    report_path: Option<PathBuf>,
    /// Save it as JSON, HTML, JUnit and SARIF in this folder
    #[arg(long = "report-pack")]
    report_pack_directory: Option<PathBuf>,
    #[command(flatten)]
    index: IndexArgs,
}

pub fn create(args: CreateArgs, cx: &Context) -> Result<ToolResult> {
    let created = cx.report(Baseline {
        view: args.view.path(),
        settings: ViewOptions { sizes: args.sizes.unwrap_or_default(), ..args.view.options() },
        profile: args.view.profile(),
        suite: args.suite,
        out: args.out_dir,
        // AvaScope replaces a set without asking. Any other file must not be lost.
        overwrite: is_a_set(&args.manifest),
        ..Baseline::new(BaselineOperation::Create, args.manifest)
    })?;
    let answer = answer!(Created {
        manifest_path: &created.manifest_path,
        #[omit(Empty)]
        entries: &created.written,
    });
    ToolResult::with_failure(answer, created.failure())
}

/// Accepts a set that AvaScope wrote, as well as one of Xamine's.
fn is_a_set(manifest: &Path) -> bool {
    #[derive(Deserialize)]
    struct Set {
        entries: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        #[serde(rename = "imagePath")]
        _image_path: String,
    }
    xamine_document::read(manifest, UnknownKeys::Ignored)
        .is_ok_and(|set: Set| !set.entries.is_empty())
}

pub fn check(args: CheckArgs, cx: &Context) -> Result<ToolResult> {
    let checked = cx.report(Baseline {
        out: args.output_directory,
        diff_dir: args.diff_directory,
        tolerance: args.tolerance.map(|tolerance| tolerance as u32),
        report: args.report_path.clone(),
        report_pack: args.report_pack_directory,
        index: args.index.options(),
        ..Baseline::new(BaselineOperation::Check, args.manifest_path)
    })?;
    let failed = checked.entries.iter().filter(|entry| !entry.passed).collect_vec();
    let status = if failed.is_empty() { "passed" } else { "failed" };
    let answer = answer!(Checked {
        version: checked.version,
        operation: checked.operation,
        manifest_path: &checked.manifest_path,
        passed: checked.passed,
        failed_count: checked.failed_count,
        entries: &checked.entries,
        report_pack: checked.report_pack.as_ref().map(|pack| {
            answer!(ReportPack {
                json: &pack.json,
                html: &pack.html,
                junit: &pack.junit,
                sarif: &pack.sarif,
                status,
                total_entries: checked.entries.len(),
                failed_entries: failed.len(),
            })
        }),
        report_path: args.report_path,
        run_index: checked.run_index.as_ref().map(run_index::entry),
        agent_review: AgentReview {
            status: status.to_owned(),
            headline: format!("{} of {} pictures changed", failed.len(), checked.entries.len()),
            failures: failed.iter().map(|entry| entry.id.clone()).collect(),
            artifact_paths: failed.iter().filter_map(|entry| entry.diff_path.clone()).collect(),
            report_paths: checked.report_pack.iter().flat_map(|pack| pack.paths()).collect(),
            ..Default::default()
        },
    });
    ToolResult::with_failure(answer, checked.failure())
}
