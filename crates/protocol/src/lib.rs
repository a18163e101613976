//! The wire between Xamine and the probe inside an app, and the error type of every layer.
//!
//! `cargo xtask codegen` writes the probe's C# side from the types in this crate.

mod error;
pub mod frame;
mod geometry;
mod wire;

pub use error::{Dispatched, Error, ErrorCode, ErrorDetails, IoContext, Result};
pub use geometry::{Point, Rect, Size, tenths};
pub use wire::{
    agent::*, call::*, details::*, experiments::*, files::*, input::*, inspection::*, looks::*,
    origins::*, pickers::*, preview::*, problems::*, tree::*,
};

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

display_as_json!(
    Access,
    BindingState,
    ChangeStatus,
    ControlState,
    ErrorCode,
    PickOutcome,
    PickState,
    Role,
    StyleSource,
    ValueSource
);

/// Both sides must have the same version. Added fields do not change it.
pub const PROTOCOL_VERSION: u32 = 1;

/// What stands in the place of a secret.
pub const REDACTED: &str = "[REDACTED]";
