//! Workflows, scenarios, pointer paths and state matrices. `xamine run` runs each, and only the answers differ.

use xamine_base::text::count;
use xamine_commands::experiment::states;
use xamine_driver::{Redactor, action::PointerFacts};
use xamine_report::Status;
use xamine_workflow::{
    Redacted,
    results::{CommandResult, RunResult, Stage, StepResult},
};

use super::{
    budget::Budget,
    envelope::{AgentReview, Failure, ToolResult},
    request::{Head, RequestArgs, mistake_text},
    scope::{brief, top_level_id},
};
use crate::prelude::*;

/// A run that has ended. Nothing in it is redacted until [`Run::answer`] writes it.
struct Run {
    result: RunResult,
    redactor: Redactor,
    head: Head,
    diagnostics: Vec<Failure>,
    failure: Option<Failure>,
}

pub fn workflow(args: RequestArgs, cx: &Context) -> Result<ToolResult> {
    let run = Run::of(&args, cx)?;
    run.answer(|steps| run.workflow(Some(steps.iter().map(whole_step).collect_vec())))
}

pub fn scenario(args: RequestArgs, cx: &Context) -> Result<ToolResult> {
    let run = Run::of(&args, cx)?;
    let result = &run.result;
    let has_begun = matches!(result.failure_stage, None | Some(Stage::Workflow | Stage::Cleanup));
    let top_levels = result.top_levels.iter().map(|window| {
        answer!(TopLevel {
            id: top_level_id(window.id),
            title: &window.title,
            kind: window.kind,
            is_active: window.is_active,
        })
    });
    run.answer(|steps| {
        answer!(Scenario {
            #[serde(flatten)]
            head: &run.head,
            status: result.status,
            #[omit(Empty)]
            failure_stage: result.failure_stage,
            duration_ms: result.duration_ms,
            #[omit(Empty)]
            build: &result.build,
            #[omit(Empty)]
            launch: &result.launch,
            #[omit(Empty)]
            readiness: &result.readiness,
            top_levels: top_levels.clone().collect_vec(),
            #[omit(Empty)]
            assertions: &result.assertions,
            #[omit(Empty)]
            cleanup: result.cleanup.map(|outcome| answer!(Cleanup { outcome })),
            #[serde(flatten)]
            evidence: run.evidence(),
            attach: (has_begun && result.launch.is_none())
                .then_some(answer!(Attached { session_id: &result.session_id })),
            workflow: has_begun
                .then(|| run.workflow(Some(steps.iter().map(whole_step).collect_vec()))),
            #[serde(flatten)]
            no_cleanup: result.cleanup.is_none().then_some(answer!(NoCleanup { cleanup: () })),
            isolated_state_status: if result.isolated { "applied" } else { "not_applied" },
        })
    })
}

pub fn pointer(args: RequestArgs, cx: &Context) -> Result<ToolResult> {
    let run = Run::of(&args, cx)?;
    run.answer(|steps| run.workflow(Some(steps.iter().map(pointer_step).collect_vec())))
}

pub fn states(args: RequestArgs, cx: &Context) -> Result<ToolResult> {
    let run = Run::of(&args, cx)?;
    run.answer(|steps| {
        let matrix = match steps.last().and_then(|step| step.result.as_ref()) {
            Some(CommandResult::States(matrix)) => Some(matrix),
            _ => None,
        };
        answer!(StateMatrix {
            #[serde(flatten)]
            run: run.workflow(None::<()>),
            target: matrix.map(|matrix| brief(&matrix.target)),
            entries: matrix.into_iter().flat_map(|matrix| &matrix.states).map(state).collect_vec(),
            contact_sheet_path: matrix.map(|matrix| &matrix.path),
        })
    })
}

