//! `snoop-cli`: each command is one call of a tool, here or on a running server.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{ArgMatches, Args, FromArgMatches};
use xamine_base::text::for_terminal;
use xamine_protocol::Access;

use super::{OPERATIONS, errors::error_text, remote, session, text::Format};
use crate::{CliOutput, prelude::*, tool::arguments};

/// The commands of snoop-cli, on WPF and on Avalonia
#[derive(Args)]
struct Shared {
    /// The app; without it, the only session or the only running app
    #[arg(long, global = true)]
    pid: Option<u32>,
    /// Ask the MCP server on this port, and attach to nothing
    #[arg(long, global = true)]
    port: Option<u16>,
    /// That server's token; without it, the one in its discovery file
    #[arg(long, global = true)]
    token: Option<String>,
    /// The layout of the result
    #[arg(long, global = true, default_value = "json")]
    format: Format,
    /// Let set-property work
    #[arg(long, global = true)]
    enable_mutation: bool,
    /// The PNG file that screenshot writes
    #[arg(long, global = true, alias = "output", default_value = "screenshot.png")]
    out: PathBuf,
}

pub fn syntax() -> clap::Command {
    Shared::augment_args(clap::Command::new("snoop"))
        .bin_name("xamine snoop")
        .version(env!("CARGO_PKG_VERSION"))
        .no_binary_name(true)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(OPERATIONS.iter().map(|operation| operation.syntax()))
}

pub fn run(words: &[&str], cx: Context) -> CliOutput {
    let matches = match syntax().try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(shown) => {
            _ = shown.print();
            return CliOutput { stdout: String::new(), exit_status: shown.exit_code() as u8 };
        }
    };
    match perform(&matches, cx).map_err(error_text).flatten() {
        Ok(stdout) => CliOutput { stdout, exit_status: 0 },
        Err(text) => {
            _ = writeln!(io::stderr(), "{}", for_terminal(&text));
            CliOutput { stdout: String::new(), exit_status: 1 }
        }
    }
}

/// The inner error is the text of a tool that failed.
fn perform(matches: &ArgMatches, mut cx: Context) -> Result<Result<String, String>> {
    let shared = Shared::from_arg_matches(matches).map_err(Error::internal)?;
    let unknown = || Error::internal("there is no such command");
    let (command, matches) = matches.subcommand().ok_or_else(unknown)?;
    let operation = OPERATIONS.iter().find(|it| it.command == command).ok_or_else(unknown)?;
    if !paths::has_extension(&shared.out, &["png"]) {
        return Err(Error::invalid_argument("--out does not end in .png").hint("Name a PNG file."));
    }
    let given = arguments::of_matches(matches, &operation.parameters());
    let result = match shared.port {
        Some(port) => remote::call(port, shared.token, operation.tool, given)?,
        None => {
            if !shared.enable_mutation {
                cx.host.ceiling = Access::Read;
            }
            // The session stays open, so that the next command knows the same node ids.
            if let Some(pid) = shared.pid {
                cx.options.session = Some(session::attach(&cx, Some(pid.to_string()))?);
            }
            super::call(operation.tool, given, Ok(cx))
        }
    };
    let text: String =
        result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect();
    if result.is_error == Some(true) {
        return Ok(Err(text));
    }
    for image in result.content.iter().filter_map(|block| block.as_image()) {
        let png = BASE64_STANDARD.decode(&image.data).map_err(Error::internal)?;
        files::rewrite(&shared.out, &png)?;
        _ = writeln!(io::stderr(), "saved {}", shared.out.display());
    }
    shared.format.lay_out(&text).map(Ok)
}
