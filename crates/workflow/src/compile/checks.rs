//! Compiles what a file expects: conditions, `verify` and geometry assertions.

use xamine_base::prelude::*;
use xamine_driver::animation::{Assertion, Rule};
use xamine_tree::Selector;

use super::Compiler;
use crate::{
    condition::{Comparison, ConditionKind, Expectation, ValueType},
    limits,
    plan::{self, Check, FrameAssertion, Node, Window},
    request::{Action, Condition, GeometryAssertion, Step, Verify},
};

const DEFAULT_POLL: Duration = Duration::from_millis(100);

impl Compiler<'_> {
    pub fn poll_interval(&mut self, ms: Option<u32>) -> Duration {
        self.duration("pollIntervalMs", ms, limits::POLL_MS).unwrap_or(DEFAULT_POLL)
    }

    pub fn check_of(&mut self, step: &Step, action: Action, window: &Window) -> Option<Check> {
        if step.assert_property.is_some() && step.wait_condition.is_some() {
            let message = "assertProperty and waitCondition both give the condition";
            self.hinted_mistake("assertProperty", message, "keep one");
        }
        let (key, mut condition) = match (&step.wait_condition, &step.assert_property) {
            (Some(condition), _) => ("waitCondition", condition.clone()),
            (None, Some(name)) => {
                let (kind, property_name) = if name.eq_ignore_ascii_case("text") {
                    (ConditionKind::Text, None)
                } else {
                    (ConditionKind::Property, Some(name.clone()))
                };
                ("assertProperty", Condition { kind, property_name, ..Default::default() })
            }
            (None, None) if action == Action::WaitForNode => ("expected", Condition::default()),
            (None, None) if action == Action::AssertState => {
                self.required("assertProperty", None, action)?
            }
            (None, None) => self.required("waitCondition", None, action)?,
        };
        if condition.expected.is_none() && step.expected.is_some() {
            condition.expected = step.expected.clone();
            condition.place.take_key("expected", &step.place);
        }
        let target = if condition.kind.is_about_windows() {
            None
        } else {
            Some(self.required_target(step, action)?)
        };
        self.check(key, &condition, target, window, step.poll_interval_ms)
    }

    pub fn verify(&mut self, written: &Verify, node: &Node) -> plan::Verify {
        let (timeout, poll_ms) = self.within(&written.place, |this| {
            (
                this.duration("timeoutMs", written.timeout_ms, limits::WAIT_MS),
                this.number("pollIntervalMs", written.poll_interval_ms, limits::POLL_MS),
            )
        });
        let (mut unread, mut checks) = (vec![written], Vec::new());
        while let Some(verify) = unread.pop() {
            unread.extend(verify.also.iter().rev());
            checks.extend(
                self.within(&verify.place, |this| this.check_of_verify(verify, node, poll_ms)),
            );
        }
        self.at_most("verify", checks.len(), limits::CONDITIONS, "conditions");
        plan::Verify {
            checks,
            timeout,
            captures_before: written.capture_before.unwrap_or(true),
            captures_after: written.capture_after.unwrap_or(true),
            captures_screenshots: written.capture_screenshots,
        }
    }

    fn check_of_verify(
        &mut self,
        verify: &Verify,
        node: &Node,
        poll_ms: Option<u32>,
    ) -> Option<Check> {
        let condition = self.required("condition", verify.condition.as_ref(), "verify")?;
        let target = match &verify.selector {
            _ if condition.kind.is_about_windows() => None,
            Some(target) => Some(self.selector("selector", target)?),
            None => Some(self.required("selector", node.target(), "this verify")?),
        };
        let window = self
            .window(&verify.top_level_id, &verify.top_level_alias)
            .unwrap_or(node.window.clone());
        self.check("condition", condition, target, &window, verify.poll_interval_ms.or(poll_ms))
    }

    fn check(
        &mut self,
        key: &str,
        condition: &Condition,
        target: Option<Selector>,
        step_window: &Window,
        poll_ms: Option<u32>,
    ) -> Option<Check> {
        let kind = condition.kind;
        // Each check has its own copy of the step's selector and window.
        let target_bytes = target.as_ref().map_or(0, |target| target.to_string().len());
        if !self.count_text(key, target_bytes + step_window.to_string().len()) {
            return None;
        }
        let mut window = self.window(&condition.top_level_id, &None).unwrap_or_default();
        window.selector.title = self.optional_text(key, &condition.top_level_title);
        if window.is_any() {
            window = step_window.clone();
        }
        let property = self.optional_text(key, &condition.property_name);
        let binding_path = self.optional_text(key, &condition.binding_path);
        if kind == ConditionKind::Property && property.is_none() {
            self.missing(key, format!("{kind} needs propertyName"));
        } else if kind == ConditionKind::BindingValue
            && property.is_none()
            && binding_path.is_none()
        {
            self.missing(key, format!("{kind} needs bindingPath"));
        } else if kind.is_about_windows() && window.is_any() {
            self.missing(key, format!("{kind} needs topLevelTitle or topLevelId"));
        }
        let expectation = self.expectation(key, condition)?;
        let poll = self.poll_interval(poll_ms);
        Some(Check { kind, target, window, property, binding_path, expectation, poll })
    }

    fn expectation(&mut self, key: &str, condition: &Condition) -> Option<Expectation> {
        let kind = condition.kind;
        let comparison = condition.comparison.unwrap_or(match kind {
            ConditionKind::ChangeFromBaseline => Comparison::Changed,
            _ => Comparison::Equals,
        });
        let operand = match comparison {
            Comparison::Changed => self.optional_text(key, &condition.baseline),
            _ if condition.expected.is_none() && !kind.has_value() => Some(true.to_string()),
            _ => self.optional_text(key, &condition.expected),
        };
        let value_type = if kind.has_value() { condition.value_type } else { ValueType::Boolean };
        let is_quoted = match comparison {
            Comparison::Changed => operand.is_none() || condition.place.is_quoted("baseline"),
            _ => condition.place.is_quoted("expected"),
        };
        Expectation::new(kind, comparison, operand, value_type)
            .map(|expectation| Expectation { is_quoted, ..expectation })
            .map_err(|why| self.missing(key, why))
            .ok()
    }

    pub fn assertions(&mut self, nodes: &[Node]) -> Vec<FrameAssertion> {
        let filmed =
            nodes.iter().flat_map(Node::flattened).filter(|node| !node.frame_offsets.is_empty());
        let filmed_ids = filmed.map(|node| node.id.as_str()).collect_vec();
        self.request
            .assertions
            .iter()
            .filter_map(|assertion| {
                self.within(&assertion.place, |this| this.assertion(assertion, &filmed_ids))
            })
            .collect()
    }

    fn assertion(
        &mut self,
        written: &GeometryAssertion,
        filmed_ids: &[&str],
    ) -> Option<FrameAssertion> {
        let target = match (&written.selector, &written.target_node_id) {
            (Some(target), _) => self.selector("selector", target),
            (None, None) => self.required("selector", None, "an assertion"),
            (None, id) => self.node_selector("targetNodeId", id),
        };
        let mode = self.required("mode", written.mode, "an assertion")?;
        let bounds = [
            written.expected_value.or(written.min_value),
            written.expected_value.or(written.max_value),
        ];
        let rule = Rule::new(mode, written.metric, bounds)
            .map_err(|why| self.missing("mode", why))
            .ok()?;
        match &written.step_id {
            // A step that takes frames may be the one that could not be read.
            _ if self.request.place.is_damaged => {}
            Some(id) if !filmed_ids.contains(&id.as_str()) => {
                self.unknown("stepId", "step with frameOffsetsMs", id, filmed_ids.iter().copied())
            }
            None if filmed_ids.is_empty() => {
                self.hinted_mistake("mode", "no step takes frames", "give a step frameOffsetsMs")
            }
            _ => {}
        }
        let target = target?;
        let id = written.assertion_id.clone().unwrap_or_else(|| format!("{target} {mode}"));
        let assertion =
            Assertion { id, target, rule, tolerance: written.tolerance.unwrap_or(1.0).abs() };
        Some(FrameAssertion { step_id: written.step_id.clone(), assertion })
    }
}
