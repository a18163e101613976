//! Comparing pictures, and keeping them as tests.

pub mod baseline;
pub mod diff;
mod presets;
pub mod region;
pub mod runs;
