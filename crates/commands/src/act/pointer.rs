use xamine_driver::action::{ActionReport, HeldKeys, Needs, PointerFacts};
use xamine_protocol::{
    Point, PointerButton, PointerCall, PointerPhase, PointerReply, PointerStep, Step,
};
use xamine_tree::Action;

use super::{ActionOptions, drive};
use crate::{parameters::point, prelude::*};

/// Move the pointer, or press or release a button, and say what the pointer is over.
///
/// It reports the path to the element that takes the input, what the pointer entered and left, what has
/// captured it, and a control that is drawn there and does not get the input. A button stays down for
/// later commands, until `pointer up` or `pointer cancel`, or for 30 s.
#[derive(Debug, Clone, clap::Args)]
pub struct Pointer {
    /// cancel lets go with no click or drop
    #[arg(value_parser = choice::<PointerPhase>())]
    pub event: PointerPhase,
    /// A ref or selector; without it and --at, where the pointer is
    pub target: Option<Selector>,
    /// A point, from the top left corner of the target or the front window
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub at: Option<Point>,
    /// The mouse button
    #[arg(long, default_value = "left", value_parser = choice::<PointerButton>())]
    pub button: PointerButton,
    /// Keys to hold, such as Ctrl+Shift
    #[arg(long, value_name = "KEYS")]
    pub modifiers: Option<HeldKeys>,
    /// Say whether this element is still hovered
    #[arg(long, value_name = "TARGET")]
    pub hover_parent: Option<Selector>,
    #[command(flatten)]
    pub options: ActionOptions,
}

impl Command for Pointer {
    const NAME: &str = "pointer";
    const GROUP: Group = Group::Act;
    const MOVES_POINTER: bool = true;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        let phase = self.event;
        let verb = match phase {
            PointerPhase::Move => "moved the pointer in",
            PointerPhase::Down => "pressed the pointer in",
            PointerPhase::Up => "released the pointer in",
            PointerPhase::Cancel => "cancelled the pointer in",
        };
        let step = |point| {
            vec![Step::Pointer(PointerStep {
                phase,
                point,
                button: self.button,
                modifiers: self.modifiers.unwrap_or_default().0,
                stays_down: phase != PointerPhase::Move,
                ..Default::default()
            })]
        };
        drive(cx, &self, &self.options, verb, |driver| {
            let needs = Needs { enabled: phase == PointerPhase::Down, ..Needs::to(Action::Hover) };
            // The report says what the pointer is over.
            let needs = if phase == PointerPhase::Down { needs } else { needs.or_behind() };
            let mut before = PointerReply::default();
            let target = driver.target_or_window(self.target.as_ref())?;
            if let Ok(found) = driver.app.resolve(&target) {
                before = driver.app.call(PointerCall { window: found.element().window().id() })?;
            }
            // A point of the window may be outside it: in a popup, or where a drag has gone.
            let aimed = match self.target {
                Some(_) => {
                    driver.perform(&target, Needs { offset: self.at, ..needs }, |aimed| {
                        Ok(step(Some(aimed.point()?)))
                    })?
                }
                None => driver.perform(&target, needs.anywhere(), |_| Ok(step(self.at)))?,
            };
            if driver.report.settled {
                let window = aimed.found.element().window().id();
                let facts = PointerFacts::read(
                    &mut driver.app,
                    window,
                    &before,
                    self.hover_parent.as_ref(),
                );
                driver.report.pointer = match facts {
                    Err(error) if error.code == ErrorCode::StaleRef || error.is_busy() => None,
                    facts => facts?,
                };
            }
            match phase {
                PointerPhase::Down | PointerPhase::Move => driver.note_drag(),
                PointerPhase::Up => driver.judge_drop(None),
                PointerPhase::Cancel => Ok(()),
            }
        })
    }

    fn arguments(&self) -> Arguments {
        // A replay does not need --hover-parent, which only adds to the report.
        self.options
            .arguments()
            .subject("event", Some(self.event))
            .target(&self.target)
            .at(self.at)
            .setting("button", [self.button])
            .setting("modifiers", self.modifiers)
    }
}
