//! File dialogs.

use xamine_commands::{
    Options,
    act::{
        Picker,
        picker::{Operation, Picked, TTL_MS},
    },
    parameters::choice,
};
use xamine_protocol::{PickOutcome, PickState, PickStatus};

use super::{
    envelope::{Failure, ToolResult},
    scope::SessionArgs,
    values::{MAX_TIMEOUT_MS, seconds},
};
use crate::prelude::*;

#[derive(clap::Args)]
pub struct PickerArgs {
    #[command(flatten)]
    session: SessionArgs,
    /// What to do
    #[arg(long, ignore_case = true)]
    operation: PickerOperation,
    /// Not needed: the dialog is found by its process
    #[arg(long = "top-level")]
    top_level_id: Option<String>,
    /// The file or folder that is picked
    #[arg(long, required_if_eq("operation", "select_path"))]
    path: Option<PathBuf>,
    /// For predefine_result
    #[arg(long, alias = "result", ignore_case = true, value_parser = choice::<PickOutcome>())]
    predefined_result: Option<PickOutcome>,
    /// Ties a result to its definition
    #[arg(long)]
    correlation_id: Option<String>,
    /// How long a predefined result holds
    #[arg(long, within = TTL_MS)]
    ttl_ms: Option<u32>,
    /// How long to wait for a dialog
    #[arg(long, within = 0..=MAX_TIMEOUT_MS)]
    timeout_ms: Option<u32>,
    /// False to have the path in the answer
    #[arg(long, switch())]
    redact_path: Option<bool>,
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize)]
#[value(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
enum PickerOperation {
    Detect,
    SelectPath,
    Confirm,
    Cancel,
    PredefineResult,
    ConsumePredefinedResult,
}

pub fn operate(args: PickerArgs, cx: &Context) -> Result<ToolResult> {
    let operation = match args.operation {
        PickerOperation::Detect => Operation::Find,
        PickerOperation::SelectPath => Operation::Enter,
        PickerOperation::Confirm => Operation::Confirm,
        PickerOperation::Cancel => Operation::Cancel,
        PickerOperation::PredefineResult => Operation::Prepare,
        PickerOperation::ConsumePredefinedResult => Operation::Result,
    };
    let options = Options { timeout: args.timeout_ms.map(seconds), ..Default::default() };
    let defaults = Picker::new(operation);
    let path_redacted = args.redact_path != Some(false);
    let picked = args.session.enter(cx)?.with_options(options).report(Picker {
        operation,
        path: args.path,
        outcome: args.predefined_result.unwrap_or(defaults.outcome),
        ttl: args.ttl_ms.unwrap_or(defaults.ttl),
        id: args.correlation_id.clone(),
        show_path: !path_redacted,
    })?;
    let (mut dialog, mut pick) = (None, None);
    let status = match &picked {
        Picked::Dialog { action, title } => {
            dialog = Some(answer!(Dialog { action, title }));
            Some(action.to_string())
        }
        Picked::Status(PickStatus { state, outcome, path, failure }) => {
            pick = Some(answer!(Pick { state, predefined_result: outcome, path, failure }));
            match (state, operation) {
                (PickState::Delivered, _) | (PickState::Prepared, Operation::Result) => {
                    outcome.map(|outcome| outcome.to_string())
                }
                _ => Some(state.to_string()),
            }
        }
    };
    let mut failure = picked.failure().map(Failure::from);
    if let (Some(failure), Some(status)) = (&mut failure, &status) {
        failure.code = status.clone();
    }
    let answer = answer!(PickerResult {
        session_id: args.session.session_id,
        operation: args.operation,
        status,
        correlation_id: args.correlation_id,
        path_redacted,
        #[serde(flatten)]
        dialog,
        #[serde(flatten)]
        pick,
    });
    ToolResult::with_failure(answer, failure)
}
