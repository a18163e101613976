//! A connected app: finding targets, sending input, waiting, capturing and explaining. Nothing here knows of commands.

pub mod action;
pub mod animation;
mod app;
pub mod capture;
pub mod explain;
pub mod film;
pub mod findings;
mod frozen;
mod hit_test;
mod host;
mod location;
pub mod notation;
pub mod privacy;
pub mod problem;
pub mod properties;
mod redact;
mod rules;
mod target;
pub mod wait;
pub mod window;

pub use app::{App, Attempt, ConnectOptions, busy_note};
pub use host::Host;
pub use location::{Location, Locations};
pub use redact::Redactor;
pub use rules::{Privacy, Rules};
pub use target::{Found, surroundings};
