//! Parses what a user wrote into a command. This happens once, where the text enters the program.

mod line;

use clap::{
    FromArgMatches,
    error::{ContextKind, ErrorKind},
};
use xamine_base::text::quote;
use xamine_session::{NamedCommand, launch_secrets::SecretValues};

use crate::{
    Invocation, Options, Registry, help,
    parameters::{self, Parameter},
    prelude::*,
};

pub use line::{line, split, written};

pub enum Parsed {
    Run(Invocation),
    Help(String),
}

impl Parsed {
    pub fn into_invocation(self) -> Result<Invocation> {
        match self {
            Self::Run(invocation) => Ok(invocation),
            Self::Help(_) => Err(Error::invalid_argument("help cannot be asked for here")
                .hint("xamine help COMMAND")),
        }
    }
}

/// `words` does not include the program's name.
pub fn words(registry: Registry, words: &[String]) -> Result<Parsed> {
    let position = name_position(words);
    let name = match words.get(position).map(String::as_str) {
        None | Some("-h" | "--help") => return Ok(Parsed::Help(help::overview(registry))),
        Some("-V" | "--version") => {
            return Ok(Parsed::Help(format!("xamine {}\n", env!("CARGO_PKG_VERSION"))));
        }
        Some("help") => {
            return help::on(registry, words.get(position + 1).map(String::as_str))
                .map(Parsed::Help);
        }
        Some(name) => name,
    };
    let definition = registry.find(name)?;
    let arguments = words[..position].iter().chain(&words[position + 1..]);
    match definition.syntax().try_get_matches_from(arguments) {
        Ok(matches) => Ok(Parsed::Run(Invocation {
            definition,
            options: Options::from_arg_matches(&matches).map_err(Error::internal)?,
            command: (definition.from_matches)(&matches)?,
        })),
        Err(shown) if shown.kind() == ErrorKind::DisplayHelp => Ok(Parsed::Help(shown.to_string())),
        Err(mistake) => {
            let mut error = usage_error(name, &mistake);
            if has_stray_word(words, &mistake) {
                error =
                    error.hint("quote a selector or a text that has spaces, as in 'text=Save all'");
            }
            // The message quotes the wrong word, which may be meant for the app.
            error.message = SecretValues::in_arguments(words).hide(&error.message);
            Err(error)
        }
    }
}

/// Whether the mistake is one word too many, in a line that has a text selector.
fn has_stray_word(words: &[String], mistake: &clap::Error) -> bool {
    let is_text = |word: &String| {
        ["text=", "text*=", "text^=", "text$="].iter().any(|start| word.contains(start))
    };
    let word = mistake.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    mistake.kind() == ErrorKind::UnknownArgument
        && !word.starts_with("--")
        && words.iter().any(is_text)
}

/// Parses arguments that came by name: from an MCP client, or from a journal on disk.
pub fn named(registry: Registry, line: &NamedCommand) -> Result<Invocation> {
    let parameters = Parameter::all_of(&registry.find(&line.command)?.syntax());
    let is_known = |name: &String| parameters.iter().any(|parameter| parameter.name == *name);
    if let Some(unknown) = line.arguments.keys().find(|name| !is_known(name)) {
        return Err(error!(InvalidArgument, "{} has no argument {}", line.command, quote(unknown)));
    }
    let arguments = parameters::words(&parameters, &line.arguments);
    words(registry, &[vec![line.command.clone()], arguments].concat())?.into_invocation()
}

/// The options of every command may come before its name.
pub fn name_position(words: &[String]) -> usize {
    let mut position = 0;
    while let Some(option) = words
        .get(position)
        .filter(|word| word.starts_with("--") && !matches!(word.as_str(), "--help" | "--version"))
    {
        position += if option == "--json" || option.contains('=') { 1 } else { 2 };
    }
    position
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
    let message = first_paragraph.lines().map(str::trim).join(" ");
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{COMMANDS, act::fill::Fill, sessions::launch::Launch};

    const REGISTRY: Registry = Registry(&[COMMANDS]);

    fn parse(line: &str) -> Result<Invocation> {
        super::line(REGISTRY, line)?.into_invocation()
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
        for line in
            ["click text=Save all", "click text=\"Save\" all --force", "fill text*=First name Ada"]
        {
            assert!(hint(line).contains("as in 'text=Save all'"), "{line}");
        }
        assert_eq!(hint("click #a b"), "xamine help click");
    }

    proptest! {
        #[test]
        fn any_text_survives_the_trip_through_named_arguments(text in "(-|--|--json|=| |\\PC){0,5}") {
            for (command, name) in [("fill", "text"), ("launch", "args")] {
                let arguments = [(if command == "fill" { "target" } else { "path" }, vec!["a".to_owned()]), (name, vec![text.clone()])];
                let line = NamedCommand { command: command.into(), arguments: arguments.map(|(name, values)| (name.to_owned(), values)).into() };
                let parsed = named(REGISTRY, &line).unwrap();
                let filled = parsed.downcast::<Fill>().map(|fill| &fill.text);
                prop_assert_eq!(filled.or_else(|| parsed.downcast::<Launch>()?.args.first()), Some(&text));
            }
        }
    }
}
