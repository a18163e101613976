//! One run, from its folder to its clean-up.

use std::time::Instant;

use xamine_base::{Error, ErrorCode, Result, text::count};
use xamine_commands::{Context, Options};
use xamine_driver::{
    film,
    rules::{Privacy, Rules},
};
use xamine_protocol::{
    Rect, ReleaseOnDisconnectCall, SettleCall, TakePickCall, Welcome, WindowsCall,
};
use xamine_report::Status;
use xamine_session::{CloseOutcome, Session};

use super::{
    camera::Album,
    reports::{self, Finished},
    results::{PolicyFacts, Readiness, RunResult, Stage, TopLevel, millis_since},
    retention,
    runner::Runner,
    stage::{Shared, Starter},
    vault::Vault,
};
use crate::plan::{AppSource, Node, Plan};

pub(super) fn run(plan: &Plan, cx: &Context, shared: &Shared) -> Finished {
    let started = Instant::now();
    let mut result = RunResult {
        version: 1,
        name: plan.name.clone(),
        request_id: plan.request_id.clone(),
        warnings: plan.warnings.clone(),
        ..Default::default()
    };
    if plan.only_validates {
        (result.status, result.plan) = (
            Status::Validated,
            plan.nodes.iter().flat_map(Node::flattened).map(Into::into).collect(),
        );
        return reports::unsaved(&result, &plan.secrets);
    }
    let mut vault = match Vault::open(plan, &cx.host.progress) {
        Ok(vault) => vault,
        Err(error) => {
            result.fail(Stage::Validation, Some(error));
            return reports::unsaved(&result, &plan.secrets);
        }
    };
    result.policy =
        plan.evidence.policy.as_ref().zip(plan.paths.root.as_ref()).map(|(policy, root)| {
            PolicyFacts {
                storage: "local_filesystem",
                network_upload: "disabled",
                provenance: "xamine",
                deleted_runs: retention::enforce(policy, root, &vault.folder)
                    .map_err(|error| vault.diagnostics.push(error))
                    .unwrap_or(0),
                action_audit_path: None,
            }
        });
    let mut album = Album::default();
    let session = Starter { cx, shared, vault: &mut vault, result: &mut result }.session(plan);
    match session {
        Ok(mut session) => {
            result.session_id = Some(session.name.clone());
            match in_session(plan, cx, &session, &mut vault, &mut result) {
                Ok(pictures) => album = pictures,
                Err((stage, error)) => result.fail(stage, Some(error)),
            }
            clean_up(plan, cx, &mut session, &mut result);
        }
        Err((stage, error)) => result.fail(stage, Some(error)),
    }
    keep_app_log(cx, &mut vault, &mut result);
    result.duration_ms = millis_since(started);
    reports::save(plan, result, &album.pictures, vault)
}

fn in_session(
    plan: &Plan,
    outer: &Context,
    session: &Session,
    vault: &mut Vault,
    result: &mut RunResult,
) -> Result<Album, (Stage, Error)> {
    authorize(plan, session).map_err(|error| (Stage::Attach, error))?;
    let regions = plan
        .evidence
        .policy
        .iter()
        .flat_map(|policy| &policy.screenshot_mask_regions)
        .map(Rect::from)
        .collect();
    let privacy = Privacy { names: plan.excluded.clone(), texts: plan.secrets.clone(), regions };
    let mut cx = outer.clone();
    cx.options = Options {
        session: Some(session.name.clone()),
        timeout: outer.options.timeout,
        ..Default::default()
    };
    cx.rules =
        Rules { refuses_destructive: !plan.allows_destructive, privacy, ..Default::default() };
    // It stays connected for the whole run, so that the probe lets go of all that is pressed however the run ends.
    let mut tether = cx
        .app()
        .and_then(|mut app| app.call(ReleaseOnDisconnectCall {}).map(|_| app))
        .map_err(|error| (Stage::BridgeReadiness, error))?;
    let Welcome { framework, framework_version, runtime, .. } = tether.welcome().clone();
    result.readiness = Some(Readiness {
        process_id: session.run().process().map(|process| process.pid),
        framework: format!("{framework} {framework_version}"),
        runtime,
    });
    tether.set_deadline(tether.options.timeout.max(std::time::Duration::from_secs(30)));
    let windows = tether
        .call(SettleCall {})
        .and_then(|_| tether.call(WindowsCall {}))
        .map_err(|error| (Stage::TopLevels, error))?
        .windows;
    result.top_levels =
        windows.iter().filter(|window| window.visible).map(TopLevel::from).collect();

    let mut timed = cx.clone();
    timed.host.progress = cx.host.progress.within(plan.timeout);
    let mut tracked = Vec::new();
    for (_, assertion) in &plan.assertions {
        tracked.extend((!tracked.contains(&assertion.target)).then(|| assertion.target.clone()));
    }
    let mut runner = Runner {
        plan,
        session,
        vault,
        cx: timed,
        untimed: cx.clone(),
        results: Vec::new(),
        album: Album::default(),
        tracked,
        frames: Vec::new(),
        pointer_window: None,
        last_pictured: None,
        audit_path: None,
        started: Instant::now(),
    };
    let prepare = |line| {
        xamine_commands::parse::named(crate::REGISTRY, line)?.run(&cx).error.map_or(Ok(()), Err)
    };
    runner
        .learn_private_texts()
        .and_then(|()| plan.picker.as_ref().map_or(Ok(()), prepare))
        .map_err(|error| (Stage::Workflow, error))?;
    if runner.run_all(&plan.nodes, None).is_break() {
        result.fail(Stage::Workflow, None);
    }
    judge_frames(&mut runner, result);
    // A crash between two steps, or in a pause, fails no step.
    if let Some(crash) = tether.call(WindowsCall {}).err().filter(|error| {
        error.code == ErrorCode::AppExited
            && session.run().ending().is_some_and(|ending| ending.crashed)
    }) {
        result.fail(Stage::Workflow, Some(crash).filter(|_| result.failure_stage.is_none()));
    }
    // A result that no dialog asked for must not answer one that a person opens later.
    if plan.picker.is_some() {
        tether.set_deadline(tether.options.timeout);
        _ = tether.call(TakePickCall::default());
    }
    result
        .policy
        .iter_mut()
        .for_each(|policy| policy.action_audit_path = runner.audit_path.clone());
    result.steps = runner.results;
    Ok(runner.album)
}

