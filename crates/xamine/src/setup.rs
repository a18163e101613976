//! `install` and `uninstall`. They are for a person, so no MCP tool reaches them.

use clap::{Args, FromArgMatches, error::ErrorKind};
use xamine_base::{Error, Result};
use xamine_commands::parse::usage_error;

use crate::install;

/// Install or upgrade this copy for the current user.
///
/// It needs no administrator, and writes a discovery manifest beside the program. Running it again repairs an install.
#[derive(Args)]
struct Install {
    /// Add the commands avascope, snoop-cli and snoop-mcp, and AvaScope's discovery manifest
    #[arg(long)]
    aliases: bool,
    /// Leave the PATH alone
    #[arg(long)]
    no_path: bool,
}

pub fn syntax(command: &str) -> clap::Command {
    let syntax = clap::Command::new(command.to_owned())
        .bin_name(format!("xamine {command}"))
        .no_binary_name(true);
    match command {
        "install" => Install::augment_args(syntax),
        _ => syntax.about("Take back what install did"),
    }
}

/// Returns what to print.
pub fn run(command: &str, words: &[&str]) -> Result<String> {
    let matches = match syntax(command).try_get_matches_from(words) {
        Err(help) if help.kind() == ErrorKind::DisplayHelp => return Ok(help.to_string()),
        parsed => parsed.map_err(|mistake| usage_error(command, &mistake))?,
    };
    if command == "uninstall" {
        let files = install::uninstall()?;
        return Ok(files.iter().map(|file| format!("removed {}\n", file.display())).collect());
    }
    let given = Install::from_arg_matches(&matches).map_err(Error::internal)?;
    let done = install::install(given.aliases, !given.no_path)?;
    let folder = done.command_path.with_file_name("");
    let next = match (install::is_on_path(&folder), done.path_entry_managed) {
        (true, _) => "run: xamine doctor".to_owned(),
        (_, true) => format!(
            "in a new terminal, run: xamine doctor\nif your shell does not find it, put {} on its PATH",
            folder.display()
        ),
        _ => format!("put {} on the PATH, and run: xamine doctor", folder.display()),
    };
    Ok(format!("installed xamine {} as {}\n{next}\n", done.version, done.command_path.display()))
}
