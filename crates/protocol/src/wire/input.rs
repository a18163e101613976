//! Primitive actions, and the facts that an action relies on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{
    ElementId, Geometry, OperateStep, Point, Rect, RevealItemStep, ScrollToStep, SetDateStep,
    SetNumberStep, Size,
};

/// Finds where an element is, and what the pointer would hit there.
#[wire_struct]
pub struct LocateCall {
    pub element: ElementId,
    /// Points to test, as fractions of the visible part of the element, or of its header if it has one.
    pub fractions: Vec<Point>,
    /// A point to test, from the element's top left corner.
    pub offset: Option<Point>,
    /// Stop at the first point where the element itself takes a press. If there is none, look for one.
    pub search: bool,
}

#[wire_struct]
pub struct Placement {
    pub window: ElementId,
    pub blocked_by: Option<ElementId>,
    pub is_minimized: bool,
    pub geometry: Geometry,
    pub hits: Vec<Hit>,
}

#[wire_struct]
pub struct Hit {
    pub point: Point,
    pub element: Option<ElementId>,
    pub relation: HitRelation,
    /// Something inside the element is there, and the app listens for a press on it.
    pub has_inner_handler: bool,
}

#[wire_enum]
pub enum HitRelation {
    /// The element, or plain content of it.
    Itself,
    /// A control of its own inside the element, such as a button in a row.
    InnerControl,
    /// The pointer passes through the element to an ancestor, or to something else behind it.
    Behind,
    /// Something else, or nothing.
    #[default]
    Other,
}

/// Takes or releases the session's input lock. A disconnect releases it too.
#[wire_struct]
pub struct LockCall {
    pub held: bool,
}

/// Checks the expectation and starts the first step, in one turn of the UI thread.
/// The reply does not wait for the app's handlers; `SettleCall` does.
#[wire_struct]
pub struct InputCall {
    /// The element that the steps act on.
    pub element: ElementId,
    pub expect: Expectation,
    pub steps: Vec<Step>,
}

#[wire_struct]
pub struct Expectation {
    pub enabled: bool,
    /// The element is not hidden, and no modal dialog takes its window's input.
    pub reachable: bool,
    pub bounds: Option<Rect>,
    pub hit: Option<Hit>,
}

#[wire_struct]
pub struct InputReply {
    /// How the app differed from the expectation. When present, nothing was dispatched.
    pub difference: Option<Difference>,
}

/// The part of an expectation that no longer holds.
// The aliases are the values that the first release's probe sends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Difference {
    /// The element is disabled.
    #[serde(alias = "it became disabled")]
    Disabled,
    /// The element is hidden.
    #[serde(alias = "it became hidden")]
    Hidden,
    /// A modal dialog takes the input of the element's window.
    #[serde(alias = "a dialog opened over its window")]
    Blocked,
    /// The element has other bounds.
    #[serde(alias = "it moved")]
    Moved,
    /// The pointer would hit something else.
    #[serde(alias = "something else came under the pointer")]
    Covered,
    /// The element has left the UI. The probe reports this as a stale ref.
    Replaced,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Disabled => "it became disabled",
            Self::Hidden => "it became hidden",
            Self::Blocked => "a dialog opened over its window",
            Self::Moved => "it moved",
            Self::Covered => "something else came under the pointer",
            Self::Replaced => "it was replaced",
        })
    }
}

/// Waits until the posted steps have run, the UI thread is idle and a frame has been drawn.
#[wire_struct]
pub struct SettleCall {}

