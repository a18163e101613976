//! Starts an app with the probe in it, and starts it again.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use xamine_protocol::{Access, Error, ErrorCode, Result, StartOutcome, WindowsCall};

use crate::{
    Origin, ProcessId, Run, Session, Store, Watch,
    attach::start_failure,
    display::Display,
    dotnet::{self, Build},
    ending::last_output,
    files,
    keeper::Plan,
    probe_files,
    process::program_name,
    program::{self, Program},
    session::{AppRecord, estimate_build_time},
};

/// All that a restart needs to know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LaunchSpec {
    /// Without it, the arguments are a whole command.
    pub path: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub folder: PathBuf,
    pub configuration: String,
    pub framework: Option<String>,
    pub isolate: bool,
    pub private_display: bool,
    pub access: Access,
    pub reveal: Vec<String>,
    /// The app ends when this process does.
    pub owner: Option<ProcessId>,
}

pub struct LaunchSettings<'a> {
    /// How long the app may take to show a window. The build is not counted.
    pub timeout: Duration,
    pub watch: &'a Watch,
}

/// What is ready to run once the slow and fallible part is over.
enum Prepared {
    Build(Build),
    File(PathBuf),
    Command,
}

pub fn launch(
    store: &Store,
    mut spec: LaunchSpec,
    settings: &LaunchSettings<'_>,
) -> Result<Session> {
    spec.path = spec
        .path
        .as_deref()
        .map(|path| Program::at(path).map(|program| program.path().to_owned()))
        .transpose()?;
    let prepared = prepare(&spec, settings.watch)?;
    let command = spec.arguments.iter().map(Path::new);
    let named = command.clone().find(|word| files::has_extension(word, &["dll", "csproj", "exe"]));
    let name = program_name(
        spec.path.as_deref().or(named).or(command.clone().next()).unwrap_or(Path::new("app")),
    );
    let session = store.create(&name, Origin::Launched(Box::new(spec.clone())))?;
    let started = start(&session, &spec, prepared, 0, settings);
    if started.is_err() {
        session.mark_closed()?;
    }
    session.save()?;
    started.map(|()| session)
}

/// Replaces the app in its session. The old one runs on if the build fails.
pub fn restart(session: &mut Session, settings: &LaunchSettings<'_>) -> Result<()> {
    let Origin::Launched(mut spec) = session.origin().clone() else {
        let message = format!(
            "Xamine did not launch the app of session {}, so it cannot restart it",
            session.name
        );
        return Err(Error::new(ErrorCode::UnsupportedAction, message).hint("xamine launch PATH"));
    };
    if session.is_closed() {
        return Err(Error::new(
            ErrorCode::SessionNotFound,
            format!("session {} is closed", session.name),
        )
        .hint("xamine launch PATH"));
    }
    let prepared = prepare(&spec, settings.watch)?;
    // Another client may have restarted it during the build.
    *session = Session::open(&session.folder)?.unwrap_or_else(|| session.clone());
    let old = session.run();
    if let Ok(config) = old.config() {
        (spec.access, spec.reveal) = (config.access, config.reveal);
    }
    spec.owner = spec.owner.filter(|owner| owner.is_running());
    if !old.stop() {
        return Err(Error::new(ErrorCode::LaunchFailed, "the running app did not end")
            .hint("end it by hand, and restart again"));
    }
    if let Some(older) = session.previous_run() {
        _ = fs::remove_dir_all(older.folder);
    }
    session.manifest.run += 1;
    let started = start(session, &spec, prepared, old.last_ref(), settings);
    session.save()?;
    started
}

fn prepare(spec: &LaunchSpec, watch: &Watch) -> Result<Prepared> {
    if needs_private_display(spec) {
        Display::check_installed()?;
    }
    if !spec.folder.is_dir() {
        return Err(Error::new(
            ErrorCode::LaunchFailed,
            format!("{} is not a folder", spec.folder.display()),
        )
        .hint("check --cwd"));
    }
    Ok(match spec.path.as_deref().map(Program::at).transpose()? {
        Some(Program::Project(project)) => Prepared::Build(dotnet::build(
            &project,
            &spec.configuration,
            spec.framework.as_deref(),
            watch,
        )?),
        Some(Program::Built(file)) => Prepared::File(file),
        None => Prepared::Command,
    })
}

fn needs_private_display(spec: &LaunchSpec) -> bool {
    spec.private_display || (Display::is_needed() && !spec.environment.contains_key("DISPLAY"))
}

