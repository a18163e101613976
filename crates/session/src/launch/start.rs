//! From a launch's settings to an app that shows a window.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use xamine_base::{Error, ErrorCode, Result};
use xamine_protocol::{Access, StartOutcome, Welcome, WindowsCall};

use super::plan::{needs_private_display, plan};
use crate::{
    BuildRequest, LaunchSettings, LaunchSpec, Process, ProcessId, Run, Session,
    attach::start_failure,
    dotnet::{self, Build},
    ending::last_output,
    os,
    process::program_name,
    program::{self, Program},
    session::{AppRecord, Transport, estimate_build_time},
    wine::Wine,
};

/// What is ready to run once the slow and fallible part is over.
pub(super) struct Prepared {
    build: Option<Build>,
    file: Option<PathBuf>,
    wine: Option<Wine>,
}

pub(super) fn prepare(
    spec: &LaunchSpec,
    LaunchSettings { progress, built, .. }: &LaunchSettings<'_>,
) -> Result<Prepared> {
    if needs_private_display(spec) && which::which("Xvfb").is_err() {
        return Err(Error::new(
            ErrorCode::LaunchFailed,
            "the app needs a display, and Xvfb is not installed",
        )
        .hint("install the xvfb package, or set DISPLAY"));
    }
    if !spec.folder.is_dir() {
        return Err(Error::new(
            ErrorCode::LaunchFailed,
            format!("{} is not a folder", spec.folder.display()),
        )
        .hint("check --cwd"));
    }
    let (build, file) = match spec.path.as_deref().map(Program::at).transpose()? {
        _ if built.is_some() && spec.preview.is_some() => {
            let build = built.map(|built| built.reopen(progress)).transpose()?;
            let assembly = build.as_ref().map(|build| build.assembly.clone());
            (build, assembly)
        }
        Some(Program::Project(project)) => {
            let request = BuildRequest {
                project,
                configuration: spec.configuration.clone(),
                framework: spec.framework.clone(),
                ..Default::default()
            };
            let build = built.map_or_else(
                || dotnet::build(&request, progress),
                |built| built.reopen(progress),
            )?;
            let assembly = build.assembly.clone();
            (Some(build), Some(assembly))
        }
        Some(Program::Built(file)) => (None, Some(file)),
        None => (None, None),
    };
    let needs_wine = cfg!(unix) && file.as_deref().is_some_and(program::is_for_windows);
    Ok(Prepared { build, file, wine: needs_wine.then(Wine::find).transpose()? })
}

pub(super) fn start(
    session: &Session,
    spec: &LaunchSpec,
    prepared: Prepared,
    last_ref: u32,
    settings: &LaunchSettings<'_>,
) -> Result<()> {
    let Prepared { build, file, wine } = prepared;
    let run = session.run();
    run.prepare(
        if wine.is_some() { Transport::AcrossWine } else { Transport::Local },
        spec.access,
        &spec.reveal,
        last_ref,
    )?;
    let built_at = build.as_ref().map(|build| build.started_unix_millis);
    let file = build.map(|build| build.copy_to(&run.file("app"))).transpose()?.or(file);
    file.iter().filter(|_| spec.preview.is_some()).try_for_each(|file| run.allow_previews(file))?;
    let plan = plan(&run, spec, file.as_deref(), wine.as_ref(), settings.progress)?;
    settings.progress.report("starting the app");
    run.start_keeper(&plan)?;

    let recorded = wait_for_window(session, settings).and_then(|welcome| {
        let (process, folder) = match file.as_deref().filter(|_| wine.is_some()) {
            // The probe knows only the id that Wine gave it.
            Some(file) => (hosted_by_wine(&run, file), file.parent().unwrap_or(file)),
            None => (ProcessId::of(welcome.pid), Path::new(&welcome.app_folder)),
        };
        let process = process.ok_or_else(|| early_exit(session))?;
        run.record_app(&AppRecord {
            process,
            built_unix_millis: built_at.unwrap_or_else(|| estimate_build_time(folder, process)),
        })
    });
    recorded.inspect_err(|_| _ = run.stop())
}

