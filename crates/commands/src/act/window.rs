use std::ops::RangeInclusive;

use xamine_driver::{
    Attempt, Found,
    action::{ActionReport, ActionResult, Driver, Needs},
    window::Obstacle,
};
use xamine_protocol::{
    ElementId, FrameState, MethodName, Point, Step, WindowFrame, WindowOperation, WindowStep,
};
use xamine_tree::Action;

use super::{ActionOptions, drive};
use crate::{parameters::point, prelude::*};

/// Both Windows and X11 keep a position in 16 bits.
const COORDINATE: RangeInclusive<f64> = -30_000.0..=30_000.0;
/// How long a window may take to close, or the system to show its new state.
const DONE_WITHIN: Duration = Duration::from_secs(2);
const FRAME_POLL: Duration = Duration::from_millis(50);

/// Do what the title bar does, to the front window or to --window.
///
/// close runs the app's closing handlers, and fails if the window stays open: because the app refused, or
/// because it asks a question first. restore picks a minimized window if there is one.
#[derive(Debug, Clone, clap::Args)]
pub struct Window {
    /// What to do
    pub operation: Operation,
    /// For move: the top left corner of the frame, in the screen's pixels
    #[arg(value_name = "X,Y", value_parser = position, allow_hyphen_values = true)]
    #[arg(required_if_eq("operation", "move"))]
    pub position: Option<Point>,
    #[command(flatten)]
    pub options: ActionOptions,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    Close,
    Minimize,
    Maximize,
    Restore,
    Activate,
    Move,
}

fn position(text: &str) -> Result<Point, &'static str> {
    point(text)
        .ok()
        .filter(|at| COORDINATE.contains(&at.x) && COORDINATE.contains(&at.y))
        .map(|at| Point { x: at.x.round(), y: at.y.round() })
        .ok_or("expected X,Y, each from -30000 to 30000")
}

impl Command for Window {
    const NAME: &str = "window";
    const GROUP: Group = Group::Act;
    type Output = ActionReport;

    fn run(self, cx: &Context) -> Result<ActionReport> {
        if self.position.is_some() && self.operation != Operation::Move {
            return Err(error!(InvalidArgument, "{} takes no position", self.operation)
                .hint("xamine window move X,Y"));
        }
        let (operation, verb) = match self.operation {
            Operation::Close => (WindowOperation::Close, "closed"),
            Operation::Minimize => (WindowOperation::Minimize, "minimized"),
            Operation::Maximize => (WindowOperation::Maximize, "maximized"),
            Operation::Restore => (WindowOperation::Restore, "restored"),
            Operation::Activate => (WindowOperation::Activate, "activated"),
            Operation::Move => (WindowOperation::Move, "moved"),
        };
        let step = WindowStep { operation, position: self.position.unwrap_or_default() };
        let report = drive(cx, &self, &self.options, verb, |driver| {
            driver.app.require(MethodName::WindowFrame, "do this")?;
            let id = self.choose(driver)?;
            let before = driver.app.frame_of(id)?;
            if self.operation == Operation::Move && before.state == FrameState::Minimized {
                let name = driver.app.element(id)?.brief();
                return Err(Obstacle::Minimized.error(ErrorCode::NotActionable, &name, id).into());
            }
            let needs = Needs { enabled: false, ..Needs::to(Action::Resize).anywhere() };
            let aimed = driver
                .perform(&Selector::of(id), needs, |_| Ok(vec![Step::Window(step.clone())]))?;
            driver.app.window = None;
            match self.operation {
                Operation::Close => confirm_closed(driver, &aimed.found),
                _ => self.confirm_state(driver, &aimed.found, &before),
            }
        })?;
        // The notes say what became of the window, which an unchanged outline would seem to deny.
        Ok(ActionReport { beyond_outline: None, ..report })
    }

    fn arguments(&self) -> Arguments {
        self.options
            .arguments()
            .subject("operation", Some(self.operation))
            .point("position", self.position)
    }
}

impl Window {
    fn choose(&self, driver: &mut Driver) -> Result<ElementId> {
        if self.operation == Operation::Restore && driver.app.window.is_none() {
            let windows = driver.app.windows()?;
            if let Some(window) = windows.iter().find(|own| own.visible && own.is_minimized()) {
                return Ok(window.id);
            }
        }
        Ok(driver.app.front_window()?.id)
    }

