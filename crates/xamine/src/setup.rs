//! `install` and `uninstall`. They are for a person, so no MCP tool reaches them.

use clap::{Args, FromArgMatches};
use xamine_base::Result;
use xamine_commands::parse::usage_error;

use crate::install;

/// Install or upgrade this copy for the current user.
///
/// It needs no administrator, and writes a discovery manifest beside the program. Running it again repairs an install.
#[derive(clap::Args)]
struct Install {
    /// Add the commands avascope, snoop-cli and snoop-mcp, and AvaScope's discovery manifest
    #[arg(long)]
    aliases: bool,
    /// Leave the PATH alone
    #[arg(long)]
    no_path: bool,
}

pub fn syntaxes() -> [clap::Command; 2] {
    let uninstall = clap::Command::new("uninstall").about("Take back what install did");
    [Install::augment_args(clap::Command::new("install")), uninstall].map(|syntax| {
        syntax.clone().bin_name(format!("xamine {}", syntax.get_name())).no_binary_name(true)
    })
}

/// Returns what to print.
pub fn run(command: &str, words: &[&str]) -> Result<String> {
    let [installs, uninstalls] = syntaxes();
    let syntax = if command == "install" { installs } else { uninstalls };
    let matches = match syntax.try_get_matches_from(words) {
        Err(help) if help.kind() == clap::error::ErrorKind::DisplayHelp => {
            return Ok(help.to_string());
        }
        parsed => parsed.map_err(|mistake| usage_error(command, &mistake))?,
    };
    if command == "uninstall" {
        return Ok(install::uninstall()?
            .iter()
            .map(|file| format!("removed {}\n", file.display()))
            .collect());
    }
    let given =
        Install::from_arg_matches(&matches).map_err(|mistake| usage_error(command, &mistake))?;
    let done = install::install(given.aliases, !given.no_path)?;
    let folder = done.command_path.with_file_name("");
    let next = match (done.is_on_path(), done.path_entry_managed) {
        (true, _) => "run: xamine doctor".to_owned(),
        (_, true) => format!(
            "in a new terminal, run: xamine doctor\nif your shell does not find it, put {} on its PATH",
            folder.display()
        ),
        _ => format!("put {} on the PATH, and run: xamine doctor", folder.display()),
    };
    Ok(format!("installed xamine {} as {}\n{next}\n", done.version, done.command_path.display()))
}
