//! The command line: results on stdout, progress and errors on stderr.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use clap::CommandFactory;
use xamine_base::{Progress, prelude::*, text::one_line};
use xamine_commands::{Context, Parsed, Reply, help, parse};
use xamine_compat::{CliOutput, avascope, snoop};
use xamine_driver::Host;
use xamine_protocol::Access;
use xamine_workflow::{REGISTRY, live};

use crate::{front_ends, mcp, setup};

pub fn run(arguments: Vec<OsString>) -> ExitCode {
    let wants_json = arguments.iter().take_while(|word| *word != "--").any(|word| word == "--json");
    dispatch(arguments).unwrap_or_else(|error| show(&Reply::failed(error), wants_json, usize::MAX))
}

fn dispatch(arguments: Vec<OsString>) -> Result<ExitCode> {
    let words = arguments.into_iter().map(OsString::into_string).try_collect();
    let words: Vec<_> = words.map_err(|word| {
        error!(InvalidArgument, "{} is not valid Unicode", word.display())
            .hint("pass arguments as UTF-8")
    })?;
    Ok(match words.iter().map(String::as_str).collect_vec().as_slice() {
        ["mcp", rest @ ..] if !rest.iter().any(|word| matches!(*word, "-h" | "--help")) => {
            mcp::serve(rest)?
        }
        ["mcp", ..] | ["help", "mcp"] => {
            print(mcp::Settings::command().render_long_help().to_string())
        }
        ["help", command @ ("install" | "uninstall" | "snoop" | "avascope")] => {
            dispatch(vec![command.into(), "--help".into()])?
        }
        [command @ ("install" | "uninstall"), rest @ ..] => print(setup::run(command, rest)?),
        ["snoop", rest @ ..] => finish(snoop::cli::run(rest, context())),
        ["avascope", "mcp", rest @ ..] => mcp::serve(&[&["--tools", "avascope"], rest].concat())?,
        ["avascope", rest @ ..] => finish(avascope::cli::run(rest, &context())),
        [live::ARGUMENT] => {
            let host =
                Host { progress: Progress::default(), ceiling: Access::Mutate, server: None };
            live::serve(&Context::new(host, REGISTRY));
            ExitCode::SUCCESS
        }
        ["help", "reference"] => print(help::reference(REGISTRY, front_ends())),
        _ => match parse::words(REGISTRY, &words)? {
            Parsed::Help(text) => print(text),
            Parsed::Run(invocation) => {
                let options = &invocation.options;
                show(&invocation.run(&context()), options.json, options.budget())
            }
        },
    })
}

fn context() -> Context {
    let progress = Progress::new(|message| _ = writeln!(io::stderr(), "{}", one_line(message)));
    let host = Host { progress, ceiling: Access::Mutate, server: None };
    Context::new(host, REGISTRY).with_front_ends(front_ends)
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
