//! Sends input to an app, and reports what came of it.

mod aim;
mod arguments;
mod destructive;
mod driver;
mod effects;
pub mod gate;
mod gesture;
mod items;
mod journal;
mod keys;
mod pointer_facts;
mod report;
mod strategy;

pub use aim::{Aimed, Needs, unsupported};
pub use arguments::{Argument, ArgumentValue, Arguments, TARGET};
pub use driver::{ActionResult, Driver, DriverOptions, Stop};
pub use gesture::{Direction, Motion, Stroke};
pub use items::ItemQuery;
pub use journal::PendingEntry;
pub use keys::{HeldKeys, Keys, key, typing};
pub use pointer_facts::PointerFacts;
pub use report::{ActionReport, Gesture, Scrolled};
pub use strategy::{Strategy, lacking};
