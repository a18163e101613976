//! Finds Visual Studio's MSBuild. Only that one compiles the XAML of a classic project, or a COM reference.

use std::{env, process::Command};

use xamine_base::prelude::*;

use crate::{
    os,
    process::{output_of, program_name},
};

/// The hooks need the imports and functions of Visual Studio 2022.
const VSWHERE_QUESTION: &str = r"-latest -prerelease -utf8 -products * -version 17.0 -requires Microsoft.Component.MSBuild -find MSBuild\**\Bin\MSBuild.exe";

pub(crate) fn find() -> Option<PathBuf> {
    if let Some(chosen) = env::var_os("XAMINE_MSBUILD").filter(|path| !path.is_empty()) {
        return Some(which::which(&chosen).unwrap_or(chosen.into()));
    }
    let installer = Path::new(&env::var_os("ProgramFiles(x86)")?).join("Microsoft Visual Studio");
    let mut vswhere = Command::new(installer.join("Installer").join("vswhere.exe"));
    let found = output_of(vswhere.args(VSWHERE_QUESTION.split(' '))).ok()?;
    found.lines().next().map(PathBuf::from)
}

pub(crate) fn missing_for(project: &Path) -> Error {
    classic_project_error(&program_name(project), os::HAS_NET_FRAMEWORK)
}

fn classic_project_error(name: &str, is_windows: bool) -> Error {
    let hint = if is_windows {
        "install Visual Studio 2022 or its Build Tools, or name MSBuild.exe in XAMINE_MSBUILD; or build it yourself, and launch the .exe"
    } else {
        "run Xamine on Windows, or convert it to an SDK-style project for .NET 6 or newer"
    };
    error!(
        BuildFailed,
        "{name} is a classic .NET Framework project, which only Visual Studio's MSBuild can build"
    )
    .reason("classicProject")
    .hint(hint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_step_fits_the_system() {
        assert!(classic_project_error("Shop", true).to_string().contains("launch the .exe"));
        assert!(classic_project_error("Shop", false).to_string().contains("run Xamine on Windows"));
    }
}