fn authorize(plan: &Plan, session: &Session) -> Result<()> {
    let refusal = |message: String| {
        Err(Error::new(ErrorCode::ActionRefused, message)
            .reason("notAllowed")
            .hint("run it in the session that it is meant for"))
    };
    if let Some(other) = plan.expected_sessions.iter().find(|name| **name != session.name) {
        return refusal(format!(
            "an alias is for the session {other}, and this is {}",
            session.name
        ));
    }
    let Some(policy) = &plan.evidence.policy else { return Ok(()) };
    let pid =
        session.run().process().filter(|process| process.is_running()).map(|process| process.pid);
    if !policy.authorized_session_ids.is_empty()
        && !policy.authorized_session_ids.contains(&session.name)
    {
        return refusal(format!("the policy does not authorize the session {}", session.name));
    }
    if !policy.authorized_process_ids.is_empty()
        && pid.is_none_or(|pid| !policy.authorized_process_ids.contains(&pid))
    {
        return refusal(format!("the policy does not authorize the process of {}", session.name));
    }
    Ok(())
}

fn judge_frames(runner: &mut Runner<'_>, result: &mut RunResult) {
    let frames: Vec<_> = runner.frames.iter().map(|(step, frame)| (step.as_str(), frame)).collect();
    if !frames.is_empty() {
        let strip = film::strip(&frames, &runner.tracked, &runner.vault.redactor)
            .map_err(|error| runner.vault.diagnostics.push(error));
        result.frame_strip_path =
            strip.ok().and_then(|strip| runner.vault.save_image(&runner.plan.paths.strip, &strip));
    }
    for (wanted, assertion) in
        runner.plan.assertions.iter().filter(|_| result.failure_stage.is_none())
    {
        let index = runner
            .tracked
            .iter()
            .position(|target| *target == assertion.target)
            .unwrap_or_default();
        let own =
            frames.iter().filter(|(step, _)| wanted.as_ref().is_none_or(|wanted| wanted == step));
        result
            .assertions
            .push(assertion.judge(own.map(|(step, frame)| frame.sample(step, index)).collect()));
    }
    let failed: Vec<_> = result
        .assertions
        .iter()
        .filter(|verdict| !verdict.passed)
        .map(ToString::to_string)
        .collect();
    if !failed.is_empty() {
        let error = Error::new(
            ErrorCode::CheckFailed,
            format!("{} did not hold", count(failed.len(), "geometry assertion")),
        );
        result.fail(
            Stage::Workflow,
            Some(
                error
                    .lines(failed)
                    .hint(format!("the frames are in {}", runner.plan.paths.strip.display())),
            ),
        );
    }
}

fn clean_up(plan: &Plan, cx: &Context, session: &mut Session, result: &mut RunResult) {
    let AppSource::Launch(launch) = &plan.app else { return };
    if !launch.terminates && cx.host.progress.check().is_ok() {
        return;
    }
    let closed = session.close(false);
    result.cleanup = closed.clone().ok();
    match closed {
        Ok(CloseOutcome::TerminationFailed) => result.fail(
            Stage::Cleanup,
            Some(
                Error::new(ErrorCode::OutcomeNotReached, "the app did not end")
                    .hint("end it by hand"),
            ),
        ),
        Err(error) => result.fail(Stage::Cleanup, Some(error)),
        Ok(_) => {}
    }
}

fn keep_app_log(cx: &Context, vault: &mut Vault, result: &mut RunResult) {
    let Some((launch, name)) = result.launch.as_mut().zip(result.session_id.as_deref()) else {
        return;
    };
    let Ok(run) = cx.store().map(|store| store.run_named(name)) else { return };
    let Ok(logs) = run.logs() else { return };
    if vault.has_policy() && run.ending().is_some() {
        run.forget_logs();
    }
    let text: String = logs.records.iter().map(|record| record.text.clone() + "\n").collect();
    launch.log_path = vault.save_text("app.log", Ok(vault.redactor.clean(&text)));
}
