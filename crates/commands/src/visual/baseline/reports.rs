//! A check's result for people, for CI services and for code scanning.

use std::{
    fs,
    path::{Path, PathBuf},
};

use indexmap::IndexSet;
use serde::Serialize;
use xamine_base::{Result, files, paths};
use xamine_report::{
    BaselinePage, Comparison, Junit, Page, RunView, SarifLog, SarifResult, Status, StepView,
};

use super::{Outcome, verdict::Checked};
use crate::shard::Shard;

const RULE: &str = "baseline.changed";

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReportPack {
    pub json: PathBuf,
    pub html: PathBuf,
    pub junit: PathBuf,
    pub sarif: PathBuf,
}

impl ReportPack {
    pub fn paths(&self) -> [PathBuf; 4] {
        [&self.json, &self.html, &self.junit, &self.sarif].map(PathBuf::clone)
    }
}

pub fn save(folder: &Path, outcome: &Outcome, shard: Option<Shard>) -> Result<ReportPack> {
    // Shards whose results are copied into one folder must not overwrite each other.
    let share = shard.map(|shard| format!("-{}", shard.file_word())).unwrap_or_default();
    let file = |end: &str| folder.join(format!("baseline{share}{end}"));
    let pack = ReportPack {
        json: file("-report.json"),
        html: file("-report.html"),
        junit: file("-junit.xml"),
        sarif: file(".sarif.json"),
    };
    let name = paths::stem(&outcome.manifest_path);
    let (passed, failed): (Vec<_>, Vec<_>) = outcome.entries.iter().partition(|entry| entry.passed);
    let environments = outcome.entries.iter().flat_map(|entry| {
        entry.environment.iter().map(|own| own.line()).chain(entry.environment_differences.clone())
    });
    let page = BaselinePage {
        title: format!("{name}: {} of {} match", passed.len(), outcome.entries.len()),
        facts: environments.collect::<IndexSet<_>>().into_iter().collect(),
        failures: failed.iter().map(|entry| comparison(entry)).collect(),
        passes: passed.iter().map(|entry| entry.id.clone()).collect(),
    };
    files::save(&pack.html, page.html()?)?;
    let run = RunView {
        name,
        steps: outcome.entries.iter().map(test_case).collect(),
        ..Default::default()
    };
    files::save(&pack.junit, Junit { runs: &[run] }.html()?)?;
    let log = SarifLog {
        rules: vec![(RULE, "A view no longer looks like its baseline.")],
        results: failed.iter().map(|entry| sarif_result(entry)).collect(),
    };
    files::save(&pack.sarif, log.json()?)?;
    files::save_json(&pack.json, outcome).map(|()| pack)
}

fn comparison(entry: &Checked) -> Comparison {
    let read = |path: Option<&PathBuf>| {
        path.and_then(|path| fs::read(path).ok()).filter(|bytes| bytes.starts_with(b"\x89PNG"))
    };
    let origin = [
        entry.provenance.as_ref().map(|own| format!("suite entry {}", own.entry_id)),
        (!entry.mutation_preset_ids.is_empty())
            .then(|| format!("presets {}", entry.mutation_preset_ids.join(", "))),
    ];
    Comparison {
        id: entry.id.clone(),
        group: entry.view.as_deref().map(paths::shown).unwrap_or_default(),
        origin: origin.into_iter().flatten().collect::<Vec<_>>().join("; "),
        lines: entry.explanation(),
        before: read(Some(&entry.baseline_path)),
        after: read(entry.current_path.as_ref()),
        difference: read(entry.diff_path.as_ref()),
    }
}

fn test_case(entry: &Checked) -> StepView {
    StepView {
        path: entry.id.clone(),
        description: entry.headline(),
        status: if entry.passed { Status::Passed } else { Status::Failed },
        error: entry.explanation(),
        output: entry.environment_differences.clone(),
        ..Default::default()
    }
}

fn sarif_result(entry: &Checked) -> SarifResult {
    let of_cause =
        entry.shifts.first().and_then(|shift| Some((shift.file.clone()?, shift.line, 1)));
    SarifResult {
        rule: RULE,
        level: "error",
        message: entry.explanation().join("; "),
        element: entry.id.clone(),
        position: of_cause.or(entry.view.as_deref().map(|view| (paths::shown(view), 1, 1))),
        fingerprint: entry.id.clone(),
        is_new: None,
        suppression: None,
    }
}
