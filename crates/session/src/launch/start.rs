//! Builds and starts an app, and waits until it shows a window, or runs without one.

use xamine_base::prelude::*;
use xamine_protocol::{Access, StartOutcome, TreeCall, TypeInfo, Welcome, WindowsCall};

use super::{
    Additions,
    plan::{needs_private_display, plan},
    profile,
};
use crate::{
    BuildRequest, Client, LaunchSettings, LaunchSpec, ProcessId, Run, Session,
    attach::start_failure,
    build::{LockedBuild, estimate_build_time},
    ending::last_output,
    keeper, loader, os, preview,
    process::program_name,
    program::{self, Program},
    run::Transport,
    wine::Wine,
};

/// How long a UI thread may run with no window before the app is taken to have started without one.
const WINDOW_WITHIN: Duration = Duration::from_secs(10);

/// An app that has a tray icon is more likely to want no window.
const WINDOW_BESIDE_TRAY_WITHIN: Duration = Duration::from_secs(2);

/// An app that is built and ready to start.
pub(super) struct Prepared {
    build: Option<LockedBuild>,
    file: Option<PathBuf>,
    wine: Option<Wine>,
    /// The project whose launch profiles apply.
    project: Option<PathBuf>,
}

pub(super) fn prepare(
    spec: &LaunchSpec,
    LaunchSettings { progress, built, rebuild, .. }: &LaunchSettings<'_>,
) -> Result<Prepared> {
    if needs_private_display(spec) && which::which("Xvfb").is_err() {
        return Err(error!(LaunchFailed, "the app needs a display, and Xvfb is not installed")
            .hint("install the xvfb package, or set DISPLAY"));
    }
    if !spec.folder.is_dir() {
        return Err(
            error!(LaunchFailed, "{} is not a folder", spec.folder.display()).hint("check --cwd")
        );
    }
    let program = spec.path.as_deref().map(Program::at).transpose()?;
    let project = match &program {
        Some(Program::Project(project)) => Some(project.clone()),
        _ if spec.properties.is_empty() => spec.built_from.clone(),
        _ => {
            return Err(Error::invalid_argument("MSBuild properties need a project to build")
                .hint("launch the project, or give no property"));
        }
    };
    profile::check(&spec.profile, project.as_deref())?;
    let build = match (&program, built) {
        (_, Some(built)) if spec.preview.is_some() => Some(built.lock(progress)?),
        (Some(Program::Project(_)), Some(built)) => Some(built.lock(progress)?),
        (Some(Program::Project(project)), None) => {
            let request = BuildRequest { is_forced: *rebuild, ..spec.build_request(project) };
            Some(request.build_locked(progress)?)
        }
        _ => None,
    };
    let file = match &build {
        Some(build) => Some(build.built.output.assembly.clone()),
        None => program.map(|program| program.path().to_owned()),
    };
    let needs_wine = os::NEEDS_WINE && file.as_deref().is_some_and(program::is_for_windows);
    Ok(Prepared { build, file, wine: needs_wine.then(Wine::find).transpose()?, project })
}

pub(super) fn start(
    session: &mut Session,
    mut spec: LaunchSpec,
    Prepared { build, file, wine, project }: Prepared,
    last_ref: u32,
    settings: &LaunchSettings<'_>,
) -> Result<()> {
    let run = session.run();
    let transport = if wine.is_some() { Transport::AcrossWine } else { Transport::Local };
    run.prepare(transport, Some(&spec), last_ref)?;
    let output = build.as_ref().map(|build| build.built.output.clone());
    let built_at = output.as_ref().map(|output| output.started_unix_millis);
    // What an isolated app writes beside itself must not reach another session, and a preview changes its copy.
    let place = match spec.preview {
        Some(_) => Some(run.file("app")),
        None => spec.isolate.then(|| session.folder.join("app")),
    };
    let file = build.map(|build| build.copy_for(&run, place)).transpose()?.or(file);
    if let (Some(file), Some(_)) = (&file, &spec.preview) {
        preview::allow_previews(file)?;
    }
    let app = profile::App {
        project: project.as_deref(),
        assembly: file.as_deref(),
        output: output.unwrap_or_default(),
        is_under_wine: wine.is_some(),
    };
    spec.additions = Additions::of(&spec, &app)?;
    session.note_additions(&spec.additions)?;
    let plan = plan(&run, &spec, file.as_deref(), wine.as_ref(), settings.progress)?;
    settings.progress.report("starting the app");
    keeper::spawn(&run, &plan)?;

    let recorded = wait_for_window(session, settings).and_then(|welcome| {
        let (process, folder) = match &file {
            // The probe knows only the id that Wine gave it.
            Some(file) if wine.is_some() => {
                (hosted_by_wine(&run, file), file.parent().unwrap_or(file))
            }
            _ => (ProcessId::of(welcome.pid), Path::new(&welcome.app_folder)),
        };
        // After a handover, the keeper has recorded the new process.
        let process = run.process().or(process).ok_or_else(|| early_exit(session))?;
        run.record_app(process, built_at.unwrap_or_else(|| estimate_build_time(folder, process)))
    });
    recorded.map_err(|mut error| {
        run.stop();
        // A new session is not saved yet, so its logs were read with their secrets.
        let secrets = session.secret_values();
        error.details.lines.iter_mut().for_each(|line| *line = secrets.hide(line));
        error
    })
}

