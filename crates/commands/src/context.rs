//! What a handler knows of its caller.

use std::{
    env,
    time::{Duration, Instant},
};

use clap::Args;
use xamine_base::{Error, ErrorCode, Progress, Result};
use xamine_protocol::Access;
use xamine_session::{CommandLine, ProcessId, Session, Store};

use crate::{Invocation, Reply, app::App, parameters::Between, rules::Rules};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);
const DEFAULT_BUDGET: usize = 20_000;

#[derive(Debug, Clone, Default, PartialEq, Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// Needed only when there are several
    #[arg(long, value_name = "NAME")]
    pub session: Option<String>,
    /// Look in one window: its ref, title or #name
    #[arg(long)]
    pub window: Option<String>,
    /// Seconds to wait: 5, or 60 for an app to start
    #[arg(long, between = 0.0..=86400.0)]
    pub timeout: Option<f64>,
    /// Most characters of text to print [default: 20000]
    #[arg(long, between = 500u32..=100_000_000)]
    pub budget: Option<u32>,
    /// Print the full record, as one JSON envelope
    #[arg(long)]
    pub json: bool,
}

/// The front end that runs the commands.
#[derive(Clone)]
pub struct Host {
    pub progress: Progress,
    /// No command may get more access than this.
    pub ceiling: Access,
    /// Set by a server, whose apps end with it and whose clients may not reveal secrets.
    pub server: Option<ProcessId>,
}

#[derive(Clone)]
pub struct Context {
    pub(crate) host: Host,
    pub(crate) options: Options,
    /// The running command, for the journal.
    pub(crate) line: CommandLine,
    pub(crate) is_replay: bool,
    /// The front end ends with the app of its session.
    pub(crate) is_bound: bool,
    pub(crate) rules: Rules,
    pub(crate) store: Option<Store>,
    /// The commands that only the binary has.
    pub(crate) front_ends: fn() -> Vec<clap::Command>,
}

impl Options {
    pub fn syntax() -> clap::Command {
        Self::augment_args(clap::Command::new("xamine"))
    }

    fn or(self, outer: &Self) -> Self {
        Self {
            session: self.session.or_else(|| outer.session.clone()),
            window: self.window.or_else(|| outer.window.clone()),
            timeout: self.timeout.or(outer.timeout),
            budget: self.budget.or(outer.budget),
            json: self.json || outer.json,
        }
    }

    pub fn budget(&self) -> usize {
        self.budget.map_or(DEFAULT_BUDGET, |budget| budget as usize)
    }
}

impl Context {
    pub fn new(host: Host) -> Self {
        Self {
            host,
            options: Options::default(),
            line: CommandLine::default(),
            is_replay: false,
            is_bound: false,
            rules: Rules::default(),
            store: None,
            front_ends: Vec::new,
        }
    }

    /// With a set of sessions other than the caller's usual one.
    pub fn in_store(self, store: Store) -> Self {
        Self { store: Some(store), ..self }
    }

    pub fn with_front_ends(self, front_ends: fn() -> Vec<clap::Command>) -> Self {
        Self { front_ends, ..self }
    }

    /// These apply to each invocation that has none of its own.
    pub fn with_options(self, options: Options) -> Self {
        Self { options: options.or(&self.options), ..self }
    }

    pub fn bound_to(self, session: String) -> Self {
        Self {
            is_bound: true,
            ..self.with_options(Options { session: Some(session), ..Default::default() })
        }
    }

    pub fn ceiling(&self) -> Access {
        self.host.ceiling
    }

    pub(crate) fn store(&self) -> Result<Store> {
        self.store.clone().map_or_else(Store::locate, Ok)
    }

    /// The options that the invocation leaves out are this context's.
    pub fn run(&self, invocation: &Invocation) -> Reply {
        let options = invocation.options.clone().or(&self.options);
        let mut line = invocation.line();
        let inherited = [
            ("window", options.window.clone()),
            ("timeout", options.timeout.map(|seconds| seconds.to_string())),
        ];
        line.arguments.extend(
            inherited.into_iter().filter_map(|(name, value)| Some((name.to_owned(), vec![value?]))),
        );
        let inner = Self { options, line, ..self.clone() };
        let started = Instant::now();
        let reply =
            (invocation.definition.run)(&invocation.matches, &inner).unwrap_or_else(Reply::failed);
        let failure = reply.error.as_ref().map(|error| error.code);
        xamine_session::log_command(
            || self.store(),
            invocation.definition.name,
            failure,
            started.elapsed(),
        );
        reply
    }

    pub(crate) fn session_name(&self) -> Option<String> {
        self.options
            .session
            .clone()
            .or_else(|| env::var("XAMINE_SESSION").ok())
            .filter(|name| !name.is_empty())
    }

    pub(crate) fn session(&self) -> Result<Session> {
        self.store()?.choose(self.session_name().as_deref())
    }

    pub(crate) fn app(&self) -> Result<App> {
        App::connect(&self.session()?, self)
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout_or(DEFAULT_TIMEOUT)
    }

    pub(crate) fn timeout_or(&self, default: Duration) -> Duration {
        self.options.timeout.map_or(default, Duration::from_secs_f64)
    }

    /// Refuses what the front end's ceiling does not allow.
    pub(crate) fn permit(&self, access: Access, reveal: &[String]) -> Result<()> {
        if self.host.server.is_some() && !reveal.is_empty() {
            return Err(Error::invalid_argument("secrets cannot be revealed over MCP")
                .hint("a person can run xamine attach SESSION --reveal NAME"));
        }
        if access > self.host.ceiling {
            let code = if access == Access::Input {
                ErrorCode::InputDisabled
            } else {
                ErrorCode::MutationDisabled
            };
            let message = format!("this server allows at most {} access", self.host.ceiling);
            return Err(
                Error::new(code, message).hint("a person can start it with a higher --max-access")
            );
        }
        Ok(())
    }
}
