use std::ops::RangeInclusive;

use xamine_driver::action::{
    ActionReport, ActionResult, Aimed, Direction, Driver, Gesture, HeldKeys, Motion, Needs,
    Strategy, Stroke, ValueKind,
};
use xamine_protocol::{Geometry, Point, PointerButton, Role, SetNumberStep, State, Step};
use xamine_tree::{Action, Element};

use super::{ActionOptions, drive, wait_until_ready};
use crate::{parameters::point, prelude::*};

pub const DURATION_MS: RangeInclusive<u32> = 50..=5000;
pub const PERCENT: RangeInclusive<f64> = 1.0..=100.0;
/// The probe gives a range control's value to four decimals.
pub(super) const SHOWN_PRECISION: f64 = 1e-4;
const OTHER_ENDS: [&str; 3] = ["by", "direction", "value"];

/// Drag an element: to another, by a distance, in a direction, or a slider to a value.
///
/// In a direction, the pointer starts just inside the opposite edge, and 100 percent ends just inside the
/// other. On a slider or scroll bar it moves the value by that share of the range, with no pointer.
/// The pointer follows the app's capture, and crosses into its other windows. If the app begins a drag and drop,
/// that must end in a drop. If it has a window follow the pointer, as docking libraries do, the window moves.
/// To dock a pane, go --via the pane that is to take it, --to the indicator that appears there.
#[derive(Debug, Clone, clap::Args)]
pub struct Drag {
    #[command(flatten)]
    pub way: Way,
    /// Milliseconds
    #[arg(long, default_value_t = 300, between = DURATION_MS)]
    pub duration: u32,
    /// How its speed changes
    #[arg(long, default_value = "ease-in-out", value_parser = choice::<Motion>())]
    pub motion: Motion,
}

/// A quick drag that is still moving when it lets go
#[derive(Debug, Clone, clap::Args)]
pub struct Swipe {
    #[command(flatten)]
    pub way: Way,
    /// Milliseconds
    #[arg(long, default_value_t = 150, between = DURATION_MS)]
    pub duration: u32,
    /// How its speed changes
    #[arg(long, default_value = "linear", value_parser = choice::<Motion>())]
    pub motion: Motion,
}

#[derive(Debug, Clone, clap::Args)]
#[command(group = clap::ArgGroup::new("End").required(true).args(["to", "by", "direction", "value"]))]
pub struct Way {
    /// A ref or selector
    pub target: Selector,
    /// Where to press, from the target's top left corner
    #[arg(long, value_name = "X,Y", value_parser = point, conflicts_with = "value")]
    pub at: Option<Point>,
    /// The element to let go over, in any window
    #[arg(long, value_name = "TARGET")]
    pub to: Option<Selector>,
    /// Where to let go, from that element's top left corner
    #[arg(long, value_name = "X,Y", value_parser = point, conflicts_with_all = OTHER_ENDS)]
    pub to_at: Option<Point>,
    /// Pass over this element first; --to may be one that appears only then
    #[arg(long, value_name = "TARGET", conflicts_with_all = OTHER_ENDS)]
    pub via: Option<Selector>,
    /// A distance; positive is right and down
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub by: Option<Point>,
    /// start and end go along its longer side
    #[arg(long, value_parser = choice::<Direction>())]
    pub direction: Option<Direction>,
    /// How much of the way, in that direction [default: 100]
    #[arg(long, requires = "direction", between = PERCENT)]
    pub percent: Option<f64>,
    /// The value of a slider or scroll bar
    #[arg(long, between = -1e12..=1e12)]
    pub value: Option<f64>,
    /// The mouse button
    #[arg(long, default_value = "left", value_parser = choice::<PointerButton>())]
    pub button: PointerButton,
    /// Keys to hold, such as Ctrl+Shift
    #[arg(long, value_name = "KEYS")]
    pub modifiers: Option<HeldKeys>,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Drag {
    pub fn new(way: Way, duration: Option<u32>, motion: Option<Motion>) -> Self {
        Self { way, duration: duration.unwrap_or(300), motion: motion.unwrap_or(Motion::EaseInOut) }
    }
}

impl Swipe {
    pub fn new(way: Way, duration: Option<u32>, motion: Option<Motion>) -> Self {
        Self { way, duration: duration.unwrap_or(150), motion: motion.unwrap_or(Motion::Linear) }
    }
}

impl Command for Drag {
    const NAME: &str = "drag";
    const GROUP: Group = Group::Act;
    const IS_GESTURE: bool = true;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        self.way.run(cx, &self, "dragged", self.duration, self.motion)
    }

