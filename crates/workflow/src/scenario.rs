//! Carries out one run: opens its folder, gets its app, runs its steps, cleans up and reports.

use xamine_base::prelude::*;
use xamine_commands::{Context, Options, Report, sessions::close::Close};
use xamine_driver::{Privacy, Rules, action::gate};
use xamine_protocol::{Rect, ReleaseOnDisconnectCall, SettleCall, TakePickCall};
use xamine_report::Status;
use xamine_session::Session;

use crate::{
    evidence::EvidenceFolder,
    live::LiveTest,
    observe::visible_windows,
    plan::{AppSource, Node, Plan},
    reports::{self, RunReport},
    results::{PolicyFacts, Readiness, RunResult, Stage, TopLevel, millis_since},
    runner,
    startup::{Shared, Startup},
};

const SHORTEST_WAIT_FOR_WINDOWS: Duration = Duration::from_secs(30);

/// A live test's steps follow those of the plan.
pub fn run(
    plan: &Plan,
    cx: &Context,
    shared: &Shared,
    test: Option<&mut LiveTest<'_>>,
) -> RunReport {
    let started = Instant::now();
    let mut result = RunResult {
        request_id: plan.request_id.clone(),
        warnings: plan.warnings.clone(),
        ..RunResult::new(&plan.name)
    };
    if plan.only_validates {
        result.status = Status::Validated;
        result.plan = plan.nodes.iter().flat_map(Node::flattened).map(Into::into).collect();
        return RunReport::new(result, plan.secrets.clone());
    }
    let mut evidence = match EvidenceFolder::open(plan, &cx.host.progress) {
        Ok(evidence) => evidence,
        Err(error) => {
            result.fail(error);
            return RunReport::new(result, plan.secrets.clone());
        }
    };
    result.policy = plan.evidence.policy.as_ref().map(|policy| PolicyFacts {
        storage: "local_filesystem",
        network_upload: "disabled",
        provenance: "xamine",
        deleted_runs: evidence.delete_old_runs(policy),
        action_audit_path: None,
    });
    let startup = Startup { cx, shared, evidence: &mut evidence, result: &mut result };
    match startup.session(plan) {
        Ok(session) => {
            result.session_id = Some(session.name.clone());
            let cx = context_for(plan, cx, &session);
            if let Err(error) =
                run_in_session(plan, &cx, &session, &mut evidence, &mut result, test)
            {
                result.fail(cx.with_stack(error));
            }
            if let Err(error) = close_launched_app(plan, &cx, &mut result) {
                result.fail(error);
            }
        }
        Err(error) => result.fail(error),
    }
    save_app_log(cx, &mut evidence, &mut result);
    result.duration_ms = millis_since(started);
    reports::save(plan, result, evidence)
}

fn context_for(plan: &Plan, caller: &Context, session: &Session) -> Context {
    let policy = plan.evidence.policy.iter();
    let regions =
        policy.flat_map(|policy| &policy.screenshot_mask_regions).map(Rect::from).collect();
    let privacy = Privacy { names: plan.excluded.clone(), texts: plan.secrets.clone(), regions };
    let mut cx = caller.clone();
    cx.options = Options {
        session: Some(session.name.clone()),
        timeout: caller.options.timeout,
        ..Default::default()
    };
    cx.rules = Rules {
        refuses_destructive: !plan.allows_destructive,
        accepts_isolation: plan.accepts_isolation,
        state_folder: plan.state_folder.clone(),
        privacy,
        ..Default::default()
    };
    cx
}

fn run_in_session(
    plan: &Plan,
    cx: &Context,
    session: &Session,
    evidence: &mut EvidenceFolder,
    result: &mut RunResult,
    test: Option<&mut LiveTest<'_>>,
) -> Result<()> {
    result.stage = Stage::Attach;
    authorize(plan, session)?;
    result.stage = Stage::BridgeReadiness;
    // When this connection closes, however the run ends, the probe releases every key and button.
    let mut app = cx.app()?;
    app.call(ReleaseOnDisconnectCall {})?;
    let welcome = app.welcome();
    result.readiness = Some(Readiness {
        process_id: session.run().process().map(|process| process.pid),
        framework: welcome.framework_label(),
        runtime: welcome.runtime.clone(),
    });
    if let Some(isolation) = gate::isolation(&mut app)? {
        result.isolated = isolation.confirmed;
        result.isolation = isolation.warning().is_some().then_some(isolation);
    }
    result.stage = Stage::TopLevels;
    app.set_deadline(app.options.timeout.max(SHORTEST_WAIT_FOR_WINDOWS));
    app.call(SettleCall {})?;
    result.top_levels = visible_windows(&mut app)?.iter().map(TopLevel::from).collect();

    result.stage = Stage::Workflow;
    runner::run_steps(plan, cx, session, evidence, result, test)?;
    // A crash between two steps, or in a pause, fails no step.
    if result.failure_stage.is_none()
        && let Err(error) = app.windows()
        && error.code == ErrorCode::AppExited
        && session.run().ending().is_some_and(|ending| ending.crashed)
    {
        result.fail(error);
    }
    // A result that no dialog asked for must not answer one that a person opens later.
    if plan.picker.is_some() {
        app.reset_deadline();
        _ = app.call(TakePickCall::default());
    }
    Ok(())
}

fn authorize(plan: &Plan, session: &Session) -> Result<()> {
    let name = &session.name;
    let refuse = |message: String| {
        Err(Error::new(ErrorCode::ActionRefused, message)
            .reason("notAllowed")
            .hint("run it in the session that it is meant for"))
    };
    if let Some(other) = plan.expected_sessions.iter().find(|expected| *expected != name) {
        return refuse(format!("an alias is for the session {other}, and this is {name}"));
    }
    let Some(policy) = &plan.evidence.policy else { return Ok(()) };
    let (sessions, processes) = (&policy.authorized_session_ids, &policy.authorized_process_ids);
    if !sessions.is_empty() && !sessions.contains(name) {
        return refuse(format!("the policy does not authorize the session {name}"));
    }
    let is_authorized = session
        .run()
        .process()
        .is_some_and(|process| process.is_running() && processes.contains(&process.pid));
    if !processes.is_empty() && !is_authorized {
        return refuse(format!("the policy does not authorize the process of {name}"));
    }
    Ok(())
}

/// A cancelled run closes its app too, since its caller never learns the session's name.
fn close_launched_app(plan: &Plan, cx: &Context, result: &mut RunResult) -> Result<()> {
    let AppSource::Launch(launch) = &plan.app else { return Ok(()) };
    if !launch.terminates && cx.host.progress.check().is_ok() {
        return Ok(());
    }
    result.stage = Stage::Cleanup;
    let closed = cx.report(Close::default())?;
    result.cleanup = closed.sessions.first().map(|session| session.outcome);
    closed.failure().map_or(Ok(()), Err)
}

fn save_app_log(cx: &Context, evidence: &mut EvidenceFolder, result: &mut RunResult) {
    let (Some(launch), Some(session)) = (&mut result.launch, &result.session_id) else { return };
    let text = cx.store().and_then(|store| {
        let run = store.run_named(session);
        let logs = run.logs()?;
        if evidence.has_policy() && run.ending().is_some() {
            run.forget_logs();
        }
        let text: String = logs.records.iter().flat_map(|record| [&record.text, "\n"]).collect();
        Ok(evidence.redactor.clean(&text))
    });
    launch.log_path = evidence.save_text("app.log", text);
}
