//! A field that holds its type's default is left off the wire, and unknown fields are ignored.

pub mod agent;
pub mod call;
pub mod details;
pub mod experiments;
pub mod files;
pub mod input;
pub mod inspection;
pub mod looks;
pub mod origins;
pub mod pickers;
pub mod preview;
pub mod problems;
pub mod tree;
