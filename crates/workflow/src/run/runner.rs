//! Walks a plan: its branches, retries and fragments.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    time::{Duration, Instant},
};

use xamine_base::{Error, ErrorCode, Result};
use xamine_commands::Context;
use xamine_driver::film::Frame;
use xamine_protocol::ElementId;
use xamine_report::Status;
use xamine_session::Session;
use xamine_tree::Selector;

use super::{
    camera::Album,
    observe::Observer,
    results::{StepResult, millis_since},
    vault::Vault,
};
use crate::plan::{Check, Node, Plan, Work};

pub(super) struct Runner<'r> {
    pub plan: &'r Plan,
    pub session: &'r Session,
    pub vault: &'r mut Vault,
    /// It is cancelled when the workflow's time is up.
    pub cx: Context,
    /// For the evidence, which is wanted most after that.
    pub untimed: Context,
    pub results: Vec<StepResult>,
    pub album: Album,
    /// The elements of the geometry assertions, and the frames with the id of their step.
    pub tracked: Vec<Selector>,
    pub frames: Vec<(String, Frame)>,
    /// The window that the last pointer step was in.
    pub pointer_window: Option<ElementId>,
    pub last_pictured: Option<ElementId>,
    pub audit_path: Option<PathBuf>,
    pub started: Instant,
}

/// `Break` when a step has failed.
type Flow = ControlFlow<()>;

impl Runner<'_> {
    pub fn run_all(&mut self, nodes: &[Node], attempt: Option<u32>) -> Flow {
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
                if self.decide(node, check, None, attempt, |_| Ok(Status::Passed))? {
                    let flow = self.run_all(then, attempt);
                    self.skip(otherwise, attempt);
                    flow
                } else {
                    self.skip(then, attempt);
                    self.run_all(otherwise, attempt)
                }
            }
            Work::Retry { check, attempts, delay, steps } => {
                // A change is measured from before the first attempt.
                let baseline = Observer::connect(&self.cx)
                    .and_then(|mut observer| observer.peek(check))
                    .ok()
                    .and_then(|(_, value)| value);
                for attempt in 1..=*attempts {
                    self.run_all(steps, Some(attempt))?;
                    let when_false = |error: Error| match attempt < *attempts {
                        true => Ok(Status::Retried),
                        false => Err(Error {
                            message: format!("after {attempt} attempts, {}", error.message),
                            ..error
                        }
                        .hint("raise maxAttempts or retryDelayMs")),
                    };
                    if self.decide(node, check, baseline.clone(), Some(attempt), when_false)? {
                        break;
                    }
                    // If it is cancelled, the next step says so.
                    _ = self.cx.host.progress.sleep(*delay);
                }
                Flow::Continue(())
            }
            Work::Fragment(steps) => {
                self.results.push(self.blank(node, attempt));
                self.run_all(steps, attempt)
            }
            _ => {
                let mut result = self.blank(node, attempt);
                let done = self.leaf(node, &mut result);
                self.finish(node, result, done)
            }
        }
    }

    /// Goes on with whether the condition holds. `when_false` says what it means for the step if not.
    fn decide(
        &mut self,
        node: &Node,
        check: &Check,
        baseline: Option<String>,
        attempt: Option<u32>,
        when_false: impl FnOnce(Error) -> Result<Status>,
    ) -> ControlFlow<(), bool> {
        let mut result = self.blank(node, attempt);
        let outcome = Observer::connect(&self.cx).and_then(|mut observer| {
            observer.wait(check, baseline, node.timeout.unwrap_or(Duration::ZERO))
        });
        let holds = outcome.as_ref().is_ok_and(|outcome| outcome.error.is_none());
        let done = outcome.and_then(|outcome| {
            result.resolved_top_level_id = outcome.observation.top_level_id;
            result.wait_observation = Some(outcome.observation);
            result.output.push(
                outcome.error.as_ref().map_or("it holds".to_owned(), |error| error.message.clone()),
            );
            match outcome.error {
                Some(error) if outcome.is_decided => {
                    when_false(error).map(|status| result.status = status)
                }
                error => error.map_or(Ok(()), Err),
            }
        });
        self.finish(node, result, done).map_continue(|()| holds)
    }

    fn blank(&self, node: &Node, attempt: Option<u32>) -> StepResult {
        StepResult {
            step: node.into(),
            attempt,
            started_ms: millis_since(self.started),
            was_run: true,
            ..Default::default()
        }
    }

    fn skip(&mut self, nodes: &[Node], attempt: Option<u32>) {
        for node in nodes {
            self.results.push(StepResult {
                status: Status::Skipped,
                was_run: false,
                ..self.blank(node, attempt)
            });
        }
    }

    fn finish(&mut self, node: &Node, mut result: StepResult, done: Result<()>) -> Flow {
        result.duration_ms = millis_since(self.started) - result.started_ms;
        result.error = done.err().map(|error| match error.code {
            ErrorCode::Cancelled if self.cx.host.progress.is_overdue() => {
                let message =
                    format!("the workflow's {} ms are used up", self.plan.timeout.as_millis());
                Error { code: ErrorCode::WaitTimedOut, message, ..error }
                    .reason("semantic_workflow_timeout")
                    .hint("raise its timeoutMs, or split it")
            }
            _ => error,
        });
        if let Some(error) = &result.error {
            let ends_the_run = self.cx.host.progress.check().is_err()
                || matches!(error.code, ErrorCode::AppExited | ErrorCode::EvidenceRefused);
            result.status =
                if node.is_optional && !ends_the_run { Status::Skipped } else { Status::Failed };
        }
        self.picture_after(node, &mut result);
        let has_failed = result.status == Status::Failed;
        if has_failed && self.plan.evidence.capture_on_failure {
            result.failure_evidence = Some(self.failure_evidence(node, &result));
        }
        self.results.push(result);
        if has_failed { Flow::Break(()) } else { Flow::Continue(()) }
    }

    /// For the files of the step that is running.
    pub fn file_name(&self, node: &Node) -> String {
        self.vault.name_for(self.results.len() + 1, &node.id)
    }

    /// Adds what the excluded controls show now to what is redacted and masked.
    pub fn learn_private_texts(&mut self) -> Result<()> {
        if !self.plan.excluded.is_empty() {
            for text in xamine_driver::privacy::excluded_texts(
                &self.untimed.session()?,
                &self.untimed.connect_options(),
            )? {
                self.vault.redactor.learn(&text);
            }
            for cx in [&mut self.cx, &mut self.untimed] {
                cx.rules.privacy.texts = self.vault.redactor.clone();
            }
        }
        Ok(())
    }
}
