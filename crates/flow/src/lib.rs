//! Workflows: from a file to a plan that is known to be sound. Nothing here touches an app.

mod compile;
pub mod condition;
mod destructive;
pub mod geometry;
pub mod limits;
pub mod plan;
mod redact;
pub mod request;

pub use compile::{Commands, Inputs, LineKind, compile, line_of, split_arguments, without_kind};
pub use destructive::destructive_word;
pub use redact::Redactor;
