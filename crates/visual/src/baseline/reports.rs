//! Saves a check's result for people, for CI services and for code scanning.

use xamine_base::prelude::*;
use xamine_report::{
    BaselinePage, Comparison, Page, RunView, SarifLevel, SarifLog, SarifResult, Status, StepView,
    junit,
};

use super::{check::CheckedPicture, snapshot::Environment};

const RULE: &str = "baseline.changed";

#[derive(Debug, Clone, Serialize)]
pub struct ReportPack {
    pub json: PathBuf,
    pub html: PathBuf,
    pub junit: PathBuf,
    pub sarif: PathBuf,
}

impl ReportPack {
    /// Names the files. Each starts with `prefix`.
    pub fn new(folder: &Path, prefix: &str) -> Self {
        let file = |end: &str| folder.join(format!("{prefix}{end}"));
        Self {
            json: file("-report.json"),
            html: file("-report.html"),
            junit: file("-junit.xml"),
            sarif: file(".sarif.json"),
        }
    }

    /// `result` is the whole result of the check, which has these `pictures`.
    pub fn save(
        &self,
        set_name: &str,
        pictures: &[CheckedPicture],
        result: &impl Serialize,
    ) -> Result<()> {
        let (passed, failed): (Vec<_>, Vec<_>) =
            pictures.iter().partition(|picture| picture.passed);
        let environments = pictures.iter().flat_map(|picture| {
            let environment = picture.environment.iter().map(Environment::line);
            environment.chain(picture.environment_differences.clone())
        });
        let page = BaselinePage {
            title: format!("{set_name}: {} of {} match", passed.len(), pictures.len()),
            facts: environments.unique().collect(),
            failures: failed.iter().copied().map(comparison).collect(),
            passes: passed.iter().map(|picture| picture.id.clone()).collect(),
        };
        files::save(&self.html, page.html()?)?;

        let steps = pictures.iter().map(test_case).collect();
        let run = RunView { name: set_name.to_owned(), steps, ..Default::default() };
        files::save(&self.junit, junit(&[run])?)?;

        let log = SarifLog {
            rules: vec![(RULE, "A view no longer looks like its baseline.")],
            results: failed.into_iter().map(sarif_result).collect(),
        };
        files::save(&self.sarif, log.json()?)?;
        files::save_json(&self.json, result)
    }

    pub fn paths(&self) -> [PathBuf; 4] {
        [&self.json, &self.html, &self.junit, &self.sarif].map(PathBuf::clone)
    }
}

fn comparison(picture: &CheckedPicture) -> Comparison {
    let read_png =
        |path: &PathBuf| files::read(path).ok().filter(|bytes| bytes.starts_with(b"\x89PNG"));
    let mut origin = Vec::new();
    if let Some(provenance) = &picture.provenance {
        origin.push(format!("suite entry {}", provenance.entry_id));
    }
    if !picture.mutation_preset_ids.is_empty() {
        origin.push(format!("presets {}", picture.mutation_preset_ids.join(", ")));
    }
    Comparison {
        id: picture.id.clone(),
        group: picture.view.as_deref().map(paths::shown).unwrap_or_default(),
        origin: origin.join("; "),
        lines: picture.explanation(),
        before: read_png(&picture.baseline_path),
        after: picture.current_path.as_ref().and_then(read_png),
        difference: picture.diff_path.as_ref().and_then(read_png),
    }
}

fn test_case(picture: &CheckedPicture) -> StepView {
    StepView {
        path: picture.id.clone(),
        description: picture.headline(),
        status: if picture.passed { Status::Passed } else { Status::Failed },
        error: picture.explanation(),
        output: picture.environment_differences.clone(),
        ..Default::default()
    }
}

fn sarif_result(picture: &CheckedPicture) -> SarifResult {
    let view = picture.view.as_deref().unwrap_or(&picture.baseline_path);
    // An element that is gone is known only from the baseline, which keeps a file's name without its folder.
    let at_cause = picture.shifts.first().and_then(|shift| {
        let file = Path::new(shift.file.as_ref()?);
        let file = if view.ends_with(file) { view } else { file };
        file.exists().then_some((file, shift.line))
    });
    let (file, line) = at_cause.unwrap_or((view, 0));
    SarifResult {
        rule: RULE,
        level: SarifLevel::Error,
        message: picture.explanation().join("; "),
        element: picture.id.clone(),
        file: paths::from_repository_root(file),
        line,
        column: 0,
        fingerprint: picture.id.clone(),
        is_new: None,
    }
}
