//! Saves the state of the app at the step that failed. A part that cannot be read does not stop the others.

use indexmap::IndexMap;
use serde_json::value::to_raw_value;
use xamine_base::prelude::*;
use xamine_commands::{
    Command, Context,
    look::{find::Find, inspect::Inspect, problems::Problems, stack::Stack, tree::Tree},
    sessions::windows::Windows,
};

use super::{Runner, pictures::Purpose};
use crate::{
    plan::Node,
    reports::FAILURE_CONTEXT_FILE,
    results::{EvidenceStatus, FailureEvidence, PlannedStep, StepResult},
};

const NEIGHBOURS: usize = 3;
const TREE_ELEMENTS: u32 = 1000;
/// The evidence goes to files, so it is not shortened as a reply would be.
const BUDGET: u32 = 1_000_000;

/// Each part by name: its path if it was saved, or why it could not be read.
type Parts = IndexMap<&'static str, Result<Option<PathBuf>>>;

/// The content of workflow-context.json.
#[derive(Serialize)]
struct WorkflowContext<'s> {
    authored: Vec<PlannedStep>,
    executed: Vec<&'s StepResult>,
    /// Why parts of the evidence could not be read.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    unavailable: IndexMap<&'static str, &'s Error>,
}

impl Runner<'_> {
    pub fn failure_evidence(&mut self, node: &Node, result: &StepResult) -> FailureEvidence {
        let mut parts = self.read_app(node, result);
        let steps = self.plan.nodes.iter().flat_map(Node::flattened).collect_vec();
        let position = steps.iter().position(|other| other.path == node.path).unwrap_or_default();
        let nearby = steps
            .into_iter()
            .take(position + NEIGHBOURS + 1)
            .skip(position.saturating_sub(NEIGHBOURS));
        let context = WorkflowContext {
            authored: nearby.map(PlannedStep::from).collect(),
            executed: self.run_result.steps.iter().tail(NEIGHBOURS).chain([result]).collect(),
            unavailable: parts
                .iter()
                .filter_map(|(name, part)| Some((*name, part.as_ref().err()?)))
                .collect(),
        };
        let context_path = self.evidence.save_json(FAILURE_CONTEXT_FILE, &context);
        parts.insert("workflowContext", Ok(context_path));

        let (mut paths, mut unavailable_evidence) = (IndexMap::new(), Vec::new());
        for (name, part) in parts {
            match part {
                Ok(Some(path)) => _ = paths.insert(name, path),
                _ => unavailable_evidence.push(name),
            }
        }
        let status = if paths.is_empty() {
            EvidenceStatus::Unavailable
        } else if unavailable_evidence.is_empty() {
            EvidenceStatus::Complete
        } else {
            EvidenceStatus::Partial
        };
        FailureEvidence { status, paths, unavailable_evidence }
    }

    fn read_app(&mut self, node: &Node, result: &StepResult) -> Parts {
        let mut parts = Parts::new();
        let cx = self.evidence_context();
        let is_frozen = cx.app().is_ok_and(|mut app| app.freeze().is_ok_and(|own| own.is_frozen));
        if is_frozen {
            self.save_output(&mut parts, "stack", &Ok(cx), Stack { all: true });
        }
        let wanted = &self.plan.evidence;
        let window = result.resolved_top_level_id.map(|window| window.0);
        // Nothing is read that could not be redacted.
        let whole_app = self.learn_private_texts().map(|()| {
            let mut cx = self.evidence_context();
            cx.options.budget = Some(BUDGET);
            // Another UI thread may still answer, and a frozen one is not worth a long wait for each part.
            cx.options.timeout = if is_frozen { Some(0.0) } else { cx.options.timeout };
            cx
        });
        let mut in_window = whole_app.clone();
        if let Ok(cx) = &mut in_window {
            cx.options.window = window.map(|window| window.to_string());
        }

        if let Some(target) = node.target() {
            let inspect = Inspect { bindings: true, ..Inspect::new(target.clone()) };
            self.save_output(&mut parts, "inspection", &in_window, inspect);
            if wanted.include_selector_candidates {
                let limit = wanted.max_selector_candidates.clamp(1, 100);
                let find = Find { limit, ..Find::new(target) };
                self.save_output(&mut parts, "selectorCandidates", &in_window, find);
            }
        }
        if wanted.include_visual_tree {
            let tree = Tree { depth: wanted.tree_depth, limit: TREE_ELEMENTS, ..Tree::default() };
            self.save_output(&mut parts, "visualTree", &in_window, tree);
        }
        if wanted.include_active_top_levels {
            self.save_output(&mut parts, "activeTopLevels", &whole_app, Windows::default());
        }
        self.save_output(&mut parts, "problems", &in_window, Problems::default());
        if wanted.include_screenshot {
            let saved = self
                .evidence_picture(node, window, Purpose::File)
                .inspect_err(|cause| self.note_missing_picture(node, cause))
                .map(|(_, scene)| self.evidence.save_image("failure/screenshot.png", &scene.image));
            parts.insert("screenshot", saved);
        }
        parts
    }

    fn save_output(
        &mut self,
        parts: &mut Parts,
        name: &'static str,
        cx: &Result<Context>,
        command: impl Command<Output: Serialize>,
    ) {
        let output =
            cx.clone().and_then(|cx| to_raw_value(&cx.report(command)?).map_err(Error::internal));
        let path = format!("failure/{}.json", heck::AsKebabCase(name));
        parts.insert(name, output.map(|output| self.evidence.save_json(path, &output)));
    }
}
