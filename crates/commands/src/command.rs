//! What a command is. Its argument type gives the command line, the MCP schema and the reference.

use clap::{ArgMatches, Args};
use serde::Serialize;
use xamine_base::{Error, Result};
use xamine_image::Image;
use xamine_protocol::Access;

use crate::{Context, Options, Reply};

pub(crate) trait Command: Args {
    const NAME: &'static str;
    const GROUP: Group;
    const EFFECT: Effect = match Self::GROUP {
        Group::Act | Group::Experiment | Group::Test => Effect::Changes,
        _ => Effect::Reads,
    };
    /// The least that it needs of a session.
    const ACCESS: Access = match Self::GROUP {
        Group::Act => Access::Input,
        Group::Experiment => Access::Mutate,
        _ => Access::Read,
    };
    /// False for a command that makes or lists sessions.
    const NEEDS_SESSION: bool = true;

    type Output: Report;

    fn run(self, cx: &Context) -> Result<Self::Output>;
}

/// A command's result. Its fields are the JSON, and `lines` is the text.
pub(crate) trait Report: Serialize + 'static {
    fn lines(&self) -> Vec<String>;

    fn images(&self) -> Vec<&Image> {
        Vec::new()
    }

    /// What another program is to get in place of the text, exactly.
    fn bytes(&self) -> Option<&[u8]> {
        None
    }

    /// The command ran and has a result, but did not achieve what was asked.
    fn failure(&self) -> Option<Error> {
        None
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Sessions,
    Look,
    Act,
    Experiment,
    Preview,
    Test,
    SetUp,
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Self::Sessions => "Sessions",
            Self::Look => "Look",
            Self::Act => "Act",
            Self::Experiment => "Experiment",
            Self::Preview => "Preview",
            Self::Test => "Test",
            Self::SetUp => "Set-up",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// It makes something: a session, or a file.
    Starts,
    /// It can change the app's data, or end the app.
    Changes,
}

pub struct Definition {
    pub name: &'static str,
    pub group: Group,
    pub effect: Effect,
    pub access: Access,
    pub needs_session: bool,
    augment: fn(clap::Command) -> clap::Command,
    pub(crate) run: fn(&ArgMatches, &Context) -> Result<Reply>,
}

pub(crate) const fn define<C: Command>() -> Definition {
    Definition {
        name: C::NAME,
        group: C::GROUP,
        effect: C::EFFECT,
        access: C::ACCESS,
        needs_session: C::NEEDS_SESSION,
        augment: C::augment_args,
        run: |matches, cx| {
            C::from_arg_matches(matches).map_err(Error::internal)?.run(cx).map(Reply::new)
        },
    }
}

impl Definition {
    /// The command with its own arguments only.
    pub fn own_syntax(&self) -> clap::Command {
        (self.augment)(clap::Command::new(self.name)).bin_name(format!("xamine {}", self.name))
    }

    pub(crate) fn syntax(&self) -> clap::Command {
        self.own_syntax().no_binary_name(true).args(Options::syntax().get_arguments().cloned())
    }
}
