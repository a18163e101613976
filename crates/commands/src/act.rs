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
    arguments::Arguments,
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

fn journal_entry<C: Command>(cx: &Context, command: &C) -> PendingEntry {
    let arguments = without_defaults(&Definition::of::<C>(), command.arguments());
    let arguments = arguments.setting("timeout", cx.own_timeout);
    PendingEntry::new(C::NAME, arguments, cx.options.window.clone(), cx.is_replay)
}

/// Leaves out the arguments that have their default values, which keeps a recording short.
pub(crate) fn without_defaults(definition: &Definition, mut arguments: Arguments) -> Arguments {
    for Parameter { name, default, .. } in Parameter::all_of(&definition.own_syntax()) {
        if let Some(default) = default {
            arguments
                .0
                .retain(|given| given.name != name || given.value.texts() != [default.as_str()]);
        }
    }
    arguments
}

impl Report for ActionReport {
    fn lines(&self) -> Vec<String> {
        ActionReport::lines(self)
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
