//! The files that describe workflows and scenarios, as they are written.

mod app;
mod evidence;
mod step;
mod step_list;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_document::Place;
use xamine_driver::{
    animation::{Metric, Mode},
    notation::RuntimeTarget,
    problem::KnownProblem,
};
use xamine_protocol::{PickOutcome, TreeKind};

use crate::problems::FailOn;

pub use app::{Attach, Build, Launch, Profile, ProfileFile};
pub use evidence::{Evidence, Policy};
pub use step::{Action, Condition, Execution, Mutation, Step, Target, Verify};

/// A workflow: steps for a running app. With `launch` or `attach` it is a scenario.
#[serde_with::apply(_ => #[serde(skip_serializing_if = "is_default")])]
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[schemars(title = "Xamine workflow")]
pub struct Request {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    /// The version of this format, which is 1.
    pub version: Option<u32>,
    /// Names the run in its reports.
    pub request_id: Option<String>,
    pub session_id: Option<String>,
    /// The window of every step that names none: a ref, title, #name or `main`.
    pub top_level_id: Option<String>,
    pub top_level_aliases: Vec<Alias>,
    /// Takes `build` and `launch` from this profile of xamine.test.json.
    pub profile: Option<String>,
    pub profile_file_path: Option<String>,
    pub build: Option<Build>,
    pub launch: Option<Launch>,
    pub attach: Option<Attach>,
    /// Ends the launched app with the run, even if the run is killed.
    pub terminate_launched_process: bool,
    /// Gives a launched app folders of its own. On unless it is set to false.
    pub isolate_state: Option<bool>,
    /// Where those folders are kept. For a session's app, the folder that its data folders must be in.
    pub isolated_state_directory: Option<String>,
    pub allow_destructive: bool,
    pub output_directory: Option<String>,
    pub timeline_path: Option<String>,
    #[serde(alias = "captureScreenshots")]
    pub capture_after_each_step: bool,
    /// Compile, and run nothing.
    pub validate_only: bool,
    /// The time for all the steps together.
    pub timeout_ms: Option<u32>,
    /// What `${name}` stands for.
    #[schemars(with = "BTreeMap<String, Scalar>")]
    pub variables: BTreeMap<String, String>,
    /// Variables whose values come from --secret or XAMINE_SECRET_NAME, and appear in no evidence.
    pub secrets: Vec<String>,
    /// A problem of one of these kinds fails the run, such as `exception` or `binding`.
    pub fail_on: Vec<FailOn>,
    /// The problems that `failOn` accepts.
    pub known_problems: Vec<KnownProblem>,
    pub fragments: Vec<Fragment>,
    pub evidence: Evidence,
    pub picker_result: Option<PickerResult>,
    #[serde(deserialize_with = "step_list::deserialize")]
    pub steps: Vec<Step>,

    /// Each pointer step says whether this element is still hovered.
    pub parent_hover_node_id: Option<String>,
    /// A screenshot step takes every window.
    pub include_all_top_levels: bool,

    pub frame_strip_path: Option<String>,
    /// Applies to each step that sends input and has no `frameOffsetsMs` of its own.
    pub default_frame_offsets_ms: Vec<u32>,
    pub assertions: Vec<GeometryAssertion>,

    /// Pictures the control that the next keys name in these states, after the steps.
    pub states: Vec<String>,
    pub target: Option<RuntimeTarget>,
    pub selector: Option<String>,
    /// A path of types, such as Window\Grid\Button.
    pub path: Option<String>,
    pub text: Option<String>,
    pub node_id: Option<String>,
    pub automation_id: Option<String>,
    pub name: Option<String>,
    pub node_type: Option<String>,
    pub contact_sheet_path: Option<String>,
    pub diff_tolerance: Option<u8>,

    /// Not needed: a selector searches the visual tree.
    pub tree_kind: Option<TreeKind>,
    /// Not needed: a selector searches at any depth.
    pub max_depth: Option<u32>,
}

/// Text, which may be written as a number or a boolean too.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum Scalar {
    Text(String),
    Number(f64),
    Flag(bool),
}

/// A name for a window. The window is looked up again at every step and every poll.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Alias {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub alias: String,
    pub selector: WindowSelector,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct WindowSelector {
    /// The whole title.
    pub title: Option<String>,
    /// `window`, `dialog`, `main`, or the window's type.
    pub kind: Option<String>,
    pub is_active: Option<bool>,
    /// It must be the session that the workflow runs in.
    pub session_id: Option<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fragment {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub name: String,
    pub parameters: Vec<String>,
    #[serde(deserialize_with = "step_list::deserialize")]
    pub steps: Vec<Step>,
}

/// The result of the app's next file dialog.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct PickerResult {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub result: PickOutcome,
    pub path: Option<String>,
    pub ttl_ms: Option<u32>,
    pub correlation_id: Option<String>,
}

/// How an element must move across the frames that are taken.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct GeometryAssertion {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub assertion_id: Option<String>,
    /// A ref or a selector.
    pub target_node_id: Option<String>,
    pub selector: Option<Target>,
    pub metric: Option<Metric>,
    pub mode: Option<Mode>,
    /// Checks only the frames of this step.
    pub step_id: Option<String>,
    pub expected_value: Option<f64>,
    pub min_value: Option<f64>,
    pub max_value: Option<f64>,
    pub tolerance: Option<f64>,
}

/// `record` writes only the keys that say something.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
