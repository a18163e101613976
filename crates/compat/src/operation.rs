//! One tool or command of another product. Its argument type gives both the flags and the schema.

use clap::{ArgMatches, Args};
use rmcp::model::{JsonObject, Tool};
use xamine_commands::{
    Effect, Options,
    parameters::{self, Parameter},
    parse::usage_error,
};

use crate::{
    prelude::*,
    tool::{arguments, schema},
};

type Handler<O> = Box<dyn Fn(&ArgMatches, &Context) -> Result<O> + Send + Sync>;

pub struct Operation<O> {
    /// This is empty when the operation is only a command.
    pub tool: &'static str,
    /// This is empty when the operation is only a tool.
    pub command: &'static str,
    pub effect: Effect,
    about: &'static str,
    augment: fn(clap::Command) -> clap::Command,
    handler: Handler<O>,
}

#[derive(Args)]
pub struct NoArguments {}

pub fn operation<A: Args + 'static, O: 'static>(
    tool: &'static str,
    command: &'static str,
    effect: Effect,
    handler: fn(A, &Context) -> Result<O>,
    about: &'static str,
) -> Operation<O> {
    let handler: Handler<O> = Box::new(move |matches, cx| {
        handler(A::from_arg_matches(matches).map_err(Error::internal)?, cx)
    });
    Operation { tool, command, effect, about, augment: A::augment_args, handler }
}

impl<O> Operation<O> {
    pub fn syntax(&self) -> clap::Command {
        (self.augment)(clap::Command::new(self.command)).about(self.about).long_about(None)
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        Parameter::all_of(&self.syntax())
    }

    pub fn describe(&self) -> Result<Tool> {
        schema::tool(self.tool, self.about, self.parameters(), self.effect)
    }

    pub fn run(&self, matches: &ArgMatches, cx: &Context) -> Result<O> {
        // No page may be shortened to fit a budget of text, since no text is printed.
        let options = Options { json: true, budget: Some(u32::MAX), ..Default::default() };
        (self.handler)(matches, &cx.clone().with_options(options))
    }

    /// Runs the operation as a tool. The arguments go through the same parser as the command's.
    pub fn call(&self, given: JsonObject, cx: &Context) -> Result<O> {
        let parameters = self.parameters();
        let words = parameters::words(&parameters, &arguments::by_name(given, &parameters)?);
        let mut syntax = self.syntax().no_binary_name(true);
        let mut error = match syntax.try_get_matches_from_mut(words) {
            Ok(matches) => return self.run(&matches, cx),
            Err(mistake) => usage_error(self.tool, &mistake),
        };
        // The client wrote a tool's argument names, and knows no flags.
        for (flag, parameter) in syntax.get_arguments().zip(&parameters) {
            error.message =
                error.message.replace(&flag.to_string(), &schema::argument_name(parameter));
        }
        error.details.next_action.take_if(|hint| hint.starts_with("xamine help"));
        Err(error)
    }
}
