//! `avascope COMMAND`: one envelope on stdout, whatever happens.

use std::process::ExitCode;

use clap::{Arg, ArgAction, error::ErrorKind};
use xamine_base::{Error, Result};
use xamine_commands::parse::usage_error;
use xamine_protocol::Access;

use super::{OPERATIONS, envelope::Outcome};
use crate::{cli, compat::native::Native};

pub fn syntax() -> clap::Command {
    let commands = OPERATIONS.iter().filter(|operation| !operation.command.is_empty());
    let version = Arg::new("version").short('v').long("version").action(ArgAction::SetTrue);
    clap::Command::new("avascope")
        .about("The commands of AvaScope, on Avalonia and on WPF")
        .bin_name("xamine avascope")
        .no_binary_name(true)
        .arg(version.help("Print the version"))
        .arg_required_else_help(true)
        .subcommands(commands.map(|operation| operation.syntax()))
        .subcommand(clap::Command::new("mcp").about("Serve these as MCP tools"))
}

pub fn run(words: &[&str]) -> Result<ExitCode> {
    let outcome = match syntax().try_get_matches_from(words) {
        Ok(matches) => {
            let Some((name, own)) = matches.subcommand() else {
                return Ok(cli::print(concat!(env!("CARGO_PKG_VERSION"), "\n")));
            };
            let operation = OPERATIONS.iter().find(|operation| operation.command == name);
            let operation = operation.ok_or_else(|| Error::internal("there is no such command"))?;
            (operation.run)(own, &Native::new(cli::context(Access::Mutate)))
        }
        Err(shown) if is_help(shown.kind()) => {
            _ = shown.print();
            return Ok(ExitCode::from(shown.exit_code() as u8));
        }
        Err(mistake) => Err(usage_error("avascope", &mistake)),
    };
    let outcome = outcome.unwrap_or_else(Outcome::from);
    let printed = cli::print(outcome.json() + "\n");
    Ok(outcome.exit_status().map_or(printed, ExitCode::from))
}

fn is_help(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand)
}
