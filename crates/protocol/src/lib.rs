//! The wire between Xamine and the probe inside an app.
//!
//! `cargo xtask codegen` writes the probe's C# side from the types in this crate.

pub mod frame;
mod framework;
mod geometry;
mod packed_nodes;
mod secret_names;
mod wire;

pub use framework::Framework;
pub use geometry::{Point, Rect, Size, tenths};
pub use secret_names::{is_secret_argument, secret_member_parts};
pub use wire::{
    agent::*, call::*, delta_compiler::*, deltas::*, details::*, experiments::*, files::*,
    input::*, inspection::*, leaks::*, looks::*, observation::*, operations::*, origins::*,
    pickers::*, preview::*, problems::*, receipts::*, reload::*, tracing::*, tree::*, watching::*,
    windows::*,
};

xamine_base::display_as_json!(
    Access,
    BindingState,
    ChangeStatus,
    ControlState,
    DropEffect,
    FrameState,
    Framework,
    PickOutcome,
    PickState,
    PointerButton,
    PointerPhase,
    Role,
    StyleSource,
    TreeKind,
    ValueSource
);

/// Both sides must have the same version. Added fields do not change it.
pub const PROTOCOL_VERSION: u32 = 1;

/// What stands in the place of a secret.
pub const REDACTED: &str = "[REDACTED]";
