//! Checks whether a project can be launched and previewed, as its build shows.

use std::path::Path;

use xamine_base::{Progress, Result};
use xamine_protocol::Framework;

use super::{Check, check, missing};
use crate::{
    BuildRequest, avalonia_version, dotnet, os,
    preview::compiler,
    process::program_name,
    program::{self, Program},
    solution_at,
    wine::Wine,
};

/// A project is built into Xamine's cache, where a launch finds it done. The app is not started.
pub fn check_project(path: &Path, progress: &Progress) -> Vec<Check> {
    let built = Program::at(path).and_then(|found| match found {
        Program::Built(file) => Ok((file.clone(), file.with_extension("dll"))),
        Program::Project(project) => {
            let request = BuildRequest {
                project: project.clone(),
                solution: solution_at(path)?,
                configuration: "Debug".to_owned(),
                allows_library: true,
                ..Default::default()
            };
            request.build(progress).map(|built| (project, built.output.assembly))
        }
    });
    match built {
        Err(error) => vec![check("build", Err(error))],
        Ok((project, assembly)) => vec![
            check("build", Ok(project.display().to_string())),
            check("launch", launch(&assembly)),
            check("preview", preview(&project, &assembly)),
        ],
    }
}

fn launch(assembly: &Path) -> Result<String> {
    let name = program_name(assembly);
    if program::is_for_net_framework(&assembly.with_extension("exe")) {
        if !os::HAS_NET_FRAMEWORK {
            return Err(missing(format!("{name} is for .NET Framework"), "run Xamine on Windows"));
        }
        return Ok("on .NET Framework".to_owned());
    }
    let major = program::runtime_major(assembly)
        .ok_or_else(|| missing(format!("{name} is a library"), "name the app that uses it"))?;
    if program::refuses_probe(assembly) {
        return Err(missing(format!("{name} has startup hooks off"), program::HOOKS_OFF_HINT));
    }
    let framework = framework(assembly)?;
    if os::NEEDS_WINE && program::is_for_windows(assembly) {
        return Wine::find()
            .map(|wine| format!("{framework} on .NET {major}, under {}", wine.version));
    }
    let installed = dotnet::runtimes(Path::new("."));
    let is_absent = |needed: &program::SharedFramework| {
        let release = format!("{}.", needed.release());
        !installed.iter().any(|own| own.name == needed.name && own.version.starts_with(&release))
    };
    match program::frameworks_needed_by(assembly).into_iter().find(is_absent) {
        Some(absent) if !program::rolls_to_later_majors(assembly) => Err(missing(
            format!("{name} needs {} {}", absent.name, absent.release()),
            "install that runtime, or launch with --env DOTNET_ROLL_FORWARD=Major",
        )),
        _ => Ok(format!("{framework} on .NET {major}")),
    }
}

fn preview(project: &Path, assembly: &Path) -> Result<String> {
    if program::is_for_net_framework(&assembly.with_extension("exe")) {
        return Err(missing("a preview needs .NET 6 or newer", "use xamine launch"));
    }
    if compiler::avalonia_version(assembly).is_some() {
        let framework = framework(assembly)?;
        return compiler::find(assembly, project)
            .map(|_| format!("with the compiler of {framework}"));
    }
    if !crate::projects::ProjectFacts::read(project).uses_wpf {
        framework(assembly)?;
    }
    if os::NEEDS_WINE {
        return Ok(format!("{}, under {}", Framework::Wpf, Wine::find()?.version));
    }
    Ok(Framework::Wpf.to_string())
}

fn framework(assembly: &Path) -> Result<String> {
    let Some(version) = compiler::avalonia_version(assembly) else {
        if program::is_for_windows(assembly) {
            return Ok(Framework::Wpf.to_string());
        }
        let message = format!("{} uses neither Avalonia nor WPF", program_name(assembly));
        return Err(missing(message, "name the project that has the UI"));
    };
    avalonia_version::describe(assembly, &version)
}
