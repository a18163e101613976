//! Commands that change the running UI, and put it back.

mod change;
pub(crate) mod changes;
mod edits;
mod evidence;
pub(crate) mod film;
pub(crate) mod frames;
pub(crate) mod reset;
pub(crate) mod set;
pub(crate) mod states;
