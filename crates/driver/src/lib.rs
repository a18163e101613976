//! A connected app: finding targets, sending input, waiting, capturing and explaining. Nothing here knows of commands.

pub mod action;
pub mod animation;
pub mod app;
pub mod capture;
pub mod explain;
pub mod film;
pub mod findings;
mod hit_test;
mod host;
pub mod location;
pub mod notation;
pub mod privacy;
pub mod problem;
pub mod properties;
mod redact;
pub mod rules;
pub mod target;
pub mod wait;

pub use host::Host;
pub use redact::Redactor;
