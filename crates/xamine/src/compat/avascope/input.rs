//! An input, which is read as the workflow step of the same name.

use serde::{Deserialize, de::IntoDeserializer};
use xamine_base::{Error, Result};
use xamine_commands::parameters::Between;
use xamine_workflow::{
    invocation_of,
    request::{Action, Step, Target},
};

use super::{
    envelope::Outcome,
    fields::Fields,
    given::object_or_file,
    scope::{TopLevel, node_id},
};
use crate::compat::{native::Native, operation::OneOf, records::Summary};

pub const ACTIONS: &[&str] = &[
    "pointer_move",
    "pointer_down",
    "pointer_up",
    "click",
    "key_text",
    "clear_text",
    "focus",
    "key_down",
    "key_up",
    "invoke",
    "select",
    "toggle",
    "expand",
    "collapse",
    "scroll",
    "drag",
    "swipe",
    "long_press",
    "press_and_hold",
];

#[derive(clap::Args)]
pub struct Input {
    #[command(flatten)]
    window: TopLevel,
    /// What to do
    #[arg(long, one_of = ACTIONS)]
    action: String,
    /// In the window; for scroll, a distance
    #[arg(long, allow_negative_numbers = true, between = -1e9..=1e9)]
    x: Option<f64>,
    /// In the window; for scroll, a distance
    #[arg(long, allow_negative_numbers = true, between = -1e9..=1e9)]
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
    #[arg(long, one_of = &["left", "right", "up", "down", "start", "end"])]
    direction: Option<String>,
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

/// Each action with what it needs, and an example.
pub fn reference() -> Vec<Fields> {
    let entry = |action: &&str| {
        let (required, example): (&[&str], _) = match *action {
            "pointer_move" | "pointer_down" | "pointer_up" => (&["x", "y"], "--x 120 --y 40"),
            "key_text" => (&["inputText"], "--text lamp"),
            "key_down" | "key_up" => (&["inputKey"], "--key Enter"),
            "clear_text" => (&[], "--target-node visual:14"),
            "scroll" => (&["targetNodeId", "y"], "--target-node visual:14 --y 120"),
            "drag" | "swipe" => {
                (&["targetNodeId", "direction"], "--target-node visual:14 --direction end")
            }
            _ => (&["targetNodeId"], "--target-node visual:14"),
        };
        let named = Fields::new().with("action", action).with("requiredParameters", required);
        named.with("example", format!("--action {action} {example}"))
    };
    ACTIONS.iter().map(entry).collect()
}

impl Input {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        self.window.answer(self.target_node_id.as_deref(), self.give(&self.window.enter(native)?))
    }

    fn step(&self) -> Result<Step> {
        let action = Action::deserialize(self.action.as_str().into_deserializer());
        let execution = self.execution.as_deref().map(object_or_file).map(|(object, path)| {
            let bytes = xamine_document::given_or_read(object, path)?;
            let xamine_document::Recovered { value: execution, mistakes, .. } =
                xamine_document::parse_with_recovery(
                    &bytes,
                    path,
                    xamine_document::Strictness::Lenient { except_key: "policy" },
                );
            mistakes
                .into_iter()
                .next()
                .map_or(Ok(execution.unwrap_or_default()), |first| Err(Error::from(first)))
        });
        let destination = self.destination_target_node.clone();
        Ok(Step {
            action: Some(action.map_err(|fault: serde::de::value::Error| Error::internal(fault))?),
            target_node_id: self.target_node_id.clone(),
            x: self.x,
            y: self.y,
            text: self.input_text.clone(),
            key: self.input_key.clone(),
            modifiers: self.key_modifiers.clone(),
            direction: self.direction.clone(),
            distance_percentage: self.distance_percent,
            duration_ms: self.duration_ms,
            destination_selector: destination
                .map(|id| Target { node_id: Some(id), ..Default::default() }),
            execution: execution.transpose()?,
            ..Default::default()
        })
    }

    fn give(&self, native: &Native) -> Result<Outcome> {
        let mut step = self.step()?;
        if step.action == Some(Action::Focus) && step.target_node_id.is_none() && step.x.is_some() {
            let moved = native
                .run(&invocation_of(&Step { action: Some(Action::PointerMove), ..step.clone() })?);
            moved.error.clone().map_or(Ok(()), Err)?;
            let pointer: Fields =
                crate::compat::native::value_of::<Fields>(&moved)?.get("pointer")?;
            step.target_node_id =
                pointer.list::<Summary>("hitPath")?.first().map(|hit| hit.id.to_string());
        }
        let invocation = invocation_of(&step)?;
        let arguments = invocation.command.arguments().0;
        let button = arguments
            .iter()
            .find(|argument| argument.name == "button")
            .and_then(|button| button.value.texts().pop());
        Outcome::of(native.run(&invocation), |own| {
            let scroll = self.action == "scroll";
            Ok(Fields::new()
                .with("action", &self.action)
                .and(acted(&self.window, own)?)
                .with("pointerButton", button.filter(|_| self.action != "pointer_move"))
                .with("inputKey", &self.input_key)
                .with("keyModifiers", &self.key_modifiers)
                .with("wheelDeltaX", scroll.then(|| self.x.unwrap_or(0.0)))
                .with("wheelDeltaY", scroll.then(|| self.y.unwrap_or(0.0))))
        })
    }
}

pub fn acted(window: &TopLevel, own: Fields) -> Result<Fields> {
    let element = own.get::<Option<Summary>>("target")?.map(|target| target.id);
    Ok(Fields::new()
        .with("sessionId", &window.session.session_id)
        .with("topLevelId", &window.top_level_id)
        .with("handled", own.text("dispatched").is_some_and(|dispatched| dispatched == "yes"))
        .with("targetNodeId", element.as_ref().map(|id| node_id("visual", id)))
        .with("target", window.target(element.as_ref().map(|id| ("visual", id))))
        .with(
            "gesture",
            own.get::<Option<Fields>>("gesture")?.map(|gesture| {
                gesture.renamed(&[
                    ("requestedMs", "requestedDurationMs"),
                    ("effectiveMs", "effectiveDurationMs"),
                ])
            }),
        )
        .with("metadata", own.without(&["gesture"])))
}
