//! Tells a client that stays connected when the app may look different.

use xamine_protocol_macros::wire_struct;

use crate::Access;

/// Answers once the app has drawn or changed since `after`, or when the request's time is up.
///
/// The probe follows drawing from a connection's first such call until that connection ends.
#[wire_struct]
pub struct WatchCall {
    /// The `events` of an earlier reply. With 0 the answer comes at once.
    pub after: u32,
}

/// Events are only counted, so a slow client costs no memory and misses nothing.
#[wire_struct]
pub struct WatchReply {
    pub events: u32,
    /// Counts the events that were more than drawing: changed elements, input and problems.
    pub changes: u32,
    /// What the session may do now.
    pub access: Access,
}
