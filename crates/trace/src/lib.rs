//! Reads the traces that the .NET runtime writes: stack samples and heap dumps. Nothing here opens a file.

mod activity;
mod heap;
mod methods;
mod names;
mod nettrace;
mod samples;

pub use activity::Activity;
pub use heap::{
    Heap, HeapType, MOST_OBJECTS, Object, Root, RootKind,
    search::{Paths, Reach},
};
pub use methods::{Frame, Method, Module};
pub use names::{is_lambda, member_name, short_type_name};
pub use samples::{Sample, SampleTrace, Span, StackId};
