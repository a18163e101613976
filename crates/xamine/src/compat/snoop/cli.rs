//! `snoop-cli`: each command is one call of a tool, here or on a running server.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{ArgMatches, Args, FromArgMatches};
use rmcp::model::CallToolResult;
use xamine_base::{Error, Result, paths, text::for_terminal};
use xamine_commands::Options;
use xamine_protocol::Access;
use xamine_session::storage;

use super::{OPERATIONS, error_text, remote, text::Format};
use crate::{cli, compat::native::Native, tool::arguments};

/// The commands of snoop-cli, on WPF and on Avalonia
#[derive(clap::Args)]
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

pub fn run(words: &[&str]) -> ExitCode {
    let matches = match syntax().try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(shown) => {
            _ = shown.print();
            return ExitCode::from(shown.exit_code() as u8);
        }
    };
    match perform(&matches).map_err(error_text).flatten() {
        Ok(text) => cli::print(text),
        Err(text) => {
            _ = writeln!(io::stderr(), "{}", for_terminal(&text));
            ExitCode::FAILURE
        }
    }
}

/// The inner error is the tool's own text.
fn perform(matches: &ArgMatches) -> Result<Result<String, String>> {
    let shared = Shared::from_arg_matches(matches).map_err(Error::internal)?;
    let chosen = matches.subcommand().and_then(|(name, own)| {
        OPERATIONS.iter().find(|operation| operation.command == name).zip(Some(own))
    });
    let (operation, own) = chosen.ok_or_else(|| Error::internal("there is no such command"))?;
    if !paths::has_extension(&shared.out, &["png"]) {
        return Err(Error::invalid_argument("--out does not end in .png").hint("Name a PNG file."));
    }
    let given = arguments::of_matches(own, &operation.parameters());
    let result = match shared.port {
        Some(port) => remote::call(port, shared.token.clone(), operation.tool, given)?,
        None => shared.call_here(operation.tool, given)?,
    };
    let text: String =
        result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str())).collect();
    if result.is_error == Some(true) {
        return Ok(Err(text));
    }
    for image in result.content.iter().filter_map(|block| block.as_image()) {
        storage::rewrite(
            &shared.out,
            &BASE64_STANDARD.decode(&image.data).map_err(Error::internal)?,
        )?;
        _ = writeln!(io::stderr(), "saved {}", shared.out.display());
    }
    shared.format.lay_out(&text).map(Ok)
}

impl Shared {
    /// The session stays, so that the next command knows the same node ids.
    fn call_here(&self, tool: &str, given: rmcp::model::JsonObject) -> Result<CallToolResult> {
        let access = if self.enable_mutation { Access::Mutate } else { Access::Read };
        let cx = cli::context(access);
        let attach =
            |pid: u32| Native::new(cx.clone()).attach(Some(pid.to_string()), false, access);
        let session = self.pid.map(attach).transpose()?.map(|opened| opened.session);
        let cx = cx.with_options(Options { session, ..Default::default() });
        Ok(super::call(tool, given, Ok(cx), access))
    }
}
