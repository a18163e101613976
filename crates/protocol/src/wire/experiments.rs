//! Changes to a running UI that can be undone.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{ElementId, SourcePosition};

#[wire_struct]
pub struct SetCall {
    pub element: ElementId,
    pub subject: Subject,
    pub name: String,
    /// The value in XAML syntax, `True` or `False` for a class, or absent to remove a resource.
    pub value: Option<String>,
    /// Put a resource on the element itself, wherever it is defined now.
    pub local: bool,
    pub dry_run: bool,
}

#[wire_enum]
pub enum Subject {
    #[default]
    Property,
    Class,
    Resource,
}

/// Undoes one change, or all. The reply lists those that were undone.
#[wire_struct]
pub struct ResetCall {
    pub change: Option<u32>,
}

#[wire_struct]
pub struct HistoryCall {}

#[wire_struct]
pub struct ChangeList {
    /// The changes, oldest first.
    pub changes: Vec<ChangeFact>,
    /// The number of undone changes that are no longer kept.
    pub dropped: u32,
}

#[wire_struct]
pub struct ChangeFact {
    /// The change's number, which is zero for a dry run.
    pub number: u32,
    pub status: ChangeStatus,
    pub subject: Subject,
    pub element: ElementId,
    pub element_type: String,
    pub element_name: Option<String>,
    pub name: String,
    /// The type that the text was read as.
    pub type_name: String,
    /// The value as the user wrote it.
    pub text: Option<String>,
    /// The value that the text was parsed to.
    pub asked: Option<String>,
    pub before: Option<String>,
    /// The value after the framework has applied and coerced it.
    pub after: Option<String>,
    /// The element's source position.
    pub position: Option<SourcePosition>,
    /// The resource was defined already, in the dictionary that was changed.
    pub redefines: bool,
    pub definition: Option<SourcePosition>,
    /// The property is attached by a class that is not the framework's, so XAML needs a prefix for it.
    pub needs_prefix: bool,
}

#[wire_enum]
pub enum ChangeStatus {
    /// The change is applied now.
    #[default]
    Active,
    /// A later change to the same thing hides it.
    Shadowed,
    /// It has been undone.
    Reset,
    /// It was checked, and not made.
    Valid,
}

/// Makes an element look as it does in exactly these states, until `ReleaseCall` or a disconnect.
/// None of the app's handlers runs.
#[wire_struct]
pub struct ForceCall {
    pub element: ElementId,
    pub states: Vec<ControlState>,
}

#[wire_struct]
pub struct ReleaseCall {}

#[wire_enum]
pub enum ControlState {
    #[default]
    Hover,
    Pressed,
    Focused,
    Disabled,
    Selected,
    Checked,
}
