//! Gets a run its session: builds and launches an app, attaches to one, or finds the session that exists.

use std::{
    cell::RefCell,
    path::PathBuf,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use xamine_base::{Error, ErrorCode, Result};
use xamine_commands::Context;
use xamine_protocol::Access;
use xamine_session::{
    BuildRequest, Built, LaunchSettings, LaunchSpec, ProcessId, Session, built_output, project_at,
};

use crate::{
    evidence::EvidenceFolder,
    plan::{AppSource, Launch, Plan},
    results::{RunResult, Stage, StageResult, Started, millis_since},
};

const SHORTEST_LAUNCH_TIMEOUT: Duration = Duration::from_secs(60);

/// The state that the runs of one command share.
pub struct Shared {
    /// A project is built once, however many scenarios launch it.
    builds: Mutex<Vec<FinishedBuild>>,
    /// Several apps run at once, so each needs its own display and folders.
    is_parallel: bool,
}

struct FinishedBuild {
    request: BuildRequest,
    result: Result<Built>,
    log: String,
}

impl Shared {
    pub fn new(is_parallel: bool) -> Self {
        Self { builds: Mutex::default(), is_parallel }
    }
}

pub struct Startup<'s> {
    pub cx: &'s Context,
    pub shared: &'s Shared,
    pub evidence: &'s mut EvidenceFolder,
    pub result: &'s mut RunResult,
}

impl Startup<'_> {
    pub fn session(mut self, plan: &Plan) -> StageResult<Session> {
        let name = match &plan.app {
            AppSource::Launch(launch) => return self.launch(launch, plan.needs_mutation),
            AppSource::Attach(attach) => {
                Some(self.cx.call(attach.clone()).map_err(Stage::Attach.failed())?.session)
            }
            // The caller's --session is meant for this run, and the file's may be left from an earlier one.
            AppSource::Session(named) => {
                self.cx.options.session.clone().or(named.clone()).or(self.cx.session_name())
            }
        };
        self.cx
            .store()
            .and_then(|store| store.choose(name.as_deref()))
            .map_err(Stage::Attach.failed())
    }

    /// This does not call the `launch` command, which has no arguments for a shared build, a state folder or an owner.
    fn launch(&mut self, launch: &Launch, needs_mutation: bool) -> StageResult<Session> {
        let access = if needs_mutation { Access::Mutate } else { Access::Input };
        self.cx.host.permit(access).map_err(Stage::Launch.failed())?;
        let (path, built) = self.program(launch)?;
        let spec = LaunchSpec {
            preview: None,
            path: path.clone(),
            arguments: launch.arguments.clone(),
            environment: launch.environment.clone(),
            inherited_names: LaunchSpec::names_in_environment(),
            folder: launch.folder.clone(),
            configuration: launch.configuration.clone(),
            framework: launch.framework.clone(),
            isolate: launch.isolates || self.shared.is_parallel,
            state_folder: launch.state_folder.clone(),
            output_folder: launch.output_folder.clone(),
            private_display: (launch.headless || self.shared.is_parallel)
                && cfg!(target_os = "linux"),
            scaling: launch.scaling,
            access,
            reveal: Vec::new(),
            owner: if launch.terminates { ProcessId::current() } else { self.cx.host.server },
        };
        self.result.isolated = spec.isolate;
        let (started, session_name) = (Instant::now(), RefCell::new(None));
        let settings = LaunchSettings {
            timeout: launch.timeout.unwrap_or(self.cx.timeout().max(SHORTEST_LAUNCH_TIMEOUT)),
            progress: &self.cx.host.progress,
            built: built.as_ref(),
            on_session: Some(&|session: &Session| {
                *session_name.borrow_mut() = Some(session.name.clone())
            }),
        };
        let launched =
            self.cx.store().and_then(|store| xamine_session::launch(&store, spec, &settings));
        self.result.session_id = session_name.take();
        self.result.launch = Some(Started {
            // With no path, the first word is the program.
            argument_count: launch.arguments.len().saturating_sub(path.is_none().into()),
            path,
            environment_names: launch.environment.keys().cloned().collect(),
            duration_ms: millis_since(started),
            log_path: None,
        });
        launched.map_err(|error| match error.details.reason {
            Some("notReady") => (Stage::BridgeReadiness, error),
            _ => (Stage::Launch, error),
        })
    }

    /// Returns what to launch, with its build if it is a project.
    fn program(&mut self, launch: &Launch) -> StageResult<(Option<PathBuf>, Option<Built>)> {
        let project = match &launch.path {
            Some(path) => project_at(path).map_err(Stage::Launch.failed())?,
            None => None,
        };
        if let Some(request) = &launch.build {
            let Some(built_project) =
                project_at(&request.project).map_err(Stage::Build.failed())?
            else {
                let error = Error::new(
                    ErrorCode::BuildFailed,
                    format!("{} is not a project", request.project.display()),
                );
                return Err((Stage::Build, error.hint("correct build.projectPath")));
            };
            let is_launched = project.as_ref() == Some(&built_project)
                && request.configuration == launch.configuration
                && request.framework == launch.framework;
            let built = self.build(
                BuildRequest { project: built_project, ..request.clone() },
                launch.build_timeout,
            )?;
            if is_launched {
                return Ok((project, Some(built)));
            }
        }
        let Some(project) = project else { return Ok((launch.path.clone(), None)) };
        if launch.no_build {
            let output = built_output(&project, &launch.configuration, launch.framework.as_deref());
            return Ok((Some(output.map_err(Stage::Launch.failed())?), None));
        }
        let request = BuildRequest {
            project: project.clone(),
            configuration: launch.configuration.clone(),
            framework: launch.framework.clone(),
            ..Default::default()
        };
        Ok((Some(project), Some(self.build(request, None)?)))
    }

    fn build(&mut self, request: BuildRequest, timeout: Option<Duration>) -> StageResult<Built> {
        let mut builds = self.shared.builds.lock().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let index =
            builds.iter().position(|build| build.request == request).unwrap_or(builds.len());
        if index == builds.len() {
            let progress = self.cx.host.progress.within(timeout.unwrap_or(Duration::MAX));
            let result = request.build(&progress).map_err(|error| match error.code {
                ErrorCode::Cancelled if progress.is_overdue() => {
                    Error::new(ErrorCode::BuildFailed, "the build did not end in time")
                        .hint("raise build.timeoutMs")
                }
                _ => error,
            });
            builds.push(FinishedBuild {
                request: request.clone(),
                result,
                log: request.log().unwrap_or_default(),
            });
        }
        let build = &builds[index];
        self.result.build = Some(Started {
            argument_count: request.arguments.len(),
            environment_names: request.environment.keys().cloned().collect(),
            path: Some(request.project),
            duration_ms: millis_since(started),
            log_path: self
                .evidence
                .save_text("build.log", Ok(self.evidence.redactor.clean(&build.log))),
        });
        build.result.clone().map_err(Stage::Build.failed())
    }
}
