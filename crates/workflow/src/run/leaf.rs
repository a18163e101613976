//! One step that holds no others: its gates, its work, and its `verify`.

use std::{
    sync::mpsc,
    time::{Duration, Instant},
};

use serde::Serialize;
use xamine_base::{Dispatched, Error, ErrorCode, Result, clock, text::quote};
use xamine_commands::Context;
use xamine_driver::{action::pointer_facts::PointerFacts, app::Attempt, film::film};
use xamine_protocol::{ElementId, PointerCall};
use xamine_session::CommandLine;
use xamine_tree::{Ref, Selector};

use super::{
    idempotency::{self, Lookup},
    observe::Observer,
    results::{StepResult, Verification},
    runner::Runner,
};
use crate::plan::{Node, Verify, Work};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AuditEntry<'e> {
    version: u32,
    unix_millis: u64,
    request_id: &'e str,
    session_id: &'e str,
    step: &'e str,
    action: String,
    /// `starting`, `passed` or `failed`.
    event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<ErrorCode>,
}

impl Runner<'_> {
    pub fn leaf(&mut self, node: &Node, result: &mut StepResult) -> Result<()> {
        self.cx.host.progress.check()?;
        let claim = match node
            .idempotency
            .as_ref()
            .map(|key| {
                idempotency::look_up(key, node, self.session, self.vault, &self.cx.host.progress)
            })
            .transpose()?
        {
            Some(Lookup::Recorded { output, error }) => {
                (result.output, result.idempotency_replay) = (output, true);
                return error.map_or(Ok(()), Err);
            }
            Some(Lookup::New(claim)) => Some(claim),
            None => None,
        };
        let done = self.audit(node, None).and_then(|()| self.verified(node, result));
        // The app may have gone with the step, and then shows nothing new.
        let learned = self
            .learn_private_texts()
            .or_else(|error| if error.code == ErrorCode::AppExited { Ok(()) } else { Err(error) });
        if let Err(cause) = &learned {
            (result.output, result.result) = (Vec::new(), None);
            self.vault.diagnostics.push(super::vault::refusal("runtime_evidence_redaction_failed", format!("a step's output was left out, since the excluded controls could not be read ({})", cause.code)));
        }
        claim
            .map(|claim| claim.settle(&result.output, done.as_ref().err(), self.vault))
            .transpose()?;
        self.audit(node, Some(&done))?;
        done
    }

    fn audit(&mut self, node: &Node, outcome: Option<&Result<()>>) -> Result<()> {
        if matches!(node.work, Work::Command { changes: true, .. })
            && self.plan.evidence.policy.as_ref().is_some_and(|policy| policy.write_action_audit)
        {
            let entry = AuditEntry {
                version: 1,
                unix_millis: clock::now_millis(),
                request_id: &self.plan.request_id,
                session_id: &self.session.name,
                step: &node.path,
                action: node.description(),
                event: outcome.map_or("starting", |outcome| {
                    if outcome.is_ok() { "passed" } else { "failed" }
                }),
                code: outcome.and_then(|outcome| outcome.as_ref().err()).map(|error| error.code),
            };
            self.audit_path = Some(
                self.vault
                    .audit(&entry)
                    .map_err(|error| Error { code: ErrorCode::EvidenceRefused, ..error })?,
            );
        }
        Ok(())
    }

    fn verified(&mut self, node: &Node, result: &mut StepResult) -> Result<()> {
        let Some(verify) = &node.verify else { return self.work(node, result) };
        let cx = self.cx.clone();
        let mut observer = Observer::connect(&cx)?;
        let (before, baselines): (Vec<_>, Vec<_>) = verify
            .checks
            .iter()
            .map(|check| observer.peek(check))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .unzip();
        result.verification = Some(Verification {
            before: if verify.captures_before { before } else { Vec::new() },
            ..Default::default()
        });
        self.verify_picture(node, verify, result, "before");
        self.work(node, result)?;
        let deadline = Instant::now() + verify.timeout.unwrap_or(cx.timeout());
        let checked = verify.checks.iter().zip(baselines).try_for_each(|(check, baseline)| {
            let outcome = observer.wait(
                check,
                baseline,
                deadline.saturating_duration_since(Instant::now()),
            )?;
            result
                .verification
                .iter_mut()
                .filter(|_| verify.captures_after || outcome.error.is_some())
                .for_each(|verification| verification.after.push(outcome.observation.clone()));
            outcome.error.map_or(Ok(()), |error| {
                Err(Error { message: format!("verify: {}", error.message), ..error })
            })
        });
        result
            .verification
            .iter_mut()
            .for_each(|verification| verification.passed = checked.is_ok());
        self.verify_picture(node, verify, result, "after");
        checked.map_err(after_input)
    }

    fn verify_picture(
        &mut self,
        node: &Node,
        verify: &Verify,
        result: &mut StepResult,
        moment: &str,
    ) {
        if verify.captures_screenshots
            && if moment == "before" { verify.captures_before } else { verify.captures_after }
        {
            let path = format!("steps/{}.{moment}.png", self.file_name(node));
            result.screenshots.extend(
                self.evidence_picture(node, None, true)
                    .and_then(|scene| self.vault.save_image(path, &scene.image)),
            );
        }
    }

    fn work(&mut self, node: &Node, result: &mut StepResult) -> Result<()> {
        let mut cx = self.cx.clone();
        let patience = node.timeout.unwrap_or(cx.timeout());
        match &node.work {
            Work::Wait(check) | Work::Assert(check) => {
                let is_assertion = matches!(node.work, Work::Assert(_));
                let outcome = Observer::connect(&cx)?.wait(
                    check,
                    None,
                    if is_assertion { node.timeout.unwrap_or(Duration::ZERO) } else { patience },
                )?;
                result.resolved_top_level_id = outcome.observation.top_level_id;
                result
                    .output
                    .extend(outcome.observation.target.clone().filter(|_| outcome.error.is_none()));
                result.wait_observation = Some(outcome.observation);
                return outcome.error.map_or(Ok(()), |error| {
                    match is_assertion && outcome.is_decided {
                        true => Err(Error { code: ErrorCode::CheckFailed, ..error }
                            .reason("semantic_workflow_assertion_failed")),
                        false => Err(error),
                    }
                });
            }
            Work::WaitForDialog { title, poll } => {
                return wait_for_dialog(&cx, title.as_deref(), *poll, patience)
                    .map(|line| result.output.push(line));
            }
            _ => {}
        }
        cx.options.timeout = Some(patience.as_secs_f64());
        let window = self.window_of(node, &cx)?;
        cx.options.window = window.map(|window| window.to_string());
        result.resolved_top_level_id = window.map(Ref);
        if node.frame_offsets.is_empty() {
            return self.work_in(node, &cx, result);
        }
        let tracked = self.tracked.clone();
        let (done, frames) = film(cx.app()?, &node.frame_offsets, &tracked, |rules| {
            self.work_in(node, &cx.clone().with_rules(rules), result)
        })?;
        done?;
        frames.and_then(|frames| self.keep_frames(node, frames, result)).map_err(after_input)
    }

    /// It waits for the window as an action waits for its target.
    pub fn window_of(&self, node: &Node, cx: &Context) -> Result<Option<ElementId>> {
        if matches!(node.window, crate::plan::Window::Any) {
            return Ok(None);
        }
        let (mut observer, deadline) = (Observer::connect(cx)?, Instant::now() + cx.timeout());
        loop {
            match observer.window(&node.window)? {
                Attempt::Done(window) => return Ok(window),
                Attempt::NotYet(error) if Instant::now() >= deadline => return Err(error),
                Attempt::NotYet(_) => {
                    cx.host.progress.sleep(std::time::Duration::from_millis(60))?
                }
            }
        }
    }

    fn work_in(&mut self, node: &Node, cx: &Context, result: &mut StepResult) -> Result<()> {
        match &node.work {
            Work::Command { line, .. } => self.command(line, cx.clone(), result),
            Work::Rehearse(line) => {
                let mut rehearsal = cx.clone();
                rehearsal.rules.is_dry_run = true;
                let checked = self.command(line, rehearsal, result);
                (result.output, result.result) =
                    (Vec::from_iter(checked.is_ok().then(|| "it would be sent".to_owned())), None);
                checked
            }
            Work::Pause(time) => cx.host.progress.sleep(*time),
            Work::Screenshot { target, path } => {
                self.screenshot(node, cx, target.as_ref(), path.as_deref(), result)
            }
            Work::AssertHit { layer, target } => {
                self.assert_hit(cx, layer.as_deref(), target.as_ref(), result)
            }
            _ => Err(Error::internal("a block was run as a step")),
        }
    }

    fn command(
        &mut self,
        line: &CommandLine,
        mut cx: Context,
        result: &mut StepResult,
    ) -> Result<()> {
        for path in
            ["out", "each"].iter().filter_map(|argument| line.arguments.get(*argument)).flatten()
        {
            self.vault.check_path(path.as_ref())?;
        }
        let (witness, sightings) = mpsc::channel();
        cx.rules.observers.push(witness);
        let reply = xamine_commands::parse::named(crate::REGISTRY, line)?.run(&cx);
        if let Some(sighting) =
            sightings.try_iter().filter(|sighting| !sighting.bounds.is_empty()).last()
        {
            result.resolved_top_level_id = Some(Ref(sighting.window));
            result.target_bounds =
                Some(sighting.bounds).filter(|_| sighting.target != sighting.window);
            if matches!(line.command.as_str(), "pointer" | "hover" | "click") {
                self.pointer_window = Some(sighting.window);
            }
        }
        (result.output, result.result) = (reply.lines(), reply.value());
        reply.error.map_or(Ok(()), Err)
    }

    fn assert_hit(
        &mut self,
        cx: &Context,
        layer: Option<&str>,
        target: Option<&Selector>,
        result: &mut StepResult,
    ) -> Result<()> {
        let mut app = cx.app()?;
        let window = app
            .window
            .or(self.pointer_window)
            .map_or_else(|| app.front_window().map(|window| window.id), Ok)?;
        let now = app.call(PointerCall { window })?;
        let failure = |message: String| {
            Error::new(ErrorCode::CheckFailed, message).reason("semantic_workflow_assertion_failed")
        };
        let facts = PointerFacts::read(&mut app, window, &now, None)?.ok_or_else(|| {
            failure("the pointer is not in the window".to_owned()).hint("put a move step before it")
        })?;
        (result.output, result.result) =
            (facts.lines(), serde_json::value::to_raw_value(&facts).ok());
        let expected = target.map(|target| app.resolve(target)).transpose()?;
        match (
            layer.filter(|layer| *layer != facts.layer_kind),
            expected.filter(|expected| !facts.lineage.contains(&expected.id())),
        ) {
            (Some(layer), _) => Err(failure(format!(
                "the pointer's layer is {}, and should be {layer}",
                facts.layer_kind
            ))),
            (_, Some(expected)) => {
                Err(failure(format!("the pointer does not reach {}", expected.brief())))
            }
            _ => Ok(()),
        }
    }
}

fn after_input(mut error: Error) -> Error {
    error.details.dispatched = Some(Dispatched::Yes);
    error
}

fn wait_for_dialog(
    cx: &Context,
    title: Option<&str>,
    poll: Duration,
    time: Duration,
) -> Result<String> {
    let (mut observer, started) = (Observer::connect(cx)?, Instant::now());
    loop {
        match observer.dialog(title)? {
            Some(title) => return Ok(format!("the dialog {} is open", quote(&title))),
            None if started.elapsed() < time => cx.host.progress.sleep(poll)?,
            None => {
                let message = format!(
                    "no dialog{} opened (waited {} s)",
                    title.map(|title| format!(" {}", quote(title))).unwrap_or_default(),
                    time.as_secs_f64()
                );
                return Err(Error::new(ErrorCode::WaitTimedOut, message)
                    .reason("semantic_workflow_wait_timeout")
                    .hint("for a window that is not modal, wait for top_level_opened"));
            }
        }
    }
}
