//! The command lines that `profile` and `leaks` run.

use crate::{
    Invocation, Reply,
    act::{
        Act,
        batch::{at_line, parse_lines},
    },
    prelude::*,
};

#[derive(Debug, Clone, Default, clap::Args)]
pub struct MeasuredLines {
    /// Such as "click #save"
    #[arg(value_name = "LINE")]
    pub lines: Vec<String>,
    /// The lines' commands, from a caller that has parsed them already.
    #[arg(skip)]
    pub commands: Vec<Invocation>,
}

impl MeasuredLines {
    /// Returns the lines of a `profile` or `leaks` command.
    pub fn of(invocation: &mut Invocation) -> Option<&mut Self> {
        if invocation.is::<super::profile::Profile>() {
            return invocation
                .downcast_mut()
                .map(|own: &mut super::profile::Profile| &mut own.lines);
        }
        invocation.downcast_mut().map(|own: &mut super::leaks::Leaks| &mut own.lines)
    }

    pub(super) fn parse(self, cx: &Context) -> Result<Vec<Invocation>> {
        let mut commands =
            if self.commands.is_empty() { parse_lines(cx, &self.lines)? } else { self.commands };
        let total = commands.len();
        for (index, command) in commands.iter_mut().enumerate() {
            let name = command.definition.name;
            let runs_lines = command.is::<Act>() || Self::of(command).is_some();
            if !command.definition.group.works_in_app()
                || runs_lines
                || command.options.session.is_some()
            {
                let error = error!(InvalidArgument, "this {name} cannot be measured")
                    .hint("give lines that drive the same session, such as \"click #save\"");
                return Err(at_line(index, total, error));
            }
        }
        Ok(commands)
    }
}

/// Runs the commands in turn, up to the first that fails, and calls `after_each` for the others.
pub(super) fn run(
    cx: &Context,
    commands: &[Invocation],
    mut after_each: impl FnMut() -> Result<()>,
) -> (Vec<Reply>, Option<Error>) {
    let mut replies = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        replies.push(command.run(cx));
        if let Some(error) = replies[index].error.clone().or_else(|| after_each().err()) {
            return (replies, Some(at_line(index, commands.len(), error)));
        }
    }
    (replies, None)
}
