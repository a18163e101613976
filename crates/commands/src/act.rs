//! Commands that drive the app, and say what came of it.

pub(crate) mod aim;
pub(crate) mod batch;
pub(crate) mod click;
mod driver;
pub(crate) mod expand;
pub(crate) mod fill;
pub(crate) mod focus;
pub(crate) mod hover;
pub(crate) mod invoke;
mod items;
mod keys;
pub(crate) mod press;
mod recording;
pub(crate) mod report;
pub(crate) mod resize;
pub(crate) mod scroll;
pub(crate) mod select;
pub(crate) mod toggle;
pub(crate) mod type_text;
pub(crate) mod wait;
