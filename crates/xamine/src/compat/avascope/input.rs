//! Input, custom actions and file dialogs. An input is read as the workflow step of the same name.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, de::IntoDeserializer};
use xamine_commands::{Steps, parameters::Between};
use xamine_document::UnknownKeys;
use xamine_flow::request::{Action, Step, Target};
use xamine_protocol::{Error, Result};
use xamine_session::CommandLine;

use super::{
    envelope::{Failure, Outcome},
    fields::Fields,
    scope::{Node, Session, TopLevel, node_id},
};
use crate::compat::{
    native::{Native, value_of},
    operation::{OneOf, Switch},
    records::Summary,
};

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

#[derive(clap::Args)]
pub struct CustomAction {
    #[command(flatten)]
    node: Node,
    /// Its name
    #[arg(long)]
    action: String,
    /// An object, or NAME=VALUE with semicolons between them
    #[arg(long, value_name = "JSON")]
    parameters: Option<String>,
    /// Consent to a destructive one
    #[arg(long, switch = "true")]
    allow_destructive: Option<bool>,
}

#[derive(clap::Args)]
pub struct Picker {
    #[command(flatten)]
    session: Session,
    /// What to do
    #[arg(long, one_of = &["detect", "select_path", "confirm", "cancel", "predefine_result", "consume_predefined_result"])]
    operation: String,
    /// Not needed: the dialog is found by its process
    #[arg(long = "top-level")]
    top_level_id: Option<String>,
    /// The file or folder that is picked
    #[arg(long)]
    path: Option<String>,
    /// For predefine_result
    #[arg(long, alias = "result", one_of = &["success", "cancelled", "unavailable_path", "deleted_path"])]
    predefined_result: Option<String>,
    /// Ties a result to its definition
    #[arg(long)]
    correlation_id: Option<String>,
    /// How long a predefined result holds
    #[arg(long)]
    ttl_ms: Option<u32>,
    /// How long to wait for a dialog
    #[arg(long)]
    timeout_ms: Option<u32>,
    /// False to have the path in the answer
    #[arg(long, switch = "true")]
    redact_path: Option<bool>,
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

/// As `NAME=VALUE` each.
pub fn pairs(given: Option<&str>) -> Result<Vec<String>> {
    let text = given.unwrap_or_default().trim();
    if !text.starts_with('{') {
        return Ok(text.split(';').filter(|pair| !pair.is_empty()).map(str::to_owned).collect());
    }
    let named: BTreeMap<String, String> =
        xamine_document::parse(text.as_bytes(), Path::new("object"), UnknownKeys::Refused)?;
    Ok(named.iter().map(|(name, value)| format!("{name}={value}")).collect())
}

/// A tool gives an object's JSON, and the command line the name of a file.
pub fn object_or_file(given: &str) -> (Option<&str>, &Path) {
    let is_object = given.trim_start().starts_with('{');
    (is_object.then_some(given), Path::new(if is_object { "request" } else { given }))
}

impl Input {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        self.window.answer(self.target_node_id.as_deref(), self.give(&self.window.enter(native)?))
    }

