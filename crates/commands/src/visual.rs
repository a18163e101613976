//! Comparing pictures, and keeping them as tests.

pub mod baseline;
pub mod diff;
pub mod region;
pub mod runs;
