//! What every other crate needs: the error type, and helpers for text, paths and files.

pub mod clock;
mod encoding;
mod error;
pub mod files;
pub mod paths;
pub mod prelude;
mod progress;
pub mod random;
pub mod text;
pub mod words;

pub use encoding::{Encoding, NotText};
pub use error::{Dispatched, Error, ErrorCode, ErrorDetails, IoContext, Result};
pub use progress::{Progress, holds_within};

/// Makes an [`Error`] from the name of its code and a format string.
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorCode::$code, format!($($message)+))
    };
}

/// Shows an enum's variants by the names that JSON has for them.
#[macro_export]
macro_rules! display_as_json {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )+};
}

display_as_json!(ErrorCode);