    fn step(&self) -> Result<Step> {
        let literal = |text: &Option<String>| text.as_ref().map(|text| text.replace("${", "$${"));
        let action = Action::deserialize(self.action.as_str().into_deserializer());
        let execution = self.execution.as_deref().map(object_or_file).map(|(object, path)| {
            let bytes = xamine_document::given_or_read(object, path)?;
            let (execution, mistakes, _) =
                xamine_document::salvage_leniently(&bytes, path, "policy");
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
            text: literal(&self.input_text),
            key: literal(&self.input_key),
            modifiers: literal(&self.key_modifiers),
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
            let moved = xamine_flow::line_of(
                &Step { action: Some(Action::PointerMove), ..step.clone() },
                &Steps,
            )?;
            let pointer: Fields = native.read::<Fields>(moved)?.get("pointer")?;
            step.target_node_id =
                pointer.list::<Summary>("hitPath")?.first().map(|hit| hit.id.to_string());
        }
        let line = xamine_flow::line_of(&step, &Steps)?;
        let first =
            |name: &str| line.arguments.get(name).and_then(|values| values.first()).cloned();
        let is_by_pointer =
            ["click", "pointer", "drag", "swipe", "hold"].contains(&line.command.as_str());
        let button = first("button").or(is_by_pointer.then(|| "left".to_owned()));
        Outcome::of(native.reply(line)?, |own| {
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

fn acted(window: &TopLevel, own: Fields) -> Result<Fields> {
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

impl Node {
    pub fn custom_actions(self, native: &Native) -> Result<Outcome> {
        self.answer(native, |native| {
            Outcome::of(native.reply(self.line("action"))?, |own| {
                let element = own.get::<Summary>("target")?.id;
                let actions = own.translated("actions", |action| {
                    let (unavailable, is_allowed) =
                        (action.text("unavailable"), action.get::<bool>("allowed")?);
                    let refusal =
                        (!is_allowed).then(|| "the app's options do not allow it".to_owned());
                    let safety =
                        if action.get("destructive")? { "destructive" } else { "non_destructive" };
                    Ok(action
                        .without(&["unavailable", "allowed", "destructive"])
                        .with("target", self.target(&element))
                        .with("requiredState", ["visible", "enabled"])
                        .with("executable", is_allowed && unavailable.is_none())
                        .with("safetyClassification", safety)
                        .with("unavailableReason", refusal.or(unavailable)))
                })?;
                Ok(own.with("target", self.target(&element)).with("actions", actions))
            })
        })
    }
}

impl CustomAction {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        self.node.answer(native, |native| {
            let line = self.node.line("action").with("name", [&self.action]);
            let line = line.with("parameters", pairs(self.parameters.as_deref())?);
            Outcome::of(
                native
                    .reply(line.flag("allow_destructive", self.allow_destructive == Some(true)))?,
                |own| {
                    let named = Fields::new()
                        .with("action", &self.action)
                        .with("message", own.text("answer"));
                    Ok(named.and(acted(&self.node.window, own)?.renamed(&[("metadata", "audit")])))
                },
            )
        })
    }
}

impl Picker {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let operation = match self.operation.as_str() {
            "detect" => "find",
            "select_path" => "enter",
            "predefine_result" => "prepare",
            "consume_predefined_result" => "result",
            same => same,
        };
        let line = CommandLine::of("picker")
            .with("operation", [operation])
            .with("path", &self.path)
            .with("outcome", &self.predefined_result)
            .with("id", &self.correlation_id)
            .with("ttl", self.ttl_ms)
            .with("timeout", self.timeout_ms.map(|ms| f64::from(ms) / 1000.0))
            .flag("show_path", self.redact_path == Some(false));
        let reply = self.session.enter(native)?.reply(line)?;
        let own: Fields = value_of(&reply)?;
        let status = match own.text("state").as_deref() {
            Some("delivered") => own.text("outcome"),
            Some("prepared") if operation == "result" => own.text("outcome"),
            state => state.map(str::to_owned).or_else(|| own.text("action")),
        };
        let failure = reply.error.map(|error| {
            let mut failure = Failure::from(error);
            failure.code = status.clone().unwrap_or(failure.code);
            failure
        });
        let answer = Fields::new()
            .with("sessionId", &self.session.session_id)
            .with("operation", &self.operation)
            .with("status", status)
            .with("correlationId", &self.correlation_id)
            .with("pathRedacted", self.redact_path != Some(false));
        Ok(Outcome::from(answer.and(own.renamed(&[("outcome", "predefinedResult")])))
            .failed(failure))
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn an_object_and_a_list_give_the_same_pairs(named in proptest::collection::btree_map("[A-Z]{1,3}", "[a-z =]{0,4}[a-z]", 0..4)) {
        let list: Vec<_> = named.iter().map(|(name, value)| format!("{name}={value}")).collect();
        proptest::prop_assert_eq!(&pairs(Some(&list.join(";"))).unwrap(), &list);
        proptest::prop_assert_eq!(&pairs(Some(&serde_json::to_string(&named).unwrap())).unwrap(), &list);
    }
}
