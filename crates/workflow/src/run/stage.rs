//! The stages that get a scenario its app: build, launch or attach.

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

use super::{
    results::{RunResult, Stage, Started, millis_since},
    vault::Vault,
};
use crate::plan::{AppSource, Launch, Plan};

/// What the runs of one command share.
#[derive(Default)]
pub(super) struct Shared {
    /// A project is built once, however many scenarios launch it.
    builds: Mutex<Vec<(BuildRequest, Result<Built>, String)>>,
    /// Several apps run at once, so each needs a display of its own.
    pub is_parallel: bool,
}

impl Shared {
    pub fn new(is_parallel: bool) -> Self {
        Self { is_parallel, ..Default::default() }
    }
}

pub(super) struct Starter<'s> {
    pub cx: &'s Context,
    pub shared: &'s Shared,
    pub vault: &'s mut Vault,
    pub result: &'s mut RunResult,
}

type Staged<T> = Result<T, (Stage, Error)>;

impl Starter<'_> {
    pub fn session(&mut self, plan: &Plan) -> Staged<Session> {
        let found = match &plan.app {
            AppSource::Launch(launch) => return self.launch(launch, plan.needs_mutation),
            // The caller's --session is meant for this run, and the file's for some earlier one.
            AppSource::Session(named) => self.cx.store().and_then(|store| {
                store.choose(
                    self.cx
                        .options
                        .session
                        .clone()
                        .or(named.clone())
                        .or(self.cx.session_name())
                        .as_deref(),
                )
            }),
            AppSource::Attach(line) => xamine_commands::parse::named(crate::REGISTRY, line)
                .and_then(|invocation| {
                    invocation
                        .downcast::<xamine_commands::sessions::attach::Attach>()
                        .ok_or_else(|| Error::internal("expected attach"))?
                        .clone()
                        .session(self.cx)
                }),
        };
        found.map_err(|error| (Stage::Attach, error))
    }

    fn launch(&mut self, launch: &Launch, needs_mutation: bool) -> Staged<Session> {
        let failed = |error: Error| {
            (
                if error.details.reason == Some("notReady") {
                    Stage::BridgeReadiness
                } else {
                    Stage::Launch
                },
                error,
            )
        };
        let access = if needs_mutation { Access::Mutate } else { Access::Input };
        self.cx.host.permit(access).map_err(failed)?;
        let (path, built) = self.program(launch)?;
        let spec = LaunchSpec {
            preview: None,
            path,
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
        let facts = Started {
            path: spec.path.clone(),
            // With no path, the first word is the program.
            argument_count: spec.arguments.len().saturating_sub(spec.path.is_none().into()),
            environment_names: spec.environment.keys().cloned().collect(),
            ..Default::default()
        };
        self.result.isolated = spec.isolate;
        let (started, name) = (Instant::now(), RefCell::new(None));
        let settings = LaunchSettings {
            timeout: launch.timeout.unwrap_or(self.cx.timeout().max(Duration::from_secs(60))),
            progress: &self.cx.host.progress,
            built: built.as_ref(),
            on_session: Some(&|session: &Session| *name.borrow_mut() = Some(session.name.clone())),
        };
        let launched =
            self.cx.store().and_then(|store| xamine_session::launch(&store, spec, &settings));
        self.result.session_id = name.take();
        self.result.launch = Some(Started { duration_ms: millis_since(started), ..facts });
        launched.map_err(failed)
    }

    /// What to launch, and its build if it is a project.
    fn program(&mut self, launch: &Launch) -> Staged<(Option<PathBuf>, Option<Built>)> {
        let project = launch
            .path
            .as_deref()
            .map(project_at)
            .transpose()
            .map_err(|error| (Stage::Launch, error))?
            .flatten();
        if let Some(request) = &launch.build {
            let not_a_project = || {
                Error::new(
                    ErrorCode::BuildFailed,
                    format!("{} is no project", request.project.display()),
                )
                .hint("correct build.projectPath")
            };
            let own = project_at(&request.project)
                .and_then(|own| own.ok_or_else(not_a_project))
                .map_err(|error| (Stage::Build, error))?;
            let built = self.build(
                BuildRequest { project: own.clone(), ..request.clone() },
                launch.build_timeout,
            )?;
            if project.as_ref() == Some(&own)
                && request.configuration == launch.configuration
                && request.framework == launch.framework
            {
                return Ok((project, Some(built)));
            }
        }
        Ok(match project {
            None => (launch.path.clone(), None),
            Some(project) if launch.no_build => (
                Some(
                    built_output(&project, &launch.configuration, launch.framework.as_deref())
                        .map_err(|error| (Stage::Launch, error))?,
                ),
                None,
            ),
            Some(project) => {
                let request = BuildRequest {
                    project: project.clone(),
                    configuration: launch.configuration.clone(),
                    framework: launch.framework.clone(),
                    ..Default::default()
                };
                (Some(project), Some(self.build(request, None)?))
            }
        })
    }

    fn build(&mut self, request: BuildRequest, time: Option<Duration>) -> Staged<Built> {
        let mut builds = self.shared.builds.lock().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let index = builds.iter().position(|(done, ..)| *done == request).unwrap_or_else(|| {
            let progress = self.cx.host.progress.within(time.unwrap_or(Duration::MAX));
            let built = request.build(&progress).map_err(|error| match error.code {
                ErrorCode::Cancelled if progress.is_overdue() => {
                    Error::new(ErrorCode::BuildFailed, "the build did not end in time")
                        .hint("raise build.timeoutMs")
                }
                _ => error,
            });
            builds.push((request.clone(), built, request.log().unwrap_or_default()));
            builds.len() - 1
        });
        let (_, built, log) = &builds[index];
        self.result.build = Some(Started {
            argument_count: request.arguments.len(),
            environment_names: request.environment.keys().cloned().collect(),
            path: Some(request.project),
            duration_ms: millis_since(started),
            log_path: self.vault.save_text("build.log", Ok(self.vault.redactor.clean(log))),
        });
        built.clone().map_err(|error| (Stage::Build, error))
    }
}
