//! Sends input to an app, and reports what came of it.

mod aim;
mod arguments;
mod beyond_outline;
mod destructive;
mod driver;
mod effects;
pub mod gate;
mod gesture;
mod identity;
mod items;
mod journal;
mod keys;
mod likeness;
mod observation;
mod pointer_facts;
mod read_back;
mod receipt;
mod report;
mod row_order;
mod sending;
mod strategy;

pub use aim::{Aimed, Needs, unsupported};
pub use arguments::{Argument, ArgumentValue, Arguments, TARGET};
pub use driver::{ActionResult, Driver, DriverOptions, Stop};
pub use effects::MOST_EFFECTS;
pub use gesture::{Direction, Motion, Stroke};
pub use items::ItemQuery;
pub use journal::{PendingEntry, declare_secrets};
pub use keys::{HeldKeys, Keys, key, typing};
pub use likeness::{Likeness, likeness, took_typing};
pub use pointer_facts::PointerFacts;
pub use read_back::{ValueKind, holds as source_holds, is_missed as is_source_missed};
pub use report::{ActionReport, Gesture, Scrolled};
pub use strategy::{Strategy, lacking};
