//! The result of a run. It holds secrets, so it leaves the crate only inside a [`Redacted`].

use indexmap::IndexMap;
use serde::{Serializer, ser::Error as _};
use serde_json::value::{RawValue, to_raw_value};
use serde_with::skip_serializing_none;
use xamine_base::prelude::*;
use xamine_commands::{Reply, experiment::states::Matrix};
use xamine_document::Mistake;
use xamine_driver::{
    Redactor,
    action::{ActionReport, PointerFacts},
    animation::Verdict,
};
use xamine_protocol::{Rect, WindowInfo};
use xamine_report::Status;
use xamine_session::CloseOutcome;
use xamine_tree::Ref;

use crate::{condition::ConditionKind, plan::Node, problems::SeenProblem};

/// A value that may hold secrets, with the redactor that takes them out when it is serialized.
pub struct Redacted<T> {
    pub value: T,
    pub redactor: Redactor,
}

impl<T> Redacted<T> {
    pub fn with<U>(&self, value: U) -> Redacted<U> {
        Redacted { value, redactor: self.redactor.clone() }
    }
}

/// The JSON is cleaned as a whole, so that no field of any command's result can be forgotten.
impl<T: Serialize> Serialize for Redacted<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = serde_json::to_string(&self.value).map_err(S::Error::custom)?;
        RawValue::from_string(self.redactor.clean_json(&json))
            .map_err(S::Error::custom)?
            .serialize(serializer)
    }
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    pub version: u32,
    pub name: String,
    pub request_id: String,
    pub status: Status,
    pub failure_stage: Option<Stage>,
    /// The error of a stage. A step's error is in its result.
    pub error: Option<Error>,
    pub duration_ms: u64,
    pub session_id: Option<String>,
    pub build: Option<Started>,
    pub launch: Option<Started>,
    pub readiness: Option<Readiness>,
    pub isolated: bool,
    /// Present when the isolation is not confirmed, or leaves something out.
    pub isolation: Option<xamine_session::IsolationReport>,
    pub top_levels: Vec<TopLevel>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<PlannedStep>,
    pub steps: Vec<StepResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assertions: Vec<Verdict>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<SeenProblem>,
    /// How many of the problems are errors, known ones included.
    pub errors_seen: Option<usize>,
    pub cleanup: Option<CloseOutcome>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<Mistake>,
    /// The mistakes that `--lenient` accepted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Mistake>,
    /// The reasons why evidence was left out.
    pub diagnostics: Vec<Error>,
    pub output_directory: Option<PathBuf>,
    pub timeline_path: Option<PathBuf>,
    pub trace_path: Option<PathBuf>,
    pub frame_strip_path: Option<PathBuf>,
    pub report_pack: Option<ReportPack>,
    pub policy: Option<PolicyFacts>,
    /// The summary that an agent should read first.
    pub agent_review: Vec<String>,
    /// The stage that the run is in, which an error is blamed on.
    #[serde(skip)]
    pub(crate) stage: Stage,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stage {
    #[default]
    Validation,
    Build,
    Launch,
    BridgeReadiness,
    Attach,
    TopLevels,
    Workflow,
    Cleanup,
}

