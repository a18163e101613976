//! Commands that drive the app, and say what came of it.

pub mod batch;
pub mod click;
pub mod custom;
pub mod drag;
pub mod expand;
pub mod fill;
pub mod focus;
pub mod hold;
pub mod hover;
pub mod invoke;
pub mod options;
pub mod picker;
pub mod pointer;
pub mod press;
pub mod resize;
pub mod scroll;
pub mod select;
pub mod toggle;
pub mod type_text;
pub mod wait;

use xamine_base::{Dispatched, Error, Result};
use xamine_driver::action::{
    arguments::Argument,
    driver::{ActionResult, Driver},
    journal::PendingEntry,
    report::ActionReport,
};

use self::options::ActionOptions;
use crate::{Command, Context, Definition, Report, parameters::Parameter};

/// Runs `action` while it holds the session's input lock, and journals `command`.
fn drive<C: Command>(
    cx: &Context,
    command: &C,
    options: &ActionOptions,
    action: impl FnOnce(&mut Driver) -> ActionResult,
) -> Result<ActionReport> {
    let begun = cx
        .app()
        .and_then(|app| Driver::begin(app, options.for_driver(), journal_entry(cx, command)));
    let mut driver = begun.map_err(|mut error| {
        error.details.dispatched = Some(Dispatched::No);
        error
    })?;
    let acted = action(&mut driver);
    driver.finish(acted)
}

/// Leaves out the arguments that have their default values, which keeps a recording short.
fn journal_entry<C: Command>(cx: &Context, command: &C) -> PendingEntry {
    let parameters = Parameter::all_of(&Definition::of::<C>().own_syntax());
    let is_default = |argument: &Argument| {
        let parameter = parameters.iter().find(|parameter| parameter.name == argument.name);
        let default = parameter.and_then(|parameter| parameter.default.clone());
        default.is_some_and(|default| argument.value.texts() == [default])
    };
    let mut arguments = command.arguments().setting("timeout", cx.own_timeout);
    arguments.0.retain(|argument| !is_default(argument));
    PendingEntry::new(C::NAME, arguments, cx.options.window.clone(), cx.is_replay)
}

impl Report for ActionReport {
    fn lines(&self) -> Vec<String> {
        ActionReport::lines(self)
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
