//! Finds the secrets among an app's arguments and variables, so that they are neither kept nor shown.

use std::cmp::Reverse;

use xamine_base::prelude::*;
use xamine_protocol::{REDACTED, is_secret_argument};

use crate::{LaunchSpec, launch::Additions};

/// A shorter value, such as the `1` of `--auth 1`, occurs in any text by chance.
const SHORTEST_HIDDEN: usize = 4;

/// An argument that is a secret, or ends in one.
#[derive(Debug, PartialEq)]
pub struct SecretArgument<'a> {
    /// The option or key that marks it.
    pub name: &'a str,
    /// The part before the value, such as `--api-key=`.
    pub prefix: &'a str,
    pub value: &'a str,
    /// The prefix belongs to the value, as the first key of a connection string does.
    pub is_whole: bool,
}

/// Gives the same answer after the value has been replaced with [`REDACTED`].
pub fn secret_argument(arguments: &[String], index: usize) -> Option<SecretArgument<'_>> {
    let argument = arguments[index].as_str();
    let option = arguments[..index].last().filter(|option| takes_as_value(option, argument));
    if let Some(name) = option.filter(|option| is_secret_argument(option)) {
        return Some(SecretArgument { name, prefix: "", value: argument, is_whole: false });
    }
    let cut_at = |end: usize| {
        let (prefix, value) = argument.split_at(end + 1);
        SecretArgument { name: &argument[..end], prefix, value, is_whole: false }
    };
    let colon = argument.find(':').filter(|end| is_option(&argument[..*end]));
    let mut pairs = colon.into_iter().chain(argument.find('=')).map(cut_at);
    if let Some(named) = pairs.clone().find(|pair| is_secret_argument(pair.name)) {
        return Some(named);
    }
    let pair = pairs.find(|pair| holds_secret(pair.value))?;
    Some(SecretArgument { name: option.map_or(pair.name, String::as_str), is_whole: true, ..pair })
}

pub(crate) fn masked_arguments(arguments: &[String]) -> Vec<String> {
    let masked = |(index, argument): (usize, &String)| {
        let secret = secret_argument(arguments, index);
        secret.map_or(argument.clone(), |secret| format!("{}{REDACTED}", secret.prefix))
    };
    arguments.iter().enumerate().map(masked).collect()
}

pub fn is_secret_variable(name: &str, value: &str) -> bool {
    is_secret_argument(name) || holds_secret(value)
}

/// A value such as a connection string names a secret inside itself.
fn holds_secret(value: &str) -> bool {
    value == REDACTED || is_secret_argument(value)
}

/// Whether a word is `-name`, `--name` or `/name`, and neither a path nor a pair.
fn is_option(word: &str) -> bool {
    word.strip_prefix(['-', '/']).is_some_and(|name| !name.contains(['/', '=', ':']))
}

fn takes_as_value(option: &str, next: &str) -> bool {
    let dashes = if option.starts_with("--") { "--" } else { "-" };
    is_option(option) && !next.starts_with(dashes)
}

/// The values to keep out of logs and errors.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SecretValues(Vec<String>);

impl SecretValues {
    pub fn in_arguments(arguments: &[String]) -> Self {
        Self::new(arguments, [])
    }

    pub(crate) fn of(spec: &LaunchSpec) -> Self {
        let pairs =
            spec.environment.iter().chain(&spec.additions.environment).chain(&spec.properties);
        let secrets = pairs.filter(|(name, value)| is_secret_variable(name, value));
        Self::new(spec.all_arguments(), secrets.map(|(_, value)| value.as_str()))
    }

    fn new<'a>(arguments: &'a [String], others: impl IntoIterator<Item = &'a str>) -> Self {
        let found = (0..arguments.len()).filter_map(|index| secret_argument(arguments, index));
        let values = found.map(|secret| secret.value).chain(others);
        // Output is logged a line at a time.
        let parts = values.flat_map(|value| value.lines().chain(inner_secrets(value)));
        let kept = parts.filter(|part| part.len() >= SHORTEST_HIDDEN && !REDACTED.contains(part));
        // One secret may hold another, so the longest goes first.
        Self(kept.sorted_by_key(|part| Reverse(part.len())).map(str::to_owned).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, REDACTED))
    }
}

fn inner_secrets(value: &str) -> impl Iterator<Item = &str> {
    let pairs = value.split([';', '&']).filter_map(|pair| pair.split_once('='));
    pairs.filter(|(name, _)| is_secret_argument(name)).map(|(_, value)| value)
}

impl LaunchSpec {
    /// Keeps the names of the secrets, which `record` needs. Any other variable may be a secret too, and goes.
    pub(crate) fn forget_secrets(&mut self) {
        self.arguments = masked_arguments(&self.arguments);
        self.additions = Additions {
            profile: self.additions.profile.take(),
            folder: self.additions.folder.take(),
            ..Default::default()
        };
        let secret_properties =
            self.properties.iter_mut().filter(|(name, value)| is_secret_variable(name, value));
        secret_properties.for_each(|(_, value)| *value = REDACTED.to_owned());
        self.environment.retain(|name, value| is_secret_variable(name, value));
        self.environment.values_mut().for_each(|value| *value = REDACTED.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select};

    use super::*;

    fn spec_of(line: &str) -> LaunchSpec {
        LaunchSpec { arguments: line.split(' ').map(str::to_owned).collect(), ..Default::default() }
    }

    #[test]
    fn other_arguments_stay() {
        let line = "/home/keys/app form --no-auth --theme dark /size:3 mode=fast C:\\keys";
        let mut spec = spec_of(line);
        spec.forget_secrets();
        assert_eq!(spec, spec_of(line));
    }

    proptest! {
        #[test]
        fn a_secret_is_forgotten_and_its_name_is_kept(
            start in select(vec!["--api-key ", "--api-key -", "--api-key=", "/password:", "/pwd ", "KEY=", "-p:Token=", "--db Host=a;Password=", "Host=a;Pwd="]),
            value in "Z[0-9é:/]{3,8}",
        ) {
            let mut spec = spec_of(&format!("form {start}{value} --last"));
            let names = |spec: &LaunchSpec| {
                let found = (0..spec.arguments.len()).map(|index| secret_argument(&spec.arguments, index));
                found.map(|secret| secret.map(|secret| (secret.name.to_owned(), secret.is_whole))).collect_vec()
            };
            let (before, shown) = (names(&spec), SecretValues::of(&spec).hide(&spec.arguments.join(" ")));
            spec.forget_secrets();
            prop_assert!(!shown.contains('Z') && !spec.arguments.concat().contains('Z'), "{}", shown);
            prop_assert_eq!(names(&spec), before);
        }
    }
}
