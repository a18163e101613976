//! An input, which is read as the workflow step of the same name.

use std::ops::RangeInclusive;

use xamine_commands::{
    act::drag,
    parameters::{Between, Number, choice, one_of},
};
use xamine_document::Strictness;
use xamine_driver::action::{ActionReport, Direction};
use xamine_protocol::TreeKind;
use xamine_workflow::request::{Action, Execution, Step, Target};

use super::{
    envelope::ToolResult,
    scope::{WindowArgs, node_id},
    values::object_or_file,
};
use crate::prelude::*;

#[rustfmt::skip]
pub const ACTIONS: &[Action] = {
    use Action::*;
    &[
        PointerMove, PointerDown, PointerUp, Click, KeyText, ClearText, Focus, KeyDown, KeyUp, Invoke, Select, Toggle,
        Expand, Collapse, Scroll, Drag, Swipe, LongPress, PressAndHold,
    ]
};

#[derive(clap::Args)]
pub struct InputArgs {
    #[command(flatten)]
    window: WindowArgs,
    /// What to do
    #[arg(long, ignore_case = true, value_parser = one_of(ACTIONS))]
    action: Action,
    /// In the window; for scroll, a distance
    #[arg(long, between = -1e9..=1e9)]
    x: Option<f64>,
    /// In the window; for scroll, a distance
    #[arg(long, between = -1e9..=1e9)]
    y: Option<f64>,
    /// To type; for select, an index or an item's text
    #[arg(long = "text", allow_hyphen_values = true)]
    input_text: Option<String>,
    /// Such as visual:14
    #[arg(long = "target-node")]
    target_node_id: Option<String>,
    /// Such as Enter
    #[arg(long = "key")]
    input_key: Option<String>,
    /// Such as Control+Shift
    #[arg(long = "modifiers")]
    key_modifiers: Option<String>,
    /// Of a drag or swipe
    #[arg(long, ignore_case = true, value_parser = choice::<Direction>())]
    direction: Option<Direction>,
    /// How much of the way, in that direction
    #[arg(long)]
    distance_percent: Option<f64>,
    /// Of a gesture: 50 to 5000
    #[arg(long)]
    duration_ms: Option<u32>,
    /// The node to let go over
    #[arg(long)]
    destination_target_node: Option<String>,
    /// strategy, button, clickCount and motionProfile; on the command line, a file of them
    #[arg(long, value_name = "JSON")]
    execution: Option<String>,
}

pub fn reference() -> Vec<impl Serialize> {
    use Action::*;
    let entry = |action: &'static Action| {
        let (required_parameters, flags): (&[&str], _) = match action {
            PointerMove | PointerDown | PointerUp => (&["x", "y"], "--x 120 --y 40"),
            KeyText => (&["inputText"], "--text lamp"),
            KeyDown | KeyUp => (&["inputKey"], "--key Enter"),
            ClearText => (&[], "--target-node visual:14"),
            Scroll => (&["targetNodeId", "y"], "--target-node visual:14 --y 120"),
            Drag | Swipe => {
                (&["targetNodeId", "direction"], "--target-node visual:14 --direction end")
            }
            _ => (&["targetNodeId"], "--target-node visual:14"),
        };
        let example = format!("--action {action} {flags}");
        answer!(Entry { action, required_parameters, example })
    };
    ACTIONS.iter().map(entry).collect()
}

pub fn send(args: InputArgs, cx: &Context) -> Result<ToolResult> {
    use Action::*;
    args.window.run(cx, args.target_node_id.as_deref(), |cx| {
        let mut step = args.step()?;
        if args.action == Focus && step.target_node_id.is_none() && step.x.is_some() {
            // A focus needs an element, and the pointer finds the one at a point.
            let moved = perform(&Step { action: Some(PointerMove), ..step.clone() }, cx)?;
            if let Some(failure) = moved.failure {
                return Err(failure);
            }
            let hit = moved.pointer.as_ref().and_then(|pointer| pointer.hit_path.first());
            step.target_node_id = hit.map(|hit| hit.id.to_string());
        }
        let report = perform(&step, cx)?;
        let button = step.execution.and_then(|execution| execution.button);
        let uses_button = matches!(
            args.action,
            Click | PointerDown | PointerUp | Drag | Swipe | LongPress | PressAndHold
        );
        let answer = answer!(InputResult {
            action: args.action,
            #[serde(flatten)]
            delivery: delivery(&args.window, &report),
            metadata: effects(&report),
            pointer_button: uses_button.then(|| button.as_deref().unwrap_or("left").to_lowercase()),
            input_key: &args.input_key,
            key_modifiers: &args.key_modifiers,
            wheel_delta_x: (args.action == Scroll).then(|| args.x.unwrap_or(0.0)),
            wheel_delta_y: (args.action == Scroll).then(|| args.y.unwrap_or(0.0)),
        });
        ToolResult::with_failure(answer, report.failure.clone())
    })
}

