//! Writes a run's result in each of its forms, all redacted.

use serde::{Serialize, Serializer};
use xamine_base::{Error, text::count};
use xamine_driver::Redactor;
use xamine_protocol::Rect;
use xamine_report::{Page, RunView, Status, StepView, TracePage, junit, markdown, timeline};

use crate::{
    evidence::EvidenceFolder,
    plan::Plan,
    problems,
    results::{Redacted, ReportPack, RunResult, StepResult},
};

pub const TIMELINE_FILE: &str = "timeline.md";
pub const TRACE_FILE: &str = "trace.html";
pub const JSON_FILE: &str = "workflow-report.json";
pub const MARKDOWN_FILE: &str = "workflow-report.md";
pub const JUNIT_FILE: &str = "workflow-junit.xml";
pub const FAILURE_CONTEXT_FILE: &str = "failure/workflow-context.json";
const OUTPUT_LINES_SHOWN: usize = 12;
const DIAGNOSTICS_SHOWN: usize = 5;

/// All that the caller learns of one run.
pub struct RunReport {
    /// A run that was read from a shard's report has only its view.
    pub result: Option<Redacted<RunResult>>,
    pub view: RunView,
    /// The summary for a terminal.
    pub lines: Vec<String>,
}

impl RunReport {
    pub fn new(mut result: RunResult, redactor: Redactor) -> Self {
        let view = view(&result, &redactor);
        result.agent_review =
            summary(&result, &view).iter().map(|line| redactor.clean(line)).collect();
        Self {
            view,
            lines: result.agent_review.clone(),
            result: Some(Redacted { value: result, redactor }),
        }
    }

    pub fn of_view(view: RunView) -> Self {
        Self { result: None, lines: status_lines(&view), view }
    }
}

impl Serialize for RunReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.result {
            Some(result) => result.serialize(serializer),
            None => self.view.serialize(serializer),
        }
    }
}

pub fn save(plan: &Plan, mut result: RunResult, mut evidence: EvidenceFolder) -> RunReport {
    result.output_directory = Some(evidence.path.clone());
    let runs = [view(&result, &evidence.redactor)];
    let run = &runs[0];
    result.timeline_path = evidence.save_text(&plan.paths.timeline, timeline(run));
    if plan.evidence.trace {
        let title = format!("{}: {}", run.name, run.status);
        let page = TracePage { title, run, pictures: &evidence.trace_pictures };
        result.trace_path = evidence.save_text(TRACE_FILE, page.html());
    }
    if plan.evidence.export_reports {
        let folder = &plan.paths.reports;
        let json = folder.join(JSON_FILE);
        let markdown = evidence.save_text(folder.join(MARKDOWN_FILE), markdown(&runs));
        let junit = evidence.save_text(folder.join(JUNIT_FILE), junit(&runs));
        if let (Some(markdown), Some(junit)) = (markdown, junit) {
            result.report_pack = Some(ReportPack { json: json.clone(), markdown, junit });
        }
        result.diagnostics.append(&mut evidence.diagnostics);
        result.agent_review = summary(&result, &view(&result, &evidence.redactor));
        if evidence.save_json(json, &result).is_none() {
            result.report_pack = None;
        }
    }
    result.diagnostics.append(&mut evidence.diagnostics);
    RunReport::new(result, evidence.redactor)
}

fn view(result: &RunResult, redactor: &Redactor) -> RunView {
    let mut steps: Vec<_> = result.steps.iter().map(|step| step_view(step, redactor)).collect();
    let mut stage_error = error_lines(result.error.as_ref(), redactor);
    stage_error.extend(result.mistakes.iter().map(ToString::to_string));
    // A stage that failed is a failed test too, or JUnit would call the run a pass.
    if let Some(stage) = result.failure_stage
        && !stage_error.is_empty()
    {
        steps.push(StepView {
            path: stage.to_string(),
            status: Status::Failed,
            error: stage_error,
            ..Default::default()
        });
    }
    RunView {
        name: redactor.clean(&result.name),
        status: result.status,
        duration_ms: result.duration_ms,
        facts: facts(result).iter().map(|fact| redactor.clean(fact)).collect(),
        warning: problems::warning(&result.problems),
        steps,
        trace_path: result.trace_path.as_ref().map(|path| redactor.clean(&path.to_string_lossy())),
    }
}

