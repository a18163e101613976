//! Reads XAML source files, and edits them without changing their formatting. Nothing here does I/O.

pub mod avalonia;
mod bindings;
pub mod diff;
mod edit;
mod markup;
mod patch;
mod resources;
mod secrets;
mod static_resources;
#[cfg(test)]
mod tests;
mod view;
#[cfg(test)]
mod view_tests;
pub mod without_code;
pub mod wpf;

pub use bindings::TypedBinding;
pub use edit::{Edit, EditResult, Edited, Target, apply};
pub use markup::AttributeLocation;
pub use patch::patch;
pub use resources::key_positions;
pub use secrets::without_secrets;
pub use static_resources::{ResourceUse, keys_of_type, undefined_keys, uses_of, without_uses};
pub use view::{Include, SyntaxError, ViewFacts};
