//! The binary. Its front ends only translate; the commands are in `xamine-commands`.

mod cli;
mod guard;
mod install;
mod mcp;
mod setup;
mod view;

use std::{env, path::Path, process::ExitCode};

use clap::CommandFactory;
use xamine_compat::{avascope, snoop};
use xamine_session::keeper;

fn main() -> ExitCode {
    xamine_session::environment::prepare_process();
    let mut arguments = env::args_os();
    let program = arguments.next().unwrap_or_default();
    let arguments: Vec<_> = arguments.collect();
    if let [first, folder] = arguments.as_slice()
        && first == keeper::ARGUMENT
    {
        keeper::keep(Path::new(folder));
        return ExitCode::SUCCESS;
    }
    if let [first, folder, port] = arguments.as_slice()
        && first == xamine_session::view::ARGUMENT
        && let Ok(port) = port.to_string_lossy().parse()
    {
        return view::serve(Path::new(folder), port)
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let implied = xamine_compat::words_implied_by(Path::new(&program)).iter().map(Into::into);
    cli::run(implied.chain(arguments).collect())
}

/// The commands that only the binary has.
fn front_ends() -> Vec<clap::Command> {
    let [install, uninstall] = ["install", "uninstall"].map(setup::syntax);
    vec![
        mcp::Settings::command(),
        install,
        uninstall,
        snoop::cli::syntax(),
        avascope::cli::syntax(),
    ]
}

#[test]
fn other_front_ends_know_which_commands_only_a_shell_has() {
    let commands = front_ends();
    let names: Vec<_> = commands.iter().map(clap::Command::get_name).collect();
    assert_eq!(names, xamine_commands::Registry::SHELL_ONLY);
}
