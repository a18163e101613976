//! From the words of a command line to a command that can run, and back.

use clap::{
    ArgMatches, FromArgMatches,
    error::{ContextKind, ErrorKind},
    parser::ValueSource,
};
use xamine_base::{
    Error, Result,
    text::{nearest, quote},
};
use xamine_session::CommandLine;

use crate::{
    COMMANDS, Definition, Options, definition, help,
    parameters::{self, Parameter},
};

pub struct Invocation {
    pub definition: &'static Definition,
    pub options: Options,
    pub(crate) matches: ArgMatches,
}

pub enum Parsed {
    Run(Invocation),
    Help(String),
}

impl Parsed {
    /// One command line, with or without the program's name.
    pub fn from_text(line: &str) -> Result<Self> {
        let words = xamine_base::words::split(line)?;
        Self::from_words(words.strip_prefix(&["xamine".to_owned()]).unwrap_or(&words))
    }
    /// `words` does not include the program's name.
    pub fn from_words(words: &[String]) -> Result<Self> {
        let position = name_position(words);
        let rest =
            [words.get(..position).unwrap_or(words), words.get(position + 1..).unwrap_or_default()]
                .concat();
        let name = match words.get(position).map(String::as_str) {
            None | Some("-h" | "--help") => return Ok(Self::Help(help::overview())),
            Some("-V" | "--version") => {
                return Ok(Self::Help(format!("xamine {}\n", env!("CARGO_PKG_VERSION"))));
            }
            Some("help") => {
                return help::on(words.get(position + 1).map(String::as_str)).map(Self::Help);
            }
            Some(name) => name,
        };
        let definition = find(name)?;
        match definition.syntax().try_get_matches_from(rest) {
            Ok(matches) => {
                let options = Options::from_arg_matches(&matches).map_err(Error::internal)?;
                Ok(Self::Run(Invocation { definition, options, matches }))
            }
            Err(shown) if shown.kind() == ErrorKind::DisplayHelp => {
                Ok(Self::Help(shown.to_string()))
            }
            Err(mistake) => Err(usage_error(name, &mistake)),
        }
    }

    pub(crate) fn into_invocation(self) -> Result<Invocation> {
        match self {
            Self::Run(invocation) => Ok(invocation),
            Self::Help(_) => Err(Error::invalid_argument("help cannot be asked for here")
                .hint("xamine help COMMAND")),
        }
    }
}

/// The options of every command may come before its name.
fn name_position(words: &[String]) -> usize {
    let mut position = 0;
    while let Some(option) = words
        .get(position)
        .filter(|word| word.starts_with("--") && !matches!(word.as_str(), "--help" | "--version"))
    {
        position += if option == "--json" || option.contains('=') { 1 } else { 2 };
    }
    position
}

pub(crate) fn find(name: &str) -> Result<&'static Definition> {
    if matches!(name, "mcp" | "snoop" | "avascope") {
        return Err(Error::invalid_argument(format!("only a shell can run {name}"))
            .hint(format!("in a shell: xamine {name} --help")));
    }
    definition(name).ok_or_else(|| {
        let near = nearest(name, COMMANDS.iter().map(|definition| definition.name));
        Error::invalid_argument(format!("there is no command {}", quote(name)))
            .hint(near.map_or("xamine help".to_owned(), |near| format!("did you mean {near}?")))
    })
}

pub fn usage_error(command: &str, mistake: &clap::Error) -> Error {
    if let Some(own) =
        std::error::Error::source(mistake).and_then(|cause| cause.downcast_ref::<Error>())
    {
        return own.clone();
    }
    let text = mistake.to_string();
    let first_paragraph =
        text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let message = first_paragraph.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let near = mistake.get(ContextKind::SuggestedArg).or(mistake.get(ContextKind::SuggestedValue));
    let hint = match near {
        Some(near) => format!("did you mean {near}?"),
        // A shell takes #name for a comment, so the target never arrives.
        None if mistake.kind() == ErrorKind::MissingRequiredArgument => {
            format!("xamine help {command}; in a shell, quote a '#name'")
        }
        None => format!("xamine help {command}"),
    };
    Error::invalid_argument(message).hint(hint)
}

impl Invocation {
    /// Arguments by name, as a tool call or a journal has them.
    pub fn from_line(line: &CommandLine) -> Result<Self> {
        let parameters = Parameter::all_of(&find(&line.command)?.syntax());
        if let Some(unknown) = line
            .arguments
            .keys()
            .find(|name| parameters.iter().all(|parameter| parameter.name != **name))
        {
            return Err(Error::invalid_argument(format!(
                "{} has no argument {}",
                line.command,
                quote(unknown)
            )));
        }
        let words = parameters::words(&parameters, &line.arguments);
        Parsed::from_words(&[vec![line.command.clone()], words].concat())?.into_invocation()
    }

    /// The arguments that were given, without those that only concern this caller.
    pub(crate) fn line(&self) -> CommandLine {
        let mut line =
            CommandLine { command: self.definition.name.to_owned(), ..CommandLine::default() };
        for id in self.matches.ids().map(clap::Id::as_str) {
            // clap lists each flattened struct as a group, by its type's name.
            let is_group = id.starts_with(char::is_uppercase);
            if is_group
                || matches!(id, "session" | "json" | "budget")
                || self.matches.value_source(id) != Some(ValueSource::CommandLine)
            {
                continue;
            }
            let is_flag = self.matches.try_get_one::<bool>(id).is_ok();
            let values = self.matches.get_raw(id).into_iter().flatten().filter(|_| !is_flag);
            line.arguments.insert(
                id.to_owned(),
                values.map(|value| value.to_string_lossy().into_owned()).collect(),
            );
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(line: &str) -> Result<Invocation> {
        Parsed::from_text(line)?.into_invocation()
    }

    #[test]
    fn every_definition_is_sound_and_documented() {
        for definition in COMMANDS {
            let syntax = definition.syntax();
            assert!(syntax.get_about().is_some(), "{}", definition.name);
            assert!(
                syntax.get_arguments().all(|argument| argument.get_help().is_some()),
                "{}",
                definition.name
            );
            syntax.debug_assert();
        }
    }

    #[test]
    fn shared_options_may_come_first() {
        let invocation = parse("--session find --json --timeout=2 snapshot").unwrap();
        assert_eq!(
            (invocation.definition.name, invocation.options.session.as_deref()),
            ("snapshot", Some("find"))
        );
    }

    #[test]
    fn mistakes_name_the_nearest_thing() {
        let hint = |line| parse(line).err().unwrap().details.next_action.unwrap();
        assert_eq!(hint("clik #a"), "did you mean click?");
        assert_eq!(hint("click #a --forse"), "did you mean --force?");
        assert_eq!(hint("wait #a --until hiden"), "did you mean hidden?");
    }

    proptest! {
        #[test]
        fn any_text_survives_the_trip_through_named_arguments(text in "(-|--|--json|=| |\\PC){0,5}") {
            for (command, name) in [("fill", "text"), ("launch", "args")] {
                let arguments = [(if command == "fill" { "target" } else { "path" }, vec!["a".to_owned()]), (name, vec![text.clone()])];
                let line = CommandLine { command: command.into(), arguments: arguments.map(|(name, values)| (name.to_owned(), values)).into() };
                prop_assert_eq!(Invocation::from_line(&line).unwrap().line(), line);
            }
        }
    }
}
