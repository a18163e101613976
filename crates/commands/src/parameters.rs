//! A command's arguments in neutral terms, for schemas and the reference.

use std::{any::TypeId, fmt::Display, ops::RangeInclusive, str::FromStr};

use clap::{
    Arg, ArgAction,
    builder::{PossibleValuesParser, TypedValueParser},
};
use indexmap::IndexMap;
use strum::VariantArray;
use xamine_protocol::{Point, Rect};

#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    pub place: Place,
    pub kind: Kind,
    pub value_name: String,
    pub help: String,
    pub default: Option<String>,
    pub is_required: bool,
    pub is_repeated: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    Positional,
    /// The argument comes after `--`.
    Trailing,
    Option(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Flag,
    /// The option takes `true` or `false`.
    Boolean,
    Text,
    /// An object's JSON.
    Json,
    Choice(Vec<String>),
    Integer(Option<RangeInclusive<f64>>),
    Number(Option<RangeInclusive<f64>>),
}

impl Parameter {
    pub fn all_of(syntax: &clap::Command) -> Vec<Self> {
        syntax.get_arguments().map(Self::of).collect()
    }

    fn of(argument: &Arg) -> Self {
        let value_name = argument
            .get_value_names()
            .and_then(<[_]>::first)
            .map(ToString::to_string)
            .unwrap_or_default();
        // `between` writes the range as the value name.
        let range = || {
            let (min, max) = value_name.split_once("..")?;
            Some(min.parse().ok()?..=max.parse().ok()?)
        };
        let choices = argument.get_possible_values();
        let choices: Vec<_> = choices.iter().map(|choice| choice.get_name().to_owned()).collect();
        let parsed_type = argument.get_value_parser().type_id();
        let kind = match argument.get_action() {
            ArgAction::SetTrue => Kind::Flag,
            _ if parsed_type == TypeId::of::<bool>() => Kind::Boolean,
            _ if value_name == "JSON" => Kind::Json,
            _ if !choices.is_empty() => Kind::Choice(choices),
            _ if parsed_type == TypeId::of::<u32>() => Kind::Integer(range()),
            _ if parsed_type == TypeId::of::<f64>() => Kind::Number(range()),
            _ => Kind::Text,
        };
        Self {
            name: argument.get_id().to_string(),
            place: match argument.get_long() {
                Some(long) => Place::Option(long.to_owned()),
                None if argument.is_last_set() => Place::Trailing,
                None => Place::Positional,
            },
            help: argument.get_help().map(ToString::to_string).unwrap_or_default(),
            default: argument
                .get_default_values()
                .first()
                .map(|value| value.to_string_lossy().into_owned()),
            is_required: argument.is_required_set(),
            is_repeated: matches!(argument.get_action(), ArgAction::Append),
            kind,
            value_name,
        }
    }
}

/// Returns the values that the `#[arg]` attributes give, so that no default is written twice.
pub(crate) fn defaults<A: clap::Args>() -> A {
    // Ignoring errors skips rules such as "a path or a command is required".
    let syntax = A::augment_args(clap::Command::new("xamine")).ignore_errors(true);
    A::from_arg_matches(&syntax.get_matches_from(["xamine"])).expect("every field has a default")
}

/// Spells named arguments as the words that clap parses.
pub fn words(parameters: &[Parameter], arguments: &IndexMap<String, Vec<String>>) -> Vec<String> {
    let (mut options, mut positional, mut trailing) = (Vec::new(), Vec::new(), Vec::new());
    for parameter in parameters {
        let Some(values) = arguments.get(&parameter.name) else { continue };
        match &parameter.place {
            Place::Option(long) if values.is_empty() => options.push(format!("--{long}")),
            Place::Option(long) => {
                options.extend(values.iter().map(|value| format!("--{long}={value}")))
            }
            Place::Positional => positional.extend(values.iter().cloned()),
            Place::Trailing => trailing.extend(values.iter().cloned()),
        }
    }
    // After `--`, no value can be taken for an option.
    let separator = vec!["--".to_owned()];
    if !parameters.iter().any(|parameter| parameter.place == Place::Trailing) {
        return [options, separator, positional].concat();
    }
    let paths = positional
        .into_iter()
        .map(|path| if path.starts_with('-') { format!("./{path}") } else { path });
    [options, paths.collect(), separator, trailing].concat()
}

pub trait Number: FromStr + PartialOrd + Display + Clone + Send + Sync + 'static {}
impl Number for u32 {}
impl Number for f64 {}

pub fn number<T: Number>(text: &str, range: &RangeInclusive<T>) -> Result<T, String> {
    match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!("expected a number from {} to {}", range.start(), range.end())),
    }
}

/// Gives a number its limits once: for the parser, the help and the schema.
pub trait Between<T> {
    fn between(self, range: RangeInclusive<T>) -> Self;
}

impl<T: Number> Between<T> for Arg {
    fn between(self, range: RangeInclusive<T>) -> Self {
        self.value_name(format!("{}..{}", range.start(), range.end()))
            .allow_negative_numbers(true)
            .value_parser(move |text: &str| number(text, &range))
    }
}

/// Parses one of the variants of an enum from a crate that does not know clap.
pub fn choice<T: VariantArray + Display + Copy + Send + Sync>() -> impl TypedValueParser<Value = T>
{
    one_of(T::VARIANTS)
}

/// Parses the name of one of these values. The argument says whether letter case counts.
pub fn one_of<T: Display + Copy + Send + Sync>(
    choices: &'static [T],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(T::to_string)).try_map(|word| {
        let is_named = |choice: &&T| choice.to_string().eq_ignore_ascii_case(&word);
        choices.iter().find(is_named).copied().ok_or("unknown choice")
    })
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty() && !text.contains('\0'));
    parts.map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}

/// Two finite numbers around one of the separators.
pub fn pair(text: &str, separators: &[char]) -> Option<(f64, f64)> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.abs() < 1e12);
    text.split_once(separators).and_then(|(first, second)| number(first).zip(number(second)))
}

pub fn point(text: &str) -> Result<Point, &'static str> {
    pair(text, &[',']).map(|(x, y)| Point { x, y }).ok_or("expected X,Y")
}

pub fn rect(text: &str) -> Result<Rect, &'static str> {
    let halves = text.match_indices(',').nth(1).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let numbers = halves.and_then(|(corner, size)| pair(corner, &[',']).zip(pair(size, &[','])));
    numbers
        .map(|((x, y), (width, height))| Rect { x, y, width, height })
        .filter(|area| !area.is_empty())
        .ok_or("expected X,Y,WIDTH,HEIGHT")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_point_reads_back(x in -1e6..1e6, y in -1e6..1e6, other in "NaN|inf|1e99|") {
            prop_assert_eq!(pair(&format!("{x}, {y}"), &[',']), Some((x, y)));
            prop_assert_eq!(pair(&format!("{x},{other}"), &[',']), None);
            prop_assert_eq!(rect(&format!("{x},{y}, 3,4")).map(|area| (area.x, area.y, area.height)), Ok((x, y, 4.0)));
            prop_assert!(rect(&format!("{x},{y},3,{other}")).is_err(), "{}", other);
        }
    }
}
