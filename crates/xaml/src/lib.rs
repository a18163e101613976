//! XAML source files: where things stand in them, and edits that leave all else as it is. Nothing here does I/O.

mod edit;
mod markup;
mod patch;
mod resources;
mod run_time;
#[cfg(test)]
mod tests;
mod view;
#[cfg(test)]
mod view_tests;

pub use edit::{Edit, Edited, Outcome, Target, apply};
pub use patch::patch;
pub use resources::key_positions;
pub use run_time::{
    foreign_keys, keys_of_type, with_own_assembly, without_class_directives, without_uses_of,
};
pub use view::{Include, Spot, SyntaxError, TypedBinding, ViewFacts};
