//! Reads that cost too much to make for every element: properties, items and pixels.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{ElementId, Rect, ScrollState};

#[wire_struct]
pub struct DetailsCall {
    pub elements: Vec<ElementId>,
    pub geometry: bool,
    /// Include the source position and the data context's type.
    pub origin: bool,
    pub bindings: bool,
    pub all_properties: bool,
    pub properties: Vec<String>,
}

#[wire_struct]
pub struct DetailsReply {
    /// Elements that have gone since they were listed are left out.
    pub elements: Vec<ElementDetails>,
}

#[wire_struct]
pub struct ElementDetails {
    pub id: ElementId,
    pub geometry: Option<Geometry>,
    pub source: Option<SourcePosition>,
    pub data_context_type: Option<String>,
    pub bindings: Vec<BindingFact>,
    pub properties: Vec<PropertyFact>,
}

#[wire_struct]
pub struct Geometry {
    pub bounds: Rect,
    /// The part of the bounds that is left after clipping by its ancestors and its window or popup.
    pub visible_bounds: Rect,
    /// The state of the viewport that scrolls this element's content.
    pub scroll: Option<ScrollState>,
    /// The size that the element asks of its parent, without its margin.
    pub desired_size: crate::Size,
    /// The element's cell, if its parent is a grid.
    pub cell: Option<GridCell>,
}

#[wire_struct]
pub struct GridCell {
    pub row: GridTrack,
    pub column: GridTrack,
}

#[wire_struct]
pub struct GridTrack {
    pub index: u32,
    /// The length as XAML writes it: `Auto`, `2*` or `40`.
    pub definition: String,
    /// The total size of the tracks that the element spans.
    pub size: f64,
}

#[wire_struct]
pub struct SourcePosition {
    pub file: String,
    /// The line is 0 when only the file is known.
    pub line: u32,
    pub column: u32,
    /// The element has no position of its own; this is its nearest ancestor's.
    pub inherited: bool,
}

#[wire_struct]
pub struct BindingFact {
    pub property: String,
    pub kind: BindingKind,
    /// The binding's path, or the resource's key.
    pub path: String,
    pub error: Option<String>,
}

#[wire_enum]
pub enum BindingKind {
    #[default]
    Binding,
    TemplateBinding,
    DynamicResource,
}

/// Formats the binding as XAML writes it.
impl std::fmt::Display for BindingFact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{{{}}}", format!("{:?} {}", self.kind, self.path).trim_end())?;
        self.error.as_ref().map_or(Ok(()), |error| write!(f, "  failed: {error}"))
    }
}

#[wire_struct]
pub struct PropertyFact {
    pub name: String,
    pub type_name: String,
    /// The value is absent when it is null or a secret, or when the getter threw.
    pub value: Option<String>,
    pub source: ValueSource,
    pub binding: Option<BindingFact>,
    pub read_only: bool,
    pub redacted: bool,
    /// A value of its type can be made from text.
    pub takes_text: bool,
    /// The exception that the getter threw.
    pub error: Option<String>,
}

#[wire_enum]
pub enum ValueSource {
    /// Nothing sets it.
    #[default]
    Default,
    /// An ancestor sets it.
    Inherited,
    /// A style or theme sets it.
    Style,
    /// A style or trigger with a condition sets it.
    Trigger,
    /// The template that made the element sets it.
    Template,
    /// It is set on the element.
    Local,
    /// An animation or transition sets it.
    Animation,
    /// An experiment sets it.
    Experiment,
    /// It is held in a field, so its source is not recorded.
    Direct,
}

/// Reads a list's items without realising or scrolling anything.
#[wire_struct]
pub struct ItemsCall {
    pub element: ElementId,
    pub start: u32,
    pub count: u32,
    /// Read this member path of each item, not the columns that the list shows.
    pub path: Option<String>,
}

#[wire_struct]
pub struct ItemsReply {
    pub total: u32,
    pub headers: Vec<String>,
    pub rows: Vec<ItemRow>,
    /// The members of the first item, if a path was asked for.
    pub members: Vec<String>,
}

#[wire_struct]
pub struct ItemRow {
    pub index: u32,
    pub cells: Vec<String>,
    pub selected: bool,
    /// How deep the row is, in a grid that shows a tree.
    pub level: Option<u32>,
    /// The element that shows the item now.
    pub container: Option<ElementId>,
}

#[wire_struct]
pub struct CaptureCall {
    pub window: ElementId,
    /// Pixels per device-independent pixel.
    pub scale: f64,
}

/// The attachment holds each layer's premultiplied pixels in turn, four bytes each, with no padding.
#[wire_struct]
pub struct CaptureReply {
    /// The window, and then its popups from bottom to top.
    pub layers: Vec<Layer>,
}

#[wire_struct]
pub struct Layer {
    pub root: ElementId,
    pub bounds: Rect,
    pub pixel_width: u32,
    pub pixel_height: u32,
    /// The byte order is BGRA instead of RGBA.
    pub bgra: bool,
    /// The colour that stands in for what is behind a window, as `0xAARRGGBB`. A popup has none.
    pub backdrop: Option<u32>,
}
