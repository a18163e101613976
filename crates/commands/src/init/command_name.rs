//! What a client must run to start Xamine. On Windows, the command of the .NET tool is a `.cmd` script.

use crate::prelude::*;

pub const SHIM_HINT: &str = "xamine install puts xamine.exe on the PATH; then remove the .NET tool";

/// Returns the script that the name `xamine` means here, if it means one.
pub fn shim() -> Option<PathBuf> {
    which::which("xamine").ok().filter(|found| is_script(found))
}

/// Returns the name of this program if any client finds it by that, and otherwise its file.
pub fn own_command() -> Result<String> {
    let on_path: Vec<_> = which::which_all("xamine").into_iter().flatten().collect();
    Ok(command_among(&on_path, &paths::own_binary()?))
}

/// A client that uses no shell passes over a script, and finds an executable later on the PATH.
fn command_among(on_path: &[PathBuf], own_file: &Path) -> String {
    if on_path.iter().all(|found| is_script(found)) {
        own_file.display().to_string()
    } else {
        "xamine".to_owned()
    }
}

fn is_script(path: &Path) -> bool {
    paths::has_extension(path, &["cmd", "bat"])
}

/// Whether a command is the file of a version of the .NET tool that has been updated or removed.
pub fn is_of_removed_tool(command: &str) -> bool {
    command.replace('\\', "/").contains("/.store/xamine/") && !Path::new(command).exists()
}

#[test]
fn a_script_on_the_path_is_not_the_command() {
    let command = |on_path: &[&str]| {
        command_among(&on_path.iter().map(PathBuf::from).collect_vec(), Path::new("own.exe"))
    };
    assert_eq!(command(&[]), "own.exe");
    assert_eq!(command(&["tools/xamine.CMD"]), "own.exe");
    assert_eq!(command(&["tools/xamine.cmd", "bin/xamine.exe"]), "xamine");
    assert_eq!(command(&["bin/xamine"]), "xamine");
}