fn perform(step: &Step, cx: &Context) -> Result<ActionReport> {
    let reply = xamine_workflow::invocation_of(step)?.run(cx);
    match reply.output::<ActionReport>() {
        Some(report) => Ok(report.clone()),
        None => Err(reply.error.unwrap_or_else(|| Error::internal("the input gave no report"))),
    }
}

impl InputArgs {
    fn step(&self) -> Result<Step> {
        use Action::*;
        // A client may send these with any action, so they are checked only where they count.
        if matches!(self.action, Drag | Swipe) {
            let name = "distancePercent (--distance-percent)";
            require_within(name, self.distance_percent, drag::PERCENT)?;
        }
        if matches!(self.action, Drag | Swipe | LongPress | PressAndHold) {
            require_within("durationMs (--duration-ms)", self.duration_ms, drag::DURATION_MS)?;
        }
        let node = |id| Target { node_id: Some(id), ..Default::default() };
        Ok(Step {
            action: Some(self.action),
            target_node_id: self.target_node_id.clone(),
            x: self.x,
            y: self.y,
            text: self.input_text.clone(),
            key: self.input_key.clone(),
            modifiers: self.key_modifiers.clone(),
            direction: self.direction.map(|direction| direction.to_string()),
            distance_percentage: self.distance_percent,
            duration_ms: self.duration_ms,
            destination_selector: self.destination_target_node.clone().map(node),
            execution: self.execution.as_deref().map(read_execution).transpose()?,
            ..Default::default()
        })
    }
}

fn require_within<T: Number>(name: &str, value: Option<T>, range: RangeInclusive<T>) -> Result<()> {
    let Some(value) = value.filter(|value| !range.contains(value)) else { return Ok(()) };
    let hint = format!("give a number from {} to {}", range.start(), range.end());
    Err(error!(InvalidArgument, "invalid value '{value}' for {name}").hint(hint))
}

fn read_execution(given: &str) -> Result<Execution> {
    let (object, path) = object_or_file(given);
    let bytes = xamine_document::given_or_read(object, path)?;
    let strictness = Strictness::Lenient { except_key: "policy" };
    let read = xamine_document::parse_with_recovery(&bytes, path, strictness);
    match read.mistakes.into_iter().next() {
        Some(mistake) => Err(mistake.into()),
        None => Ok(read.value.unwrap_or_default()),
    }
}

pub fn delivery(window: &WindowArgs, report: &ActionReport) -> impl Serialize {
    let element = report.target.as_ref().map(|target| target.id);
    answer!(Delivery {
        #[serde(flatten)]
        ids: window.ids(),
        handled: report.dispatched == Dispatched::Yes,
        target_node_id: element.map(|element| node_id(TreeKind::Visual, element)),
        target: window.target(TreeKind::Visual, element),
        gesture: report.gesture.as_ref().map(|gesture| {
            answer!(Gesture {
                path: &gesture.path,
                provenance: gesture.provenance,
                source_bounds: gesture.source_bounds,
                #[omit(Empty)]
                destination_bounds: gesture.destination_bounds,
                clipped: gesture.clipped,
                requested_duration_ms: gesture.requested_ms,
                effective_duration_ms: gesture.effective_ms,
                #[omit(Empty)]
                value: gesture.value,
            })
        }),
    })
}

pub fn effects(report: &ActionReport) -> impl Serialize {
    answer!(Effects {
        action: &report.action,
        target: &report.target,
        dispatched: report.dispatched,
        settled: report.settled,
        changes: &report.changes,
        omitted_changes: report.omitted_changes,
        problems: &report.problems,
        #[omit(Empty)]
        scroll: &report.scroll,
        #[omit(Empty)]
        pointer: &report.pointer,
        #[omit(Empty)]
        answer: &report.answer,
        #[omit(Empty)]
        notes: &report.notes,
    })
}
