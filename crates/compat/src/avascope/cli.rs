//! `avascope COMMAND` prints one envelope on stdout, whatever happens.

use clap::{Arg, ArgAction, error::ErrorKind};
use xamine_base::Error;
use xamine_commands::{Context, parse::usage_error};

use super::{OPERATIONS, VERSION, envelope::ToolResult};
use crate::CliOutput;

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

pub fn run(words: &[&str], cx: &Context) -> CliOutput {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand as BareHelp};
    let result = match syntax().try_get_matches_from(words) {
        Ok(matches) => {
            let Some((name, matches)) = matches.subcommand() else {
                return CliOutput { stdout: format!("{VERSION}\n"), exit_status: 0 };
            };
            match OPERATIONS.iter().find(|operation| operation.command == name) {
                Some(operation) => operation.run(matches, cx),
                None => Err(Error::internal("there is no such command")),
            }
        }
        Err(shown) if matches!(shown.kind(), DisplayHelp | BareHelp) => {
            _ = shown.print();
            return CliOutput { stdout: String::new(), exit_status: shown.exit_code() as u8 };
        }
        Err(mistake) => Err(usage_error("avascope", &mistake)),
    };
    let result = result.unwrap_or_else(ToolResult::failed);
    CliOutput { stdout: result.json() + "\n", exit_status: result.exit_status() }
}
