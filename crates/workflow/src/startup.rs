//! Gets a run its session: builds and launches an app, attaches to one, or finds the session that exists.

use std::{
    cell::RefCell,
    sync::{Mutex, PoisonError},
};

use xamine_base::prelude::*;
use xamine_commands::Context;
use xamine_protocol::Access;
use xamine_session::{
    BuildRequest, Built, LaunchSettings, LaunchSpec, ProcessId, Session, built_output, project_at,
    solution_at,
};

use crate::{
    evidence::EvidenceFolder,
    plan::{AppSource, Launch, Plan},
    results::{RunResult, Stage, Started, millis_since},
};

const SHORTEST_LAUNCH_TIMEOUT: Duration = Duration::from_secs(60);

/// The state that the runs of one command share.
#[derive(Default)]
pub struct Shared {
    /// A project is built once, however many scenarios launch it.
    pub builds: Mutex<Vec<FinishedBuild>>,
    /// Several apps run at once, so each needs its own display and folders.
    pub is_parallel: bool,
}

pub struct FinishedBuild {
    request: BuildRequest,
    result: Result<Built>,
    log: String,
}

pub struct Startup<'s> {
    pub cx: &'s Context,
    pub shared: &'s Shared,
    pub evidence: &'s mut EvidenceFolder,
    pub result: &'s mut RunResult,
}

impl Startup<'_> {
    pub fn session(mut self, plan: &Plan) -> Result<Session> {
        self.result.stage = Stage::Attach;
        let name = match &plan.app {
            AppSource::Launch(launch) => return self.launch(launch, plan.needs_mutation),
            AppSource::Attach(attach) => Some(self.cx.call(attach.clone())?.session),
            // The caller's --session is meant for this run, and the file's may be left from an earlier one.
            AppSource::Session(named) => {
                self.cx.options.session.clone().or(named.clone()).or(self.cx.session_name())
            }
        };
        self.cx.store()?.choose(name.as_deref())
    }

    /// This does not call the `launch` command, which has no arguments for a shared build, a state folder or an owner.
    fn launch(&mut self, launch: &Launch, needs_mutation: bool) -> Result<Session> {
        self.result.stage = Stage::Launch;
        let access = if needs_mutation { Access::Mutate } else { Access::Input };
        self.cx.host.permit(access)?;
        let inherited_names = LaunchSpec::names_in_environment();
        let mut spec = LaunchSpec { access, inherited_names, ..launch.spec.clone() };
        let built = self.choose_program(launch, &mut spec)?;
        let path = spec.path.clone();
        spec.isolate |= self.shared.is_parallel;
        spec.private_display =
            (spec.private_display || self.shared.is_parallel) && cfg!(target_os = "linux");
        spec.owner = if launch.terminates { ProcessId::current() } else { self.cx.host.server };
        self.result.isolated = spec.isolate;
        let (started, session_name) = (Instant::now(), RefCell::new(None));
        let settings = LaunchSettings {
            timeout: launch.timeout.unwrap_or(self.cx.timeout().max(SHORTEST_LAUNCH_TIMEOUT)),
            built: built.as_ref(),
            on_session: Some(&|session: &Session| {
                *session_name.borrow_mut() = Some(session.name.clone())
            }),
            ..xamine_commands::sessions::launch::settings(self.cx, false)
        };
        let launched =
            self.cx.store().and_then(|store| xamine_session::launch(&store, spec, &settings));
        self.result.session_id = session_name.take();
        self.result.launch = Some(Started {
            // With no path, the first word is the program.
            argument_count: launch.spec.arguments.len().saturating_sub(path.is_none().into()),
            path,
            environment_names: launch.spec.environment.keys().cloned().collect(),
            duration_ms: millis_since(started),
            log_path: None,
        });
        if launched.as_ref().is_err_and(|error| error.has_reason("notReady")) {
            self.result.stage = Stage::BridgeReadiness;
        }
        launched
    }

    /// Puts what to launch into `spec`, and returns its build if it is a project.
    fn choose_program(&mut self, launch: &Launch, spec: &mut LaunchSpec) -> Result<Option<Built>> {
        let project = spec.path.as_deref().map_or(Ok(None), project_at)?;
        spec.solution = spec.path.as_deref().map_or(Ok(None), solution_at)?;
        spec.path = project.clone().or(spec.path.take());
        if let Some(request) = &launch.build {
            self.result.stage = Stage::Build;
            let Some(built_project) = project_at(&request.project)? else {
                return Err(error!(BuildFailed, "{} is not a project", request.project.display())
                    .hint("correct build.projectPath"));
            };
            let is_launched = project.as_ref() == Some(&built_project)
                && request.configuration == spec.configuration
                && request.framework == spec.framework;
            let solution = solution_at(&request.project)?;
            let request = BuildRequest { project: built_project, solution, ..request.clone() };
            let built = self.build(request, launch.build_timeout)?;
            if is_launched {
                return Ok(Some(built));
            }
        }
        let Some(project) = project else { return Ok(None) };
        if launch.no_build {
            spec.path =
                Some(built_output(&project, &spec.configuration, spec.framework.as_deref())?);
            spec.built_from = Some(project);
            return Ok(None);
        }
        self.build(spec.build_request(&project), None).map(Some)
    }

    fn build(&mut self, request: BuildRequest, timeout: Option<Duration>) -> Result<Built> {
        let mut builds = self.shared.builds.lock().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let index =
            builds.iter().position(|build| build.request == request).unwrap_or(builds.len());
        if index == builds.len() {
            let progress = self.cx.host.progress.within(timeout.unwrap_or(Duration::MAX));
            let result = request.build(&progress).map_err(|error| match error.code {
                ErrorCode::Cancelled if progress.is_overdue() => {
                    error!(BuildFailed, "the build did not end in time")
                        .hint("raise build.timeoutMs")
                }
                _ => error,
            });
            let log = request.log().unwrap_or_default();
            builds.push(FinishedBuild { request: request.clone(), result, log });
        }
        let build = &builds[index];
        let log = self.evidence.redactor.clean(&build.log);
        self.result.build = Some(Started {
            argument_count: request.arguments.len(),
            environment_names: request.environment.keys().cloned().collect(),
            path: Some(request.project),
            duration_ms: millis_since(started),
            log_path: self.evidence.save_text("build.log", Ok(log)),
        });
        self.result.stage = if build.result.is_ok() { Stage::Launch } else { Stage::Build };
        build.result.clone()
    }
}
