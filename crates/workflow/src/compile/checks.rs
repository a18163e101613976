//! Conditions, from any of the places where a file can have one.

use std::time::Duration;

use xamine_tree::Selector;

use super::Compiler;
use crate::{
    condition::{Comparison, Expectation, Kind, ValueType},
    limits,
    plan::{self, Check, Node, Window},
    request::{Action, Condition, Step, Verify},
};

const DEFAULT_POLL_MS: u32 = 100;

impl<'c> Compiler<'c> {
    pub(super) fn poll(&mut self, ms: Option<u32>) -> Duration {
        self.duration("pollIntervalMs", ms.or(Some(DEFAULT_POLL_MS)), limits::POLL_MS)
            .unwrap_or_default()
    }

    pub(super) fn check_of(
        &mut self,
        step: &Step,
        action: Action,
        window: &Window,
    ) -> Option<Check> {
        let by_property =
            step.assert_property.as_ref().map(|name| match name.to_lowercase().as_str() {
                "text" => Condition { kind: Kind::Text, ..Default::default() },
                _ => Condition {
                    kind: Kind::Property,
                    property_name: Some(name.clone()),
                    ..Default::default()
                },
            });
        if by_property.is_some() && step.wait_condition.is_some() {
            self.fault(
                "assertProperty",
                "assertProperty and waitCondition both give the condition",
                "keep one",
            );
        }
        let implied = (action == Action::WaitForNode).then(Condition::default);
        let key = if action == Action::AssertState { "assertProperty" } else { "waitCondition" };
        let mut condition =
            self.needed(key, step.wait_condition.clone().or(by_property).or(implied), action)?;
        condition.expected = condition.expected.or(step.expected.clone());
        let target = if condition.kind.is_about_windows() {
            None
        } else {
            Some(self.needed_target(step, action)?)
        };
        let key = if step.wait_condition.is_some() { "waitCondition" } else { "assertProperty" };
        self.check(key, &condition, target, window, step.poll_interval_ms)
    }

    pub(super) fn verify(&mut self, written: &'c Verify, node: &Node) -> plan::Verify {
        let mut all = vec![written];
        let mut checks = Vec::new();
        while let Some(each) = all.pop() {
            all.extend(each.also.iter().rev());
            checks.extend(self.within(&each.place, |this| {
                let condition = this.needed("condition", each.condition.as_ref(), "verify")?;
                let target = match &each.selector {
                    _ if condition.kind.is_about_windows() => None,
                    Some(target) => Some(this.selector("selector", target)?),
                    None => Some(this.needed("selector", node.target(), "this verify")?),
                };
                let window = this
                    .window(&each.top_level_id, &each.top_level_alias)
                    .unwrap_or_else(|| node.window.clone());
                this.check(
                    "condition",
                    condition,
                    target,
                    &window,
                    each.poll_interval_ms.or(written.poll_interval_ms),
                )
            }));
        }
        self.at_most("verify", checks.len(), limits::PARAMETERS, "conditions");
        plan::Verify {
            checks,
            timeout: self.within(&written.place, |this| {
                this.duration("timeoutMs", written.timeout_ms, limits::WAIT_MS)
            }),
            captures_before: written.capture_before.unwrap_or(true),
            captures_after: written.capture_after.unwrap_or(true),
            captures_screenshots: written.capture_screenshots,
        }
    }

    fn check(
        &mut self,
        key: &str,
        condition: &Condition,
        target: Option<Selector>,
        window: &Window,
        poll_ms: Option<u32>,
    ) -> Option<Check> {
        let kind = condition.kind;
        let window = match (
            self.window(&condition.top_level_id, &None),
            self.optional_text(key, &condition.top_level_title),
        ) {
            (Some(Window::Named(name)), Some(title)) => Window::NamedAndTitled(name, title),
            (Some(named), _) => named,
            (None, title) => title.map_or_else(|| window.clone(), Window::Titled),
        };
        let (property, binding_path) = (
            self.optional_text(key, &condition.property_name),
            self.optional_text(key, &condition.binding_path),
        );
        let missing = match kind {
            Kind::Property if property.is_none() => Some("propertyName"),
            Kind::BindingValue if property.is_none() && binding_path.is_none() => {
                Some("bindingPath")
            }
            _ if kind.is_about_windows() && matches!(window, Window::Any) => {
                Some("topLevelTitle or topLevelId")
            }
            _ => None,
        };
        missing.inspect(|missing| self.lacks(key, format!("{kind} needs {missing}")));
        let comparison = condition.comparison.unwrap_or(if kind == Kind::ChangeFromBaseline {
            Comparison::Changed
        } else {
            Comparison::Equals
        });
        let operand = self.optional_text(
            key,
            if comparison == Comparison::Changed {
                &condition.baseline
            } else {
                &condition.expected
            },
        );
        let expectation = match kind.has_value() {
            true => Expectation::new(kind, comparison, operand, condition.value_type),
            false => Expectation::new(
                kind,
                comparison,
                operand.or((comparison != Comparison::Changed).then(|| "true".to_owned())),
                ValueType::Boolean,
            ),
        };
        let expectation = expectation.map_err(|why| self.lacks(key, why)).ok()?;
        Some(Check {
            kind,
            target,
            window,
            property,
            binding_path,
            expectation,
            poll: self.poll(poll_ms),
        })
    }
}
