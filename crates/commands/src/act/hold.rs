use xamine_base::Result;
use xamine_protocol::{Modifiers, Point};
use xamine_tree::{Action, Selector};

use super::{
    aim::Needs,
    click::Button,
    driver::{ActionOptions, drive},
    gesture::{Motion, Stroke},
    report::ActionReport,
    strategy::{Strategy, lacking},
};
use crate::{
    Context, Group,
    command::Command,
    parameters::{Between, point},
};

/// Press an element, keep the pointer down, and let go
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Hold {
    /// A ref or selector
    target: Selector,
    /// A point, from the target's top left corner
    #[arg(long, value_name = "X,Y", value_parser = point)]
    at: Option<Point>,
    /// Milliseconds
    #[arg(long, default_value_t = 800, between = 50u32..=5000)]
    duration: u32,
    /// The mouse button
    #[arg(long, default_value = "left")]
    button: Button,
    #[command(flatten)]
    options: ActionOptions,
}

impl Command for Hold {
    const NAME: &'static str = "hold";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        if self.options.strategy == Some(Strategy::Native) {
            return Err(lacking("native input cannot leave a button down"));
        }
        let stroke = Stroke {
            button: self.button.into(),
            modifiers: Modifiers::default(),
            duration_ms: self.duration,
            motion: Motion::Linear,
        };
        drive(cx, &self.options, |driver| {
            driver.report.action = "held".to_owned();
            let needs = Needs { offset: self.at, ..Needs::to(Action::Click) };
            driver.report.gesture =
                Some(stroke.perform(driver, &self.target, needs, |start| start)?);
            Ok(())
        })
    }
}