impl Run {
    fn of(args: &RequestArgs, cx: &Context) -> Result<Self> {
        let mut head: Head = args.read()?;
        let (inline, file) = args.inline_or_file();
        let runs = args.enter(cx, &head)?.report(xamine_workflow::Run {
            inline,
            files: file.into_iter().collect(),
            base: Some(".".into()),
            lenient: true,
            ..Default::default()
        })?;
        let error = runs.failure();
        let Redacted { value: result, redactor } =
            runs.into_last().ok_or_else(|| Error::internal("nothing was run"))?;
        head.request_id = Some(result.request_id.clone());
        head.session_id = result.session_id.clone().or(head.session_id);
        let diagnostics = diagnostics(&result);
        let failure =
            error.map(|error| diagnostics.first().cloned().unwrap_or_else(|| error.into()));
        Ok(Self { result, redactor, head, diagnostics, failure })
    }

    /// `with_steps` makes the answer that holds the steps which fit the budget.
    fn answer<'r, A: Serialize>(
        &'r self,
        with_steps: impl Fn(&'r [StepResult]) -> A,
    ) -> Result<ToolResult> {
        let RunResult { steps, output_directory, warnings, .. } = &self.result;
        let budget = Budget {
            folder: output_directory.as_deref().filter(|folder| folder.is_dir()),
            redactor: self.redactor.clone(),
            ..Budget::of(steps.len())
        };
        let value = budget.fit(|kept| Ok(with_steps(&steps[..kept])))?;
        let failure = self.failure.clone().map(|failure| redact(failure, &self.redactor));
        let warnings = warnings.iter().map(|warning| self.redactor.clean(&mistake_text(warning)));
        Ok(ToolResult::with_failure(value, failure)?.with_warnings(warnings))
    }

    fn workflow(&self, steps: Option<impl Serialize>) -> impl Serialize {
        answer!(Workflow {
            #[serde(flatten)]
            head: &self.head,
            status: self.result.status,
            duration_ms: self.result.duration_ms,
            #[omit(Empty)]
            plan: &self.result.plan,
            #[omit(Empty)]
            steps,
            #[omit(Empty)]
            assertions: &self.result.assertions,
            #[serde(flatten)]
            evidence: self.evidence(),
        })
    }

    fn evidence(&self) -> impl Serialize {
        let result = &self.result;
        let artifacts = [&result.timeline_path, &result.trace_path, &result.frame_strip_path];
        let reports = result.report_pack.iter().flat_map(|it| [&it.json, &it.markdown, &it.junit]);
        answer!(Evidence {
            diagnostics: &self.diagnostics,
            #[omit(Empty)]
            output_directory: &result.output_directory,
            #[omit(Empty)]
            timeline_path: &result.timeline_path,
            #[omit(Empty)]
            trace_path: &result.trace_path,
            #[omit(Empty)]
            frame_strip_path: &result.frame_strip_path,
            #[omit(Empty)]
            report_pack: &result.report_pack,
            #[omit(Empty)]
            policy: &result.policy,
            agent_review: AgentReview {
                status: result.status.to_string(),
                headline: format!("{}, after {}", result.status, count(result.steps.len(), "step")),
                failures: self.diagnostics.iter().map(|failure| failure.message.clone()).collect(),
                artifact_paths: artifacts.into_iter().flatten().cloned().collect(),
                report_paths: reports.cloned().collect(),
                ..Default::default()
            },
        })
    }
}

/// Lists the mistakes in the request, or else the first failure, and then the evidence that was not kept.
fn diagnostics(result: &RunResult) -> Vec<Failure> {
    let mistakes = result.mistakes.iter().map(|mistake| {
        let hint = mistake.hint.as_deref().unwrap_or("correct the request");
        Failure::new("semantic_workflow_validation_failed", mistake_text(mistake), hint)
    });
    let mut diagnostics = mistakes.collect_vec();
    let mut failed_steps = result.steps.iter().filter(|step| step.status == Status::Failed);
    let first_error = failed_steps.find_map(|step| step.error.as_ref()).or(result.error.as_ref());
    if diagnostics.is_empty() {
        diagnostics.extend(first_error.cloned().map(Failure::from));
    }
    diagnostics.extend(result.diagnostics.iter().cloned().map(Failure::from));
    diagnostics
}

