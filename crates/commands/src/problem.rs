//! A binding error or an exception, put in words.

use serde::Serialize;
use xamine_protocol::{ProblemFact, ProblemKind};
use xamine_tree::{Ref, text};

use crate::location::{Location, Locations};

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Problem {
    pub severity: Severity,
    pub rule: &'static str,
    pub message: String,
    /// How many elements have it, or how often it was thrown.
    pub count: u32,
    #[serde(rename = "ref")]
    pub element: Option<Ref>,
    pub element_type: Option<String>,
    pub element_name: Option<String>,
    pub property: Option<String>,
    pub path: Option<String>,
    pub suggestion: Option<String>,
    pub source: Option<Location>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Severity {
    Error,
    Warning,
    Info,
}

impl Problem {
    pub fn new(fact: ProblemFact, locations: &Locations) -> Self {
        let (severity, rule) = classify(fact.kind);
        let suggestion = fact
            .member
            .as_deref()
            .and_then(|member| text::nearest(member, fact.owner_members.iter().map(String::as_str)))
            .map(str::to_owned);
        Self {
            severity,
            rule,
            message: message(&fact, suggestion.as_deref()),
            count: fact.count,
            element: fact.element.map(Ref),
            element_type: fact.element_type,
            element_name: fact.element_name,
            property: fact.property,
            path: fact.path,
            suggestion,
            source: locations.of(fact.source),
        }
    }

    pub fn lines(&self) -> [String; 2] {
        let element = [
            self.element_type.clone(),
            self.element_name.as_deref().map(|name| format!("#{}", text::name(name))),
            self.element.map(|id| id.to_string()),
        ];
        let element = element.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let parts = [
            format!("{} {}", format!("{:?}", self.severity).to_lowercase(), self.rule),
            element,
            self.source.as_ref().map(Location::to_string).unwrap_or_default(),
            if self.count > 1 { format!("x{}", self.count) } else { String::new() },
        ];
        [
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("  "),
            format!("  {}", self.message),
        ]
    }
}

pub(crate) fn classify(kind: ProblemKind) -> (Severity, &'static str) {
    match kind {
        ProblemKind::MissingMember => (Severity::Error, "binding.path"),
        ProblemKind::Conversion => (Severity::Error, "binding.conversion"),
        ProblemKind::BindingFailed => (Severity::Error, "binding.failed"),
        ProblemKind::NoDataContext => (Severity::Warning, "binding.context"),
        ProblemKind::NullStep => (Severity::Info, "binding.null"),
        ProblemKind::Exception => (Severity::Error, "exception"),
    }
}

fn message(fact: &ProblemFact, suggestion: Option<&str>) -> String {
    let or_empty = |text: &Option<String>| text.clone().unwrap_or_default();
    let (path, member, owner) =
        (or_empty(&fact.path), or_empty(&fact.member), or_empty(&fact.owner_type));
    let binds = format!("{} binds to '{path}'", or_empty(&fact.property));
    let advice = suggestion.map(|near| format!(" Did you mean '{near}'?")).unwrap_or_default();
    match fact.kind {
        ProblemKind::MissingMember if member == path => {
            format!("{binds}, which {owner} does not have.{advice}")
        }
        ProblemKind::MissingMember => format!("{binds}, but {owner} has no '{member}'.{advice}"),
        ProblemKind::NullStep if member.is_empty() => {
            format!("{binds}, and the DataContext is null.")
        }
        ProblemKind::NullStep => format!("{binds}, and '{member}' is null."),
        ProblemKind::NoDataContext => format!("{binds}, and nothing above it sets a DataContext."),
        ProblemKind::Conversion | ProblemKind::BindingFailed => {
            format!("{binds}: {}", fact.message)
        }
        ProblemKind::Exception => fact.message.clone(),
    }
}
