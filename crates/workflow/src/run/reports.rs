//! A run's result in each of its forms, all redacted.

use serde::Serialize;
use serde_json::value::RawValue;
use xamine_base::Error;
use xamine_driver::Redactor;
use xamine_report::{Junit, Markdown, Page, RunView, Status, StepView, Timeline, TracePage};

use super::{
    results::{ReportPack, RunResult, StepResult},
    vault::Vault,
};
use crate::plan::Plan;

/// All that leaves a run. It holds no secret.
pub(super) struct Finished {
    pub json: Option<Box<RawValue>>,
    pub view: RunView,
    /// For a terminal.
    pub lines: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reviewed<'r> {
    #[serde(flatten)]
    result: &'r RunResult,
    /// What an agent should read first.
    agent_review: &'r [String],
}

pub(super) fn unsaved(result: &RunResult, redactor: &Redactor) -> Finished {
    let view = view(result, redactor);
    let lines: Vec<_> = summary(result, &view).iter().map(|line| redactor.clean(line)).collect();
    let json = serde_json::to_string(&Reviewed { result, agent_review: &lines }).ok();
    Finished {
        json: json.and_then(|json| RawValue::from_string(redactor.clean_json(&json)).ok()),
        view,
        lines,
    }
}

pub(super) fn save(
    plan: &Plan,
    mut result: RunResult,
    pictures: &[Vec<u8>],
    mut vault: Vault,
) -> Finished {
    result.output_directory = Some(vault.folder.clone());
    let runs = [view(&result, &vault.redactor)];
    let run = &runs[0];
    result.timeline_path = vault.save_text(&plan.paths.timeline, Timeline { run }.html());
    if plan.evidence.trace {
        result.trace_path = vault.save_text(
            "trace.html",
            TracePage { title: format!("{}: {}", run.name, run.status), run, pictures }.html(),
        );
    }
    let folder = &plan.paths.reports;
    if plan.evidence.export_reports {
        let markdown =
            vault.save_text(folder.join("workflow-report.md"), Markdown { runs: &runs }.html());
        let junit =
            vault.save_text(folder.join("workflow-junit.xml"), Junit { runs: &runs }.html());
        result.report_pack = markdown.zip(junit).map(|(markdown, junit)| ReportPack {
            json: folder.join("workflow-report.json"),
            markdown,
            junit,
        });
    }
    result.diagnostics.append(&mut vault.diagnostics);
    let review = summary(&result, &view(&result, &vault.redactor));
    if plan.evidence.export_reports
        && vault
            .save_json(
                folder.join("workflow-report.json"),
                &Reviewed { result: &result, agent_review: &review },
            )
            .is_none()
    {
        result.report_pack = None;
        result.diagnostics.append(&mut vault.diagnostics);
    }
    unsaved(&result, &vault.redactor)
}

fn error_lines(error: &Error) -> Vec<String> {
    error.to_string().lines().map(str::to_owned).collect()
}

fn view(result: &RunResult, redactor: &Redactor) -> RunView {
    let clean =
        |lines: &[String]| lines.iter().map(|line| redactor.clean(line)).collect::<Vec<_>>();
    let of_error =
        |error: &Error| redactor.clean(&error.to_string()).lines().map(str::to_owned).collect();
    let step = |step: &StepResult| StepView {
        path: redactor.clean(&step.attempt.map_or(step.step.execution_path.clone(), |attempt| {
            format!("{} (attempt {attempt})", step.step.execution_path)
        })),
        description: redactor.clean(&step.step.description),
        source: redactor.clean(&step.step.source),
        status: step.status,
        started_ms: step.started_ms,
        duration_ms: step.duration_ms,
        output: clean(&Vec::from_iter(
            step.idempotency_replay
                .then(|| "not sent again; its recorded result:".to_owned())
                .into_iter()
                .chain(step.output.clone()),
        )),
        error: step.error.as_ref().map(of_error).unwrap_or_default(),
        picture: step.picture.map(|(index, _)| index),
        mark: step.picture.zip(step.target_bounds).map(|((_, whole), part)| {
            [
                (part.x - whole.x) / whole.width,
                (part.y - whole.y) / whole.height,
                part.width / whole.width,
                part.height / whole.height,
            ]
            .map(|part| 100.0 * part)
        }),
    };
    // A stage that failed is a failed test too, or JUnit would call the run a pass.
    let stage = result
        .failure_stage
        .filter(|_| result.error.is_some() || !result.mistakes.is_empty())
        .map(|stage| StepView {
            path: stage.to_string(),
            status: Status::Failed,
            error: [
                result.error.as_ref().map(of_error).unwrap_or_default(),
                result.mistakes.iter().map(ToString::to_string).collect(),
            ]
            .concat(),
            ..Default::default()
        });
    let facts =
        [
            result.build.as_ref().map(|build| format!("built in {} ms", build.duration_ms)),
            result.launch.as_ref().map(|launch| {
                format!(
                    "launched{} in {} ms",
                    if result.isolated { " isolated" } else { "" },
                    launch.duration_ms
                )
            }),
            result.session_id.as_ref().zip(result.readiness.as_ref()).map(|(session, app)| {
                format!("session {session}, {}, {}", app.framework, app.runtime)
            }),
            result.cleanup.map(|_| "the app was ended".to_owned()),
        ];
    RunView {
        name: redactor.clean(&result.name),
        status: result.status,
        duration_ms: result.duration_ms,
        facts: clean(&Vec::from_iter(
            facts.into_iter().flatten().chain(result.assertions.iter().map(ToString::to_string)),
        )),
        steps: result.steps.iter().map(step).chain(stage).collect(),
        trace_path: result
            .trace_path
            .as_ref()
            .map(|path| redactor.clean(&path.display().to_string())),
    }
}

fn summary(result: &RunResult, view: &RunView) -> Vec<String> {
    let mut lines = super::suite::lines_of(view);
    lines.extend(
        result.plan.iter().map(|step| format!("  {}  {}", step.execution_path, step.description)),
    );
    lines.extend(result.warnings.iter().map(|warning| format!("  warning: {warning}")));
    let optional =
        result.steps.iter().filter(|step| step.was_run && step.status == Status::Skipped);
    lines.extend(optional.filter_map(|step| {
        Some(format!("  skipped {}: {}", step.step.execution_path, step.error.as_ref()?.message))
    }));
    lines.extend(
        result
            .diagnostics
            .iter()
            .take(5)
            .flat_map(error_lines)
            .map(|line| format!("  evidence: {}", line.trim_start())),
    );
    let left_running = result.session_id.as_ref().filter(|_| {
        result.launch.is_some() && result.readiness.is_some() && result.cleanup.is_none()
    });
    lines.extend(left_running.map(|session| format!("  the app runs on as session {session}")));
    lines
}
