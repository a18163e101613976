//! Commands that read the UI and change nothing.

pub(crate) mod audit;
mod backing;
mod causes;
mod details;
pub(crate) mod find;
pub(crate) mod inspect;
pub(crate) mod origin;
pub(crate) mod problems;
mod properties;
mod rows;
pub(crate) mod screenshot;
pub(crate) mod snapshot;
pub(crate) mod tree;
pub(crate) mod why;