fn start(
    session: &Session,
    spec: &LaunchSpec,
    prepared: Prepared,
    last_ref: u32,
    settings: &LaunchSettings<'_>,
) -> Result<()> {
    let run = session.run();
    run.prepare(spec.access, &spec.reveal, last_ref)?;
    let (built_at, file) = match prepared {
        Prepared::Build(build) => {
            (Some(build.started_unix_millis), Some(build.copy_to(&run.file("app"))?))
        }
        Prepared::File(file) => (None, Some(file)),
        Prepared::Command => (None, None),
    };
    let mut arguments = spec.arguments.iter().cloned();
    let (program, first_arguments) = match &file {
        Some(file) if program::has_hooks_off(file) => {
            let message = format!(
                "{} was built with startup hooks off, so the probe cannot load",
                program_name(file)
            );
            return Err(Error::new(ErrorCode::LaunchFailed, message)
                .reason("hooksOff")
                .hint(program::HOOKS_OFF_REMEDY));
        }
        Some(file) => program::command_for(file)?,
        None => (arguments.next().unwrap_or_default().into(), Vec::new()),
    };
    settings.watch.progress("starting the app");
    run.start_keeper(&Plan {
        program,
        arguments: first_arguments.into_iter().chain(arguments).collect(),
        folder: spec.folder.clone(),
        environment: environment(&run, spec)?,
        private_display: needs_private_display(spec),
        owner: spec.owner,
        launcher: ProcessId::current(),
    })?;
    wait_for_window(session, built_at, settings).inspect_err(|_| _ = run.stop())
}

fn environment(run: &Run, spec: &LaunchSpec) -> Result<BTreeMap<String, String>> {
    const HOOKS: &str = "DOTNET_STARTUP_HOOKS";
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let mut variables = BTreeMap::new();
    // An app's own host finds a runtime only in the standard places, or by this variable.
    if let (None, Ok(host)) = (env::var_os("DOTNET_ROOT"), dotnet::host()) {
        variables.extend(
            host.parent()
                .filter(|root| root.join("shared").is_dir())
                .map(|root| ("DOTNET_ROOT".to_owned(), text(root))),
        );
    }
    if spec.isolate {
        for (variable, folder) in ISOLATED_FOLDERS {
            let folder = run.file("isolated").join(folder);
            files::create_private_folders(&folder)?;
            variables.insert(variable.to_owned(), text(&folder));
        }
        // The X server's cookie is looked for in the home folder.
        if let (None, Some(home)) = (env::var_os("XAUTHORITY"), env::home_dir()) {
            variables.insert("XAUTHORITY".to_owned(), text(&home.join(".Xauthority")));
        }
    }
    variables.extend(spec.environment.clone());

    let others = variables.get(HOOKS).cloned().or_else(|| env::var(HOOKS).ok()).unwrap_or_default();
    let hooks = env::split_paths(&others)
        .filter(|hook| !hook.as_os_str().is_empty() && !hook.ends_with(probe_files::HOOK_FILE));
    let hooks = env::join_paths(hooks.chain([probe_files::unpack()?])).map_err(|cause| {
        Error::new(ErrorCode::LaunchFailed, format!("the probe's {cause}"))
            .hint("set XAMINE_CACHE_DIR to another folder")
    })?;
    variables.insert(HOOKS.to_owned(), text(hooks.as_ref()));
    variables.insert("XAMINE_PROBE_CONFIG".to_owned(), text(&run.config_path()));
    Ok(variables)
}

const ISOLATED_FOLDERS: [(&str, &str); 11] = [
    ("HOME", "home"),
    ("USERPROFILE", "home"),
    ("APPDATA", "config"),
    ("LOCALAPPDATA", "data"),
    ("XDG_CONFIG_HOME", "config"),
    ("XDG_DATA_HOME", "data"),
    ("XDG_STATE_HOME", "state"),
    ("XDG_CACHE_HOME", "cache"),
    ("TMPDIR", "temp"),
    ("TEMP", "temp"),
    ("TMP", "temp"),
];

fn wait_for_window(
    session: &Session,
    built_at: Option<u64>,
    LaunchSettings { timeout, watch }: &LaunchSettings<'_>,
) -> Result<()> {
    let run = session.run();
    let mut client = None;
    let shown = watch.wait_for(*timeout, || {
        if run.exit_record().is_some() {
            return Err(early_exit(session));
        }
        let Some(status) = run.status()? else { return Ok(None) };
        if status.outcome != StartOutcome::Ready {
            return Err(start_failure(ErrorCode::LaunchFailed, "the app", &status));
        }
        let client = match &mut client {
            Some(client) => client,
            unconnected => unconnected.insert(session.connect(Access::Read, *timeout, watch)?),
        };
        match client.call(WindowsCall {}, Duration::from_secs(1)) {
            Ok(list) => {
                Ok(list.windows.iter().any(|window| window.visible).then(|| client.welcome.clone()))
            }
            Err(error)
                if matches!(
                    error.code,
                    ErrorCode::DispatcherBusy | ErrorCode::OperationTimedOut
                ) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    });
    let shown = shown.map_err(|error| {
        if error.code == ErrorCode::AppExited { early_exit(session) } else { error }
    })?;
    let Some(welcome) = shown else {
        let what = if client.is_some() { "showed no window" } else { "started no Avalonia UI" };
        return Err(Error::new(
            ErrorCode::LaunchFailed,
            format!("the app {what} within {} s, and was ended", timeout.as_secs_f64()),
        )
        .lines(last_output(&run.logs()?.records))
        .hint("allow more with --timeout; a trimmed or AOT build cannot load the probe"));
    };
    let process = ProcessId::of(welcome.pid).ok_or_else(|| early_exit(session))?;
    let built_unix_millis =
        built_at.unwrap_or_else(|| estimate_build_time(welcome.app_folder.as_ref(), process));
    run.record_app(&AppRecord { process, built_unix_millis })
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
