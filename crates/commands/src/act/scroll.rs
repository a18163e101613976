use std::{fmt, str::FromStr};

use xamine_driver::action::{ActionReport, Aimed, Driver, Needs, Scrolled, unsupported};
use xamine_protocol::{
    ElementId, Operation, Point, RevealItemStep, ScrollState, ScrollToStep, Step, WheelStep,
};
use xamine_tree::Action;

use super::{ActionOptions, drive};
use crate::{parameters::point, prelude::*};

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
    /// Where to turn the wheel, from the target's top left corner
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "wheel")]
    #[arg(conflicts_with_all = ["by", "to", "row"])]
    pub at: Option<Point>,
    #[command(flatten)]
    pub options: ActionOptions,
}

#[derive(Debug, Clone, Copy, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

#[derive(Debug, Clone, Copy)]
pub enum Place {
    Edge(Edge),
    Offset(Point),
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let place = text.parse().map(Self::Edge).or_else(|_| point(text).map(Self::Offset));
        place.map_err(|_| "expected top, bottom, left, right or X,Y")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edge(edge) => edge.fmt(f),
            Self::Offset(Point { x, y }) => write!(f, "{x},{y}"),
        }
    }
}

impl Command for Scroll {
    const NAME: &str = "scroll";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        let only_reveals =
            self.by.is_none() && self.to.is_none() && self.row.is_none() && self.wheel.is_none();
        let verb = if only_reveals { "scrolled to" } else { "scrolled" };
        drive(cx, &self, &self.options, verb, |driver| {
            let needs = Needs {
                enabled: false,
                uses_pointer: self.wheel.is_some(),
                offset: self.at,
                ..Needs::to(Action::Hover).or_behind()
            };
            if only_reveals {
                return driver
                    .perform(&self.target, needs.anywhere(), |_| Ok(vec![Operation::Reveal.into()]))
                    .map(drop);
            }
            let aimed = driver.perform(&self.target, needs, |aimed| self.plan(aimed))?;
            let Some(before) = aimed.geometry.scroll else {
                if self.wheel.is_none() {
                    driver.report.notes.push("all its content fits".to_owned());
                }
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

    fn arguments(&self) -> Arguments {
        self.options
            .arguments()
            .target(&self.target)
            .point("by", self.by)
            .subject("to", self.to)
            .setting("row", self.row)
            .point("wheel", self.wheel)
            .at(self.at)
    }
}

impl Scroll {
    pub fn new(target: Selector) -> Self {
        Self {
            target,
            by: None,
            to: None,
            row: None,
            wheel: None,
            at: None,
            options: ActionOptions::default(),
        }
    }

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
                return Err(error!(ItemNotFound, "{} has {rows} rows", aimed.found.brief())
                    .hint("rows count from 0"));
            }
            return Ok(vec![Step::RevealItem(RevealItemStep { index })]);
        }
        let offset = aimed.geometry.scroll.and_then(|state| self.destination(state));
        Ok(offset.map_or(Vec::new(), |offset| vec![Step::ScrollTo(ScrollToStep { offset })]))
    }

    fn destination(&self, state: ScrollState) -> Option<Point> {
        let (now, end) = (state.offset, end_of(state));
        let Point { x, y } = match self.to {
            Some(Place::Edge(Edge::Top)) => Point { y: 0.0, ..now },
            Some(Place::Edge(Edge::Bottom)) => Point { y: end.y, ..now },
            Some(Place::Edge(Edge::Left)) => Point { x: 0.0, ..now },
            Some(Place::Edge(Edge::Right)) => Point { x: end.x, ..now },
            Some(Place::Offset(offset)) => offset,
            None => self.by.map(|by| Point { x: now.x + by.x, y: now.y + by.y })?,
        };
        Some(Point { x: x.clamp(0.0, end.x), y: y.clamp(0.0, end.y) })
    }
}

fn end_of(state: ScrollState) -> Point {
    Point {
        x: (state.extent.width - state.viewport.width).max(0.0),
        y: (state.extent.height - state.viewport.height).max(0.0),
    }
}

fn viewport(driver: &mut Driver, id: ElementId) -> Result<Option<ScrollState>> {
    Ok(driver.app.geometry_of(id)?.and_then(|geometry| geometry.scroll))
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_place_reads_back(text in "top|bottom|left|right|[1-9][0-9]{0,3}(\\.5)?,[1-9][0-9]{0,3}") {
        proptest::prop_assert_eq!(text.parse::<Place>().unwrap().to_string(), text);
    }
}
