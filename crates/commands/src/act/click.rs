use std::ops::RangeInclusive;

use xamine_driver::action::{ActionReport, HeldKeys, Needs};
use xamine_protocol::{ClickStep, Point, PointerButton, State, Step};
use xamine_tree::Action;

use super::{ActionOptions, drive, toggle::confirm_switch};
use crate::{parameters::point, prelude::*};

pub const COUNT: RangeInclusive<u32> = 1..=3;

/// Click an element, or a point.
///
/// Like every action, it waits until the target is unique, visible, still, enabled and not covered, and
/// scrolls it into view. It then waits for the UI to settle, and reports what changed.
#[derive(Debug, Clone, clap::Args)]
pub struct Click {
    /// A ref or selector; the front window without it
    #[arg(required_unless_present = "at")]
    pub target: Option<Selector>,
    /// A point, from the target's top left corner
    #[arg(long, value_name = "X,Y", value_parser = point)]
    pub at: Option<Point>,
    /// The mouse button
    #[arg(long, default_value = "left", value_parser = choice::<PointerButton>())]
    pub button: PointerButton,
    /// 2 for a double click
    #[arg(long, default_value_t = 1, between = COUNT)]
    pub count: u32,
    /// Keys to hold, such as Ctrl+Shift
    #[arg(long, value_name = "KEYS")]
    pub modifiers: Option<HeldKeys>,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Click {
    pub fn new(target: impl Into<Option<Selector>>) -> Self {
        Self {
            target: target.into(),
            at: None,
            button: PointerButton::Left,
            count: 1,
            modifiers: None,
            options: ActionOptions::default(),
        }
    }
}

impl Command for Click {
    const NAME: &str = "click";
    const GROUP: Group = Group::Act;
    const MOVES_POINTER: bool = true;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        let verb = match (self.button, self.count) {
            (PointerButton::Left, 2) => "double-clicked",
            (PointerButton::Left, _) => "clicked",
            (PointerButton::Right, _) => "right-clicked",
            (PointerButton::Middle, _) => "middle-clicked",
        };
        drive(cx, &self, &self.options, verb, |driver| {
            let target = driver.target_or_window(self.target.as_ref())?;
            let needs = Needs { offset: self.at, ..Needs::to(Action::Click) };
            let aimed = driver.perform(&target, needs, |aimed| {
                let point = if self.at.is_some() { aimed.point()? } else { aimed.own_point()? };
                Ok(vec![Step::Click(ClickStep {
                    point,
                    button: self.button,
                    count: self.count,
                    modifiers: self.modifiers.unwrap_or_default().0,
                })])
            })?;
            let is_plain = self.button == PointerButton::Left
                && self.count == 1
                && self.at.is_none()
                && self.modifiers.is_none();
            if is_plain && aimed.found.element().is(State::Checkable) {
                confirm_switch(driver, &aimed.found)?;
            }
            Ok(())
        })
    }

    fn arguments(&self) -> Arguments {
        self.options
            .arguments()
            .target(&self.target)
            .at(self.at)
            .setting("button", [self.button])
            .setting("count", [self.count])
            .setting("modifiers", self.modifiers)
    }
}
