//! The part of an evidence policy that can be checked before a run: its paths and its allow-lists.

use std::path::{Path, PathBuf};

use xamine_base::{paths::has_extension, text::quote};
use xamine_session::CommandLine;

use super::{Compiler, Inputs};
use crate::plan::Paths;

/// A command, and the actions that stand for it in an allow-list.
const SYNONYMS: [(&str, &[&str]); 5] = [
    ("type", &["type_text", "key_text"]),
    ("fill", &["type_text"]),
    ("hold", &["long_press", "press_and_hold"]),
    ("action", &["custom_action"]),
    ("move", &["pointer_move"]),
];

impl Compiler<'_> {
    /// Settles the run's paths, and gives the controls that are excluded from its evidence.
    pub(super) fn apply_policy(&mut self, inputs: &Inputs) -> Vec<String> {
        let (request, evidence) = (self.request, &self.request.evidence);
        let mut excluded = Vec::new();
        let root = evidence.policy.as_ref().and_then(|policy| {
            self.within(&policy.place, |this| {
                for (key, texts) in [
                    ("redactedText", &policy.redacted_text),
                    ("redactedAutomationIds", &policy.redacted_automation_ids),
                ] {
                    for text in texts {
                        let secret = this.text(key, text);
                        this.secrets.add(&secret);
                    }
                }
                excluded.extend(
                    policy
                        .redacted_automation_ids
                        .iter()
                        .chain(&policy.excluded_control_automation_ids)
                        .map(|id| this.text("excludedControlAutomationIds", id)),
                );
                if policy.network_upload {
                    this.fault(
                        "networkUpload",
                        "networkUpload cannot be enabled",
                        "evidence stays on this machine",
                    );
                }
                if policy
                    .screenshot_mask_regions
                    .iter()
                    .any(|region| region.width <= 0.0 || region.height <= 0.0)
                {
                    this.fault(
                        "screenshotMaskRegions",
                        "a region with no area would mask nothing",
                        "",
                    );
                }
                this.number("retentionMaxOwnedRuns", policy.retention_max_owned_runs, 1..=100_000);
                this.number(
                    "retentionMaxAgeMinutes",
                    policy.retention_max_age_minutes,
                    1..=u32::MAX,
                );
                let root = this.path("ownedEvidenceRoot", &policy.owned_evidence_root);
                this.needed("ownedEvidenceRoot", root, "a policy")
            })
        });
        let in_root = root
            .as_ref()
            .map(|root| root.join(format!("{}-{}", inputs.name, inputs.unique_suffix)));
        let run = self
            .path("outputDirectory", &request.output_directory)
            .or(in_root)
            .unwrap_or_else(|| inputs.folder.clone());
        if root.as_ref().is_some_and(|root| run == *root || !run.starts_with(root)) {
            self.fault(
                "outputDirectory",
                "outputDirectory must be inside the policy's ownedEvidenceRoot",
                "",
            );
        }
        self.paths = Paths { run: run.clone(), root, ..Default::default() };
        let mut output = |key: &str, written: &Option<String>, name: &str| {
            let path = self.path(key, written).unwrap_or_else(|| run.join(name));
            self.check_output(if key == "reportDirectory" { "evidence" } else { key }, &path, true);
            path
        };
        let (reports, timeline) = (
            output("reportDirectory", &evidence.report_directory, ""),
            output("timelinePath", &request.timeline_path, "timeline.md"),
        );
        let strip = output("frameStripPath", &request.frame_strip_path, "frame-strip.png");
        if !has_extension(&timeline, &["md", "txt"]) {
            self.fault("timelinePath", "the timeline's name must end in .md", "");
        }
        self.paths = Paths {
            reports,
            timeline,
            strip: self.picture_path("frameStripPath", strip),
            ..self.paths.clone()
        };
        excluded
    }

    pub(super) fn picture_path(&mut self, key: &str, path: PathBuf) -> PathBuf {
        if !has_extension(&path, &["png"]) {
            self.fault(key, "a picture's name must end in .png", "");
        }
        self.check_output(key, &path, true);
        path
    }

    /// `is_cleaned` says that what is written there is redacted or masked.
    pub(super) fn check_output(&mut self, key: &str, path: &Path, is_cleaned: bool) {
        if self.paths.root.is_none() {
        } else if !is_cleaned {
            self.fault(
                key,
                "a policy cannot redact the file that this command writes",
                "leave the option out; the step's result is in the report",
            );
        } else if !path.starts_with(&self.paths.run) {
            self.fault(
                key,
                "under a policy, every file must be inside the run's outputDirectory",
                "",
            );
        }
    }

    pub(super) fn check_allowed(&mut self, key: &str, action: &str, line: &CommandLine) {
        let Some(policy) = &self.request.evidence.policy else { return };
        let synonyms = SYNONYMS
            .iter()
            .filter(|(own, _)| *own == action)
            .flat_map(|(_, names)| names.iter().copied());
        let is_listed = |name: &str| {
            policy
                .allowed_actions
                .iter()
                .any(|allowed| heck::AsSnakeCase(allowed).to_string() == name)
        };
        if ![action].into_iter().chain(synonyms).any(is_listed) {
            self.fault(
                key,
                format!("the policy does not allow {action}"),
                "name it in allowedActions",
            );
        }
        if matches!(line.command.as_str(), "drag" | "swipe" | "hold")
            && !(policy.allow_gestures && policy.allow_destructive_actions)
        {
            self.fault(
                key,
                "the policy does not allow gestures",
                "set allowGestures and allowDestructiveActions",
            );
        }
        let custom =
            line.arguments.get("name").filter(|_| line.command == "action").into_iter().flatten();
        for name in custom.filter(|name| !policy.allowed_custom_actions.contains(name)) {
            self.fault(
                key,
                format!("the policy does not allow the custom action {}", quote(name)),
                "name it in allowedCustomActions",
            );
        }
    }
}
