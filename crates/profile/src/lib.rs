//! Says why an app is frozen, slow or leaking, from its runtime's traces. Nothing here knows of commands.

mod costs;
mod figures;
mod layout;
pub mod leaks;
mod profile;
mod recording;
mod stacks;
#[cfg(test)]
mod tests;
mod threads;

pub use costs::{Cost, CostKind, Stall};
pub use profile::{Profile, Profiler};
pub use threads::{StackFrame, ThreadStack, Threads, blocked_stack};
