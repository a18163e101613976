//! Sends input to an app, and reports what came of it.

pub mod aim;
pub mod arguments;
mod destructive;
pub mod driver;
mod effects;
pub mod gate;
pub mod gesture;
pub mod items;
pub mod journal;
pub mod keys;
pub mod pointer_facts;
pub mod report;
pub mod strategy;
