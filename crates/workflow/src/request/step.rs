//! A step as it is written. The compiler refuses each key that the step's action does not take.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use strum::VariantArray;
use xamine_document::Place;
use xamine_driver::notation::MutationKind;

use super::{Scalar, is_default};
use crate::condition::{Comparison, ConditionKind, ValueType};

/// A step, or a command line such as "click #save".
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[schemars(transform = xamine_document::or_text)]
pub struct Step {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub id: Option<String>,
    pub action: Option<Action>,
    /// A Look, Act or Experiment command line, in the place of `action`.
    #[serde(alias = "$text")]
    pub line: Option<String>,
    pub selector: Option<Target>,
    /// A ref or a selector, in the place of `selector`.
    pub target_node_id: Option<String>,
    pub top_level_id: Option<String>,
    pub top_level_alias: Option<String>,
    /// If it fails, it counts as skipped.
    pub optional: bool,
    pub timeout_ms: Option<u32>,
    pub poll_interval_ms: Option<u32>,
    /// The step fails if its input blocks the UI for longer.
    pub max_blocked_ms: Option<u32>,
    /// While the key is live, the step's recorded result stands in for it.
    pub idempotency_key: Option<String>,
    pub idempotency_ttl_ms: Option<u32>,
    pub verify: Option<Verify>,
    /// Take frames this long after the step's input.
    pub frame_offsets_ms: Vec<u32>,
    /// False to take no frames, whatever the request's default.
    pub capture_frames: Option<bool>,

    pub x: Option<f64>,
    pub y: Option<f64>,
    /// For `select`, a whole number is the item's position from 0 if the list has one, and otherwise its text.
    #[schemars(with = "Option<Scalar>")]
    pub text: Option<String>,
    /// A key, a chord, or several with spaces between them.
    #[serde(alias = "inputKey")]
    pub key: Option<String>,
    /// Such as Control+Shift.
    #[serde(alias = "keyModifiers")]
    pub modifiers: Option<String>,
    /// left, right, up, down, start or end.
    pub direction: Option<String>,
    pub distance_percentage: Option<f64>,
    pub duration_ms: Option<u32>,
    pub destination_selector: Option<Target>,
    pub execution: Option<Execution>,
    pub custom_action_name: Option<String>,
    #[schemars(with = "BTreeMap<String, Scalar>")]
    pub custom_action_parameters: BTreeMap<String, String>,
    /// The action that `validate_action` checks.
    pub input_action: Option<Action>,
    pub mutation: Option<Mutation>,

    pub wait_condition: Option<Condition>,
    pub assert_property: Option<String>,
    #[schemars(with = "Option<Scalar>")]
    pub expected: Option<String>,
    /// window, dialog, popup, tooltip or none.
    pub expected_layer_kind: Option<String>,
    pub expected_node_id: Option<String>,
    pub screenshot_path: Option<String>,
    pub wait_ms: Option<u32>,

    #[serde(deserialize_with = "super::step_list::deserialize")]
    pub then: Vec<Step>,
    #[serde(deserialize_with = "super::step_list::deserialize")]
    pub r#else: Vec<Step>,
    #[serde(deserialize_with = "super::step_list::deserialize")]
    pub steps: Vec<Step>,
    pub max_attempts: Option<u32>,
    pub retry_delay_ms: Option<u32>,
    pub fragment: Option<String>,
    #[schemars(with = "BTreeMap<String, Scalar>")]
    pub arguments: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Click,
    Invoke,
    Select,
    Toggle,
    Expand,
    Collapse,
    Focus,
    Hover,
    Fill,
    TypeText,
    KeyText,
    ClearText,
    Press,
    KeyDown,
    KeyUp,
    Move,
    PointerMove,
    PointerDown,
    PointerUp,
    Scroll,
    Drag,
    Swipe,
    LongPress,
    PressAndHold,
    CustomActions,
    CustomAction,
    PickerResult,
    Inspect,
    Screenshot,
    AssertState,
    AssertHit,
    Wait,
    WaitForNode,
    WaitForState,
    WaitForDialog,
    ValidateAction,
    ValidateMutation,
    If,
    RetryUntil,
    UseFragment,
}

