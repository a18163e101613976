//! The wire between Xamine and the probe inside an app, and the error type of every layer.
//!
//! `cargo xtask codegen` writes the probe's C# side from the types in this crate.

mod error;
pub mod frame;
mod geometry;
mod wire;

pub use error::{Dispatched, Error, ErrorCode, ErrorDetails, IoContext, Result};
pub use geometry::{Point, Rect, Size};
pub use wire::{call::*, details::*, files::*, input::*, origins::*, problems::*, tree::*};

/// Both sides must have the same version. Added fields do not change it.
pub const PROTOCOL_VERSION: u32 = 1;

/// What stands in the place of a secret.
pub const REDACTED: &str = "[REDACTED]";
