//! Comparing pictures, and keeping them as tests.

pub(crate) mod baseline;
pub(crate) mod diff;
pub(crate) mod region;
pub(crate) mod runs;