xamine_base::display_as_json!(Action);

impl Action {
    pub fn is_input(self) -> bool {
        use Action::*;
        !matches!(
            self,
            CustomActions
                | PickerResult
                | Inspect
                | Screenshot
                | AssertState
                | AssertHit
                | Wait
                | WaitForNode
                | WaitForState
                | WaitForDialog
                | ValidateAction
                | ValidateMutation
                | If
                | RetryUntil
                | UseFragment
        )
    }
}

/// A selector as text, or as keys that must all hold.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[schemars(rename = "Selector", transform = xamine_document::or_text)]
pub struct Target {
    /// A selector as on the command line. The other keys narrow it.
    #[serde(alias = "$text")]
    pub query: Option<String>,
    pub node_id: Option<String>,
    pub automation_id: Option<String>,
    pub name: Option<String>,
    #[schemars(with = "Option<Scalar>")]
    pub text: Option<String>,
    pub node_type: Option<String>,
    pub role: Option<String>,
    pub binding_path: Option<String>,
    pub command_name: Option<String>,
    pub visible: Option<bool>,
    pub rendered: Option<bool>,
    pub enabled: Option<bool>,
    pub actionable: Option<bool>,
    /// Not needed: a selector searches the visual tree.
    pub tree_kind: Option<xamine_protocol::TreeKind>,
    /// Not needed: a selector searches at any depth.
    pub max_depth: Option<u32>,
}

impl Target {
    pub fn query(text: String) -> Self {
        Self { query: Some(text), ..Default::default() }
    }
}

fn as_text_if_possible<S: Serializer>(
    target: &Option<Target>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match target.as_ref().and_then(|target| target.query.as_ref()) {
        Some(text) if *target == Some(Target::query(text.clone())) => text.serialize(serializer),
        _ => target.serialize(serializer),
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Execution {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    /// semantic, synthetic or native.
    pub strategy: Option<String>,
    /// left, right or middle.
    pub button: Option<String>,
    pub click_count: Option<u32>,
    /// linear, ease-in, ease-out or ease-in-out.
    pub motion_profile: Option<String>,
}

/// A condition, or its kind alone.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[schemars(transform = xamine_document::or_text)]
pub struct Condition {
    #[serde_with(skip_apply)]
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    #[serde_with(skip_apply)]
    #[serde(alias = "$text")]
    pub kind: ConditionKind,
    #[schemars(with = "Option<Scalar>")]
    pub expected: Option<String>,
    pub comparison: Option<Comparison>,
    pub value_type: ValueType,
    pub property_name: Option<String>,
    pub binding_path: Option<String>,
    /// What a change is measured from. The default is the first value seen.
    #[schemars(with = "Option<Scalar>")]
    pub baseline: Option<String>,
    pub top_level_id: Option<String>,
    pub top_level_title: Option<String>,
}

/// What must come true after the step's input.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Verify {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    /// The default is the step's selector.
    #[serde(serialize_with = "as_text_if_possible")]
    pub selector: Option<Target>,
    pub top_level_alias: Option<String>,
    pub top_level_id: Option<String>,
    pub condition: Option<Condition>,
    /// More conditions that must come true.
    pub also: Vec<Verify>,
    pub timeout_ms: Option<u32>,
    pub poll_interval_ms: Option<u32>,
    pub capture_before: Option<bool>,
    pub capture_after: Option<bool>,
    pub capture_screenshots: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Mutation {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub kind: Option<MutationKind>,
    pub property_name: Option<String>,
    pub class_name: Option<String>,
    pub resource_key: Option<String>,
    #[schemars(with = "Option<Scalar>")]
    pub value: Option<String>,
    /// Not needed: a value is read as the type of what it is for.
    pub value_type: Option<String>,
}
