//! The lines that `Xamine.Testing` and its `xamine` process exchange. Both come in one package, so they have no version.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use xamine_base::prelude::*;
use xamine_driver::problem::KnownProblem;
use xamine_session::NamedCommand;

use crate::condition::{Comparison, ConditionKind};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    pub test: String,
    pub source_file: PathBuf,
    pub project: String,
    pub options: LaunchOptions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LaunchOptions {
    pub arguments: Vec<String>,
    pub configuration: Option<String>,
    pub framework: Option<String>,
    pub properties: BTreeMap<String, String>,
    pub launch_profile: Option<String>,
    pub no_build: bool,
    pub working_directory: Option<String>,
    pub environment: BTreeMap<String, String>,
    pub scaling: Option<f64>,
    pub headed: bool,
    pub enable_mutation: bool,
    pub fail_on_problems: bool,
    pub known_problems: Vec<KnownProblem>,
    pub timeout_seconds: Option<f64>,
    pub results_folder: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct LiveStep {
    /// The test's own `file:line`.
    pub source: String,
    pub work: LiveWork,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum LiveWork {
    Command(NamedCommand),
    Expectation(Expectation),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Expectation {
    pub kind: ConditionKind,
    pub selector: Option<String>,
    pub window: Option<String>,
    pub property: Option<String>,
    pub expected: Option<String>,
    pub comparison: Option<Comparison>,
    pub is_negated: bool,
    pub timeout_seconds: Option<f64>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    /// What the command prints.
    pub output: String,
    pub result: Option<Box<RawValue>>,
    pub failure: Option<Failure>,
    pub trace_path: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
}

impl Reply {
    pub fn refused(error: Error) -> Self {
        let failure = Failure { code: error.code, message: error.to_string() };
        Self { failure: Some(failure), ..Default::default() }
    }
}
