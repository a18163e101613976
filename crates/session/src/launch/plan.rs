//! The command and the environment that the keeper runs.

use std::{collections::BTreeMap, env, path::Path};

use xamine_base::{Error, ErrorCode, Progress, Result, paths};

use crate::{
    LaunchSpec, ProcessId, Run, dotnet,
    keeper::Plan,
    os, probe_files,
    process::program_name,
    program,
    wine::{PrefixSettings, Wine, windows_path},
};

const HOOKS: &str = "DOTNET_STARTUP_HOOKS";

/// A preview host runs new code once and drops it, so the runtime is to compile and collect cheaply.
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
    cfg!(target_os = "linux") && (spec.private_display || !has_display)
}

/// Without `file`, the spec's arguments are the command.
pub(super) fn plan(
    run: &Run,
    spec: &LaunchSpec,
    file: Option<&Path>,
    wine: Option<&Wine>,
    progress: &Progress,
) -> Result<Plan> {
    if let Some(file) = file.filter(|file| {
        program::has_hooks_off(file) && !file.with_file_name(program::AGENT_FILE).exists()
    }) {
        let message = format!(
            "{} was built with startup hooks off, so the probe cannot load",
            program_name(file)
        );
        return Err(Error::new(ErrorCode::LaunchFailed, message)
            .reason("hooksOff")
            .hint(program::HOOKS_OFF_REMEDY));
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
    let separator = if wine.is_some() || cfg!(windows) { ";" } else { ":" };
    let hook = as_seen(&probe_files::unpack()?);
    if hook.contains(separator) {
        return Err(Error::new(
            ErrorCode::LaunchFailed,
            format!("a startup hook's path cannot hold {separator:?}: {hook}"),
        )
        .hint("set XAMINE_CACHE_DIR to another folder"));
    }
    // The caller's own hooks are not for an app under Wine.
    let others = environment
        .get(HOOKS)
        .cloned()
        .or_else(|| env::var(HOOKS).ok().filter(|_| wine.is_none()))
        .unwrap_or_default();
    let others = others
        .split(separator)
        .filter(|other| !other.is_empty() && !other.ends_with(probe_files::HOOK_FILE));
    environment.insert(
        HOOKS.to_owned(),
        others.chain([hook.as_str()]).collect::<Vec<_>>().join(separator),
    );
    environment.insert("XAMINE_PROBE_CONFIG".to_owned(), as_seen(&run.config_path()));
    environment.extend(
        spec.preview.as_ref().map(|key| {
            ("XAMINE_PREVIEW_FRAMEWORK".to_owned(), key.framework_assembly().to_owned())
        }),
    );
    environment.extend(
        spec.preview
            .iter()
            .flat_map(|_| QUICK_TO_COMPILE)
            .map(|(name, value)| (name.to_owned(), value.to_owned())),
    );
    environment.insert("ENABLE_XAML_DIAGNOSTICS_SOURCE_INFO".to_owned(), "1".to_owned());
    Ok(Plan {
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

fn native_environment(run: &Run, spec: &LaunchSpec) -> Result<BTreeMap<String, String>> {
    let mut variables = BTreeMap::new();
    // An app's own host finds a runtime only in the standard places, or by this variable.
    if let (None, Ok(host)) = (env::var_os("DOTNET_ROOT"), dotnet::host()) {
        variables.extend(
            host.parent()
                .filter(|root| root.join("shared").is_dir())
                .map(|root| ("DOTNET_ROOT".to_owned(), text(root))),
        );
    }
    variables.extend(
        spec.scaling
            .map(|scaling| ("AVALONIA_GLOBAL_SCALE_FACTOR".to_owned(), scaling.to_string())),
    );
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
