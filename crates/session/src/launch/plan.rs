//! The command and the environment that the keeper runs.

use std::{collections::BTreeMap, env, path::Path};

use itertools::Itertools;
use xamine_base::{Error, ErrorCode, Progress, Result, paths};

use crate::{
    LaunchSpec, ProcessId, Run, dotnet,
    keeper::KeeperPlan,
    os, probe_files,
    process::program_name,
    program,
    wine::{PrefixSettings, Wine, windows_path},
};

const HOOKS: &str = "DOTNET_STARTUP_HOOKS";

/// A preview host runs new code once and drops it, so compiling and collecting should be cheap.
const QUICK_TO_COMPILE: [(&str, &str); 3] = [
    ("DOTNET_EnableWriteXorExecute", "0"),
    ("DOTNET_TieredPGO", "0"),
    ("DOTNET_GCgen0size", "4000000"),
];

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

pub(super) fn needs_private_display(spec: &LaunchSpec) -> bool {
    let has_display = env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
        || spec.environment.contains_key("DISPLAY");
    os::HAS_PRIVATE_DISPLAYS && (spec.private_display || !has_display)
}

/// Without `file`, the spec's arguments are the command.
pub(super) fn plan(
    run: &Run,
    spec: &LaunchSpec,
    file: Option<&Path>,
    wine: Option<&Wine>,
    progress: &Progress,
) -> Result<KeeperPlan> {
    if let Some(file) = file
        && program::refuses_probe(file)
    {
        let message = format!(
            "{} was built with startup hooks off, so the probe cannot load",
            program_name(file)
        );
        return Err(Error::new(ErrorCode::LaunchFailed, message)
            .reason("hooksOff")
            .hint(program::HOOKS_OFF_HINT));
    }
    let mut arguments = spec.arguments.iter().cloned();
    let (program, first_arguments, mut environment) = match (file, wine) {
        (Some(file), Some(wine)) => {
            let settings = PrefixSettings { isolate: spec.isolate, scaling: spec.scaling };
            let command = wine.command_for(file, &run.file("wine"), settings, progress)?;
            (command.program, command.arguments, command.environment)
        }
        (Some(file), None) => {
            let (program, first_arguments) = program::command_for(file)?;
            (program, first_arguments, native_environment(run, spec)?)
        }
        (None, _) => (
            arguments.next().unwrap_or_default().into(),
            Vec::new(),
            native_environment(run, spec)?,
        ),
    };
    environment.extend(spec.environment.clone());
    let as_seen = |path: &Path| if wine.is_some() { windows_path(path) } else { text(path) };
    if spec.isolate {
        os::create_private_folders(&state_folder(run, spec))?;
        for name in ["XAMINE_SCENARIO_STATE_DIR", "AVASCOPE_SCENARIO_STATE_DIR"] {
            environment.insert(name.to_owned(), as_seen(&state_folder(run, spec)));
        }
    }
    let hooks = startup_hooks(&as_seen(&probe_files::unpack()?), &environment, wine.is_some())?;
    environment.insert(HOOKS.to_owned(), hooks);
    environment.insert("XAMINE_PROBE_CONFIG".to_owned(), as_seen(&run.config_path()));
    if let Some(key) = &spec.preview {
        environment
            .insert("XAMINE_PREVIEW_FRAMEWORK".to_owned(), key.framework_assembly().to_owned());
        environment
            .extend(QUICK_TO_COMPILE.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }
    environment.insert("ENABLE_XAML_DIAGNOSTICS_SOURCE_INFO".to_owned(), "1".to_owned());
    Ok(KeeperPlan {
        program,
        arguments: first_arguments.into_iter().chain(arguments).collect(),
        folder: spec.folder.clone(),
        environment,
        private_display: needs_private_display(spec),
        output_folder: spec.output_folder.clone(),
        owner: spec.owner,
        launcher: ProcessId::current(),
    })
}

/// Adds our hook to those that the app would have had, in the place of any other copy of it.
fn startup_hooks(
    hook: &str,
    environment: &BTreeMap<String, String>,
    is_under_wine: bool,
) -> Result<String> {
    let separator = if is_under_wine { ";" } else { os::PATH_LIST_SEPARATOR };
    if hook.contains(separator) {
        let message = format!("a startup hook's path cannot hold {separator:?}: {hook}");
        return Err(Error::new(ErrorCode::LaunchFailed, message)
            .hint("set XAMINE_CACHE_DIR to another folder"));
    }
    let others = match environment.get(HOOKS) {
        Some(given) => given.clone(),
        // The caller's own hooks are not for an app under Wine.
        None if is_under_wine => String::new(),
        None => env::var(HOOKS).unwrap_or_default(),
    };
    let others = others
        .split(separator)
        .filter(|other| !other.is_empty() && !other.ends_with(probe_files::HOOK_FILE));
    Ok(others.chain([hook]).join(separator))
}

fn native_environment(run: &Run, spec: &LaunchSpec) -> Result<BTreeMap<String, String>> {
    let mut variables = BTreeMap::new();
    // An app's own host finds a runtime only in the standard places, or by this variable.
    if env::var_os("DOTNET_ROOT").is_none()
        && let Ok(host) = dotnet::host()
        && let Some(root) = host.parent()
        && root.join("shared").is_dir()
    {
        variables.insert("DOTNET_ROOT".to_owned(), text(root));
    }
    if let Some(scaling) = spec.scaling {
        variables.insert("AVALONIA_GLOBAL_SCALE_FACTOR".to_owned(), scaling.to_string());
    }
    if spec.isolate {
        for (variable, folder) in ISOLATED_FOLDERS {
            let folder = state_folder(run, spec).join(folder);
            os::create_private_folders(&folder)?;
            variables.insert(variable.to_owned(), text(&folder));
        }
        // The X server's cookie is looked for in the home folder.
        if let (None, Some(home)) = (env::var_os("XAUTHORITY"), env::home_dir()) {
            variables.insert(
                "XAUTHORITY".to_owned(),
                text(&paths::absolute(&home.join(".Xauthority"))?),
            );
        }
    }
    Ok(variables)
}

fn state_folder(run: &Run, spec: &LaunchSpec) -> std::path::PathBuf {
    spec.state_folder.clone().unwrap_or_else(|| run.file("isolated"))
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
