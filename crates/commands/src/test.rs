//! Commands that keep an exploration as a test, and run it.

mod camera;
#[cfg(test)]
mod compile_tests;
mod failure;
mod idempotency;
mod leaf;
mod observe;
pub(crate) mod record;
mod reports;
mod results;
mod retention;
pub(crate) mod run;
mod runner;
mod scenario;
mod stage;
mod suite;
mod vault;
pub(crate) use observe::Observer;
pub(crate) use suite::Shard;
