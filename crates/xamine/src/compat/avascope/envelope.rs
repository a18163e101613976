//! `ToolResult`: a value, an error, or both.

use serde::{Deserialize, Serialize, Serializer};
use xamine_base::{Error, ErrorCode, Result};
use xamine_commands::Reply;

use super::fields::Fields;
use crate::compat::native::value_of;

/// Reasons of ours that are codes of theirs.
const CODE_PREFIXES: [&str; 2] = ["semantic_workflow_", "runtime_evidence_"];
const MOST_IN_A_REVIEW: usize = 10;

#[derive(Default)]
pub struct Outcome {
    pub value: Option<Fields>,
    pub error: Option<Failure>,
    warnings: Vec<String>,
}

/// It reads one of our errors, and writes one of theirs.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "OwnError")]
pub struct Failure {
    pub code: String,
    pub message: String,
    details: Fields,
    #[serde(skip)]
    is_usage: bool,
}

#[derive(Deserialize)]
struct OwnError {
    code: ErrorCode,
    message: String,
    details: Fields,
}

/// What to look at first.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AgentReview {
    pub status: String,
    pub headline: String,
    #[serde(serialize_with = "shortlist")]
    pub failures: Vec<String>,
    #[serde(serialize_with = "shortlist")]
    pub mutations: Vec<String>,
    #[serde(serialize_with = "shortlist")]
    pub artifact_paths: Vec<String>,
    pub report_paths: Vec<String>,
    pub preview_urls: Vec<String>,
}

fn shortlist<S: Serializer>(items: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.iter().take(MOST_IN_A_REVIEW))
}

impl Outcome {
    /// Our result and its failure, if it has one. With no result, it is only the failure.
    pub fn of(reply: Reply, translate: impl FnOnce(Fields) -> Result<Fields>) -> Result<Self> {
        Ok(Self::from(translate(value_of(&reply)?)?).failed(reply.error.map(Failure::from)))
    }

    pub fn failed(self, error: Option<Failure>) -> Self {
        Self { error, ..self }
    }

    pub fn detail(self, name: &str, value: impl Serialize) -> Self {
        Self { error: self.error.map(|error| error.detail(name, value)), ..self }
    }

    pub fn warned(mut self, warnings: Vec<String>) -> Self {
        self.warnings.extend(warnings);
        self
    }

    pub fn exit_status(&self) -> Option<u8> {
        self.error.as_ref().map(|error| if error.is_usage { 2 } else { 1 })
    }

    pub fn fields(&self) -> Fields {
        let envelope = Fields::new()
            .with("success", self.error.is_none())
            .with("transportSuccess", self.is_handled())
            .with("value", &self.value)
            .with("error", &self.error);
        if self.warnings.is_empty() { envelope } else { envelope.with("warnings", &self.warnings) }
    }

    pub fn json(&self) -> String {
        serde_json::to_string(&self.fields()).unwrap_or_default()
    }

    fn is_handled(&self) -> bool {
        self.error.as_ref().is_none_or(|error| error.code != "internal_error")
    }
}

impl From<Fields> for Outcome {
    fn from(value: Fields) -> Self {
        Self { value: Some(value), ..Default::default() }
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        Self::default().failed(Some(error.into()))
    }
}

impl Failure {
    pub fn new(code: &str, message: String, next_action: &str) -> Self {
        let details = Fields::new().with("nextAction", next_action);
        Self { code: code.to_owned(), message, details, is_usage: false }
    }

    pub fn detail(self, name: &str, value: impl Serialize) -> Self {
        Self { details: self.details.with(name, value), ..self }
    }

    pub fn details(&self) -> &Fields {
        &self.details
    }
}

impl From<OwnError> for Failure {
    fn from(OwnError { code, message, details }: OwnError) -> Self {
        let is_code = |reason: &String| CODE_PREFIXES.iter().any(|start| reason.starts_with(start));
        let reason = details.text("reason").filter(is_code);
        Self {
            code: reason.unwrap_or_else(|| code.to_string().to_lowercase()),
            message,
            details,
            is_usage: code == ErrorCode::InvalidArgument,
        }
    }
}

impl From<Error> for Failure {
    fn from(Error { code, message, details }: Error) -> Self {
        OwnError { code, message, details: Fields::of(&details).unwrap_or_default() }.into()
    }
}
