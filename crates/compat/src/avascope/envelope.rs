//! AvaScope's `ToolResult`: a value, an error, or both.

use serde::Serializer;
use xamine_base::ErrorDetails;

use crate::{
    answer::{Json, json},
    prelude::*,
};

/// An error's reason that starts with one of these is one of AvaScope's codes.
const CODE_PREFIXES: [&str; 2] = ["semantic_workflow_", "runtime_evidence_"];
const MAX_REVIEW_ITEMS: usize = 10;

#[derive(Default)]
pub struct ToolResult {
    value: Option<Json>,
    pub error: Option<Failure>,
    warnings: Vec<String>,
}

/// An error with one of AvaScope's codes.
#[derive(Clone, Serialize)]
pub struct Failure {
    pub code: String,
    pub message: String,
    pub details: FailureDetails,
    #[serde(skip)]
    pub native_code: Option<ErrorCode>,
}

#[derive(Clone, Default, Serialize)]
pub struct FailureDetails {
    #[serde(flatten)]
    pub cause: Box<ErrorDetails>,
    #[serde(flatten)]
    subject: Option<Subject>,
}

/// What the call that failed was about.
#[derive(Clone, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Subject {
    Window {
        session_id: String,
        top_level_id: String,
        node_id: Option<String>,
    },
    Launch {
        stdout_path: PathBuf,
        stderr_path: PathBuf,
    },
    Capabilities {
        unsupported_capabilities: String,
    },
    Preview {
        phase: &'static str,
        project_path: Option<PathBuf>,
        view_path: Option<String>,
        output_path: Option<PathBuf>,
        output_tail: String,
        build_log_path: Option<PathBuf>,
    },
}

/// Tells an agent what to look at first.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AgentReview {
    pub status: String,
    pub headline: String,
    #[serde(serialize_with = "first_few")]
    pub failures: Vec<String>,
    #[serde(serialize_with = "first_few")]
    pub mutations: Vec<String>,
    #[serde(serialize_with = "first_few")]
    pub artifact_paths: Vec<PathBuf>,
    pub report_paths: Vec<PathBuf>,
    pub preview_urls: Vec<String>,
}

fn first_few<S: Serializer>(items: &[impl Serialize], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.iter().take(MAX_REVIEW_ITEMS))
}

impl ToolResult {
    pub fn of(value: impl Serialize) -> Result<Self> {
        Self::with_failure(value, None::<Failure>)
    }

    pub fn with_failure(
        value: impl Serialize,
        failure: Option<impl Into<Failure>>,
    ) -> Result<Self> {
        let value = Some(json(&value)?);
        Ok(Self { value, error: failure.map(Into::into), warnings: Vec::new() })
    }

    pub fn failed(failure: impl Into<Failure>) -> Self {
        Self { error: Some(failure.into()), ..Default::default() }
    }

    /// Adds the subject to the details of the error, if there is one.
    pub fn about(mut self, subject: Subject) -> Self {
        if let Some(error) = &mut self.error {
            error.details.subject = Some(subject);
        }
        self
    }

    pub fn with_warnings(mut self, warnings: impl IntoIterator<Item = String>) -> Self {
        self.warnings.extend(warnings);
        self
    }

    pub fn exit_status(&self) -> u8 {
        match &self.error {
            None => 0,
            Some(error) if error.native_code == Some(ErrorCode::InvalidArgument) => 2,
            Some(_) => 1,
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self)
            .unwrap_or_else(|cause| Self::failed(Error::internal(cause)).json())
    }
}

impl Serialize for ToolResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let code = self.error.as_ref().and_then(|error| error.native_code);
        let envelope = answer!(Envelope {
            success: self.error.is_none(),
            transport_success: code != Some(ErrorCode::InternalError),
            value: &self.value,
            error: &self.error,
            #[omit(Empty)]
            warnings: &self.warnings,
        });
        envelope.serialize(serializer)
    }
}

impl Failure {
    pub fn new(code: &str, message: impl Into<String>, next_action: impl Into<String>) -> Self {
        let mut details = FailureDetails::default();
        details.cause.next_action = Some(next_action.into());
        Self { code: code.to_owned(), message: message.into(), details, native_code: None }
    }
}

impl From<Error> for Failure {
    fn from(Error { code, message, details }: Error) -> Self {
        let is_code = |reason: &&str| CODE_PREFIXES.iter().any(|start| reason.starts_with(start));
        let reason = details.reason.as_deref().filter(is_code);
        Self {
            code: reason.map_or(code.to_string().to_lowercase(), Into::into),
            message,
            details: FailureDetails { cause: details, subject: None },
            native_code: Some(code),
        }
    }
}