/// A build or a launch. Arguments and the values of variables may be secrets, and are left out.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Started {
    pub path: Option<PathBuf>,
    pub argument_count: usize,
    pub environment_names: Vec<String>,
    pub duration_ms: u64,
    pub log_path: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Readiness {
    pub process_id: Option<u32>,
    pub framework: String,
    pub runtime: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TopLevel {
    pub id: Ref,
    pub title: String,
    pub kind: &'static str,
    pub is_active: bool,
}

#[derive(Serialize)]
pub struct ReportPack {
    pub json: PathBuf,
    pub markdown: PathBuf,
    pub junit: PathBuf,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PolicyFacts {
    pub storage: &'static str,
    pub network_upload: &'static str,
    pub provenance: &'static str,
    pub deleted_runs: usize,
    pub action_audit_path: Option<PathBuf>,
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PlannedStep {
    pub id: String,
    pub action: String,
    pub description: String,
    pub execution_path: String,
    pub parent_step_id: Option<String>,
    pub source_fragment: Option<String>,
    pub source: String,
    pub top_level_alias: Option<String>,
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StepResult {
    #[serde(flatten)]
    pub step: PlannedStep,
    pub status: Status,
    pub attempt: Option<u32>,
    pub resolved_top_level_id: Option<Ref>,
    pub started_ms: u64,
    pub duration_ms: u64,
    /// What the command prints.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<String>,
    /// What the command returns with `--json`.
    #[serde(serialize_with = "on_one_line")]
    pub result: Option<CommandResult>,
    pub error: Option<Error>,
    pub wait_observation: Option<Observation>,
    pub verification: Option<Verification>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub idempotency_replay: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub screenshots: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<FrameFiles>,
    pub failure_evidence: Option<FailureEvidence>,
    #[serde(skip)]
    pub(crate) target_bounds: Option<Rect>,
    /// The index of the step's picture in the trace, and the area that it shows.
    #[serde(skip)]
    pub(crate) picture: Option<(usize, Rect)>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum CommandResult {
    Action(Box<ActionReport>),
    States(Box<Matrix>),
    Pointer(Box<PointerFacts>),
    /// The result of any other command, which is only passed on.
    Other(Box<RawValue>),
}

/// Keeps a command's result on one line of an indented file, where it costs a reader the least.
fn on_one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    to_raw_value(value).map_err(S::Error::custom)?.serialize(serializer)
}

impl CommandResult {
    pub(crate) fn of(reply: &Reply) -> Option<Self> {
        if let Some(report) = reply.output::<ActionReport>() {
            Some(Self::Action(Box::new(report.clone())))
        } else if let Some(matrix) = reply.output::<Matrix>() {
            Some(Self::States(Box::new(matrix.clone())))
        } else {
            reply.value().map(Self::Other)
        }
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub kind: ConditionKind,
    pub matched: bool,
    /// This is `None` when the state could not be read.
    #[serialize_always]
    pub value: Option<String>,
    pub unavailable: Option<String>,
    pub target: Option<String>,
    pub top_level_id: Option<Ref>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    pub elapsed_ms: u64,
}

#[derive(Default, Serialize)]
pub struct Verification {
    pub passed: bool,
    pub before: Vec<Observation>,
    pub after: Vec<Observation>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameFiles {
    pub offset_ms: u32,
    pub actual_ms: u32,
    pub screenshot_path: Option<PathBuf>,
    pub overlay_path: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum EvidenceStatus {
    Complete,
    Partial,
    Unavailable,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FailureEvidence {
    pub status: EvidenceStatus,
    pub paths: IndexMap<&'static str, PathBuf>,
    pub unavailable_evidence: Vec<&'static str>,
}

impl From<&Node> for PlannedStep {
    fn from(node: &Node) -> Self {
        Self {
            id: node.id.clone(),
            action: node.action.clone(),
            description: node.description(),
            execution_path: node.path.clone(),
            parent_step_id: node.parent.clone(),
            source_fragment: node.fragment.clone(),
            source: node.source.clone(),
            top_level_alias: node.window.alias.clone(),
        }
    }
}

impl From<&WindowInfo> for TopLevel {
    fn from(window: &WindowInfo) -> Self {
        Self {
            id: Ref(window.id),
            title: window.title.clone(),
            kind: if window.modal { "dialog" } else { "window" },
            is_active: window.active,
        }
    }
}

impl RunResult {
    pub(crate) fn new(name: &str) -> Self {
        Self { version: 1, name: name.to_owned(), ..Default::default() }
    }

    /// The first failure is the run's. A later one becomes a diagnostic.
    pub(crate) fn fail(&mut self, error: impl Into<Option<Error>>) {
        if self.failure_stage.is_none() {
            self.status = Status::Failed;
            self.failure_stage = Some(self.stage);
            self.error = error.into();
        } else {
            self.diagnostics.extend(error.into());
        }
    }
}

pub(crate) fn millis_since(start: Instant) -> u64 {
    start.elapsed().as_millis() as u64
}
