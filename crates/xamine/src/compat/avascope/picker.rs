//! File dialogs.

use xamine_base::Result;
use xamine_session::CommandLine;

use super::{
    envelope::{Failure, Outcome},
    fields::Fields,
    scope::Session,
};
use crate::compat::{
    native::{Native, value_of},
    operation::{OneOf, Switch},
};

#[derive(clap::Args)]
pub struct Picker {
    #[command(flatten)]
    session: Session,
    /// What to do
    #[arg(long, one_of = &["detect", "select_path", "confirm", "cancel", "predefine_result", "consume_predefined_result"])]
    operation: String,
    /// Not needed: the dialog is found by its process
    #[arg(long = "top-level")]
    top_level_id: Option<String>,
    /// The file or folder that is picked
    #[arg(long)]
    path: Option<String>,
    /// For predefine_result
    #[arg(long, alias = "result", one_of = &["success", "cancelled", "unavailable_path", "deleted_path"])]
    predefined_result: Option<String>,
    /// Ties a result to its definition
    #[arg(long)]
    correlation_id: Option<String>,
    /// How long a predefined result holds
    #[arg(long)]
    ttl_ms: Option<u32>,
    /// How long to wait for a dialog
    #[arg(long)]
    timeout_ms: Option<u32>,
    /// False to have the path in the answer
    #[arg(long, switch = "true")]
    redact_path: Option<bool>,
}

impl Picker {
    pub fn run(self, native: &Native) -> Result<Outcome> {
        let operation = match self.operation.as_str() {
            "detect" => "find",
            "select_path" => "enter",
            "predefine_result" => "prepare",
            "consume_predefined_result" => "result",
            same => same,
        };
        let line = CommandLine::of("picker")
            .with("operation", [operation])
            .with("path", &self.path)
            .with("outcome", &self.predefined_result)
            .with("id", &self.correlation_id)
            .with("ttl", self.ttl_ms)
            .with("timeout", self.timeout_ms.map(|ms| f64::from(ms) / 1000.0))
            .flag("show_path", self.redact_path == Some(false));
        let reply = self.session.enter(native)?.reply(line)?;
        let own: Fields = value_of(&reply)?;
        let status = match own.text("state").as_deref() {
            Some("delivered") => own.text("outcome"),
            Some("prepared") if operation == "result" => own.text("outcome"),
            state => state.map(str::to_owned).or_else(|| own.text("action")),
        };
        let failure = reply.error.map(|error| {
            let mut failure = Failure::from(error);
            failure.code = status.clone().unwrap_or(failure.code);
            failure
        });
        let answer = Fields::new()
            .with("sessionId", &self.session.session_id)
            .with("operation", &self.operation)
            .with("status", status)
            .with("correlationId", &self.correlation_id)
            .with("pathRedacted", self.redact_path != Some(false));
        Ok(Outcome::from(answer.and(own.renamed(&[("outcome", "predefinedResult")])))
            .failed(failure))
    }
}