    fn arguments(&self) -> Arguments {
        self.way.arguments(self.duration, self.motion)
    }
}

impl Command for Swipe {
    const NAME: &str = "swipe";
    const GROUP: Group = Group::Act;
    const IS_GESTURE: bool = true;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        self.way.run(cx, &self, "swiped", self.duration, self.motion)
    }

    fn arguments(&self) -> Arguments {
        self.way.arguments(self.duration, self.motion)
    }
}

impl Way {
    pub fn new(target: Selector) -> Self {
        Self {
            target,
            at: None,
            to: None,
            to_at: None,
            via: None,
            by: None,
            direction: None,
            percent: None,
            value: None,
            button: PointerButton::Left,
            modifiers: None,
            options: ActionOptions::default(),
        }
    }

    fn arguments(&self, duration_ms: u32, motion: Motion) -> Arguments {
        self.options
            .arguments()
            .target(&self.target)
            .subject("direction", self.direction)
            .at(self.at)
            .element("to", &self.to)
            .point("to_at", self.to_at)
            .element("via", &self.via)
            .point("by", self.by)
            .setting("percent", self.percent)
            .setting("value", self.value)
            .setting("button", [self.button])
            .setting("modifiers", self.modifiers)
            .setting("duration", [duration_ms])
            .setting("motion", [motion])
    }

    fn run(
        &self,
        cx: &Context,
        command: &impl Command,
        verb: &str,
        duration_ms: u32,
        motion: Motion,
    ) -> Result<ActionReport> {
        let stroke = Stroke {
            button: self.button,
            modifiers: self.modifiers.unwrap_or_default().0,
            duration_ms,
            motion,
        };
        let mut has_moved_window = false;
        let report = drive(cx, command, &self.options, verb, |driver| {
            let needs = Needs { offset: self.at, ..Needs::to(Action::Click).or_behind() };
            let source = wait_until_ready(driver, &self.target, needs)?;
            let is_range = is_range(source.found.element());
            let may_set_value = is_range
                && self.at.is_none()
                && matches!(self.options.strategy, None | Some(Strategy::Semantic));
            driver.report.gesture = Some(match (self.value, self.direction) {
                (Some(_), _) | (_, Some(_)) if may_set_value => {
                    Gesture { requested_ms: duration_ms, ..self.set_value(driver, &source)? }
                }
                (Some(_), _) => {
                    let why = if is_range {
                        "takes --value only with no pointer"
                    } else {
                        "has no range of values"
                    };
                    return Err(error!(UnsupportedAction, "{} {why}", source.found.brief())
                        .hint("use --direction, --by or --to")
                        .into());
                }
                _ => self.use_pointer(driver, &source, &stroke)?,
            });
            has_moved_window = driver.has_moved_window();
            Ok(())
        })?;
        // A note says where the window went, which an unchanged outline would seem to deny.
        let beyond_outline = report.beyond_outline.filter(|_| !has_moved_window);
        Ok(ActionReport { beyond_outline, ..report })
    }

