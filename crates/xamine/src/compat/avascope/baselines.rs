//! Sets of baselines, and the index of runs.

use std::path::Path;

use xamine_base::Result;
use xamine_document::UnknownKeys;
use xamine_session::CommandLine;

use super::{
    envelope::{AgentReview, Outcome},
    fields::Fields,
    pictures::whole,
    previews::View,
};
use crate::compat::native::Native;

#[derive(clap::Args)]
pub struct Index {
    /// Record this run in that folder
    #[arg(long)]
    run_index: Option<String>,
    /// The name that it is recorded under
    #[arg(long)]
    task: Option<String>,
}

#[derive(clap::Args)]
pub struct Create {
    #[command(flatten)]
    view: View,
    /// The JSON file to write
    #[arg(long)]
    manifest: String,
    /// A file that lists the views and their variants
    #[arg(long)]
    suite: Option<String>,
    /// Such as 1440x900,1280x720
    #[arg(long)]
    sizes: Option<String>,
    /// The folder for the pictures
    #[arg(long)]
    out_dir: Option<String>,
}

#[derive(clap::Args)]
pub struct Check {
    /// The set's JSON file
    #[arg(long = "manifest")]
    manifest_path: String,
    /// The folder for the current pictures
    #[arg(long = "out-dir")]
    output_directory: Option<String>,
    /// The folder for the differences
    #[arg(long = "diff-dir")]
    diff_directory: Option<String>,
    /// How far a colour channel may differ
    #[arg(long)]
    tolerance: Option<f64>,
    /// Save the result as JSON
    #[arg(long = "report")]
    report_path: Option<String>,
    /// Save it as JSON, HTML, JUnit and SARIF in this folder
    #[arg(long = "report-pack")]
    report_pack_directory: Option<String>,
    #[command(flatten)]
    index: Index,
}

#[derive(clap::Args)]
pub struct LatestRun {
    /// The index's folder
    #[arg(long)]
    run_index: String,
    /// The name that the run was recorded under
    #[arg(long)]
    task: Option<String>,
}

#[derive(serde::Deserialize)]
struct Set {
    entries: Vec<Pictured>,
}

#[derive(serde::Deserialize)]
struct Pictured {
    #[serde(rename = "imagePath")]
    _image_path: String,
}

impl Index {
    pub fn add_to(&self, line: CommandLine) -> CommandLine {
        line.with("run_index", &self.run_index).with("task", &self.task)
    }
}

fn indexed(own: Fields) -> Fields {
    own.renamed(&[
        ("jsonPath", "indexJsonPath"),
        ("htmlPath", "indexHtmlPath"),
        ("latestPath", "latestPointerPath"),
        ("screenshots", "screenshotPaths"),
        ("reports", "reportPaths"),
    ])
}

pub fn run_index(result: &Fields) -> Result<Option<Fields>> {
    Ok(result.get::<Option<_>>("runIndex")?.map(indexed))
}

impl Create {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        // AvaScope replaces a set without asking. Any other file is not ours to lose.
        let is_a_set =
            xamine_document::read::<Set>(Path::new(&self.manifest), UnknownKeys::Ignored)
                .is_ok_and(|set| !set.entries.is_empty());
        let line = CommandLine::of("baseline")
            .with("operation", ["create"])
            .with("manifest", [self.manifest]);
        let line = self
            .view
            .add_to(line)
            .with("suite", self.suite)
            .with("size", self.sizes)
            .with("out", self.out_dir);
        Outcome::of(native.reply(line.flag("overwrite", is_a_set))?, |own| {
            Ok(own
                .without(&["version", "operation", "entries", "passed", "failedCount"])
                .renamed(&[("written", "entries")]))
        })
    }
}

impl Check {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line = CommandLine::of("baseline")
            .with("operation", ["check"])
            .with("manifest", [self.manifest_path])
            .with("out", self.output_directory)
            .with("diff_dir", self.diff_directory)
            .with("tolerance", whole(self.tolerance))
            .with("report", &self.report_path)
            .with("report_pack", self.report_pack_directory);
        Outcome::of(native.reply(self.index.add_to(line))?, |own| {
            let entries: Vec<Fields> = own.list("entries")?;
            let failed: Vec<_> =
                entries.iter().filter(|entry| entry.get("passed") == Ok(false)).collect();
            let status = if failed.is_empty() { "passed" } else { "failed" };
            let pack: Option<Fields> = own.get("reportPack")?;
            let assets = pack
                .iter()
                .flat_map(|pack| ["json", "html", "junit", "sarif"].map(|kind| pack.text(kind)));
            let review = AgentReview {
                status: status.to_owned(),
                headline: format!("{} of {} pictures changed", failed.len(), entries.len()),
                failures: failed.iter().filter_map(|entry| entry.text("id")).collect(),
                artifact_paths: failed.iter().filter_map(|entry| entry.text("diffPath")).collect(),
                report_paths: assets.flatten().collect(),
                ..Default::default()
            };
            let pack = pack.map(|pack| {
                pack.with("status", status)
                    .with("totalEntries", entries.len())
                    .with("failedEntries", failed.len())
            });
            let index = run_index(&own)?;
            Ok(own
                .with("reportPath", self.report_path)
                .with("reportPack", pack)
                .with("runIndex", index)
                .with("agentReview", review))
        })
    }
}

impl LatestRun {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let line =
            CommandLine::of("runs").with("operation", ["latest"]).with("folder", [self.run_index]);
        Outcome::of(native.reply(line.with("task", self.task))?, |own| {
            Ok(indexed(own.list("runs")?.into_iter().next().unwrap_or_default()))
        })
    }
}
