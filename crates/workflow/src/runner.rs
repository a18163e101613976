//! Runs a plan's steps in order, with its branches, retries and fragments.

mod failure;
mod frames;
mod idempotency;
mod live;
mod pictures;
mod step;

use std::ops::ControlFlow;

use xamine_base::prelude::*;
use xamine_commands::Context;
use xamine_driver::{film::Frame, privacy, problem::Severity};
use xamine_image::Image;
use xamine_protocol::ElementId;
use xamine_report::Status;
use xamine_session::Session;
use xamine_tree::Selector;

use crate::{
    evidence::EvidenceFolder,
    live::LiveTest,
    observe::Observer,
    plan::{AppSource, Check, Node, Plan, Work},
    problems::{self, ProblemWatch},
    results::{RunResult, StepResult, millis_since},
};

struct Runner<'r> {
    plan: &'r Plan,
    session: &'r Session,
    evidence: &'r mut EvidenceFolder,
    /// The context of the steps. It is cancelled when the workflow's time is up.
    cx: Context,
    /// The context for collecting evidence, which must still work after that.
    untimed: Context,
    run_result: &'r mut RunResult,
    problems: ProblemWatch<'r>,
    /// The trace's last picture. A step that changes nothing shares it.
    last_picture: Option<Image>,
    /// The elements that the geometry assertions are about.
    tracked: Vec<Selector>,
    /// The frames so far, each with the id of its step.
    frames: Vec<(String, Frame)>,
    /// The window that the last pointer step was in.
    pointer_window: Option<ElementId>,
    started: Instant,
}

/// Breaks when a step has failed.
type Flow<T = ()> = ControlFlow<(), T>;

/// Runs the steps and adds them to `run_result`.
pub fn run_steps(
    plan: &Plan,
    cx: &Context,
    session: &Session,
    evidence: &mut EvidenceFolder,
    run_result: &mut RunResult,
    test: Option<&mut LiveTest<'_>>,
) -> Result<()> {
    let mut timed = cx.clone();
    timed.host.progress = cx.host.progress.within(plan.timeout);
    let targets = plan.assertions.iter().map(|framed| framed.assertion.target.clone());
    let mut runner = Runner {
        plan,
        session,
        evidence,
        cx: timed,
        untimed: cx.clone(),
        run_result,
        problems: ProblemWatch::start(
            &plan.problems,
            cx,
            matches!(plan.app, AppSource::Launch(_)),
            if test.is_some() {
                problems::AcceptedIn::LaunchOptions
            } else {
                problems::AcceptedIn::WorkflowFile
            },
        )?,
        last_picture: None,
        tracked: targets.unique_by(Selector::to_string).collect(),
        frames: Vec::new(),
        pointer_window: None,
        started: Instant::now(),
    };
    runner.learn_private_texts()?;
    if let Some(picker) = &plan.picker {
        cx.call(picker.clone())?;
    }
    if runner.run_all(&plan.nodes, None).is_break() {
        runner.run_result.fail(None);
    }
    if let Some(test) = test {
        runner.run_live(test);
    }
    runner.save_frame_strip();
    if runner.run_result.failure_stage.is_none() {
        runner.check_assertions();
    }
    runner.check_problems();
    Ok(())
}