fn redact(mut failure: Failure, redactor: &Redactor) -> Failure {
    let cause = &mut *failure.details.cause;
    for text in cause.lines.iter_mut().chain(&mut cause.next_action).chain([&mut failure.message]) {
        *text = redactor.clean(text);
    }
    if let Some(path) = &mut cause.log_path {
        *path = redactor.clean(&path.to_string_lossy()).into();
    }
    failure
}

fn whole_step(step: &StepResult) -> impl Serialize {
    step_with(step, step.result.as_ref())
}

fn step_with<'s>(step: &'s StepResult, result: Option<&'s CommandResult>) -> impl Serialize {
    let window = step.resolved_top_level_id;
    answer!(Step {
        #[serde(flatten)]
        planned: &step.step,
        status: step.status,
        #[omit(Empty)]
        attempt: step.attempt,
        #[omit(Empty)]
        resolved_top_level_id: window.map(top_level_id),
        started_ms: step.started_ms,
        duration_ms: step.duration_ms,
        #[omit(Empty)]
        output: &step.output,
        #[omit(Empty)]
        result,
        #[omit(Empty)]
        wait_observation: &step.wait_observation,
        #[omit(Empty)]
        verification: &step.verification,
        #[omit(Empty)]
        idempotency_replay: step.idempotency_replay,
        #[omit(Empty)]
        screenshots: &step.screenshots,
        #[omit(Empty)]
        frames: &step.frames,
        #[omit(Empty)]
        failure_evidence: &step.failure_evidence,
        // Every step has these two keys. Those that were left out above come here.
        #[serde(flatten)]
        no_window: window.is_none().then_some(answer!(NoWindow { resolved_top_level_id: () })),
        screenshot_path: step.screenshots.first(),
        #[serde(flatten)]
        no_replay: (!step.idempotency_replay)
            .then_some(answer!(NoReplay { idempotency_replay: false })),
        diagnostics: step.error.iter().cloned().map(Failure::from).collect_vec(),
    })
}

fn pointer_step(step: &StepResult) -> impl Serialize {
    let facts = match &step.result {
        Some(CommandResult::Action(report)) => report.pointer.as_ref(),
        _ => None,
    };
    answer!(PointerStep {
        #[serde(flatten)]
        step: step_with(step, if facts.is_some() { None } else { step.result.as_ref() }),
        pointer_overlay_path: step.screenshots.get(1),
        #[serde(flatten)]
        facts: facts.map(pointer_facts),
    })
}

fn pointer_facts(facts: &PointerFacts) -> impl Serialize {
    answer!(Pointer {
        pointer: facts.point,
        layer_kind: facts.layer_kind,
        nearest_node: facts.hit_path.first().map(brief),
        hit_path: facts.hit_path.iter().map(brief).collect_vec(),
        target_mismatch: facts.missed.as_ref().map(brief),
        transition: answer!(Transition {
            provenance: "framework_hover_state",
            entered: facts.entered.iter().map(brief).collect_vec(),
            exited: facts.left.iter().map(brief).collect_vec(),
        }),
        parent_hover: &facts.hover_parent,
    })
}

fn state(entry: &states::Entry) -> impl Serialize {
    let unsupported = |why| Failure::new("pseudo_state_unsupported", why, "leave the state out");
    answer!(State {
        state: &entry.state,
        status: if entry.unsupported.is_some() { "unsupported" } else { "passed" },
        screenshot_path: entry.files.first(),
        diff: entry.changed_pixels.map(|changed_pixels| {
            answer!(Diff { changed_pixels, diff_path: entry.files.get(1) })
        }),
        diagnostics: entry.unsupported.into_iter().map(unsupported).collect_vec(),
    })
}
