//! The steps that act on one control, with no pointer or key.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{Point, Step};

#[wire_struct]
pub struct OperateStep {
    pub operation: Operation,
    /// The value, for `SetValue`.
    pub text: String,
    /// The column, for `RevealColumn`.
    pub index: u32,
}

#[wire_enum]
pub enum Operation {
    /// Scroll its ancestors until it shows.
    #[default]
    Reveal,
    /// Give it the keyboard focus. A text box that did not have it puts the caret at the end.
    Focus,
    /// Select all of a text box's text.
    SelectAll,
    /// Do what leaving the field does.
    Commit,
    /// Run its default action, as a screen reader would.
    Invoke,
    /// Open it.
    Expand,
    /// Close it.
    Collapse,
    /// Scroll a grid until a column shows.
    RevealColumn,
    /// Give it the text as its value, as a screen reader would.
    SetValue,
}

#[wire_struct]
pub struct ScrollToStep {
    pub offset: Point,
}

#[wire_struct]
pub struct RevealItemStep {
    pub index: u32,
}

#[wire_struct]
pub struct SetNumberStep {
    pub value: f64,
    /// Take the nearest value that a user could choose, in place of refusing any other.
    pub takes_nearest: bool,
}

#[wire_struct]
pub struct SetDateStep {
    /// An ISO 8601 date or time of day. Empty text clears the value.
    pub text: String,
}

impl From<Operation> for Step {
    fn from(operation: Operation) -> Self {
        Step::Operate(OperateStep { operation, ..Default::default() })
    }
}
