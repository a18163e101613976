//! The MCP server. The session is a tool argument, unless `--pid` binds the server to one app.

mod binding;
mod http;
mod malformed;
mod native;
mod server;
mod stdio;

use std::process::ExitCode;

use clap::Parser;
use rmcp::ServiceExt;
use tokio::runtime::Builder;
use xamine_base::prelude::*;
use xamine_commands::{parameters::one_of, parse::usage_error};
use xamine_protocol::Access;

use server::Server;
use stdio::Stdio;

/// Serve these commands to an agent, over stdio or HTTP.
///
/// Results are the command line's text, and screenshots come as images of at most 1568 pixels. Apps that
/// the server launched end when it ends. With --http it prints its address, and writes that and its token
/// to a file that only this user can read.
#[derive(Clone, Parser)]
#[command(name = "mcp", bin_name = "xamine mcp", no_binary_name = true)]
pub struct Settings {
    /// A small set that reaches every command, a tool for each, or another product's tools
    #[arg(long, default_value = "default")]
    tools: ToolSet,
    /// The most that any client may do
    #[arg(long, default_value = "mutate", value_parser = one_of(&[Access::Read, Access::Input, Access::Mutate]))]
    max_access: Access,
    /// Return JSON, not text
    #[arg(long)]
    structured: bool,
    /// Attach to this process, and end when it does
    #[arg(long)]
    pid: Option<u32>,
    /// Let the session of --pid, or the snoop tools, change properties
    #[arg(long)]
    enable_mutation: bool,
    /// Serve Streamable HTTP on 127.0.0.1, and not stdio
    #[arg(long)]
    http: bool,
    /// It implies --http. When it is taken, or not given, the system chooses
    #[arg(long)]
    port: Option<u16>,
    /// The bearer token; XAMINE_MCP_TOKEN keeps it out of process lists. Without either, a random one
    #[arg(long)]
    token: Option<String>,
    /// On HTTP, end when stdin closes
    #[arg(long)]
    end_with_stdin: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ToolSet {
    Default,
    All,
    Snoop,
    Avascope,
}

pub fn serve(words: &[&str]) -> Result<ExitCode> {
    let mut settings =
        Settings::try_parse_from(words).map_err(|mistake| usage_error("mcp", &mistake))?;
    if settings.tools == ToolSet::Snoop && !settings.enable_mutation {
        settings.max_access = Access::Read;
    }
    let is_on_http = settings.http || settings.port.is_some();
    if settings.token.is_some() && !is_on_http {
        return Err(Error::invalid_argument("stdio takes no token").hint("add --http"));
    }
    files::refuse_pipes();
    let server = Server::new(settings)?;
    let runtime = Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
    let served = runtime.block_on(async {
        let serving =
            async { if is_on_http { http::serve(&server).await } else { on_stdio(&server).await } };
        tokio::select! {
            // This branch comes first, so that signals are caught before there is anything to clean up.
            biased;
            () = told_to_end() => Ok(()),
            () = server.app_has_ended() => Ok(()),
            served = serving => served,
        }
    });
    server.shut_down();
    // A read of stdin cannot be interrupted, so the runtime is not waited for.
    runtime.shutdown_background();
    served.map(|()| ExitCode::SUCCESS)
}

async fn on_stdio(server: &Server) -> Result<()> {
    let running =
        server.clone().serve(Stdio::open(server.stdin_closed.clone())).await.map_err(|cause| {
            error!(IoError, "no MCP session began: {cause}")
                .hint("xamine mcp is for an MCP client to start")
        })?;
    running.waiting().await.map(drop).map_err(Error::internal)
}

async fn told_to_end() {
    #[cfg(unix)]
    let terminated = async {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::terminate()).ok()?.recv().await
    };
    #[cfg(windows)]
    let terminated = async { tokio::signal::windows::ctrl_close().ok()?.recv().await };
    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated => {}
        else => std::future::pending().await,
    }
}
