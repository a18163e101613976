use std::ops::RangeInclusive;

use xamine_driver::action::{ActionReport, Needs};
use xamine_protocol::{ResizeStep, Size, Step};
use xamine_tree::Action;

use super::{ActionOptions, drive};
use crate::{parameters::pair, prelude::*};

const SIDE: RangeInclusive<f64> = 1.0..=10_000.0;

/// Set the client size of the front window, or of --window
#[derive(Debug, Clone, clap::Args)]
pub struct Resize {
    /// Such as 1024x768
    #[arg(value_parser = size)]
    pub size: Size,
    #[command(flatten)]
    pub options: ActionOptions,
}

fn size(text: &str) -> Result<Size, &'static str> {
    pair(text, &['x', 'X', ','])
        .filter(|(width, height)| SIDE.contains(width) && SIDE.contains(height))
        .map(|(width, height)| Size { width, height })
        .ok_or("expected WIDTHxHEIGHT, each from 1 to 10000")
}

impl Command for Resize {
    const NAME: &str = "resize";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        let is_wanted = |size: Size| {
            (size.width - self.size.width).abs() <= 1.0
                && (size.height - self.size.height).abs() <= 1.0
        };
        drive(cx, &self, &self.options, "resized", |driver| {
            let target = driver.target_or_window(None)?;
            let window = driver
                .perform(&target, Needs::to(Action::Resize).anywhere(), |_| {
                    Ok(vec![Step::Resize(ResizeStep { size: self.size })])
                })?
                .found;
            let resized = driver.confirm(window.id(), &self.size.to_string(), |window| {
                window.extras().size.is_some_and(is_wanted)
            });
            let hint = format!(
                "its limits or the screen's may be in the way: xamine inspect {} --category layout",
                window.id()
            );
            resized.map_err(|stop| stop.hint(hint))
        })
    }

    fn arguments(&self) -> Arguments {
        self.options
            .arguments()
            .setting("size", [format!("{}x{}", self.size.width, self.size.height)])
    }
}
