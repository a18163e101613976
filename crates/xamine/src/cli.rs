//! The command line: results on stdout, progress and errors on stderr.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};
use xamine_workflow::REGISTRY;

use xamine_base::{Progress, Result, error, text::one_line};
use xamine_commands::{Context, Parsed, Reply, help};
use xamine_compat::{CliOutput, avascope, snoop};
use xamine_driver::Host;
use xamine_protocol::Access;

use crate::{mcp, setup};

pub fn run(arguments: Vec<OsString>) -> ExitCode {
    let wants_json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    dispatch(arguments).unwrap_or_else(|error| show(&Reply::failed(error), wants_json, usize::MAX))
}

fn dispatch(arguments: Vec<OsString>) -> Result<ExitCode> {
    let words = arguments.into_iter().map(OsString::into_string).collect::<Result<Vec<_>, _>>();
    let words = words.map_err(|word| {
        error!(InvalidArgument, "{} is not valid Unicode", word.display())
            .hint("pass arguments as UTF-8")
    })?;
    let parsed = match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["mcp", rest @ ..] if !rest.iter().any(|word| matches!(*word, "-h" | "--help")) => {
            return mcp::serve(rest, front_ends).map(|()| ExitCode::SUCCESS);
        }
        ["mcp", ..] | ["help", "mcp"] => Parsed::Help(mcp::syntax().render_long_help().to_string()),
        [command @ ("install" | "uninstall"), rest @ ..] => {
            Parsed::Help(setup::run(command, rest)?)
        }
        ["help", command @ ("install" | "uninstall")] => {
            Parsed::Help(setup::run(command, &["--help"])?)
        }
        ["snoop", rest @ ..] => return Ok(finish(snoop::cli::run(rest, context(Access::Mutate)))),
        ["avascope", "mcp", rest @ ..] => {
            return mcp::serve(&[&["--tools", "avascope"], rest].concat(), front_ends)
                .map(|()| ExitCode::SUCCESS);
        }
        ["avascope", rest @ ..] => {
            return Ok(finish(avascope::cli::run(rest, &context(Access::Mutate))));
        }
        ["help", "snoop"] => {
            return Ok(finish(snoop::cli::run(&["--help"], context(Access::Read))));
        }
        ["help", "avascope"] => {
            return Ok(finish(avascope::cli::run(&["--help"], &context(Access::Read))));
        }
        ["help", "reference"] => Parsed::Help(help::reference(REGISTRY, front_ends())),
        _ => xamine_commands::parse::words(REGISTRY, &words)?,
    };
    Ok(match parsed {
        Parsed::Help(text) => print(&text),
        Parsed::Run(invocation) => {
            let reply = invocation.run(&context(Access::Mutate));
            show(&reply, invocation.options.json, invocation.options.budget())
        }
    })
}

/// The commands that only the binary has.
fn front_ends() -> Vec<clap::Command> {
    let [install, uninstall] = setup::syntaxes();
    vec![mcp::syntax(), install, uninstall, snoop::cli::syntax(), avascope::cli::syntax()]
}

fn context(ceiling: Access) -> Context {
    let progress = Progress::new(|message| _ = writeln!(io::stderr(), "{}", one_line(message)));
    Context::new(Host { progress, ceiling, server: None }, REGISTRY).with_front_ends(front_ends)
}

fn show(reply: &Reply, json: bool, budget: usize) -> ExitCode {
    let printed = match reply.bytes() {
        _ if json => print(reply.json() + "\n"),
        Some(bytes) if !io::stdout().is_terminal() => print(bytes),
        _ => print(reply.text(budget)),
    };
    if !json && let Some(text) = reply.error_text() {
        _ = writeln!(io::stderr(), "{text}");
    }
    reply.error.as_ref().map_or(printed, |error| error.exit_status().into())
}

fn finish(output: CliOutput) -> ExitCode {
    let printed = print(output.stdout);
    if output.exit_status == 0 { printed } else { output.exit_status.into() }
}

fn print(text: impl AsRef<[u8]>) -> ExitCode {
    let mut stdout = io::stdout();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        // A reader such as `head` has had all it wants.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            _ = writeln!(io::stderr(), "error[IO_ERROR]: cannot write the result: {cause}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
