//! An entry of `knownProblems`. It has no ref and no position, so it outlasts runs and edits.

use schemars::JsonSchema;
use xamine_base::prelude::*;
use xamine_protocol::{ProblemFact, ProblemsCall, REDACTED};
use xamine_session::Session;

use super::{Problem, Provider, Severity, element_label};
use crate::App;

const LONGEST_MESSAGE: usize = 200;

/// A problem that does not fail the run, as a failure prints it. `*` stands for any text.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct KnownProblem(String);

impl KnownProblem {
    /// The numbers, paths and secrets in an exception's message become `*`, since they vary.
    pub fn of(problem: &Problem) -> Self {
        if problem.provider != Provider::Exceptions {
            return Self(description(problem));
        }
        let (type_name, message) =
            problem.message.split_once(' ').unwrap_or((&problem.message, ""));
        let mut shown: String =
            message.lines().next().unwrap_or_default().chars().take(LONGEST_MESSAGE).collect();
        if shown.len() < message.len() {
            shown.push('*');
        }
        let varies = |word: &str| {
            word.contains(REDACTED)
                || word.contains(|c: char| c.is_ascii_digit() || matches!(c, '/' | '\\'))
        };
        let words = shown.split_whitespace().map(|word| if varies(word) { "*" } else { word });
        let words = words.dedup_by(|first, second| (*first, *second) == ("*", "*"));
        Self([problem.rule, type_name].into_iter().chain(words).join(" ").trim_end().to_owned())
    }

    /// Lists those that [`App::keep_problems`] has kept.
    pub fn kept_in(session: &Session) -> Result<Vec<Self>> {
        Ok(session.run().problems()?.into_iter().map(Self).collect())
    }

    pub fn matches(&self, problem: &Problem) -> bool {
        *self == Self::of(problem)
            || xamine_base::text::matches_wildcards(&self.0, &description(problem))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns it as a string of both JSON and YAML.
    pub fn quoted(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl App {
    /// Keeps the exceptions and binding errors for `record`, since the probe forgets them with their elements.
    pub fn keep_problems(&self, facts: &[ProblemFact]) -> Result<()> {
        let locations = self.locations();
        let problems = facts.iter().map(|fact| Problem::new(fact.clone(), &locations));
        self.session().run().add_problems(self.entries_of(problems))
    }

    /// An edit has fixed these, so a recorded test must fail if they come back.
    pub fn forget_problems(&self, fixed: &[Problem]) -> Result<()> {
        self.session().run().remove_problems(&self.entries_of(fixed.iter().cloned()))
    }

    fn entries_of(
        &self,
        problems: impl Iterator<Item = Problem>,
    ) -> std::collections::BTreeSet<String> {
        let errors = problems.filter(|problem| problem.severity == Severity::Error);
        let entries = errors.map(|problem| {
            let message = self.options.rules.privacy.texts.clean(&problem.message);
            let message = self.session().secret_values().hide(&message);
            KnownProblem::of(&Problem { message, ..problem }).0
        });
        entries.collect()
    }

    /// Examines every binding first, since a framework does not log each failure.
    pub fn keep_all_problems(&mut self) -> Result<()> {
        let facts = self.call(ProblemsCall { sweep: true, after: 0 })?.problems;
        self.keep_problems(&facts)
    }
}

fn description(problem: &Problem) -> String {
    if problem.provider == Provider::Exceptions {
        return [problem.rule].into_iter().chain(problem.message.split_whitespace()).join(" ");
    }
    let element =
        element_label(problem.element_type.as_deref(), problem.element_name.as_deref(), None);
    let member = [&problem.property, &problem.path].into_iter().flatten().join("=");
    [problem.rule, &element, &member].into_iter().filter(|part| !part.is_empty()).join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use xamine_protocol::ElementId;
    use xamine_tree::Ref;

    use super::*;

    fn problem(message: &str) -> Problem {
        Problem {
            severity: Severity::Error,
            rule: "exception",
            provider: Provider::Exceptions,
            message: message.to_owned(),
            count: 1,
            element: None,
            element_type: None,
            element_name: None,
            property: None,
            path: None,
            suggestion: None,
            source: None,
        }
    }

    #[test]
    fn a_binding_is_known_by_its_element_property_and_path() {
        let binding = |id, path: &str| Problem {
            rule: "binding.path",
            provider: Provider::Bindings,
            element: Some(Ref(ElementId(id))),
            element_type: Some("TextBlock".into()),
            element_name: Some("total".into()),
            property: Some("Text".into()),
            path: Some(path.into()),
            ..problem("")
        };
        let entry = KnownProblem::of(&binding(1, "Totl"));
        assert_eq!(entry.0, "binding.path TextBlock #total Text=Totl");
        assert!(entry.matches(&binding(2, "Totl")) && !entry.matches(&binding(1, "Totl2")));
    }

    proptest! {
        #[test]
        fn an_entry_matches_its_exception_with_other_numbers(first: u32, second: u32, rest in "(a|é|\\*| |\n|/){0,250}") {
            let thrown = |name, number| problem(&format!("{name}: order {number} is gone {rest}"));
            let entry = KnownProblem::of(&thrown("Win32Exception", first));
            prop_assert!(entry.matches(&thrown("Win32Exception", first)));
            prop_assert!(rest.len() > 150 || entry.matches(&thrown("Win32Exception", second)));
            prop_assert!(!entry.matches(&thrown("IOException", first)));
            prop_assert!(!entry.matches(&problem("Win32Exception: order 1 is late")));
        }
    }
}