impl Runner<'_> {
    fn check_problems(mut self) {
        let examined = self.problems.finish();
        let seen = self.problems.judged(&self.evidence.redactor);
        let result = self.run_result;
        if result.failure_stage.is_none()
            && let Some(error) =
                self.problems.take_new_failure(&self.evidence.redactor).or(examined.err())
        {
            result.fail(error);
        }
        let errors = seen.iter().filter(|seen| seen.problem.severity == Severity::Error).count();
        result.errors_seen = Some(errors).filter(|errors| *errors > 0);
        result.problems = seen;
    }

    fn run_all(&mut self, nodes: &[Node], attempt: Option<u32>) -> Flow {
        for (index, node) in nodes.iter().enumerate() {
            if self.run(node, attempt).is_break() {
                self.skip(&nodes[index + 1..], attempt);
                return Flow::Break(());
            }
        }
        Flow::Continue(())
    }

    fn run(&mut self, node: &Node, attempt: Option<u32>) -> Flow {
        match &node.work {
            Work::If { check, then, otherwise } => {
                if self.evaluate(node, check, None, attempt, |_| Ok(Status::Passed))? {
                    let flow = self.run_all(then, attempt);
                    self.skip(otherwise, attempt);
                    flow
                } else {
                    self.skip(then, attempt);
                    self.run_all(otherwise, attempt)
                }
            }
            Work::Retry { check, attempts, delay, steps } => {
                // A change is measured from before the first attempt. If the app cannot be read, that attempt reports it.
                let first_look =
                    Observer::connect(&self.cx).and_then(|mut observer| observer.look(check));
                let baseline = first_look.ok().and_then(|(_, value)| value);
                for attempt in 1..=*attempts {
                    self.run_all(steps, Some(attempt))?;
                    let when_false = |error: Error| {
                        if attempt < *attempts {
                            return Ok(Status::Retried);
                        }
                        let message = format!("after {attempt} attempts, {}", error.message);
                        Err(Error { message, ..error }.hint("raise maxAttempts or retryDelayMs"))
                    };
                    if self.evaluate(node, check, baseline.clone(), Some(attempt), when_false)? {
                        break;
                    }
                    // If the run is cancelled, the next step reports it.
                    _ = self.cx.host.progress.sleep(*delay);
                }
                Flow::Continue(())
            }
            Work::Fragment(steps) => {
                self.run_result.steps.push(self.start(node, attempt));
                self.run_all(steps, attempt)
            }
            _ => {
                let mut result = self.start(node, attempt);
                let done = self.run_step(node, &mut result);
                self.finish(node, result, done.err())
            }
        }
    }

    /// Records a branch's or a retry's condition as a step, and returns whether it holds.
    ///
    /// `when_false` gives the step's status if it does not.
    fn evaluate(
        &mut self,
        node: &Node,
        check: &Check,
        baseline: Option<String>,
        attempt: Option<u32>,
        when_false: impl FnOnce(Error) -> Result<Status>,
    ) -> Flow<bool> {
        let mut result = self.start(node, attempt);
        let timeout = node.timeout.unwrap_or_default();
        let waited = match Observer::connect(&self.cx)
            .and_then(|mut observer| observer.wait(check, baseline, timeout))
        {
            Ok(waited) => waited,
            Err(error) => return self.finish(node, result, Some(error)).map_continue(|()| false),
        };
        let holds = waited.observation.matched;
        result.resolved_top_level_id = waited.observation.top_level_id;
        result.wait_observation = Some(waited.observation);
        result.output.push(
            waited.error.as_ref().map_or("it holds".to_owned(), |error| error.message.clone()),
        );
        let error = match waited.error {
            Some(error) if waited.is_known => {
                when_false(error).map(|status| result.status = status).err()
            }
            error => error,
        };
        self.finish(node, result, error).map_continue(|()| holds)
    }

    fn start(&self, node: &Node, attempt: Option<u32>) -> StepResult {
        StepResult {
            step: node.into(),
            attempt,
            started_ms: millis_since(self.started),
            ..Default::default()
        }
    }

    fn skip(&mut self, nodes: &[Node], attempt: Option<u32>) {
        for node in nodes {
            let skipped = StepResult { status: Status::Skipped, ..self.start(node, attempt) };
            self.run_result.steps.push(skipped);
        }
    }

    fn finish(&mut self, node: &Node, mut result: StepResult, error: Option<Error>) -> Flow {
        result.duration_ms = millis_since(self.started) - result.started_ms;
        if let Some(mut error) = error {
            let progress = &self.cx.host.progress;
            if error.code == ErrorCode::Cancelled && progress.is_overdue() {
                let message =
                    format!("the workflow's {} ms are used up", self.plan.timeout.as_millis());
                error = Error { code: ErrorCode::WaitTimedOut, message, ..error }
                    .reason("semantic_workflow_timeout")
                    .hint("raise its timeoutMs, or split it");
            }
            let ends_the_run = progress.check().is_err()
                || matches!(error.code, ErrorCode::AppExited | ErrorCode::EvidenceRefused);
            result.status =
                if node.is_optional && !ends_the_run { Status::Skipped } else { Status::Failed };
            result.error = Some(self.untimed.with_stack(error));
        }
        self.problems.after_step();
        self.picture_after(node, &mut result);
        let has_failed = result.status == Status::Failed;
        if has_failed && self.plan.evidence.capture_on_failure {
            result.failure_evidence = Some(self.failure_evidence(node, &result));
        }
        self.run_result.steps.push(result);
        if has_failed { Flow::Break(()) } else { Flow::Continue(()) }
    }

    fn file_name(&self, node: &Node) -> String {
        let id = self.evidence.redactor.clean(&node.id);
        let id = id.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        format!("{:03}-{id:.40}", self.run_result.steps.len() + 1)
    }

    /// Adds what the excluded controls show now to the texts that are redacted and masked.
    fn learn_private_texts(&mut self) -> Result<()> {
        if self.plan.excluded.is_empty() {
            return Ok(());
        }
        for text in privacy::excluded_texts(self.session, &self.untimed.connect_options())? {
            self.evidence.redactor.learn(&text);
        }
        self.cx.rules.privacy.texts = self.evidence.redactor.clone();
        self.untimed.rules.privacy.texts = self.evidence.redactor.clone();
        Ok(())
    }
}
