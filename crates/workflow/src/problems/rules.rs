//! The kinds of problem that `failOn` can name.

use std::str::FromStr;

use schemars::JsonSchema;
use xamine_base::{
    prelude::*,
    text::{did_you_mean, nearest},
};
use xamine_driver::problem::{Problem, Severity};

const RULES: &[&str] = &[
    "binding.context",
    "binding.conversion",
    "binding.failed",
    "binding.leak",
    "binding.null",
    "binding.outside_tree",
    "binding.path",
    "binding.silent",
    "binding.stale",
    "command.stale",
    "exception",
    "list.not_virtualized",
    "resource.local_color",
    "resource.missing",
    "resource.unfrozen",
    "style.bypassed",
    "template.missing",
    "validation.error",
];

/// A rule of `problems`, such as binding.path, or its first part.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct FailOn(String);

pub(super) fn family(rule: &str) -> &str {
    rule.split_once('.').map_or(rule, |(family, _)| family)
}

impl FailOn {
    /// Returns `exception` and `binding`.
    pub fn exceptions_and_bindings() -> Vec<Self> {
        ["exception", "binding"].map(|name| Self(name.to_owned())).into()
    }

    /// A first part leaves out hints. `binding` leaves out warnings too, which many sound views have.
    pub fn covers(&self, problem: &Problem) -> bool {
        self.covers_rule(problem.rule, problem.severity)
    }

    fn covers_rule(&self, rule: &str, severity: Severity) -> bool {
        let level = if self.0 == "binding" { Severity::Error } else { Severity::Warning };
        self.0 == rule || (self.0 == family(rule) && level.admits(severity))
    }

    /// The probe keeps exceptions and binding errors. Any other problem must be looked for while it lasts.
    pub(super) fn needs_scans(&self) -> bool {
        !Self::exceptions_and_bindings().contains(self)
    }
}

impl FromStr for FailOn {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        let families = RULES.iter().map(|rule| family(rule)).dedup().collect_vec();
        let names = [&families, RULES].concat();
        if names.contains(&name.as_str()) {
            return Ok(Self(name));
        }
        let kinds = format!("the kinds are {}", families.join(", "));
        Err(format!(
            "there is no such kind of problem; {}",
            did_you_mean(nearest(&name, names), &kinds)
        ))
    }
}

impl TryFrom<String> for FailOn {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_part_covers_the_serious_rules_and_a_whole_id_its_own() {
        let covers = |name: &str, rule, severity| {
            name.parse::<FailOn>().unwrap().covers_rule(rule, severity)
        };
        assert!(covers("binding", "binding.path", Severity::Error));
        assert!(!covers("binding", "binding.context", Severity::Warning));
        assert!(covers("binding.context", "binding.context", Severity::Warning));
        assert!(!covers("binding.context", "binding.path", Severity::Error));
        assert!(covers("resource", "resource.missing", Severity::Warning));
        assert!(!covers("resource", "resource.unfrozen", Severity::Info));
        assert!("bindings".parse::<FailOn>().unwrap_err().contains("did you mean binding?"));
    }
}
