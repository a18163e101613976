//! What the app did with input: who received it, and where a value ended up.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{ElementId, HitRelation};

/// What the framework was seen to do with the steps of one `InputCall`.
#[wire_struct]
pub struct Receipt {
    /// The events in order. An event is left out if the last of its kind had the same receiver.
    pub deliveries: Vec<Delivery>,
    /// The app's own code listens for a press on the target.
    pub target_has_handler: bool,
    /// It is absent unless the target is a button, a link or a menu item.
    pub activation: Option<Activation>,
    /// It is absent unless the app has started a drag and drop since the button went down.
    pub drag: Option<DragState>,
    /// What the place under the pointer last made of the dragged data.
    pub drop: Option<DropFacts>,
    /// The app has had this window follow the pointer since the button went down.
    pub moved_window: Option<ElementId>,
    /// A secret field that took text from the clipboard.
    pub secret_paste: Option<ElementId>,
}

#[wire_struct]
pub struct Delivery {
    pub event: InputEvent,
    /// The position of the step that was running, from 0.
    pub step: u32,
    /// The element at which the event was raised.
    pub receiver: ElementId,
    pub relation: HitRelation,
    /// The receiver is the target, or is inside it or one of its popups.
    pub is_inside: bool,
    /// An element had captured the pointer.
    pub is_captured: bool,
    /// The ancestor that marked the event as handled on its way to the target.
    pub intercepted_by: Option<ElementId>,
}

#[wire_enum]
pub enum InputEvent {
    /// The pointer moved.
    #[default]
    Move,
    /// A pointer button went down.
    Press,
    /// A key went down.
    Key,
    /// Text was entered.
    Text,
}

#[wire_enum]
pub enum Activation {
    /// It did not go down, and raised no click.
    #[default]
    NotPressed,
    /// The press disabled or hid it before it could go down.
    Disabled,
    /// It went down, and raised no click.
    Abandoned,
    /// It raised its click.
    Raised,
    /// It raised its click, and its command could not execute.
    CommandRefused,
}

#[wire_enum]
pub enum DragState {
    /// The drag goes on.
    #[default]
    Running,
    /// An element accepted the data.
    Dropped,
    /// The drag ended, and no element accepted the data.
    Refused,
    /// The probe cancelled the drag, because it cannot steer one on this system.
    Cancelled,
}

#[wire_struct]
pub struct DropFacts {
    /// The element at which the drag's events were raised. It is absent if that is on another thread.
    pub receiver: Option<ElementId>,
    /// It is absent unless the app chose one effect.
    pub effect: Option<DropEffect>,
    pub refusal: Option<DropRefusal>,
}

#[wire_enum]
pub enum DropEffect {
    /// The source gives the data up.
    #[default]
    Move,
    /// The source keeps the data.
    Copy,
    /// The destination refers to the data.
    Link,
}

#[wire_enum]
pub enum DropRefusal {
    /// Nothing under the pointer allows drops.
    #[default]
    NoTarget,
    /// The DragOver handlers left no effect that the source allows.
    ByDragOver,
    /// The Drop handlers ran, and left no effect that the source allows.
    ByDrop,
    /// The source or the Escape key ended the drag.
    Abandoned,
    /// A handler threw an exception.
    Threw,
}

/// Reads what a control holds, and what the sources of its bindings hold.
#[wire_struct]
pub struct ReadBackCall {
    pub element: ElementId,
    /// The properties that hold the value.
    pub properties: Vec<String>,
    /// What was entered. A secret is compared with it inside the app.
    pub entered: Option<String>,
    /// Read the sources that the last call for this element found. An editor may have gone with its commit.
    pub uses_known_sources: bool,
}

#[wire_struct]
pub struct ReadBackReply {
    /// It is absent unless the control's value is a secret.
    pub secret: Option<SecretValue>,
    /// How many UTF-16 units of a text box are selected.
    pub selection_length: u32,
    pub sources: Vec<SourceValue>,
}

#[wire_struct]
pub struct SecretValue {
    pub is_entered: bool,
    /// The length in UTF-16 units.
    pub length: u32,
}

/// The member that a property is bound to.
#[wire_struct]
pub struct SourceValue {
    pub path: String,
    pub flow: Flow,
    /// How long the binding waits before it writes.
    pub delay_ms: u32,
    /// The member's value, after the binding's converter and format. It is absent when it is null or a secret.
    pub value: Option<String>,
    /// The member's own value, if it is a plain one and is no secret.
    pub raw_value: Option<String>,
    /// The member holds null.
    pub is_null: bool,
    /// The member holds what the control holds.
    pub is_in_step: bool,
    /// The path leads to no member.
    pub is_broken: bool,
    /// The message of the conversion, rule or setter that kept the value from the member.
    pub refusal: Option<String>,
}

#[wire_enum]
pub enum Flow {
    /// The binding only reads its source.
    #[default]
    OneWay,
    /// The binding writes when the value changes, or when the edit is committed.
    Due,
    /// The binding writes only when the app tells it to.
    Deferred,
}

/// Names a text for the journal. The same text always gets the same name, and no two texts share one.
#[wire_struct]
pub struct NameSecretCall {
    pub text: String,
    /// The name to start from. Without it, the text gets a name only if it was entered as a secret before.
    pub name: Option<String>,
    /// The client hides the text itself, and may need to read it from the app to compare it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub readable: bool,
}

#[wire_struct]
pub struct SecretName {
    pub name: Option<String>,
}
