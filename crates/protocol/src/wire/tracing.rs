//! Traces of the app's runtime. None of these requests needs a UI thread, but for that of a heap and of layout times.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{ElementId, SourcePosition};

/// A connection has at most one trace, which ends with it.
#[wire_struct]
pub struct StartTraceCall {
    pub kind: TraceKind,
}

#[wire_enum]
pub enum TraceKind {
    /// Samples of every thread's stack.
    #[default]
    Stacks,
    /// The same, with garbage collections, compilations and layout times.
    Profile,
    /// One dump of the heap, after a full collection.
    Heap,
}

#[wire_struct]
pub struct StartTraceReply {
    pub refusal: Option<TraceRefusal>,
}

#[wire_enum]
pub enum TraceRefusal {
    /// The runtime has no EventPipe, as in .NET Framework.
    #[default]
    OldRuntime,
    /// The app has no diagnostics port.
    DiagnosticsOff,
}

#[wire_struct]
pub struct StopTraceCall {}

#[wire_struct]
pub struct RecordedTrace {
    /// The name of a nettrace file in the run's folder. It lasts until the connection's next trace or its end.
    pub file: String,
    pub ui_threads: Vec<TracedThread>,
    pub landmarks: FrameworkMethods,
    /// The type of the array in a heap that holds the elements in use and their data contexts.
    pub in_use_type: u64,
}

#[wire_struct]
pub struct TracedThread {
    /// It is unknown until the thread has run some work of the probe's.
    pub os_id: Option<u64>,
    /// The thread has taken no work for at least this long.
    pub blocked_ms: u32,
    /// When it did the probe's own work, by the trace's clock.
    pub own_work: Vec<TickSpan>,
}

#[wire_struct]
pub struct TickSpan {
    pub start: u64,
    pub end: u64,
}

/// Each entry is a namespace, a type or a method, with its full name.
#[wire_struct]
pub struct FrameworkMethods {
    /// These run a message loop, so their callers are not at work.
    pub loops: Vec<String>,
    /// A thread that waits in one of these waits for input.
    pub idle: Vec<String>,
    pub layout: Vec<String>,
    pub rendering: Vec<String>,
}

#[wire_struct]
pub struct FrameSourcesCall {
    pub frames: Vec<CodePoint>,
}

#[wire_struct]
pub struct CodePoint {
    pub assembly: String,
    pub token: u32,
    pub il_offset: u32,
}

#[wire_struct]
pub struct FrameSources {
    /// There is one for each frame.
    pub sources: Vec<FrameSource>,
}

#[wire_struct]
pub struct FrameSource {
    /// The assembly was built with the app, and is no package's.
    pub is_app: bool,
    pub position: Option<SourcePosition>,
    /// Its next call takes a lock. Before .NET 9 that is native code, which has no frame.
    pub enters_lock: bool,
}

/// Reads the costliest elements and styles of the profile that has just ended.
#[wire_struct]
pub struct LayoutTimesCall {}

#[wire_struct]
pub struct LayoutTimes {
    /// False if the framework does not time its elements.
    pub is_known: bool,
    pub elements: Vec<ElementTime>,
    pub styles: Vec<StyleTime>,
}

/// It includes the element's template parts and rows, and no other element.
#[wire_struct]
pub struct ElementTime {
    /// It is absent if the element has left the UI.
    pub element: Option<ElementId>,
    pub type_name: String,
    pub name: Option<String>,
    pub source: Option<SourcePosition>,
    pub layout_micros: u64,
    /// The styling that its layout caused.
    pub style_micros: u64,
}

#[wire_struct]
pub struct StyleTime {
    pub selector: String,
    pub source: Option<SourcePosition>,
    pub micros: u64,
}

/// Gives the UI threads a second to take some work.
#[wire_struct]
pub struct FreezeCall {}

#[wire_struct]
pub struct Freeze {
    pub is_frozen: bool,
    /// Some read of the UI has met a secret.
    pub has_shown_secrets: bool,
}
