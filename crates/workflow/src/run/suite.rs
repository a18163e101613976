//! Several runs: in parallel, as a shard, and as shards put together again.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use serde::{Deserialize, Serialize};
use xamine_base::{Error, ErrorCode, IoContext, Result, files, text::count};
use xamine_commands::{Context, shard::Shard};
use xamine_report::{Junit, Markdown, Page, RunView, Status};

use super::{reports::Finished, results::ReportPack, scenario, stage::Shared};
use crate::plan::{AppSource, Plan};

const REPORT: &str = "suite-report.json";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SuiteReport {
    version: u32,
    status: Status,
    shard: Option<Shard>,
    /// Of every run of the suite, in this shard or not.
    names: Vec<String>,
    pub runs: Vec<RunView>,
}

/// The results are in the order of the plans.
pub(super) fn run_all(plans: &[Plan], jobs: usize, cx: &Context) -> Vec<Finished> {
    let shared = Shared::new(jobs > 1);
    // Two workflows in one running app would get in each other's way.
    let (next, running_app) = (AtomicUsize::new(0), Mutex::new(()));
    let work = || {
        let taken = std::iter::from_fn(|| {
            Some(next.fetch_add(1, Ordering::Relaxed))
                .filter(|index| *index < plans.len() && cx.host.progress.check().is_ok())
        });
        let finished = taken.map(|index| {
            let plan = &plans[index];
            let _turn = (!matches!(plan.app, AppSource::Launch(_)))
                .then(|| running_app.lock().unwrap_or_else(PoisonError::into_inner));
            if plans.len() > 1 {
                cx.host.progress.report(&format!(
                    "running {} ({} of {})",
                    plan.name,
                    index + 1,
                    plans.len()
                ));
            }
            (index, scenario::run(plan, cx, &shared))
        });
        finished.collect::<Vec<_>>()
    };
    let mut finished = thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.min(plans.len())).map(|_| scope.spawn(work)).collect();
        let own = work();
        own.into_iter()
            .chain(others.into_iter().flat_map(|other| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }))
            .collect::<Vec<_>>()
    });
    finished.sort_by_key(|(index, _)| *index);
    finished.into_iter().map(|(_, run)| run).collect()
}

pub(super) fn status_of<'v>(runs: impl IntoIterator<Item = &'v RunView>) -> Status {
    let statuses: Vec<_> = runs.into_iter().map(|run| run.status).collect();
    let worst = [Status::ValidationFailed, Status::Failed, Status::Passed, Status::Validated]
        .into_iter()
        .find(|status| statuses.contains(status));
    worst.unwrap_or_default()
}

pub(super) fn lines_of(run: &RunView) -> Vec<String> {
    let skipped = Some(run.count(Status::Skipped))
        .filter(|skipped| *skipped > 0 && run.status == Status::Passed);
    let mut lines = vec![match run.status {
        Status::Passed => format!(
            "passed {}: {}{} in {:.1} s",
            run.name,
            count(run.count(Status::Passed), "step"),
            skipped.map(|skipped| format!(", {skipped} skipped,")).unwrap_or_default(),
            run.duration_ms as f64 / 1000.0
        ),
        Status::Validated => format!("validated {}", run.name),
        Status::ValidationFailed => format!("invalid {}", run.name),
        _ => format!("FAILED {}", run.name),
    }];
    for step in run.steps.iter().filter(|step| step.status == Status::Failed) {
        match run.status {
            Status::ValidationFailed => {}
            _ if step.source.is_empty() => lines[0] += &format!(" at the {} stage", step.path),
            _ => lines[0] += &format!(" at {}: {}  {}", step.path, step.description, step.source),
        }
        lines
            .extend(step.output.iter().take(12).chain(&step.error).map(|line| format!("  {line}")));
    }
    lines.extend(run.trace_path.iter().map(|path| format!("  trace: {path}")));
    lines
}

impl SuiteReport {
    pub fn new(shard: Option<Shard>, mut names: Vec<String>, runs: Vec<RunView>) -> Self {
        names.sort();
        Self { version: 1, status: status_of(&runs), shard, names, runs }
    }

    pub fn save(&self, folder: &Path) -> Result<ReportPack> {
        // Shards whose results are copied into one folder must not overwrite each other.
        let file = |name: &str| {
            folder.join(self.shard.map_or(name.to_owned(), |shard| {
                name.replacen("suite", &format!("shard-{}", shard.file_word()), 1)
            }))
        };
        let pack = ReportPack {
            json: file(REPORT),
            markdown: file("suite-report.md"),
            junit: file("suite-junit.xml"),
        };
        files::save(&pack.markdown, Markdown { runs: &self.runs }.html()?)?;
        files::save(&pack.junit, Junit { runs: &self.runs }.html()?)?;
        files::save_json(&pack.json, self).map(|()| pack)
    }

    /// A suite with a shard missing has not passed, so that is an error.
    pub fn merged(paths: &[PathBuf]) -> Result<Self> {
        let invalid = |message: String| {
            Error::new(ErrorCode::InvalidFile, message)
                .hint("give the results of every shard of one suite, once each")
        };
        let mut parts = Vec::new();
        for path in
            paths.iter().map(|path| shard_reports(path)).collect::<Result<Vec<_>>>()?.concat()
        {
            let part = serde_json::from_slice::<Self>(&fs::read(&path).cannot("read", &path)?)
                .ok()
                .filter(|part| part.version == 1);
            let (shard, part) = part
                .and_then(|part| Some((part.shard?, part)))
                .ok_or_else(|| invalid(format!("{} is no report of a shard", path.display())))?;
            parts.push((shard, part));
        }
        let (first, names) = parts
            .first()
            .map(|(shard, part)| (*shard, part.names.clone()))
            .ok_or_else(|| invalid("there is no shard's report there".to_owned()))?;
        if parts.iter().any(|(shard, part)| shard.count != first.count || part.names != names) {
            return Err(invalid("the shards are of different suites".to_owned()));
        }
        for wanted in (1..=first.count).map(|index| Shard { index, ..first }) {
            match parts.iter().filter(|(shard, _)| *shard == wanted).count() {
                1 => {}
                0 => return Err(invalid(format!("shard {wanted} is missing"))),
                _ => return Err(invalid(format!("shard {wanted} is there twice"))),
            }
        }
        let mut runs: Vec<_> = parts.into_iter().flat_map(|(_, part)| part.runs).collect();
        runs.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Self::new(None, names, runs))
    }
}

/// In a folder, or in the folders in it, as a CI service lays out what it has downloaded.
fn shard_reports(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path).cannot("read", path)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_report = |file: &PathBuf| {
        file.file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| name.starts_with("shard-") && name.ends_with("-report.json"))
    };
    Ok(files::entries(path)
        .into_iter()
        .flat_map(|entry| [files::entries(&entry), vec![entry]].concat())
        .filter(is_report)
        .collect())
}
