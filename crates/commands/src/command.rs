//! What a command is. Its argument type gives the command line, the MCP schema and the reference.

mod activity;
pub(crate) mod context;
pub(crate) mod invocation;
pub(crate) mod registry;
#[cfg(test)]
mod tests;

use std::fmt::Debug;

use clap::Args;

use crate::{prelude::*, schemas::Schema};

pub trait Command: Args + Clone + Debug + Send + Sync + 'static {
    const NAME: &'static str;
    const GROUP: Group;
    const EFFECT: Effect = match Self::GROUP {
        Group::Act | Group::Experiment | Group::Test => Effect::Changes,
        _ => Effect::Reads,
    };
    /// The access that help and `capabilities` give for it.
    const ACCESS: Access = match Self::GROUP {
        Group::Act => Access::Input,
        Group::Experiment => Access::Mutate,
        _ => Access::Read,
    };
    /// False for a command that makes or lists sessions.
    const NEEDS_SESSION: bool = true;
    /// An error that says that the app is busy gets the UI thread's stack.
    const EXPLAINS_BUSY_APP: bool = Self::NEEDS_SESSION && !matches!(Self::GROUP, Group::Test);
    /// The live view lists it among the agent's commands.
    const IS_SHOWN_IN_VIEW: bool = Self::NEEDS_SESSION || matches!(Self::GROUP, Group::Preview);
    /// A workflow's policy must allow gestures for it.
    const IS_GESTURE: bool = false;
    /// It leaves the pointer over its target.
    const MOVES_POINTER: bool = false;
    /// Puts it in the default MCP set. Its tool lists only these arguments, since each word is paid for in every chat.
    const LISTED_ARGUMENTS: Option<&'static [&'static str]> = None;
    /// Describes its MCP tool, where the first line of its help is too little.
    const TOOL_SUMMARY: Option<&'static str> = None;
    /// The formats of the files that users write for it.
    const SCHEMAS: &'static [Schema] = &[];

    type Output: Report;

    /// Does the work. Only [`Context`] calls this, after it has checked the access.
    fn run(self, cx: &Context) -> Result<Self::Output>;

    /// The access that it needs with these arguments.
    fn access(&self) -> Access {
        Self::ACCESS
    }

    /// Whether it sends input or changes the UI, with these arguments.
    fn changes_app(&self) -> bool {
        matches!(Self::GROUP, Group::Act | Group::Experiment)
    }

    /// An action states all that its replay needs. Another command states what it is about.
    fn arguments(&self) -> Arguments {
        Arguments::default()
    }

    /// A command that can be a workflow step states its paths, so that the workflow can resolve and check them.
    fn paths(&mut self) -> Vec<PathArgument<'_>> {
        Vec::new()
    }
}

pub struct PathArgument<'c> {
    pub name: &'static str,
    pub role: PathRole,
    pub path: &'c mut Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathRole {
    Input,
    /// The command writes its picture here, with private parts masked.
    Picture,
    /// The command writes more masked pictures into this folder.
    PictureFolder,
    /// The command writes a file here that no policy can redact.
    UnredactedOutput,
}

impl PathRole {
    pub(crate) fn of<'c>(
        self,
        name: &'static str,
        path: &'c mut Option<PathBuf>,
    ) -> PathArgument<'c> {
        PathArgument { name, role: self, path }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
pub enum Group {
    Sessions,
    Look,
    Act,
    Experiment,
    Preview,
    Test,
    #[strum(serialize = "Set-up")]
    SetUp,
}

impl Group {
    /// Whether its commands work on the windows of a session's app.
    pub const fn works_in_app(self) -> bool {
        matches!(self, Self::Look | Self::Act | Self::Experiment)
    }

    pub fn title(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// The command makes a session or a file.
    Starts,
    /// The command can change the app's data, or end the app.
    Changes,
}