fn step_view(result: &StepResult, redactor: &Redactor) -> StepView {
    let mut path = result.step.execution_path.clone();
    if let Some(attempt) = result.attempt {
        path += &format!(" (attempt {attempt})");
    }
    let mut output = result.output.clone();
    if result.idempotency_replay {
        output.insert(0, "not sent again; its recorded result:".to_owned());
    }
    let mark = result.picture.zip(result.target_bounds).map(|((_, whole), part)| {
        let (left, top) = (part.x - whole.x, part.y - whole.y);
        let Rect { width, height, .. } = whole;
        [left / width, top / height, part.width / width, part.height / height]
            .map(|share| 100.0 * share)
    });
    StepView {
        path: redactor.clean(&path),
        description: redactor.clean(&result.step.description),
        source: redactor.clean(&result.step.source),
        status: result.status,
        started_ms: result.started_ms,
        duration_ms: result.duration_ms,
        output: output.iter().map(|line| redactor.clean(line)).collect(),
        error: error_lines(result.error.as_ref(), redactor),
        picture: result.picture.map(|(index, _)| index),
        mark,
    }
}

fn error_lines(error: Option<&Error>, redactor: &Redactor) -> Vec<String> {
    let text = error.map(ToString::to_string).unwrap_or_default();
    redactor.clean(&text).lines().map(str::to_owned).collect()
}

fn facts(result: &RunResult) -> Vec<String> {
    let mut facts = Vec::new();
    if let Some(build) = &result.build {
        facts.push(format!("built in {} ms", build.duration_ms));
    }
    if let Some(launch) = &result.launch {
        let how = if result.isolated { " isolated" } else { "" };
        facts.push(format!("launched{how} in {} ms", launch.duration_ms));
    }
    if let (Some(session), Some(app)) = (&result.session_id, &result.readiness) {
        facts.push(format!("session {session}, {}, {}", app.framework, app.runtime));
    }
    if result.cleanup.is_some() {
        facts.push("the app was ended".to_owned());
    }
    facts.extend(result.assertions.iter().map(ToString::to_string));
    facts.extend(problems::warning(&result.problems));
    facts.extend(isolation_warning(result));
    facts
}

fn isolation_warning(result: &RunResult) -> Option<String> {
    result.isolation.as_ref()?.warning()
}

fn summary(result: &RunResult, view: &RunView) -> Vec<String> {
    let mut lines = status_lines(view);
    lines.extend(
        result.plan.iter().map(|step| format!("  {}  {}", step.execution_path, step.description)),
    );
    lines.extend(result.warnings.iter().map(|warning| format!("  warning: {warning}")));
    lines.extend(isolation_warning(result).map(|warning| format!("  warning: {warning}")));
    for step in &result.steps {
        if let (Status::Skipped, Some(error)) = (step.status, &step.error) {
            lines.push(format!("  skipped {}: {}", step.step.execution_path, error.message));
        }
    }
    for diagnostic in result.diagnostics.iter().take(DIAGNOSTICS_SHOWN) {
        lines.extend(
            diagnostic.to_string().lines().map(|line| format!("  evidence: {}", line.trim_start())),
        );
    }
    let is_left_running =
        result.launch.is_some() && result.readiness.is_some() && result.cleanup.is_none();
    if is_left_running && let Some(session) = &result.session_id {
        lines.push(format!("  the app runs on as session {session}"));
    }
    lines
}

fn status_lines(run: &RunView) -> Vec<String> {
    let mut lines = vec![match run.status {
        Status::Passed => {
            let skipped = match run.count(Status::Skipped) {
                0 => String::new(),
                skipped => format!(", {skipped} skipped,"),
            };
            let seconds = run.duration_ms as f64 / 1000.0;
            let passed = count(run.count(Status::Passed), "step");
            format!("passed {}: {passed}{skipped} in {seconds:.1} s", run.name)
        }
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
        let details = step.output.iter().take(OUTPUT_LINES_SHOWN).chain(&step.error);
        lines.extend(details.map(|line| format!("  {line}")));
    }
    lines.extend(run.warning.iter().map(|warning| format!("  warning: {warning}")));
    if let Some(path) = &run.trace_path {
        lines.push(format!("  trace: {path}"));
    }
    lines
}
