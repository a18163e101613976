//! Commands that drive the app, and say what came of it.

pub mod batch;
pub mod click;
pub mod clipboard;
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
pub mod window;

use xamine_base::words;
use xamine_driver::action::TARGET;
use xamine_driver::action::{
    ActionReport, ActionResult, Aimed, Driver, DriverOptions, Needs, PendingEntry,
};

use crate::{Definition, parameters::Parameter, prelude::*};

pub use self::{
    batch::Act,
    click::Click,
    drag::{Drag, Swipe, Way},
    expand::{Collapse, Expand},
    fill::Fill,
    focus::Focus,
    hold::Hold,
    hover::Hover,
    invoke::Invoke,
    options::ActionOptions,
    picker::Picker,
    pointer::Pointer,
    press::Press,
    scroll::Scroll,
    select::Select,
    toggle::Toggle,
    type_text::Type,
};

/// Runs `action` while it holds the session's input lock, and journals `command`. The report starts with `verb`.
fn drive(
    cx: &Context,
    command: &impl Command,
    options: &ActionOptions,
    verb: &str,
    action: impl FnOnce(&mut Driver) -> ActionResult,
) -> Result<ActionReport> {
    let ActionOptions { force, wait_for, strategy } = options.clone();
    let options = DriverOptions { force, wait_for, strategy };
    let begun = cx.app().and_then(|app| Driver::begin(app, options, journal_entry(cx, command)));
    let mut driver = begun.map_err(|error| error.dispatched(Dispatched::No))?;
    driver.report.action = verb.to_owned();
    driver.report.line = plain_line(command);
    let acted = action(&mut driver);
    driver.conceal_pasted(clipboard::Clipboard::NAME);
    driver.finish(acted)
}

/// Returns the command's line, if it has no argument but its target.
fn plain_line<C: Command>(command: &C) -> Option<String> {
    let arguments = without_defaults(&Definition::of::<C>(), command.arguments());
    let target = arguments.selector(TARGET).filter(|_| arguments.0.len() == 1)?.to_string();
    let is_one_word = !target.contains([' ', '"', '\'']);
    Some(format!("{} {}", C::NAME, if is_one_word { target } else { words::quoted_word(&target) }))
}

/// Waits until the target is ready for an action, and sends no input.
fn wait_until_ready(driver: &mut Driver, target: &Selector, needs: Needs) -> ActionResult<Aimed> {
    driver.perform(target, needs, |_| Ok(Vec::new()))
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
    fn schema(generator: &mut schemars::SchemaGenerator) -> Option<schemars::Schema> {
        Some(generator.subschema_for::<Self>())
    }

    fn lines(&self) -> Vec<String> {
        ActionReport::lines(self)
    }

    fn failure(&self) -> Option<Error> {
        self.failure.clone()
    }
}
