//! What a heap dump lacks: which classes are views, and the names of the fields on a path.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::SourcePosition;

#[wire_struct]
pub struct ViewModelTypesCall {}

#[wire_struct]
pub struct ViewModelTypes {
    /// The type handles of the app's classes that are now the data context of a window or a view.
    pub handles: Vec<u64>,
}

#[wire_struct]
pub struct HeapTypesCall {
    pub types: Vec<DumpedType>,
}

#[wire_struct]
#[derive(Eq, Hash)]
pub struct DumpedType {
    /// It has no generic arguments, and may lack the classes that the type is nested in.
    pub name: String,
    pub token: u32,
}

#[wire_struct]
pub struct HeapTypes {
    /// There is one for each type that is a view's or the app's.
    pub facts: Vec<HeapTypeFact>,
}

#[wire_struct]
pub struct HeapTypeFact {
    pub dumped: DumpedType,
    pub full_name: String,
    pub is_app: bool,
    pub is_delegate: bool,
    pub view: Option<ViewKind>,
}

#[wire_enum]
pub enum ViewKind {
    /// A window.
    #[default]
    Window,
    /// A user control or a page.
    View,
}

/// Finds objects of these types that hold each other, from a static field to one that is not in use.
#[wire_struct]
pub struct NamePathCall {
    /// A dump has no name for the static field of a generic class.
    pub static_field: Option<String>,
    /// The static fields before and after it in the dump, which lists those of a class together.
    pub neighbors: Vec<String>,
    pub value_type: DumpedType,
    /// The type handles, from that of the field's value on.
    pub types: Vec<u64>,
}

#[wire_struct]
pub struct NamedPath {
    /// The field that holds each object. The list ends early at a reference that is no field.
    pub fields: Vec<HoldingField>,
    /// The last object is a window that has been closed.
    pub is_closed: bool,
}

#[wire_struct]
pub struct HoldingField {
    /// The full name of the class that declares it, or of the array.
    pub type_name: String,
    /// An array's element has none.
    pub name: Option<String>,
    pub is_app: bool,
    /// The field is one of a delegate's own.
    pub is_of_delegate: bool,
    /// It is present if the field is the target of a delegate.
    pub handler: Option<HandlerFact>,
    /// Where the app subscribes the handler, or else where it puts something into the field.
    pub source: Option<SourcePosition>,
}

#[wire_struct]
pub struct HandlerFact {
    pub type_name: String,
    pub method: String,
    pub is_app: bool,
    /// The event that the subscription names.
    pub event: Option<String>,
}
