//! Checks the parts of an evidence policy that are known before a run: its paths and its allow-lists.

use xamine_base::{paths::has_extension, prelude::*, text::quote};
use xamine_commands::{
    Invocation,
    act::{Fill, Hold, Pointer, Press, Type, custom},
};
use xamine_protocol::{KeyPhase, PointerPhase};

use super::Compiler;
use crate::{reports::TIMELINE_FILE, request::Action};

impl Compiler<'_> {
    /// Takes the policy's secrets and root, and returns the controls that it keeps out of the evidence.
    pub fn read_policy(&mut self) -> Vec<String> {
        let Some(policy) = &self.request.evidence.policy else { return Vec::new() };
        self.within(&policy.place, |this| {
            let texts = this.texts("redactedText", &policy.redacted_text);
            let mut excluded = this.texts("redactedAutomationIds", &policy.redacted_automation_ids);
            for secret in texts.iter().chain(&excluded) {
                this.secrets.add(secret);
            }
            excluded.extend(
                this.texts("excludedControlAutomationIds", &policy.excluded_control_automation_ids),
            );
            if policy.network_upload {
                let message = "networkUpload cannot be enabled";
                this.hinted_mistake("networkUpload", message, "evidence stays on this machine");
            }
            let mut regions = policy.screenshot_mask_regions.iter();
            if regions.any(|region| region.width <= 0.0 || region.height <= 0.0) {
                let message = "a region with no area would mask nothing";
                this.mistake("screenshotMaskRegions", message);
            }
            this.number("retentionMaxOwnedRuns", policy.retention_max_owned_runs, 1..=100_000);
            this.number("retentionMaxAgeMinutes", policy.retention_max_age_minutes, 1..=u32::MAX);
            let root = this.path("ownedEvidenceRoot", &policy.owned_evidence_root);
            this.paths.root = this.required("ownedEvidenceRoot", root, "a policy");
            excluded
        })
    }

    pub fn choose_paths(&mut self) {
        let Self { request, inputs, .. } = *self;
        let evidence = &request.evidence;
        let root = self.paths.root.clone();
        let run = match (self.path("outputDirectory", &request.output_directory), &root) {
            (Some(written), _) => written,
            (None, Some(root)) => root.join(format!("{}-{}", inputs.name, inputs.unique_suffix)),
            (None, None) => inputs.folder.clone(),
        };
        if root.is_some_and(|root| run == root || !run.starts_with(root)) {
            let message = "outputDirectory must be inside the policy's ownedEvidenceRoot";
            self.mistake("outputDirectory", message);
        }
        self.paths.run = run;
        self.paths.reports = self.within(&evidence.place, |this| {
            this.output_path("reportDirectory", &evidence.report_directory, "")
        });
        self.paths.timeline =
            self.output_path("timelinePath", &request.timeline_path, TIMELINE_FILE);
        if !has_extension(&self.paths.timeline, &["md", "txt"]) {
            self.mistake("timelinePath", "the timeline's name must end in .md");
        }
        let strip =
            self.output_path("frameStripPath", &request.frame_strip_path, "frame-strip.png");
        self.check_picture_path("frameStripPath", &strip);
        self.paths.strip = strip;
    }

    fn output_path(&mut self, key: &str, written: &Option<String>, default_name: &str) -> PathBuf {
        let path = self.path(key, written).unwrap_or(self.paths.run.join(default_name));
        self.check_output_path(key, &path);
        path
    }

    pub fn check_picture_path(&mut self, key: &str, path: &Path) {
        if !has_extension(path, &["png"]) {
            self.mistake(key, "a picture's name must end in .png");
        }
        self.check_output_path(key, path);
    }

    pub fn check_output_path(&mut self, key: &str, path: &Path) {
        if self.paths.root.is_some() && !path.starts_with(&self.paths.run) {
            let message = "under a policy, every file must be inside the run's outputDirectory";
            self.mistake(key, message);
        }
    }

    /// The verdict depends only on the command. `name` is what the user called it.
    pub fn check_allowed(&mut self, invocation: &Invocation, key: &str, name: &str) {
        let Some(policy) = &self.request.evidence.policy else { return };
        let actions = actions_that_do(invocation);
        let is_allowed = policy.allowed_actions.iter().any(|written| {
            let listed = heck::AsSnakeCase(written).to_string();
            listed == invocation.definition.name
                || actions.iter().any(|action| action.to_string() == listed)
        });
        if !is_allowed {
            let message = format!("the policy does not allow {name}");
            self.hinted_mistake(key, message, "name it in allowedActions");
        }
        if invocation.definition.is_gesture
            && !(policy.allow_gestures && policy.allow_destructive_actions)
        {
            let message = "the policy does not allow gestures";
            self.hinted_mistake(key, message, "set allowGestures and allowDestructiveActions");
        }
        if let Some(custom::Action { name: Some(custom), .. }) = invocation.downcast()
            && !policy.allowed_custom_actions.contains(custom)
        {
            let message = format!("the policy does not allow the custom action {}", quote(custom));
            self.hinted_mistake(key, message, "name it in allowedCustomActions");
        }
    }
}

/// Lists the actions that allow a command, besides the command's own name.
fn actions_that_do(invocation: &Invocation) -> &'static [Action] {
    let all_keys = |press: &Press, phase| press.keys.steps.iter().all(|key| key.phase == phase);
    if let Some(pointer) = invocation.downcast::<Pointer>() {
        match pointer.event {
            PointerPhase::Move => &[Action::Move, Action::PointerMove],
            PointerPhase::Down => &[Action::PointerDown],
            PointerPhase::Up => &[Action::PointerUp],
            PointerPhase::Cancel => &[],
        }
    } else if let Some(fill) = invocation.downcast::<Fill>() {
        if fill.text.is_empty() {
            &[Action::TypeText, Action::ClearText]
        } else {
            &[Action::TypeText]
        }
    } else if invocation.downcast().is_some_and(|press| all_keys(press, KeyPhase::Down)) {
        &[Action::KeyDown]
    } else if invocation.downcast().is_some_and(|press| all_keys(press, KeyPhase::Up)) {
        &[Action::KeyUp]
    } else if invocation.is::<Type>() {
        &[Action::TypeText, Action::KeyText]
    } else if invocation.is::<Hold>() {
        &[Action::LongPress, Action::PressAndHold]
    } else if invocation.is::<custom::Action>() {
        &[Action::CustomAction]
    } else {
        &[]
    }
}
