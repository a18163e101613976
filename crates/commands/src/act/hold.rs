use xamine_driver::action::{ActionReport, Motion, Needs, Strategy, Stroke, lacking};
use xamine_protocol::{Modifiers, Point, PointerButton};
use xamine_tree::Action;

use super::{ActionOptions, drag::DURATION_MS, drive};
use crate::{parameters::point, prelude::*};

/// Press an element, keep the pointer down, and let go
#[derive(Debug, Clone, clap::Args)]
pub struct Hold {
    /// A ref or selector
    pub target: Selector,
    /// A point, from the target's top left corner
    #[arg(long, value_name = "X,Y", value_parser = point)]
    pub at: Option<Point>,
    /// Milliseconds
    #[arg(long, default_value_t = 800, between = DURATION_MS)]
    pub duration: u32,
    /// The mouse button
    #[arg(long, default_value = "left", value_parser = choice::<PointerButton>())]
    pub button: PointerButton,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Hold {
    pub fn new(target: Selector) -> Self {
        Self {
            target,
            at: None,
            duration: 800,
            button: PointerButton::Left,
            options: ActionOptions::default(),
        }
    }
}

impl Command for Hold {
    const NAME: &str = "hold";
    const GROUP: Group = Group::Act;
    const IS_GESTURE: bool = true;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        if self.options.strategy == Some(Strategy::Native) {
            return Err(lacking("native input cannot leave a button down"));
        }
        let stroke = Stroke {
            button: self.button,
            modifiers: Modifiers::default(),
            duration_ms: self.duration,
            motion: Motion::Linear,
        };
        drive(cx, &self, &self.options, "held", |driver| {
            let needs = Needs { offset: self.at, ..Needs::to(Action::Click) };
            driver.report.gesture =
                Some(stroke.perform(driver, &self.target, needs, |start| start)?);
            Ok(())
        })
    }

    fn arguments(&self) -> Arguments {
        self.options
            .arguments()
            .target(&self.target)
            .at(self.at)
            .setting("duration", [self.duration])
            .setting("button", [self.button])
    }
}
