//! The binary. Its front ends only translate; the commands are in `xamine-commands`.

mod cli;
mod mcp;

use std::{env, path::Path, process::ExitCode};

use xamine_session::keeper;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match arguments.as_slice() {
        [first, folder] if first == keeper::ARGUMENT => {
            keeper::keep(Path::new(folder));
            ExitCode::SUCCESS
        }
        _ => cli::run(arguments),
    }
}
