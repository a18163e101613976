//! The MCP server. It keeps no state: the session is a tool argument.

mod arguments;
mod server;
mod tools;

use clap::{Args, FromArgMatches};
use rmcp::{ServiceExt, transport::stdio};
use xamine_commands::parameters::usage_error;
use xamine_protocol::{Access, Error, ErrorCode, Result};

use server::Server;
use tools::ToolSet;

/// Serve these commands to an agent, over stdio.
///
/// Results are the command line's text, and screenshots come as images of at most 1568 pixels. Apps that
/// the server launched end when it ends.
#[derive(Debug, Clone, clap::Args)]
struct Settings {
    /// A small set that reaches every command, or a tool for each
    #[arg(long, default_value = "default")]
    tools: ToolSet,
    /// The most that any client may do
    #[arg(long, default_value = "mutate")]
    max_access: Ceiling,
    /// Return JSON, not text
    #[arg(long)]
    structured: bool,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Ceiling {
    Read,
    Input,
    Mutate,
}

impl From<Ceiling> for Access {
    fn from(ceiling: Ceiling) -> Self {
        match ceiling {
            Ceiling::Read => Self::Read,
            Ceiling::Input => Self::Input,
            Ceiling::Mutate => Self::Mutate,
        }
    }
}

pub fn syntax() -> clap::Command {
    Settings::augment_args(clap::Command::new("mcp")).bin_name("xamine mcp").no_binary_name(true)
}

pub fn serve(words: &[&str]) -> Result<()> {
    let settings = syntax()
        .try_get_matches_from(words)
        .and_then(|matches| Settings::from_arg_matches(&matches));
    let server = Server::new(settings.map_err(|mistake| usage_error("mcp", &mistake))?)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(Error::internal)?;
    let served = runtime.block_on(async {
        let running = server.clone().serve(stdio()).await.map_err(|cause| {
            Error::new(ErrorCode::IoError, format!("no MCP session began: {cause}"))
                .hint("xamine mcp is for an MCP client to start")
        })?;
        running.waiting().await.map(drop).map_err(Error::internal)
    });
    server.shut_down();
    // A read of stdin cannot be interrupted, so the runtime is not waited for.
    runtime.shutdown_background();
    served
}
