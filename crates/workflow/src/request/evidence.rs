//! What a run keeps, and under which rules.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_document::Place;
use xamine_driver::notation::Region;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Evidence {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    pub capture_on_failure: bool,
    pub include_screenshot: bool,
    pub include_visual_tree: bool,
    pub include_active_top_levels: bool,
    pub include_selector_candidates: bool,
    /// Writes the JSON, Markdown and JUnit reports.
    pub export_reports: bool,
    /// An HTML page with each step and its picture.
    pub trace: bool,
    pub report_directory: Option<String>,
    pub tree_depth: u32,
    pub max_selector_candidates: u32,
    pub policy: Option<Policy>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            place: Place::default(),
            capture_on_failure: true,
            include_screenshot: true,
            include_visual_tree: true,
            include_active_top_levels: true,
            include_selector_candidates: true,
            export_reports: true,
            trace: true,
            report_directory: None,
            tree_depth: 12,
            max_selector_candidates: 8,
            policy: None,
        }
    }
}

/// A boundary for what a run may do and keep. What it cannot ensure is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Policy {
    #[serde(rename = "$place", skip_serializing)]
    #[schemars(skip)]
    pub place: Place,
    /// The run's folder must be inside this one.
    pub owned_evidence_root: Option<String>,
    /// Replaced in all text, and painted over where an element shows it.
    pub redacted_text: Vec<String>,
    /// The ids are replaced, and their controls are excluded.
    pub redacted_automation_ids: Vec<String>,
    /// What these controls show is left out and painted over.
    pub excluded_control_automation_ids: Vec<String>,
    /// In the window's coordinates.
    pub screenshot_mask_regions: Vec<Region>,
    /// Every action that sends input or changes the app must be named here.
    pub allowed_actions: Vec<String>,
    pub allowed_custom_actions: Vec<String>,
    /// Gestures need this and `allowDestructiveActions`.
    pub allow_gestures: bool,
    pub allow_destructive_actions: bool,
    pub authorized_session_ids: Vec<String>,
    pub authorized_process_ids: Vec<u32>,
    pub retention_max_age_minutes: Option<u32>,
    /// This run counts as one.
    pub retention_max_owned_runs: Option<u32>,
    pub write_action_audit: bool,
    /// It can only be false.
    pub network_upload: bool,
}
