//! What a run found. Nothing here is redacted yet: that is done to each form that it is written in.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::value::RawValue;
use xamine_base::Error;
use xamine_document::Mistake;
use xamine_driver::animation::Verdict;
use xamine_protocol::Rect;
use xamine_report::Status;
use xamine_session::CloseOutcome;
use xamine_tree::Ref;

use crate::{condition::Kind, plan::Node};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunResult {
    pub version: u32,
    pub name: String,
    pub request_id: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_stage: Option<Stage>,
    /// Of a stage. A step's is in the step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    pub duration_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<Started>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<Started>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readiness: Option<Readiness>,
    pub isolated: bool,
    pub top_levels: Vec<TopLevel>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<PlannedStep>,
    pub steps: Vec<StepResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assertions: Vec<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cleanup: Option<CloseOutcome>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<Mistake>,
    /// What a lenient reading passed over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Mistake>,
    /// Evidence that could not be kept.
    pub diagnostics: Vec<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_directory: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeline_path: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_path: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame_strip_path: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report_pack: Option<ReportPack>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy: Option<PolicyFacts>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Validation,
    Build,
    Launch,
    BridgeReadiness,
    Attach,
    TopLevels,
    Workflow,
    Cleanup,
}

xamine_base::display_as_json!(Stage);

/// A build or a launch. Arguments and the values of variables may be secrets, and are left out.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Started {
    pub path: Option<PathBuf>,
    pub argument_count: usize,
    pub environment_names: Vec<String>,
    pub duration_ms: u64,
    pub log_path: Option<PathBuf>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Readiness {
    pub process_id: Option<u32>,
    pub framework: String,
    pub runtime: String,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TopLevel {
    pub id: Ref,
    pub title: String,
    pub kind: &'static str,
    pub is_active: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReportPack {
    pub json: PathBuf,
    pub markdown: PathBuf,
    pub junit: PathBuf,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PolicyFacts {
    pub storage: &'static str,
    pub network_upload: &'static str,
    pub provenance: &'static str,
    pub deleted_runs: usize,
    pub action_audit_path: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PlannedStep {
    pub id: String,
    pub action: String,
    pub description: String,
    pub execution_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_step_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_fragment: Option<String>,
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_level_alias: Option<String>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StepResult {
    #[serde(flatten)]
    pub step: PlannedStep,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved_top_level_id: Option<Ref>,
    pub started_ms: u64,
    pub duration_ms: u64,
    /// What the command prints.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<String>,
    /// What the command gives with `--json`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_observation: Option<Observation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verification: Option<Verification>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub idempotency_replay: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub screenshots: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<FrameFiles>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_evidence: Option<FailureEvidence>,
    #[serde(skip)]
    pub was_run: bool,
    #[serde(skip)]
    pub target_bounds: Option<Rect>,
    #[serde(skip)]
    pub picture: Option<(usize, Rect)>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Observation {
    pub kind: Kind,
    pub matched: bool,
    /// Absent when the state could not be read.
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unavailable: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_level_id: Option<Ref>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    pub elapsed_ms: u64,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Verification {
    pub passed: bool,
    pub before: Vec<Observation>,
    pub after: Vec<Observation>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FrameFiles {
    pub offset_ms: u32,
    pub actual_ms: u32,
    pub screenshot_path: Option<PathBuf>,
    pub overlay_path: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FailureEvidence {
    /// `complete`, `partial` or `unavailable`.
    pub status: &'static str,
    pub paths: indexmap::IndexMap<&'static str, PathBuf>,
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
            top_level_alias: if let crate::plan::Window::Alias(alias, _) = &node.window {
                Some(alias.clone())
            } else {
                None
            },
        }
    }
}

impl From<&xamine_protocol::WindowInfo> for TopLevel {
    fn from(window: &xamine_protocol::WindowInfo) -> Self {
        Self {
            id: Ref(window.id),
            title: window.title.clone(),
            kind: if window.modal { "dialog" } else { "window" },
            is_active: window.active,
        }
    }
}

impl RunResult {
    /// The first failure is the one that counts.
    pub fn fail(&mut self, stage: Stage, error: Option<Error>) {
        if self.failure_stage.is_none() {
            (self.status, self.failure_stage, self.error) = (Status::Failed, Some(stage), error);
        } else {
            self.diagnostics.extend(error);
        }
    }
}

pub(super) fn millis_since(start: std::time::Instant) -> u64 {
    start.elapsed().as_millis() as u64
}
