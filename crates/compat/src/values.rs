//! Parsers for the values of arguments.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use clap::{
    Arg,
    builder::{PossibleValuesParser, TypedValueParser},
};

pub trait Number: FromStr + PartialOrd + Display + Clone + Send + Sync + 'static {}
impl Number for u32 {}
impl Number for f64 {}

pub trait ArgValues {
    /// Makes a flag that may be followed by `true` or `false`.
    fn switch(self) -> Self;

    /// Refuses a number that is out of range. Unlike `between`, it leaves the help and the schema as they are.
    fn within<T: Number>(self, range: RangeInclusive<T>) -> Self;
}

impl ArgValues for Arg {
    fn switch(self) -> Self {
        self.num_args(0..=1).default_missing_value("true").ignore_case(true)
    }

    fn within<T: Number>(self, range: RangeInclusive<T>) -> Self {
        self.value_parser(move |text: &str| number(text, &range))
    }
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

pub fn number<T: Number>(text: &str, range: &RangeInclusive<T>) -> Result<T, String> {
    match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!("expected a number from {} to {}", range.start(), range.end())),
    }
}
