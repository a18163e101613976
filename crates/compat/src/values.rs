//! Parsers for the values of arguments.

use std::ops::RangeInclusive;

use clap::Arg;
use xamine_commands::parameters::{Number, number};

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
