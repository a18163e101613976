//! Commands that change the running UI, and put it back.

pub mod change;
pub mod changes;
pub mod edits;
pub mod evidence;
pub mod frames;
pub mod reset;
pub mod set;
pub mod states;
