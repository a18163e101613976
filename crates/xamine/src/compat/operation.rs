//! One of another product's tools or commands. Its argument type gives both the flags and the schema.

use clap::ArgMatches;
use rmcp::model::{JsonObject, Tool};
use xamine_base::Result;
use xamine_commands::{
    Effect,
    parameters::{self, Parameter},
    parse::usage_error,
};

use super::native::Native;
use xamine_compat::tool::{arguments, schema};

pub struct Operation<O> {
    /// Empty when it is only a command.
    pub tool: &'static str,
    /// Empty when it is only a tool.
    pub command: &'static str,
    pub effect: Effect,
    pub about: &'static str,
    pub augment: fn(clap::Command) -> clap::Command,
    pub run: fn(&ArgMatches, &Native) -> Result<O>,
}

/// Each row is `tool, command, effect, Arguments::handler, summary;`.
macro_rules! operations {
    ($($tool:literal, $command:literal, $effect:ident, $arguments:ident::$run:ident, $about:literal;)*) => {
        &[$($crate::compat::operation::Operation {
            tool: $tool,
            command: $command,
            effect: xamine_commands::Effect::$effect,
            about: $about,
            augment: <$arguments as clap::Args>::augment_args,
            run: |matches, native| {
                <$arguments as clap::FromArgMatches>::from_arg_matches(matches)
                    .map_err(xamine_base::Error::internal)?
                    .$run(native)
            },
        },)*]
    };
}
pub(super) use operations;

impl<O> Operation<O> {
    pub fn syntax(&self) -> clap::Command {
        (self.augment)(clap::Command::new(self.command)).about(self.about).long_about(None)
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        Parameter::all_of(&self.syntax())
    }

    pub fn describe(&self) -> Result<Tool> {
        schema::tool(self.tool, self.about.to_owned(), self.parameters(), self.effect)
    }

    pub fn call(&self, given: JsonObject, native: &Native) -> Result<O> {
        let parameters = self.parameters();
        let words = parameters::words(&parameters, &arguments::by_name(given, &parameters)?);
        let matches = self.syntax().no_binary_name(true).try_get_matches_from(words);
        let mistake = |mistake| {
            let mut error = usage_error(self.tool, &mistake);
            error.details.next_action.take_if(|hint| hint.starts_with("xamine help"));
            error
        };
        (self.run)(&matches.map_err(mistake)?, native)
    }
}

/// A value that must be one of these words, in any letter case.
pub trait OneOf {
    fn one_of(self, words: &'static [&'static str]) -> Self;
}

impl OneOf for clap::Arg {
    fn one_of(self, words: &'static [&'static str]) -> Self {
        use clap::builder::{PossibleValuesParser, TypedValueParser};
        let parser = PossibleValuesParser::new(words).map(|word| word.to_lowercase());
        self.value_parser(parser).ignore_case(true)
    }
}

/// A switch that may be followed by `true` or `false`.
pub trait Switch {
    fn switch(self, when_bare: &'static str) -> Self;
}

impl Switch for clap::Arg {
    fn switch(self, when_bare: &'static str) -> Self {
        self.num_args(0..=1).default_missing_value(when_bare).ignore_case(true)
    }
}
