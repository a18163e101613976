//! Parses a step that is written as a command line.

use xamine_base::{prelude::*, words};
use xamine_commands::{
    Definition, Group, Invocation, Options,
    experiment::frames::Frames,
    parameters::{Kind, Parameter, Place},
    parse,
};

use super::Compiler;
use crate::REGISTRY;

struct Word<'w> {
    written: &'w str,
    /// The word with its variables filled in.
    text: String,
}

impl Compiler<'_> {
    pub fn line(&mut self, line: &str) -> Option<Invocation> {
        let all = self.checked("line", words::split(line))?;
        let written = all.strip_prefix(&["xamine".to_owned()]).unwrap_or(&all);
        let words = written
            .iter()
            .map(|written| Word { written, text: self.text("line", written) })
            .collect_vec();
        let mut invocation =
            self.checked("line", parse_step(&words, parse::name_position(written)))?;
        // The line that `frames` runs is split before its variables are filled in, like any other.
        if let Some(frames) = invocation.downcast_mut::<Frames>() {
            let inner = words.iter().find(|word| word.text == frames.line)?;
            frames.action = Some(self.line(inner.written)?);
        }
        Some(invocation)
    }
}

fn parse_step(words: &[Word<'_>], name_position: usize) -> Result<Invocation> {
    let not_a_step = |message: String| {
        Error::invalid_argument(message).hint("a step is a Look, Act or Experiment command")
    };
    let name =
        words.get(name_position).ok_or_else(|| not_a_step("the line has no command".to_owned()))?;
    let definition = REGISTRY.find(&name.text)?;
    if !matches!(definition.group, Group::Look | Group::Act | Group::Experiment) {
        return Err(not_a_step(format!("{} cannot be a workflow step", definition.name)));
    }
    let invocation =
        parse::words(REGISTRY, &with_values_protected(words, definition))?.into_invocation()?;
    let Options { session, window, timeout, .. } = invocation.options;
    if session.is_some() {
        return Err(Error::invalid_argument("a step cannot leave the workflow's session")
            .hint("take --session out"));
    }
    Ok(Invocation { options: Options { window, timeout, ..Default::default() }, ..invocation })
}

/// Keeps a variable's value from being read as an option: a word is one only if the user wrote its dash.
///
/// A value that starts with a dash is joined to its option with `=`, or else goes after `--`.
fn with_values_protected(words: &[Word<'_>], definition: &Definition) -> Vec<String> {
    let parameters = Parameter::all_of(&definition.syntax());
    let takes_value = |option: &str| {
        let place = option.strip_prefix("--").map(|long| Place::Option(long.to_owned()));
        parameters.iter().any(|parameter| {
            Some(&parameter.place) == place.as_ref() && parameter.kind != Kind::Flag
        })
    };
    let (mut before_separator, mut after_separator) = (Vec::new(), Vec::new());
    let mut rest = words.iter().peekable();
    while let Some(word) = rest.next() {
        if word.written == "--" {
            after_separator.extend(rest.by_ref().map(|word| word.text.clone()));
        } else if word.written.starts_with('-') {
            match rest.next_if(|next| takes_value(&word.text) && !next.written.starts_with('-')) {
                Some(value) => before_separator.push(format!("{}={}", word.text, value.text)),
                None => before_separator.push(word.text.clone()),
            }
        } else if word.text.starts_with('-') || !after_separator.is_empty() {
            after_separator.push(word.text.clone());
        } else {
            before_separator.push(word.text.clone());
        }
    }
    if !after_separator.is_empty() {
        before_separator.push("--".to_owned());
    }
    [before_separator, after_separator].concat()
}
