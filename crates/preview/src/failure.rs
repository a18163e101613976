//! Why a view could not be shown.

use xamine_base::prelude::*;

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
        error.details.reason.as_ref()?.parse().ok()
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::new(ErrorCode::PreviewFailed, message).reason(self.into())
    }

    /// Returns whether the view would fail the same way in another size or theme.
    pub fn is_lasting(self) -> bool {
        matches!(self, Self::Xaml | Self::Hang | Self::Crash | Self::Host)
    }
}
