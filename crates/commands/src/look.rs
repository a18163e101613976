//! Commands that read the UI and change nothing.

pub mod audit;
pub mod backing;
pub mod details;
pub mod find;
pub mod inspect;
pub mod problems;
pub mod rows;
pub mod screenshot;
pub mod snapshot;
pub mod tree;
pub mod why;
