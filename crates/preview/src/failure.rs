//! Why a view could not be shown.

use serde::Deserializer;
use xamine_base::{ErrorDetails, prelude::*};

/// The `details.reason` of a `PREVIEW_FAILED` error.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FailureReason {
    Xaml,
    Settings,
    Exception,
    Hang,
    Crash,
    Host,
}

impl FailureReason {
    pub fn of(error: &Error) -> Option<Self> {
        error.details.reason?.parse().ok()
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::new(ErrorCode::PreviewFailed, message).reason(self.into())
    }

    /// Returns whether the view would fail the same way in another size or theme.
    pub fn is_lasting(self) -> bool {
        matches!(self, Self::Xaml | Self::Hang | Self::Crash | Self::Host)
    }
}

/// Reads an error in a saved result.
pub(crate) fn read_error<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Error>, D::Error> {
    #[derive(Deserialize)]
    struct Saved {
        code: ErrorCode,
        message: String,
        details: SavedDetails,
    }
    #[derive(Default, Deserialize)]
    #[serde(rename_all = "camelCase", default)]
    struct SavedDetails {
        next_action: Option<String>,
        reason: Option<String>,
        lines: Vec<String>,
        log_path: Option<PathBuf>,
    }
    let Saved { code, message, details } = Saved::deserialize(deserializer)?;
    let SavedDetails { next_action, reason, lines, log_path } = details;
    // An error's reason is a static word. Only a failed picture of `preview --last` leaks one.
    let reason = reason.map(|word| &*word.leak());
    let details = Box::new(ErrorDetails { next_action, reason, lines, log_path, dispatched: None });
    Ok(Some(Error { code, message, details }))
}
