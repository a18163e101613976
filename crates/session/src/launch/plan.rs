//! The command and the environment that the keeper runs.

use std::{collections::BTreeMap, env};

use xamine_base::{Progress, prelude::*};

use crate::{
    DeltaCompiler, LaunchSpec, ProcessId, Run,
    dotnet::Installation,
    isolation,
    keeper::KeeperPlan,
    launch_secrets::SecretValues,
    os, probe_files,
    process::program_name,
    program,
    wine::{PrefixSettings, Wine, windows_path},
};

const HOOKS: &str = "DOTNET_STARTUP_HOOKS";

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
        let name = program_name(file);
        return Err(error!(
            LaunchFailed,
            "{name} was built with startup hooks off, so the probe cannot load"
        )
        .reason("hooksOff")
        .hint(program::HOOKS_OFF_HINT));
    }
    let mut arguments = spec.all_arguments().iter().cloned();
    let mut environment = spec.additions.environment.clone();
    environment.extend(
        spec.additions.profile.clone().map(|name| ("DOTNET_LAUNCH_PROFILE".to_owned(), name)),
    );
    let (program, first_arguments, needed) = if let (Some(file), Some(wine)) = (file, wine) {
        let settings = PrefixSettings { isolate: spec.isolate, scaling: spec.scaling };
        let command = wine.command_for(file, &run.file("wine"), settings, progress)?;
        (command.program, command.arguments, command.environment)
    } else {
        let app_folder = spec.path.as_deref().and_then(Path::parent);
        let installation = Installation::find(app_folder.unwrap_or(&spec.folder));
        let (program, first_arguments) = match file {
            Some(file) => program::command_for(file, installation.as_ref())?,
            None => (arguments.next().unwrap_or_default().into(), Vec::new()),
        };
        (program, first_arguments, native_environment(spec, installation))
    };
    environment.extend(needed);
    environment.extend(isolation::prepare(run, spec, wine.is_some())?);
    if spec.preview.is_none() && DeltaCompiler::of(run).has_build() {
        // This lets `reload` change the assemblies that were built for debugging, and no others.
        environment.insert("DOTNET_MODIFIABLE_ASSEMBLIES".to_owned(), "debug".to_owned());
    }
    environment.extend(spec.environment.clone());
    let as_seen = |path: &Path| if wine.is_some() { windows_path(path) } else { text(path) };
    let state_folder = isolation::state_folder(run, spec);
    let hooks = startup_hooks(&as_seen(&probe_files::unpack()?), &environment, wine.is_some())?;
    let mut set = |name: &str, value: &str| environment.insert(name.to_owned(), value.to_owned());
    set(HOOKS, &hooks);
    set("XAMINE_PROBE_CONFIG", &as_seen(&run.config_path()));
    set("ENABLE_XAML_DIAGNOSTICS_SOURCE_INFO", "1");
    // An app whose runtime is missing would otherwise wait behind a message box.
    set("DOTNET_DISABLE_GUI_ERRORS", "1");
    if spec.isolate {
        set("XAMINE_SCENARIO_STATE_DIR", &as_seen(&state_folder));
        set("AVASCOPE_SCENARIO_STATE_DIR", &as_seen(&state_folder));
    }
    if let Some(key) = &spec.preview {
        set("XAMINE_PREVIEW_FRAMEWORK", key.framework_assembly());
        // A preview host runs new code once and drops it, so compiling and collecting should be cheap.
        set("DOTNET_EnableWriteXorExecute", "0");
        set("DOTNET_TieredPGO", "0");
        set("DOTNET_GCgen0size", "4000000");
    }
    Ok(KeeperPlan {
        program,
        arguments: first_arguments.into_iter().chain(arguments).collect(),
        folder: spec.additions.folder.as_ref().unwrap_or(&spec.folder).clone(),
        environment,
        secrets: SecretValues::of(spec),
        private_display: needs_private_display(spec),
        follows_handovers: spec.preview.is_none(),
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
        return Err(error!(
            LaunchFailed,
            "a startup hook's path cannot hold {separator:?}: {hook}"
        )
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

fn native_environment(
    spec: &LaunchSpec,
    installation: Option<Installation>,
) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    let is_set = |name: &str| {
        let is_given =
            spec.environment.contains_key(name) || spec.additions.environment.contains_key(name);
        is_given || env::var_os(name).is_some_and(|value| !value.is_empty())
    };
    // An app's own host finds a runtime only in the standard places, or by this variable.
    if let Some(Installation { root, variable }) = installation
        && !is_set("DOTNET_ROOT")
        && !is_set(&variable)
    {
        variables.insert(variable, text(&root));
    }
    if let Some(scaling) = spec.scaling {
        variables.insert("AVALONIA_GLOBAL_SCALE_FACTOR".to_owned(), scaling.to_string());
    }
    variables
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