    fn use_pointer(
        &self,
        driver: &mut Driver,
        source: &Aimed,
        stroke: &Stroke,
    ) -> ActionResult<Gesture> {
        let element = source.found.element();
        // The handler that drags a row or a tab is often on its content.
        let accepts_inner_handler = element.is(State::Selectable);
        let needs = Needs { offset: self.at, accepts_inner_handler, ..Needs::to(Action::Click) };
        let Geometry { bounds, visible_bounds, .. } = source.geometry;
        // A press anywhere else on a range control only pages it.
        let thumb = element
            .subtree()
            .filter(|_| is_range(element) && self.at.is_none())
            .find(|part| part.role() == Role::Thumb && part.is_visible());
        let handle = thumb.map_or_else(|| self.target.clone(), |thumb| Selector::of(thumb.id()));
        let Some(destination) = &self.to else {
            let span = self
                .direction
                .map(|direction| direction.span(visible_bounds, self.percent.unwrap_or(100.0)));
            let offset = match (span, thumb) {
                (Some([from, _]), None) if self.at.is_none() => {
                    Some(Point { x: from.x - bounds.x, y: from.y - bounds.y })
                }
                _ => None,
            };
            let by = span
                .map(|[from, to]| Point { x: to.x - from.x, y: to.y - from.y })
                .or(self.by)
                .unwrap_or_default();
            // A swipe across a hollow panel is meant for whatever scrolls it.
            let needs =
                if offset.is_some() { Needs { offset, ..needs.or_behind() } } else { needs };
            return stroke.perform(driver, &handle, needs, |from| Point {
                x: from.x + by.x,
                y: from.y + by.y,
            });
        };
        let (source, window) = ((&handle, needs), element.window().id());
        stroke.perform_to(driver, source, window, (destination, self.to_at), self.via.as_ref())
    }

    fn set_value(&self, driver: &mut Driver, source: &Aimed) -> ActionResult<Gesture> {
        let names = ["Minimum", "Maximum", "Value", "IsDirectionReversed"];
        let facts = driver.app.properties_of(source.found.id(), &names)?;
        let text = |name: &str| facts.iter().find(|fact| fact.name == name)?.value.as_deref();
        let number = |name: &str| {
            text(name).and_then(|text| text.parse::<f64>().ok()).ok_or_else(|| {
                error!(UnsupportedAction, "the {name} of {} cannot be read", source.found.brief())
                    .hint("add --strategy synthetic")
            })
        };
        let (minimum, maximum, current) =
            (number("Minimum")?, number("Maximum")?, number("Value")?);
        let is_reversed = text("IsDirectionReversed") == Some("True");

        let bounds = source.geometry.bounds;
        let shift = self.direction.map_or(0.0, |direction| {
            let (is_across, is_forward) = direction.in_area(bounds);
            // A slider's values rise upwards, and a scroll bar's downwards.
            let is_upright_slider = !is_across && source.found.element().role() == Role::Slider;
            let is_turned = !matches!(direction, Direction::Start | Direction::End)
                && is_upright_slider != is_reversed;
            (maximum - minimum) * self.percent.unwrap_or(100.0)
                / if is_forward != is_turned { 100.0 } else { -100.0 }
        });
        let value = self.value.unwrap_or((current + shift).min(maximum).max(minimum));
        if !(minimum..=maximum).contains(&value) {
            let error = error!(
                InvalidArgument,
                "{} goes from {minimum} to {maximum}",
                source.found.brief()
            );
            return Err(error.hint("give a value in that range").into());
        }
        driver.perform(&self.target, Needs::to(Action::Click), |_| {
            Ok(vec![Step::SetNumber(SetNumberStep { value, takes_nearest: self.value.is_none() })])
        })?;
        driver.confirm_sources(&source.found, ValueKind::Entry, None)?;
        let held = driver
            .reread(source.found.id())?
            .and_then(|now| now.element().value()?.parse::<f64>().ok());
        let value = match (self.value, held) {
            (Some(asked), Some(held)) if (asked - held).abs() > SHOWN_PRECISION => {
                return Err(error!(
                    OutcomeNotReached,
                    "{} holds {held}, not {asked}",
                    source.found.brief()
                )
                .hint(format!("xamine inspect {} --bindings", source.found.id()))
                .into());
            }
            _ => held.unwrap_or(value),
        };
        Ok(Gesture {
            provenance: "range",
            source_bounds: bounds,
            value: Some(value),
            ..Default::default()
        })
    }
}

fn is_range(element: Element<'_>) -> bool {
    matches!(element.role(), Role::Slider | Role::ScrollBar)
}
