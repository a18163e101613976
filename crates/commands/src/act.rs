//! Commands that drive the app, and say what came of it.

pub mod batch;
pub mod click;
pub mod custom;
pub mod drag;
pub mod expand;
pub mod fill;
pub mod focus;
pub mod hold;
pub mod hover;
pub mod invoke;
pub mod picker;
pub mod pointer;
pub mod press;
pub mod resize;
pub mod scroll;
pub mod select;
pub mod toggle;
pub mod type_text;
pub mod wait;