fn hosted_by_wine(run: &Run, file: &Path) -> Option<ProcessId> {
    let hosted: Vec<_> = run
        .kept_processes()
        .into_iter()
        .filter_map(|id| Process::find(id.pid))
        .filter(|process| process.is_under_wine)
        .collect();
    let started = hosted.iter().find(|process| process.name == program_name(file));
    started
        .or(hosted.iter().find(|process| process.framework().is_some()))
        .map(|process| process.id)
}

fn wait_for_window(
    session: &Session,
    LaunchSettings { timeout, progress, .. }: &LaunchSettings<'_>,
) -> Result<Welcome> {
    let run = session.run();
    let mut client = None;
    let mut has_used_loader = false;
    let shown = progress.wait_for(*timeout, || {
        if run.exit_record().is_some() {
            return Err(early_exit(session));
        }
        let Some(status) = run.status()? else {
            has_used_loader = has_used_loader || os::load_probe_where_hooks_do_not_run(&run)?;
            return Ok(None);
        };
        if status.outcome == StartOutcome::Failed && session.preview_key().is_some() {
            let cause = status.detail.lines().take(6).map(str::to_owned);
            let error = Error::new(
                ErrorCode::PreviewFailed,
                "the app threw while its object and resources were made",
            )
            .reason("exception");
            return Err(error.lines(cause).hint("mend it, or keep it from running in design mode"));
        }
        if status.outcome != StartOutcome::Ready {
            return Err(start_failure(ErrorCode::LaunchFailed, "the app", &status));
        }
        let client = match &mut client {
            Some(client) => client,
            unconnected => unconnected.insert(session.connect(Access::Read, *timeout, progress)?),
        };
        if session.preview_key().is_some() {
            return Ok(Some(client.welcome.clone()));
        }
        match client.call(WindowsCall {}, Duration::from_secs(1)) {
            Ok(list) => {
                Ok(list.windows.iter().any(|window| window.visible).then(|| client.welcome.clone()))
            }
            Err(error) if error.is_busy() => Ok(None),
            Err(error) => Err(error),
        }
    });
    let shown = shown.map_err(|error| {
        if error.code == ErrorCode::AppExited { early_exit(session) } else { error }
    })?;
    shown.ok_or_else(|| {
        let what = match client {
            Some(_) => "showed no window",
            None if run.file("claim").exists() => "has a UI, but its probe did not start",
            None => "started no Avalonia or WPF UI",
        };
        Error::new(
            ErrorCode::LaunchFailed,
            format!("the app {what} within {} s, and was ended", timeout.as_secs_f64()),
        )
        .reason("notReady")
        .lines(last_output(&run.logs().unwrap_or_default().records))
        .hint("allow more with --timeout; a trimmed or AOT build cannot load the probe")
    })
}

fn early_exit(session: &Session) -> Error {
    let run = session.run();
    if let Some(failure) = run.exit_record().and_then(|exit| exit.failure) {
        return Error::new(ErrorCode::LaunchFailed, failure)
            .hint("check the path, and that the file can be executed");
    }
    let (how, mut evidence) = run
        .ending()
        .map_or(("ended".to_owned(), Vec::new()), |ending| (ending.to_string(), ending.evidence));
    if evidence.is_empty() {
        evidence = last_output(&run.logs().unwrap_or_default().records);
    }
    let lacks_runtime = evidence
        .iter()
        .any(|line| line.contains("install or update .NET") || line.contains("app-launch-failed"));
    let hint = match lacks_runtime {
        true => "install that .NET runtime, or add --env DOTNET_ROLL_FORWARD=Major".to_owned(),
        false => format!("xamine logs --session {}", session.name),
    };
    Error::new(ErrorCode::LaunchFailed, format!("the app {how} before it showed a window"))
        .lines(evidence)
        .hint(hint)
}
