//! Parses a step that is written as a command line.

use xamine_base::{prelude::*, words::Word};
use xamine_commands::{
    Invocation, Options, experiment::frames::Frames, look::measured::MeasuredLines, parse,
};

use super::Compiler;
use crate::REGISTRY;

impl Compiler<'_> {
    /// Parses the step's line, and notices when YAML has taken a `#name` in it for a comment.
    pub fn step_line(&mut self, line: &str) -> Option<Invocation> {
        let Some(comment) = self.place.comment_after("line").map(str::to_owned) else {
            return self.line(line);
        };
        let known = self.mistakes.len();
        let is_cut = self.line(&format!("{line} {comment}")).is_some();
        if self.is_too_large() {
            return None;
        }
        self.mistakes.truncate(known);
        if !is_cut {
            return self.line(line);
        }
        self.cut_by_comment("line", &comment);
        None
    }

    fn line(&mut self, line: &str) -> Option<Invocation> {
        let written = self.checked("line", parse::split(line))?;
        let mut words = written.clone();
        for word in &mut words {
            // A variable's value is one word, as if it had quotes.
            word.is_quoted |= word.text.contains("${");
            word.text = self.text("line", &word.text);
        }
        let texts = written.iter().map(|word| word.text.clone()).collect_vec();
        let mut invocation =
            self.checked("line", parse_step(&words, parse::name_position(&texts)))?;
        // A line that another runs is split before its variables are filled in, like any other.
        let mut inner =
            |line: &String| self.line(&texts[words.iter().position(|word| word.text == *line)?]);
        if let Some(frames) = invocation.downcast_mut::<Frames>() {
            frames.action = Some(inner(&frames.line)?);
        } else if let Some(measured) = MeasuredLines::of(&mut invocation) {
            measured.commands = measured.lines.iter().map(inner).collect::<Option<_>>()?;
        }
        Some(invocation)
    }
}

fn parse_step(words: &[Word], name_position: usize) -> Result<Invocation> {
    let not_a_step = |message: String| {
        Error::invalid_argument(message).hint("a step is a Look, Act or Experiment command")
    };
    let name =
        words.get(name_position).ok_or_else(|| not_a_step("the line has no command".to_owned()))?;
    let definition = REGISTRY.find(&name.text)?;
    if !definition.group.works_in_app() {
        return Err(not_a_step(format!("{} cannot be a workflow step", definition.name)));
    }
    let invocation = parse::written(REGISTRY, words)?.into_invocation()?;
    let Options { session, window, timeout, .. } = invocation.options;
    if session.is_some() {
        return Err(Error::invalid_argument("a step cannot leave the workflow's session")
            .hint("take --session out"));
    }
    Ok(Invocation { options: Options { window, timeout, ..Default::default() }, ..invocation })
}
