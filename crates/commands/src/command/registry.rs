//! The commands that a front end offers, for finding them by name.

use clap::ArgMatches;
use xamine_base::text::{did_you_mean, nearest, quote};

use crate::{Options, command::invocation::AnyCommand, prelude::*, schemas::Schema};

/// The constants of one [`Command`], and its parser.
#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    pub group: Group,
    pub effect: Effect,
    pub access: Access,
    pub needs_session: bool,
    pub is_gesture: bool,
    pub moves_pointer: bool,
    pub listed_arguments: Option<&'static [&'static str]>,
    pub tool_summary: Option<&'static str>,
    pub schemas: &'static [Schema],
    pub result_schema: fn(&mut schemars::SchemaGenerator) -> Option<schemars::Schema>,
    augment: fn(clap::Command) -> clap::Command,
    pub(crate) from_matches: fn(&ArgMatches) -> Result<Box<dyn AnyCommand>>,
}

impl Definition {
    pub const fn of<C: Command>() -> Self {
        Self {
            name: C::NAME,
            group: C::GROUP,
            effect: C::EFFECT,
            access: C::ACCESS,
            needs_session: C::NEEDS_SESSION,
            is_gesture: C::IS_GESTURE,
            moves_pointer: C::MOVES_POINTER,
            listed_arguments: C::LISTED_ARGUMENTS,
            tool_summary: C::TOOL_SUMMARY,
            schemas: C::SCHEMAS,
            result_schema: C::Output::schema,
            augment: C::augment_args,
            from_matches: |matches| {
                Ok(Box::new(C::from_arg_matches(matches).map_err(Error::internal)?))
            },
        }
    }

    /// The command with its own arguments only.
    pub fn own_syntax(&self) -> clap::Command {
        (self.augment)(clap::Command::new(self.name)).bin_name(format!("xamine {}", self.name))
    }

    pub fn syntax(&self) -> clap::Command {
        self.own_syntax().no_binary_name(true).args(Options::syntax().get_arguments().cloned())
    }
}

/// Holds one list for each crate that defines commands.
#[derive(Clone, Copy)]
pub struct Registry(pub &'static [&'static [Definition]]);

impl Registry {
    /// The commands that only the binary has.
    pub const SHELL_ONLY: [&str; 5] = ["mcp", "install", "uninstall", "snoop", "avascope"];

    /// Lists the commands group by group.
    pub fn all(self) -> Vec<&'static Definition> {
        self.0.iter().copied().flatten().sorted_by_key(|definition| definition.group).collect()
    }

    pub fn get(self, name: &str) -> Option<&'static Definition> {
        self.0.iter().copied().flatten().find(|definition| definition.name == name)
    }

    pub fn find(self, name: &str) -> Result<&'static Definition> {
        if Self::SHELL_ONLY.contains(&name) {
            return Err(error!(InvalidArgument, "only a shell can run {name}")
                .hint(format!("in a shell: xamine {name} --help")));
        }
        self.get(name).ok_or_else(|| {
            let names = self.all().into_iter().map(|definition| definition.name);
            error!(InvalidArgument, "there is no command {}", quote(name))
                .hint(did_you_mean(nearest(name, names), "xamine help"))
        })
    }

    pub fn schemas(self) -> impl Iterator<Item = &'static Schema> {
        self.all().into_iter().flat_map(|definition| definition.schemas)
    }
}
