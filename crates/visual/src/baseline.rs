//! A set of baselines is a manifest, and a snapshot for each of its entries.

pub mod check;
pub mod manifest;
pub mod preset;
pub mod renderer;
pub mod reports;
pub mod rules;
pub mod snapshot;
pub mod suite;
