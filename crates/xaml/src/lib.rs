//! XAML source files: where things stand in them, and edits that leave all else as it is. Nothing here does I/O.

mod edit;
mod markup;
mod patch;
mod resources;
#[cfg(test)]
mod tests;

pub use edit::{Edit, Edited, Outcome, Target, apply};
pub use patch::patch;
pub use resources::key_positions;
