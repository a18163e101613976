use std::str::FromStr;

use xamine_base::{Error, ErrorCode, Result};
use xamine_driver::action::{aim::{Aimed, Needs, unsupported}, driver::Driver, report::{ActionReport, Scrolled}};
use xamine_protocol::{DetailsCall, ElementId, Operation, Point, RevealItemStep, ScrollState, ScrollToStep, Step, WheelStep};
use xamine_tree::{Action, Selector};

use crate::{Context, Group, Command, parameters::point};
use super::options::ActionOptions;





/// Scroll a list or viewer; with no option, scroll the target into view
#[derive(Debug, Clone, clap::Args)]
#[command(group = clap::ArgGroup::new("Motion").args(["by", "to", "row", "wheel"]))]
pub struct Scroll {
    /// A ref or selector
    pub target: Selector,
    /// A distance; positive is right and down
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub by: Option<Point>,
    /// top, bottom, left, right, or an offset X,Y
    #[arg(long, value_name = "PLACE")]
    pub to: Option<Place>,
    /// A row, from 0
    #[arg(long, value_name = "N")]
    pub row: Option<u32>,
    /// Turn the mouse wheel by notches; positive is right and down
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub wheel: Option<Point>,
    #[command(flatten)]
    pub options: ActionOptions,
}

/// An axis that is `None` stays where it is.
#[derive(Debug, Clone, Copy)]
struct Place(Option<f64>, Option<f64>);

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match text {
            "top" => Self(None, Some(0.0)),
            "bottom" => Self(None, Some(f64::INFINITY)),
            "left" => Self(Some(0.0), None),
            "right" => Self(Some(f64::INFINITY), None),
            _ => point(text)
                .map(|at| Self(Some(at.x), Some(at.y)))
                .map_err(|_| "expected top, bottom, left, right or X,Y")?,
        })
    }
}

impl Command for Scroll {
    const NAME: &'static str = "scroll";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        drive(cx, &self.options, |driver| {
            let only_reveals = self.by.is_none()
                && self.to.is_none()
                && self.row.is_none()
                && self.wheel.is_none();
            driver.report.action = if only_reveals { "scrolled to" } else { "scrolled" }.to_owned();
            let needs = Needs {
                enabled: false,
                uses_pointer: self.wheel.is_some(),
                ..Needs::to(Action::Hover)
            };
            if only_reveals {
                return driver
                    .perform(&self.target, needs.anywhere(), |_| Ok(vec![Operation::Reveal.into()]))
                    .map(drop);
            }
            let aimed = driver.perform(&self.target, needs, |aimed| self.plan(aimed))?;
            let Some(before) = aimed.geometry.scroll else {
                driver
                    .report
                    .notes
                    .extend(self.wheel.is_none().then(|| "all its content fits".to_owned()));
                return Ok(());
            };
            let mut after = viewport(driver, aimed.found.id())?.unwrap_or(before);
            // A virtualised list only guesses its length until it has drawn its last rows.
            for _ in 0..5 {
                let Some(offset) = self.to.and(self.destination(after)).filter(|offset| {
                    (offset.x - after.offset.x).abs() + (offset.y - after.offset.y).abs() > 1.0
                }) else {
                    break;
                };
                driver.send(&aimed.found, vec![Step::ScrollTo(ScrollToStep { offset })])?;
                after = viewport(driver, aimed.found.id())?.unwrap_or(after);
            }
            driver.report.scroll =
                Some(Scrolled { before: before.offset, after: after.offset, end: end_of(after) });
            Ok(())
        })
    }
}

impl Scroll {
    fn plan(&self, aimed: &Aimed) -> Result<Vec<Step>> {
        let element = aimed.found.element();
        if let Some(notches) = self.wheel {
            return Ok(vec![Step::Wheel(WheelStep { point: aimed.point()?, notches })]);
        }
        if aimed.geometry.scroll.is_none() && !element.supports(Action::Scroll) {
            return Err(unsupported(&aimed.found, Action::Scroll));
        }
        if let Some(index) = self.row {
            let rows = element.extras().item_count.unwrap_or(0);
            if index >= rows {
                return Err(Error::new(
                    ErrorCode::ItemNotFound,
                    format!("{} has {rows} rows", aimed.found.brief()),
                )
                .hint("rows count from 0"));
            }
            return Ok(vec![Step::RevealItem(RevealItemStep { index })]);
        }
        Ok(Vec::from_iter(
            aimed
                .geometry
                .scroll
                .and_then(|state| self.destination(state))
                .map(|offset| Step::ScrollTo(ScrollToStep { offset })),
        ))
    }

    fn destination(&self, state: ScrollState) -> Option<Point> {
        let (now, end) = (state.offset, end_of(state));
        let Place(x, y) =
            self.to.or(self.by.map(|by| Place(Some(now.x + by.x), Some(now.y + by.y))))?;
        Some(Point {
            x: x.unwrap_or(now.x).clamp(0.0, end.x),
            y: y.unwrap_or(now.y).clamp(0.0, end.y),
        })
    }
}

fn end_of(state: ScrollState) -> Point {
    Point {
        x: (state.extent.width - state.viewport.width).max(0.0),
        y: (state.extent.height - state.viewport.height).max(0.0),
    }
}

fn viewport(driver: &mut Driver<'_>, id: ElementId) -> Result<Option<ScrollState>> {
    let mut details = driver
        .app
        .call(DetailsCall { elements: vec![id], geometry: true, ..Default::default() })?
        .elements;
    Ok(details.pop().and_then(|details| details.geometry?.scroll))
}
