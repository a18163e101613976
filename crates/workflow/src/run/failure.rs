//! What is kept of the app at the step that failed. A part that cannot be had costs only itself.

use std::path::PathBuf;

use serde::Serialize;
use xamine_session::CommandLine;

use super::{
    results::{FailureEvidence, PlannedStep, StepResult},
    runner::Runner,
};
use crate::plan::Node;

const NEIGHBOURS: usize = 3;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Surroundings<'s> {
    authored: Vec<PlannedStep>,
    executed: Vec<&'s StepResult>,
}

impl Runner<'_> {
    pub fn failure_evidence(&mut self, node: &Node, result: &StepResult) -> FailureEvidence {
        let wanted = &self.plan.evidence;
        let (target, window) =
            (node.target().map(|target| target.to_string()), result.resolved_top_level_id);
        let (depth, limit) = (
            wanted.tree_depth.to_string(),
            wanted.max_selector_candidates.clamp(1, 100).to_string(),
        );
        let can_redact = self.learn_private_texts().is_ok();
        let mut parts: Vec<(&'static str, Option<PathBuf>)> = Vec::new();
        let mut keep =
            |runner: &mut Self,
             name: &'static str,
             command: &str,
             arguments: &[(&str, Option<&str>)]| {
                let mut line = CommandLine { command: command.to_owned(), ..Default::default() };
                line.arguments.extend(arguments.iter().map(|(name, value)| {
                    (name.to_string(), Vec::from_iter(value.map(str::to_owned)))
                }));
                let mut cx = runner.evidence_context();
                cx.options.window =
                    window.filter(|_| command != "windows").map(|window| window.to_string());
                cx.options.budget = Some(1_000_000);
                let value = xamine_commands::parse::named(crate::REGISTRY, &line)
                    .ok()
                    .filter(|_| can_redact)
                    .and_then(|invocation| invocation.run(&cx).value());
                parts.push((
                    name,
                    value.and_then(|value| {
                        runner
                            .vault
                            .save_json(format!("failure/{}.json", heck::AsKebabCase(name)), &value)
                    }),
                ));
            };
        if let Some(target) = target.as_deref() {
            keep(self, "inspection", "inspect", &[("target", Some(target)), ("bindings", None)]);
            if wanted.include_selector_candidates {
                keep(
                    self,
                    "selectorCandidates",
                    "find",
                    &[("selector", Some(target)), ("limit", Some(&limit))],
                );
            }
        }
        if wanted.include_visual_tree {
            keep(self, "visualTree", "tree", &[("depth", Some(&depth)), ("limit", Some("1000"))]);
        }
        if wanted.include_active_top_levels {
            keep(self, "activeTopLevels", "windows", &[]);
        }
        keep(self, "problems", "problems", &[]);
        if wanted.include_screenshot {
            let scene = self.evidence_picture(node, window.map(|window| window.0), true);
            parts.push((
                "screenshot",
                scene.and_then(|scene| {
                    self.vault.save_image("failure/screenshot.png", &scene.image)
                }),
            ));
        }
        let authored: Vec<_> = self.plan.nodes.iter().flat_map(Node::flattened).collect();
        let position =
            authored.iter().position(|other| other.path == node.path).unwrap_or_default();
        let surroundings = Surroundings {
            authored: authored
                .into_iter()
                .take(position + NEIGHBOURS + 1)
                .skip(position.saturating_sub(NEIGHBOURS))
                .map(PlannedStep::from)
                .collect(),
            executed: self.results[self.results.len().saturating_sub(NEIGHBOURS)..]
                .iter()
                .chain([result])
                .collect(),
        };
        parts.push((
            "workflowContext",
            self.vault.save_json("failure/workflow-context.json", &surroundings),
        ));

        let mut evidence = FailureEvidence::default();
        for (name, path) in parts {
            match path {
                Some(path) => _ = evidence.paths.insert(name, path),
                None => evidence.unavailable_evidence.push(name),
            }
        }
        evidence.status =
            match (evidence.paths.is_empty(), evidence.unavailable_evidence.is_empty()) {
                (true, _) => "unavailable",
                (_, true) => "complete",
                _ => "partial",
            };
        evidence
    }
}
