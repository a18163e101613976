//! The screen before an action, and how it differs afterwards.

use xamine_protocol_macros::wire_struct;

use crate::{ElementId, Node, Rect, TypeInfo};

/// Reads the visible elements of every window. The probe keeps them until the input lock is released.
#[wire_struct]
pub struct ObserveCall {
    /// Keep the pixels too, if there are at most this many elements.
    pub most_elements_to_draw: u32,
    /// Send the nodes in the attachment, as `packed_nodes` has them. An older probe sends JSON.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub packed: bool,
}

/// Waits until the app raises no more change events, and compares the screen with the last `ObserveCall`.
#[wire_struct]
pub struct CompareCall {
    /// A UI that keeps changing is read as it stands after this time.
    pub quiet_within_ms: u32,
}

#[wire_struct]
pub struct TreeDelta {
    /// The earlier types, followed by the new ones.
    pub types: Vec<TypeInfo>,
    /// Together they give the present nodes, in order.
    pub runs: Vec<NodeRun>,
    /// The elements that have another place or size within their parents.
    pub moved: Vec<ElementId>,
    pub busy_threads: u32,
    /// The longest time since the first input for which the UI thread took no work.
    pub blocked_ms: u32,
}

/// Some of the earlier nodes, followed by nodes that are new or have changed.
#[wire_struct]
pub struct NodeRun {
    pub start: u32,
    pub count: u32,
    pub nodes: Vec<Node>,
}

/// Draws the windows again, and compares them with the pixels that were kept. The new pixels are then kept.
#[wire_struct]
pub struct ComparePixelsCall {}

#[wire_struct]
pub struct PixelDelta {
    /// It is false when no pixels were kept, or a window could not be drawn.
    pub is_known: bool,
    pub areas: Vec<ChangedArea>,
}

#[wire_struct]
pub struct ChangedArea {
    pub window: ElementId,
    pub bounds: Rect,
}
