//! Finds the binary under test and the data of the tests.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// A command that runs in `folder`, and sees only the sessions in it.
pub fn xamine(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xamine"));
    command
        .args(xamine_base::words::split(line).unwrap())
        .current_dir(folder)
        .env("XAMINE_SESSION_DIR", folder.join("sessions"))
        .env_remove("XAMINE_SESSION")
        .env_remove("DISPLAY");
    command
}

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join("tests")
}