    fn is_done(&self, before: &WindowFrame, now: &WindowFrame) -> bool {
        let is_at = |Point { x, y }| (now.bounds.x - x).abs() + (now.bounds.y - y).abs() <= 2.0;
        match (self.operation, now.state) {
            // An app may go to its tray icon when it is minimized.
            (Operation::Minimize, FrameState::Minimized | FrameState::Hidden) => true,
            (Operation::Maximize, FrameState::Maximized) => true,
            (Operation::Restore, FrameState::Normal) => true,
            (Operation::Restore, FrameState::Maximized) => before.state == FrameState::Minimized,
            (Operation::Activate, FrameState::Normal | FrameState::Maximized) => now.is_active,
            (Operation::Move, FrameState::Normal) => self.position.is_some_and(is_at),
            _ => false,
        }
    }

    fn confirm_state(
        &self,
        driver: &mut Driver,
        window: &Found,
        before: &WindowFrame,
    ) -> ActionResult {
        if !driver.report.settled {
            return Err(still_busy(window).into());
        }
        let (id, operation) = (window.id(), self.operation);
        driver.app.set_deadline(driver.app.options.timeout.min(DONE_WITHIN));
        driver.app.retry(|app| {
            let now = app.frame_of(id)?;
            if self.is_done(before, &now) {
                return Ok(Attempt::Done(()));
            }
            let (name, state) = (window.brief(), describe(&now));
            Ok(Attempt::NotYet(
                error!(OutcomeNotReached, "{name} did not {operation}: {state}")
                    .hint("the app or the window manager may have undone it"),
            ))
        })?;
        // The new size comes after the new state, and a window manager may animate it.
        let mut now = WindowFrame::default();
        driver.app.set_deadline(DONE_WITHIN);
        driver.app.poll(FRAME_POLL, |app| {
            let earlier = std::mem::replace(&mut now, app.frame_of(id)?);
            let is_coming_back = before.state == FrameState::Minimized
                && Obstacle::of(&now) == Some(Obstacle::OffScreen);
            Ok(if earlier == now && !is_coming_back {
                Attempt::Done(())
            } else {
                Attempt::NotYet(())
            })
        })?;
        driver.settle(window)?;
        let sets_state = matches!(operation, Operation::Minimize | Operation::Maximize);
        let notes = &mut driver.report.notes;
        if now.state != FrameState::Minimized {
            notes.push(describe(&now));
        }
        if now.is_unmanaged && sets_state {
            notes.push("the display has no window manager, so Xamine did its part".to_owned());
        }
        Ok(())
    }
}

fn describe(frame: &WindowFrame) -> String {
    let place = format!("{} at {},{}", frame.bounds.size(), frame.bounds.x, frame.bounds.y);
    match (Obstacle::of(frame), frame.state) {
        (Some(Obstacle::OffScreen), _) => format!("its frame is {place}, which is off the screen"),
        (Some(obstacle), _) => format!("it is {}", obstacle.state()),
        (None, FrameState::Maximized) => format!("it is maximized; its frame is {place}"),
        (None, _) => format!("its frame is {place}"),
    }
}

fn still_busy(window: &Found) -> Error {
    error!(OperationTimedOut, "the app is still busy with the request to {}", window.brief())
        .hint("do not repeat it; xamine windows shows what came of it")
}

fn confirm_closed(driver: &mut Driver, window: &Found) -> ActionResult {
    if !driver.report.settled {
        return Err(still_busy(window).into());
    }
    let (id, name) = (window.id(), window.brief());
    driver.app.set_deadline(driver.app.options.timeout.min(DONE_WITHIN));
    // A handler may refuse at first, and close the window itself once it has saved.
    let last_seen = driver.app.poll(FRAME_POLL, |app| {
        Ok(match app.windows()?.into_iter().find(|own| own.id == id) {
            Some(open) if open.visible && open.blocked_by.is_none() => Attempt::NotYet(()),
            other => Attempt::Done(other),
        })
    })?;
    driver.app.reset_deadline();
    let error = match last_seen {
        Attempt::Done(None) => return Ok(()),
        Attempt::Done(Some(open)) => {
            let Some(dialog) = open.blocked_by.filter(|_| open.visible) else {
                driver.report.notes.push("the app has only hidden it".to_owned());
                return Ok(());
            };
            let dialog = driver.app.element(dialog)?.brief();
            error!(OutcomeNotReached, "{name} is still open: the app asks first, in {dialog}")
                .reason("closeAsks")
                .hint("answer the dialog")
        }
        Attempt::NotYet(()) => error!(OutcomeNotReached, "the app refused to close {name}")
            .reason("closeRefused")
            .hint("its Closing handler cancelled that; xamine close ends the app without asking"),
    };
    Err(error.into())
}
