//! The binary. Its front ends only translate; the commands are in `xamine-commands`.

mod cli;
mod install;
mod mcp;
mod setup;

use std::{env, path::Path, process::ExitCode};

use xamine_session::keeper;

fn main() -> ExitCode {
    let mut arguments = env::args_os();
    let program = arguments.next().unwrap_or_default();
    let arguments: Vec<_> = arguments.collect();
    match arguments.as_slice() {
        [first, folder] if first == keeper::ARGUMENT => {
            keeper::keep(Path::new(folder));
            ExitCode::SUCCESS
        }
        _ => {
            let implied =
                xamine_compat::words_implied_by(Path::new(&program)).iter().map(Into::into);
            cli::run(implied.chain(arguments).collect())
        }
    }
}