#[wire_struct]
pub struct SettleReply {
    pub idle: bool,
    /// Steps that have not started. Releasing the lock withdraws them.
    pub pending_steps: u32,
    /// Steps that have started.
    pub started_steps: u32,
    /// Why a step could not be done. The steps after it were withdrawn.
    pub refusal: Option<String>,
    /// A secret field that had the focus when one of the steps typed.
    pub secret_field: Option<ElementId>,
    /// The message that a custom action returned.
    pub answer: Option<String>,
    /// It is absent for a system dialog, whose input cannot be watched.
    pub receipt: Option<crate::Receipt>,
    /// The longest time since the first input for which the UI thread took no work.
    pub blocked_ms: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Step {
    Click(ClickStep),
    Hover(HoverStep),
    Wheel(WheelStep),
    Key(KeyStep),
    Text(TextStep),
    Operate(OperateStep),
    ScrollTo(ScrollToStep),
    RevealItem(RevealItemStep),
    SetNumber(SetNumberStep),
    SetDate(SetDateStep),
    Resize(ResizeStep),
    Pointer(PointerStep),
    Action(crate::ActionStep),
    Window(crate::WindowStep),
}

#[wire_struct]
#[derive(Copy)]
pub struct Modifiers {
    pub control: bool,
    pub shift: bool,
    pub alt: bool,
    pub meta: bool,
}

#[wire_enum]
#[derive(VariantArray)]
pub enum PointerButton {
    #[default]
    Left,
    Right,
    Middle,
}

#[wire_struct]
pub struct ClickStep {
    pub point: Point,
    pub button: PointerButton,
    pub count: u32,
    pub modifiers: Modifiers,
}

#[wire_struct]
pub struct HoverStep {
    pub point: Point,
    /// The move only leads up to a press, so it is skipped while a button is down.
    pub is_approach: bool,
}

#[wire_struct]
pub struct WheelStep {
    pub point: Point,
    /// Positive notches scroll right and down.
    pub notches: Point,
}

/// One event of a pointer that may be down.
#[wire_struct]
pub struct PointerStep {
    pub phase: PointerPhase,
    /// The pointer stays where it is when this is absent.
    pub point: Option<Point>,
    pub button: PointerButton,
    pub modifiers: Modifiers,
    /// The button stays down for a while after the input lock is released.
    #[serde(rename = "lingers")]
    #[schemars(title = "stays_down")]
    pub stays_down: bool,
    /// The point in the screen's pixels, which holds even if the window moves. The probe works it out if it is absent.
    pub screen_point: Option<Point>,
    /// The window that a drag is meant for, if that is not the step's own.
    pub over: Option<ElementId>,
}

#[wire_enum]
#[derive(VariantArray)]
pub enum PointerPhase {
    /// Move it.
    #[default]
    Move,
    /// Press a button.
    Down,
    /// Release a button.
    Up,
    /// Take the capture away and release a button, so that nothing is clicked or dropped.
    Cancel,
}

/// Reads where the pointer is in a window, and which elements it is over.
#[wire_struct]
pub struct PointerCall {
    pub window: ElementId,
}

#[wire_struct]
pub struct PointerReply {
    /// The position is absent until input has put the pointer in this window.
    pub point: Option<Point>,
    pub hit: Option<ElementId>,
    /// The elements that report the pointer as being over them.
    pub hovered: Vec<ElementId>,
    /// The element that has captured the pointer.
    #[serde(rename = "captor")]
    #[schemars(title = "captured_by")]
    pub captured_by: Option<ElementId>,
    pub pressed: Vec<PointerButton>,
}

/// Releases every button and key that is down when this connection ends.
#[wire_struct]
pub struct ReleaseOnDisconnectCall {}

#[wire_enum]
pub enum KeyPhase {
    /// Down and up.
    #[default]
    Press,
    /// It stays down for a while after the input lock is released.
    Down,
    /// The end of a `Down`.
    Up,
}

/// A key, with its modifiers around it.
#[wire_struct]
pub struct KeyStep {
    /// A name of the `Key` enum that the XAML frameworks share.
    pub key: String,
    pub modifiers: Modifiers,
    /// What the key types when no handler takes it.
    pub text: Option<String>,
    pub phase: KeyPhase,
}

/// Text that arrives with no key, as from an input method.
#[wire_struct]
pub struct TextStep {
    pub text: String,
}

#[wire_struct]
pub struct ResizeStep {
    pub size: Size,
}
