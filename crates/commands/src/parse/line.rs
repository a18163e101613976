//! Parses a line that no shell has read, so that its quotes still tell a value from an option.

use xamine_base::words::{self, Word};

use super::{Parsed, name_position};
use crate::{
    Definition, Registry,
    parameters::{Kind, Parameter, Place},
    prelude::*,
};

/// Parses one command line, with or without the program's name.
pub fn line(registry: Registry, line: &str) -> Result<Parsed> {
    written(registry, &split(line)?)
}

/// Splits a line, and leaves out the program's name.
pub fn split(line: &str) -> Result<Vec<Word>> {
    let mut all = words::split_as_written(line)?;
    if all.first().is_some_and(|first| first.text == "xamine") {
        all.remove(0);
    }
    Ok(all)
}

/// Parses a line's words. `-h` and `--help` are values wherever the command can take them as such.
pub fn written(registry: Registry, words: &[Word]) -> Result<Parsed> {
    let texts = words.iter().map(|word| word.text.clone()).collect_vec();
    let position = name_position(&texts);
    let Some(definition) = texts.get(position).and_then(|name| registry.get(name)) else {
        return super::words(registry, &texts);
    };
    let is_help = |word: &Word| !word.is_quoted && matches!(word.text.as_str(), "-h" | "--help");
    let help = || super::words(registry, &[definition.name.to_owned(), "--help".to_owned()]);
    if matches!(&words[position + 1..], [only] if is_help(only)) {
        return help();
    }
    super::words(registry, &with_values_protected(words, definition))
        .or_else(|error| if words.iter().any(is_help) { help() } else { Err(error) })
}

/// A value that starts with a dash is joined to its option with `=`, or else goes after `--`.
fn with_values_protected(words: &[Word], definition: &Definition) -> Vec<String> {
    let parameters = Parameter::all_of(&definition.syntax());
    let takes_value = |option: &str| {
        let place = option.strip_prefix("--").map(|long| Place::Option(long.to_owned()));
        parameters.iter().any(|parameter| {
            Some(&parameter.place) == place.as_ref() && parameter.kind != Kind::Flag
        })
    };
    let has_trailing = parameters.iter().any(|parameter| parameter.place == Place::Trailing);
    let is_option = |word: &Word| word.is_option && word.text != "--help";
    let (mut before_separator, mut after_separator) = (Vec::new(), Vec::new());
    let mut rest = words.iter().peekable();
    while let Some(word) = rest.next() {
        let text = word.text.clone();
        if is_option(word) && text == "--" {
            after_separator.extend(rest.by_ref().map(|word| word.text.clone()));
        } else if is_option(word) {
            match rest.next_if(|next| takes_value(&text) && !is_option(next)) {
                Some(value) => before_separator.push(format!("{text}={}", value.text)),
                None => before_separator.push(text),
            }
        } else if has_trailing && text.starts_with('-') {
            // What follows `--` is for the app, so this can only be a path.
            before_separator.push(format!("./{text}"));
        } else if text.starts_with('-') || !after_separator.is_empty() {
            after_separator.push(text);
        } else {
            before_separator.push(text);
        }
    }
    if !after_separator.is_empty() {
        before_separator.push("--".to_owned());
    }
    [before_separator, after_separator].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{COMMANDS, act::Fill};

    const REGISTRY: Registry = Registry(&[COMMANDS]);

    fn filled(text: &str) -> (String, bool) {
        let invocation = line(REGISTRY, text).unwrap().into_invocation().unwrap();
        let fill = invocation.downcast::<Fill>().unwrap();
        (fill.text.clone(), fill.options.force)
    }

    #[test]
    fn a_help_option_in_a_value_s_place_is_the_value() {
        assert_eq!(filled("fill #a -h"), ("-h".to_owned(), false));
        assert_eq!(filled("fill #a --help --force"), ("--help".to_owned(), true));
        for asking in ["fill -h", "xamine launch --help", "click #a --help"] {
            assert!(matches!(line(REGISTRY, asking), Ok(Parsed::Help(_))), "{asking}");
        }
    }

    proptest! {
        #[test]
        fn a_quoted_word_is_a_value(text in "(--|-|h|help|force|json|=| |é){0,4}", is_forced: bool) {
            let option = if is_forced { "--force" } else { "" };
            let written = format!("--timeout 1 fill #a '{text}' {option} --window '{text}'");
            prop_assert_eq!(filled(&written), (text, is_forced));
        }
    }
}