fn hosted_by_wine(run: &Run, file: &Path) -> Option<ProcessId> {
    let mut hosted = run.kept_processes();
    hosted.retain(|process| process.is_under_wine);
    let started = hosted.iter().find(|process| process.name == program_name(file));
    started
        .or(hosted.iter().find(|process| process.framework().is_some()))
        .map(|process| process.id)
}

fn wait_for_window(
    session: &Session,
    LaunchSettings { timeout, progress, describe_stall, .. }: &LaunchSettings<'_>,
) -> Result<Welcome> {
    let run = session.run();
    let mut client = None;
    let mut has_used_loader = false;
    let mut answers_since = None;
    let shown = progress.wait_for(*timeout, || {
        if run.exit_record().is_some() {
            return Err(early_exit(session));
        }
        let Some(status) = run.status()? else {
            if os::HAS_NET_FRAMEWORK && !has_used_loader {
                has_used_loader = loader::inject_into_net_framework_app(&run)?;
            }
            return Ok(None);
        };
        if status.outcome == StartOutcome::Failed && session.preview_key().is_some() {
            let cause = status.detail.lines().take(6).map(str::to_owned);
            let error =
                error!(PreviewFailed, "the app threw while its object and resources were made")
                    .reason("exception");
            return Err(error.lines(cause).hint("fix it, or keep it from running in design mode"));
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
        match has_started(client, &mut answers_since) {
            Ok(has_started) => Ok(has_started.then(|| client.welcome.clone())),
            Err(error) if error.is_busy() || error.is_handover() => {
                answers_since = None;
                Ok(None)
            }
            Err(error) => Err(error),
        }
    });
    let shown = shown.map_err(|error| {
        if error.code == ErrorCode::AppExited { early_exit(session) } else { error }
    })?;
    // A short timeout ends the wait for a window, and not an app that answers.
    let running = client.as_ref().filter(|_| answers_since.is_some());
    shown.or(running.map(|client| client.welcome.clone())).ok_or_else(|| {
        let stall = describe_stall.as_ref().filter(|_| client.is_some()).map(|own| own(session));
        let what = match client {
            Some(_) => "stayed busy and showed no window",
            None if run.file("claim").exists() => "has a UI, but its probe did not start",
            None => "started no Avalonia or WPF UI",
        };
        error!(LaunchFailed, "the app {what} within {} s, and was ended", timeout.as_secs_f64())
            .reason("notReady")
            .lines(stall.into_iter().flatten())
            .lines(last_output(&run.readable_logs()))
            .hint("allow more with --timeout; a trimmed or AOT build cannot load the probe")
    })
}

fn has_started(client: &mut Client, answers_since: &mut Option<Instant>) -> Result<bool> {
    let limit = Duration::from_secs(1);
    let list = client.call(WindowsCall {}, limit)?;
    if list.windows.iter().any(|window| window.visible) {
        return Ok(true);
    }
    let waited = answers_since.get_or_insert_with(Instant::now).elapsed();
    if waited < WINDOW_BESIDE_TRAY_WITHIN {
        return Ok(false);
    }
    let shown = client.call(TreeCall { skip_hidden: true, ..Default::default() }, limit)?;
    let is_tray_icon =
        |own: &TypeInfo| own.name == "TrayIcon" || own.bases.iter().any(|base| base == "TrayIcon");
    Ok(waited >= WINDOW_WITHIN || shown.types.iter().any(is_tray_icon))
}

fn names_output_folder(session: &Session) -> bool {
    let crate::Origin::Launched(spec) = session.origin() else { return false };
    let project = spec
        .path
        .as_deref()
        .filter(|path| paths::has_extension(path, crate::projects::PROJECT_EXTENSIONS));
    project
        .is_some_and(|project| crate::projects::ProjectContents::read(project).names_output_folder)
}

fn early_exit(session: &Session) -> Error {
    let run = session.run();
    if let Some(failure) = run.exit_record().and_then(|exit| exit.failure) {
        return Error::new(ErrorCode::LaunchFailed, failure)
            .hint("check the path, and that the file can be executed");
    }
    let ending = run.ending();
    let (how, mut evidence) = ending
        .clone()
        .map_or(("ended".to_owned(), Vec::new()), |ending| (ending.to_string(), ending.evidence));
    if evidence.is_empty() {
        evidence = last_output(&run.readable_logs());
    }
    let lacks_runtime = evidence
        .iter()
        .any(|line| line.contains("install or update .NET") || line.contains("app-launch-failed"));
    if !lacks_runtime && names_output_folder(session) {
        evidence.push("the project names its own output folder, and Xamine has built it and its references elsewhere; if the app loads plug-ins from that folder, build them yourself and launch its executable".to_owned());
    }
    let hint = if lacks_runtime {
        "install that .NET runtime, or add --env DOTNET_ROLL_FORWARD=Major".to_owned()
    } else {
        format!("xamine logs --session {}", session.name)
    };
    let error =
        error!(LaunchFailed, "the app {how} before it showed a window").lines(evidence).hint(hint);
    match ending {
        Some(ending) => ending.explain(error),
        None => error,
    }
}
