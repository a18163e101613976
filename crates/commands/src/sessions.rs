//! Commands that start, list and end sessions.

pub(crate) mod apps;
pub(crate) mod attach;
pub(crate) mod close;
pub(crate) mod launch;
pub(crate) mod logs;
mod opening;
pub(crate) mod restart;
pub(crate) mod windows;
