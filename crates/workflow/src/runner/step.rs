//! Runs one step that holds no others: its idempotency key, its audit entries, its work and its `verify`.

use std::sync::mpsc;

use xamine_base::{clock, prelude::*, text::quote};
use xamine_commands::{Context, Invocation, PathRole, look::measured::MeasuredLines};
use xamine_driver::{action::PointerFacts, film::film};
use xamine_protocol::PointerCall;
use xamine_tree::{Ref, Selector};

use super::Runner;
use crate::{
    evidence::refusal,
    observe::{self, Observer},
    plan::{Check, Node, Verify, Work},
    results::{CommandResult, StepResult, Verification},
};

const ASSERTION_FAILED: &str = "semantic_workflow_assertion_failed";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AuditEntry<'e> {
    version: u32,
    unix_millis: u64,
    request_id: &'e str,
    session_id: &'e str,
    step: &'e str,
    action: String,
    #[serde(flatten)]
    event: AuditEvent,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "camelCase")]
enum AuditEvent {
    Starting,
    Passed,
    Failed { code: ErrorCode },
}

const OTHER_FAILURES_SHOWN: usize = 8;

impl Runner<'_> {
    pub fn run_step(&mut self, node: &Node, result: &mut StepResult) -> Result<()> {
        self.cx.host.progress.check()?;
        let mut claim = None;
        if let Some(key) = &node.idempotency {
            claim = self.claim(key, node, result)?;
            if claim.is_none() {
                return Ok(());
            }
        }
        let done = self.audit(node, AuditEvent::Starting).and_then(|()| match &node.verify {
            Some(verify) => self.work_and_verify(node, verify, result),
            None => self.work(node, result),
        });
        // An app that ended with the step shows nothing new.
        if let Err(cause) = self.learn_private_texts()
            && cause.code != ErrorCode::AppExited
        {
            result.output.clear();
            result.result = None;
            let message = format!(
                "a step's output was left out, since the excluded controls could not be read ({})",
                cause.code
            );
            self.evidence.diagnostics.push(refusal("runtime_evidence_redaction_failed", message));
        }
        if let Some(claim) = claim {
            claim.finish(&result.output, done.as_ref().err(), &self.evidence.redactor)?;
        }
        let event = match &done {
            Ok(()) => AuditEvent::Passed,
            Err(error) => AuditEvent::Failed { code: error.code },
        };
        self.audit(node, event)?;
        done
    }

    fn audit(&mut self, node: &Node, event: AuditEvent) -> Result<()> {
        let is_audited =
            self.plan.evidence.policy.as_ref().is_some_and(|policy| policy.write_action_audit);
        if !is_audited || !node.work.changes_app() {
            return Ok(());
        }
        let entry = AuditEntry {
            version: 1,
            unix_millis: clock::now_millis(),
            request_id: &self.plan.request_id,
            session_id: &self.session.name,
            step: &node.path,
            action: node.description(),
            event,
        };
        let path = self
            .evidence
            .append_to_audit(&entry)
            .map_err(|error| Error { code: ErrorCode::EvidenceRefused, ..error })?;
        if let Some(policy) = &mut self.run_result.policy {
            policy.action_audit_path = Some(path);
        }
        Ok(())
    }

    fn work_and_verify(
        &mut self,
        node: &Node,
        verify: &Verify,
        result: &mut StepResult,
    ) -> Result<()> {
        let cx = self.cx.clone();
        let mut observer = Observer::connect(&cx)?;
        let (before, baselines): (Vec<_>, Vec<_>) =
            verify.checks.iter().map(|check| observer.look(check)).collect::<Result<_>>()?;
        let verification = result.verification.insert(Verification::default());
        if verify.captures_before {
            verification.before = before;
            if verify.captures_screenshots {
                self.save_step_picture(node, "before", result);
            }
        }
        self.work(node, result)?;

        let deadline = Instant::now() + verify.timeout.unwrap_or(cx.timeout());
        let verification = result.verification.get_or_insert_default();
        let mut checks = verify.checks.iter().zip(baselines);
        let verified = checks.try_for_each(|(check, baseline)| {
            let remaining = deadline.saturating_duration_since(Instant::now());
            let waited = observer.wait(check, baseline, remaining)?;
            if verify.captures_after || waited.error.is_some() {
                verification.after.push(waited.observation);
            }
            waited.error.map_or(Ok(()), |error| Err(error.context("verify")))
        });
        // The first false condition may only be a side effect of what is wrong.
        let verified = verified.map_err(|error| {
            if error.code != ErrorCode::WaitTimedOut {
                return error;
            }
            let looks = checks
                .map_while(|(check, baseline)| observer.wait(check, baseline, Duration::ZERO).ok());
            let mut others = looks
                .filter_map(|look| look.error)
                .map(|other| format!("also: {}", other.message))
                .collect_vec();
            let more = others.split_off(others.len().min(OTHER_FAILURES_SHOWN)).len();
            others.extend((more > 0).then(|| format!("and {more} more")));
            error.lines(others)
        });
        verification.passed = verified.is_ok();
        if verify.captures_after && verify.captures_screenshots {
            self.save_step_picture(node, "after", result);
        }
        verified.map_err(|error| error.dispatched(Dispatched::Yes))
    }

    fn work(&mut self, node: &Node, result: &mut StepResult) -> Result<()> {
        let timeout = node.timeout.unwrap_or(self.cx.timeout());
        match &node.work {
            Work::Wait(check) => self.wait(check, timeout, result, |error| error),
            Work::Assert(check) => {
                self.wait(check, node.timeout.unwrap_or_default(), result, |error| {
                    Error { code: ErrorCode::CheckFailed, ..error }.reason(ASSERTION_FAILED)
                })
            }
            Work::WaitForDialog { title, poll } => {
                let mut observer = Observer::connect(&self.cx)?;
                let title = observer.wait_for_dialog(title.as_deref(), *poll, timeout)?;
                result.output.push(format!("the dialog {} is open", quote(&title)));
                Ok(())
            }
            _ => self.work_in_window(node, timeout, result),
        }
    }

    /// `when_false` gives the error for a condition that is known to be false.
    fn wait(
        &self,
        check: &Check,
        timeout: Duration,
        result: &mut StepResult,
        when_false: fn(Error) -> Error,
    ) -> Result<()> {
        let waited = Observer::connect(&self.cx)?.wait(check, None, timeout)?;
        result.resolved_top_level_id = waited.observation.top_level_id;
        if waited.observation.matched {
            result.output.extend(waited.observation.target.clone());
        }
        result.wait_observation = Some(waited.observation);
        waited
            .error
            .map_or(Ok(()), |error| Err(if waited.is_known { when_false(error) } else { error }))
    }

    fn work_in_window(
        &mut self,
        node: &Node,
        timeout: Duration,
        result: &mut StepResult,
    ) -> Result<()> {
        let mut cx = self.cx.clone();
        cx.options.timeout = Some(timeout.as_secs_f64());
        cx.rules.most_blocked_ms = node.most_blocked_ms;
        let window = observe::wait_for_window(&cx, &node.window)?;
        cx.options.window = window.map(|window| window.to_string());
        result.resolved_top_level_id = window.map(Ref);
        if node.frame_offsets.is_empty() {
            return self.perform(node, cx, result);
        }
        let tracked = self.tracked.clone();
        let (done, frames) = film(cx.app()?, &node.frame_offsets, &tracked, |rules| {
            cx.rules = rules;
            self.perform(node, cx, result)
        })?;
        done?;
        frames
            .and_then(|frames| self.save_frames(node, frames, result))
            .map_err(|error| error.dispatched(Dispatched::Yes))
    }

    fn perform(&mut self, node: &Node, mut cx: Context, result: &mut StepResult) -> Result<()> {
        match &node.work {
            Work::Command(invocation) => self.call(invocation, cx, result),
            Work::DryRun(invocation) => {
                cx.rules.is_dry_run = true;
                let checked = self.call(invocation, cx, result);
                result.result = None;
                result.output =
                    if checked.is_ok() { vec!["it would be sent".to_owned()] } else { Vec::new() };
                checked
            }
            Work::Pause(time) => cx.host.progress.sleep(*time),
            Work::Screenshot { target, path } => self.screenshot(node, cx, target, path, result),
            Work::AssertHit { layer, target } => {
                self.assert_hit(&cx, layer.as_deref(), target.as_ref(), result)
            }
            _ => Err(Error::internal("a block or a wait was run as a command")),
        }
    }

    fn call(
        &mut self,
        invocation: &Invocation,
        mut cx: Context,
        result: &mut StepResult,
    ) -> Result<()> {
        for argument in invocation.clone().command.paths() {
            if let Some(path) = argument.path
                && argument.role != PathRole::Input
            {
                self.evidence.check_path(path)?;
            }
        }
        let (observer, events) = mpsc::channel();
        // The windows that measured lines use may all be closed again, and the step's evidence is of none.
        if MeasuredLines::of(&mut invocation.clone()).is_none() {
            cx.rules.observers.push(observer);
        }
        let reply = invocation.run(&cx);
        if let Some(event) = events.try_iter().filter(|event| !event.bounds.is_empty()).last() {
            result.resolved_top_level_id = Some(Ref(event.window));
            if event.target != event.window {
                result.target_bounds = Some(event.bounds);
            }
            if invocation.definition.moves_pointer {
                self.pointer_window = Some(event.window);
            }
        }
        result.output = reply.lines();
        result.result = CommandResult::of(&reply);
        reply.error.map_or(Ok(()), Err)
    }

    fn assert_hit(
        &self,
        cx: &Context,
        layer: Option<&str>,
        target: Option<&Selector>,
        result: &mut StepResult,
    ) -> Result<()> {
        let failure =
            |message: String| Error::new(ErrorCode::CheckFailed, message).reason(ASSERTION_FAILED);
        let mut app = cx.app()?;
        let window = match app.window.or(self.pointer_window) {
            Some(window) => window,
            None => app.front_window()?.id,
        };
        let pointer = app.call(PointerCall { window })?;
        let Some(facts) = PointerFacts::read(&mut app, window, &pointer, None)? else {
            return Err(failure("the pointer is not in the window".to_owned())
                .hint("put a move step before it"));
        };
        result.output = facts.lines();
        result.result = Some(CommandResult::Pointer(Box::new(facts.clone())));
        let expected = target.map(|target| app.resolve(target)).transpose()?;
        if let Some(layer) = layer.filter(|layer| *layer != facts.layer_kind) {
            let actual = &facts.layer_kind;
            return Err(failure(format!("the pointer's layer is {actual}, and should be {layer}")));
        }
        match expected {
            Some(expected) if !facts.lineage.contains(&expected.id()) => {
                Err(failure(format!("the pointer does not reach {}", expected.brief())))
            }
            _ => Ok(()),
        }
    }
}
