//! Checks whether this machine has what Xamine needs.

mod project;

use std::process::Command;

use xamine_base::prelude::*;
use xamine_protocol::Framework;

use crate::{dotnet, os, probe_files, process::output_of, storage, wine::Wine};

pub use project::check_project;

pub struct Check {
    pub name: &'static str,
    /// The one framework that needs this, if the others do not.
    pub only_for: Option<Framework>,
    /// What was found, or what is missing and how to get it.
    pub outcome: Result<String>,
}

pub fn check_machine() -> Vec<Check> {
    let mut checks =
        vec![check("sdk", sdk()), check("sessions", sessions()), check("cache", cache())];
    if os::HAS_PRIVATE_DISPLAYS {
        checks.extend([check("display", display()), check("libraries", libraries())]);
    }
    if os::NEEDS_WINE {
        let outcome =
            Wine::find().map(|wine| format!("{} at {}", wine.version, wine.program.display()));
        checks.push(Check { name: "wine", only_for: Some(Framework::Wpf), outcome });
    }
    checks
}

fn check(name: &'static str, outcome: Result<String>) -> Check {
    Check { name, only_for: None, outcome }
}

fn missing(what: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(ErrorCode::LaunchFailed, what).hint(hint)
}

fn sdk() -> Result<String> {
    let version = dotnet::sdk_version(Path::new("."), &Default::default())?;
    Ok(format!(".NET SDK {version}"))
}

fn sessions() -> Result<String> {
    let folder = storage::sessions_folder()?;
    os::create_private_folders(&folder)?;
    tempfile::tempfile_in(&folder).cannot("write to", &folder)?;
    Ok(folder.display().to_string())
}

fn cache() -> Result<String> {
    probe_files::unpack()?;
    Ok(storage::cache_folder()?.display().to_string())
}

fn display() -> Result<String> {
    match std::env::var("DISPLAY") {
        Ok(display) if !display.is_empty() => Ok(format!("DISPLAY is {display}")),
        _ if which::which("Xvfb").is_ok() => Ok("a private Xvfb for each app".to_owned()),
        _ => Err(missing("there is no display, and no Xvfb", "apt-get install xvfb")),
    }
}

fn libraries() -> Result<String> {
    let list = |program| output_of(Command::new(program).arg("-p"));
    let Ok(known) = list("ldconfig").or_else(|_| list("/sbin/ldconfig")) else {
        return Ok("not checked: there is no ldconfig".to_owned());
    };
    let needed = [
        ("libX11.so.6", "libx11-6"),
        ("libICE.so.6", "libice6"),
        ("libSM.so.6", "libsm6"),
        ("libfontconfig.so.1", "libfontconfig1"),
    ];
    let (files, packages): (Vec<_>, Vec<_>) =
        needed.into_iter().filter(|(file, _)| !known.contains(file)).unzip();
    if files.is_empty() {
        return Ok("X11 and fontconfig".to_owned());
    }
    let hint = format!("apt-get install {}", packages.join(" "));
    Err(missing(format!("missing: {}", files.join(", ")), hint))
}
