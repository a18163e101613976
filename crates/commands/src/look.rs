//! Commands that read the app. They change nothing, but for the lines that a user gives them to run.

pub mod audit;
pub mod backing;
pub mod details;
pub mod find;
pub mod inspect;
pub mod leaks;
pub mod measured;
pub mod problems;
pub mod profile;
pub mod rows;
pub mod screenshot;
pub mod snapshot;
pub mod stack;
pub mod tree;
pub mod why;
