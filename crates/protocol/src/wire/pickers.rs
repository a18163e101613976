//! File dialogs: results that are prepared for them, and those that are open.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xamine_protocol_macros::{wire_enum, wire_struct};

/// Gives the app's next file dialog a result. It replaces any that is waiting.
#[wire_struct]
pub struct PreparePickCall {
    pub id: String,
    pub outcome: PickOutcome,
    /// The path as the app sees it.
    pub path: String,
    pub ttl_ms: u32,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum PickOutcome {
    /// The app gets the path.
    #[default]
    Success,
    /// The app gets no path.
    Cancelled,
    /// The app gets a path whose folder does not exist.
    UnavailablePath,
    /// The app gets a path at which there is no file.
    DeletedPath,
}

/// Reads the status of the prepared result, and then discards the result.
#[wire_struct]
pub struct TakePickCall {
    /// Without an id, the call takes whichever result is prepared.
    pub id: Option<String>,
    /// Only read the status, and keep the result.
    #[serde(rename = "onlyLooks")]
    #[schemars(title = "peek")]
    pub peek: bool,
}

#[wire_struct]
pub struct PickStatus {
    pub state: PickState,
    pub outcome: Option<PickOutcome>,
    pub path: Option<String>,
    /// The reason why a dialog did not accept the result.
    pub failure: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PickState {
    /// There is none, or it has been used up.
    #[default]
    NotPrepared,
    /// No dialog has asked for it.
    Prepared,
    /// A dialog of the app took it.
    Delivered,
    /// Its time ran out.
    Expired,
    /// A dialog opened, and would not take it.
    Failed,
}

/// Acts on the system's file dialog that is open in the app's own process.
#[wire_struct]
pub struct PickerCall {
    pub operation: PickerOperation,
    pub path: String,
}

#[wire_enum]
pub enum PickerOperation {
    /// Only look.
    #[default]
    Find,
    /// Enter the path and accept it.
    Fill,
    /// Close it with no path.
    Cancel,
    /// Enter the path, and leave it open.
    Enter,
    /// Accept the path that has been entered.
    Confirm,
}

#[wire_struct]
pub struct PickerReply {
    /// The title is absent when no file dialog is open.
    pub title: Option<String>,
}
