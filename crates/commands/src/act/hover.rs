use xamine_driver::{
    Attempt, Found,
    action::{ActionReport, Driver, Needs},
};
use xamine_protocol::{HoverStep, Point, Role, State, Step};
use xamine_tree::Action;

use super::{ActionOptions, drive};
use crate::{parameters::point, prelude::*};

const TOOLTIP_WITHIN: Duration = Duration::from_secs(10);

/// Move the pointer over an element, and wait for its tooltip
#[derive(Debug, Clone, clap::Args)]
pub struct Hover {
    /// A ref or selector; the front window without it
    #[arg(required_unless_present = "at")]
    pub target: Option<Selector>,
    /// A point, from the target's top left corner
    #[arg(long, value_name = "X,Y", value_parser = point)]
    pub at: Option<Point>,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Command for Hover {
    const NAME: &str = "hover";
    const GROUP: Group = Group::Act;
    const MOVES_POINTER: bool = true;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self, &self.options, "hovered over", |driver| {
            let target = driver.target_or_window(self.target.as_ref())?;
            let needs = Needs { enabled: false, offset: self.at, ..Needs::to(Action::Hover) };
            let aimed = driver.perform(&target, needs, |aimed| {
                Ok(vec![Step::Hover(HoverStep { point: aimed.point()?, is_approach: false })])
            })?;
            Ok(wait_for_tooltip(driver, &aimed.found)?)
        })
    }

    fn arguments(&self) -> Arguments {
        self.options.arguments().target(&self.target).at(self.at)
    }
}

fn wait_for_tooltip(driver: &mut Driver, target: &Found) -> Result<()> {
    let Some(owner) = target.element().lineage().find(|above| above.is(State::HasToolTip)) else {
        return Ok(());
    };
    driver.app.set_deadline(driver.app.options.timeout.min(TOOLTIP_WITHIN));
    let opened = driver.app.retry(|app| {
        let now = app.element(owner.id())?;
        let is_open = now
            .element()
            .subtree()
            .any(|inner| inner.role() == Role::ToolTip && inner.is_visible());
        Ok(if is_open {
            Attempt::Done(())
        } else {
            Attempt::NotYet(error!(WaitTimedOut, "its tooltip did not open"))
        })
    });
    match opened {
        Err(error) if matches!(error.code, ErrorCode::WaitTimedOut | ErrorCode::StaleRef) => {
            driver.report.notes.push(error.message)
        }
        other => other?,
    }
    Ok(())
}
