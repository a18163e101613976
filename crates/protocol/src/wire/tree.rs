//! The facts about windows and elements, in terms that no framework owns.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{Look, Point, Rect, Size};

/// Names an element, and the data item of every row around it. Shown as `e14`.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(transparent)]
#[schemars(inline)]
pub struct ElementId(pub u32);

impl fmt::Display for ElementId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "e{}", self.0)
    }
}

#[wire_struct]
pub struct WindowsCall {}

#[wire_struct]
pub struct WindowList {
    /// The windows: the main window first, and the others in the order in which they opened.
    pub windows: Vec<WindowInfo>,
    /// UI threads that did not answer while another did. Their windows are left out.
    pub busy_threads: u32,
}

#[wire_struct]
pub struct WindowInfo {
    pub id: ElementId,
    pub type_name: String,
    pub name: Option<String>,
    pub title: String,
    pub size: Size,
    /// The position on the screen, in physical pixels.
    pub position: Point,
    /// The top left corner of its client area, on the screen, in physical pixels.
    pub client_origin: Point,
    pub scaling: f64,
    pub state: String,
    pub visible: bool,
    pub active: bool,
    /// It has opened since the last input, and no window manager has activated it yet.
    pub awaits_activation: bool,
    pub main: bool,
    pub modal: bool,
    pub owner: Option<ElementId>,
    /// The modal dialog that takes this window's input.
    pub blocked_by: Option<ElementId>,
    /// The element with the keyboard focus, when it is in this window or its popups.
    pub focus: Option<ElementId>,
    pub thread: u32,
    /// Where the client area really is, if Windows stretches the window because it is not drawn for
    /// its monitor's DPI. The position, origin and scaling are then the app's own view of the screen.
    pub stretched_to: Option<Rect>,
}

impl WindowInfo {
    /// Matches the window's ref. A visible window also matches by its title, type or `#name`.
    pub fn is_named(&self, wanted: &str) -> bool {
        let has_name =
            wanted.strip_prefix('#').is_some_and(|name| self.name.as_deref() == Some(name));
        wanted.trim() == self.id.to_string()
            || (self.visible && (self.title == wanted || self.type_name == wanted || has_name))
    }
}

#[wire_struct]
pub struct TreeCall {
    pub kind: TreeKind,
    /// Read this element's subtree and its ancestors, not every window.
    pub root: Option<ElementId>,
    pub skip_hidden: bool,
    pub filter: Option<Prefilter>,
    /// Give each node its `Look`. Only the visual tree has them.
    pub looks: bool,
    /// Read only these of the root's children.
    pub children: Option<ChildRange>,
    /// Send the nodes in the attachment, as `packed_nodes` has them. An older probe sends JSON.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub packed: bool,
}

#[wire_struct]
pub struct ChildRange {
    /// Start after this element, if it is still a child.
    pub after: Option<ElementId>,
    /// Otherwise, skip this many children.
    pub skip: u32,
    pub take: u32,
}

/// The position of a `ChildRange` among all the children.
#[wire_struct]
pub struct ChildPlace {
    pub skipped: u32,
    pub total: u32,
    pub found_after: bool,
}

#[wire_enum]
#[derive(VariantArray)]
pub enum TreeKind {
    /// The elements that are drawn. An open popup is a child of the element that opened it.
    #[default]
    Visual,
    /// What the XAML declares.
    Logical,
    /// What a screen reader is told.
    Automation,
}

/// Keeps only the elements that meet every given condition, with their ancestors and subtrees.
#[wire_struct]
pub struct Prefilter {
    pub type_name: Option<String>,
    /// The element's name or automation id.
    pub name: Option<String>,
    /// The element holds a secret.
    pub secret: bool,
    /// The element has `State::HostsWindow`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hosts_window: bool,
}

#[wire_struct]
pub struct TreeReply {
    pub types: Vec<TypeInfo>,
    /// The nodes, each parent before its children.
    pub nodes: Vec<Node>,
    /// The extras of the packed nodes that have any, in their order.
    pub packed_extras: Vec<NodeExtras>,
    /// One look for each node, if looks were asked for.
    pub looks: Vec<Look>,
    pub children: Option<ChildPlace>,
    /// UI threads that did not answer while another did. Their windows are left out.
    pub busy_threads: u32,
}

#[wire_struct]
pub struct TypeInfo {
    pub name: String,
    pub namespace: String,
    pub bases: Vec<String>,
    pub role: Role,
}

/// What a kind of element is for. Where UI Automation has a name for it, this is that name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Role {
    #[default]
    None,
    Button,
    Calendar,
    Cell,
    CheckBox,
    ComboBox,
    Custom,
    DataGrid,
    DataItem,
    Edit,
    Expander,
    HeaderItem,
    Hyperlink,
    Image,
    List,
    ListItem,
    Menu,
    MenuItem,
    Pane,
    Popup,
    PopupBackdrop,
    ProgressBar,
    RadioButton,
    ScrollBar,
    ScrollViewer,
    Separator,
    Slider,
    Spinner,
    Tab,
    TabItem,
    Text,
    Thumb,
    ToolTip,
    Tree,
    TreeItem,
    Window,
}

/// One element. The keys that every node has are short, because they are most of a large reply.
#[wire_struct]
pub struct Node {
    #[serde(rename = "i")]
    #[schemars(title = "id")]
    pub id: ElementId,
    #[serde(rename = "d")]
    #[schemars(title = "depth")]
    pub depth: u32,
    #[serde(rename = "t")]
    #[schemars(title = "type_index")]
    pub type_index: u32,
    /// A bit for each `State`, at the position of its variant.
    #[serde(rename = "s")]
    #[schemars(title = "states")]
    pub states: u32,
    /// The number of levels up to the control whose template made this element, or 0 if there is none.
    #[serde(rename = "o")]
    #[schemars(title = "template_owner_levels")]
    pub template_owner_levels: u32,
    #[serde(rename = "n")]
    #[schemars(title = "name")]
    pub name: Option<String>,
    /// The text that the element itself draws, without access-key marks; a window's title.
    #[serde(rename = "x")]
    #[schemars(title = "text")]
    pub text: Option<String>,
    #[serde(rename = "m")]
    #[schemars(title = "more")]
    pub more: Option<Box<NodeExtras>>,
}

/// The facts that few elements have.
#[wire_struct]
pub struct NodeExtras {
    pub automation_id: Option<String>,
    /// The name given for screen readers.
    pub label: Option<String>,
    /// In an automation tree, the control type that the peer reports.
    pub automation_type: Option<String>,
    pub value: Option<String>,
    pub placeholder: Option<String>,
    pub tip: Option<String>,
    pub validation_error: Option<String>,
    pub classes: Vec<String>,
    pub item_count: Option<u32>,
    /// The index of the item that this container shows.
    pub row: Option<u32>,
    /// A window's client size.
    pub size: Option<Size>,
    /// The scroll state, if there is more content than fits.
    pub scroll: Option<ScrollState>,
    /// While its text, value or children go on changing, the most changes that came with no input between them.
    pub idle_changes: u32,
    /// The column of a cell or a header.
    pub column: Option<Column>,
    /// The names of a grid's columns from left to right, with those that are out of view.
    pub columns: Vec<String>,
    /// How deep a row or a group's header is, from 0, in a grid that lays all levels out side by side.
    pub level: Option<u32>,
    /// The name of the picture in a button that has no text.
    pub icon: Option<String>,
    /// The command of a button that has no text.
    pub command: Option<String>,
    /// The method that handles the click of a button that has no text.
    pub handler: Option<String>,
}

#[wire_struct]
pub struct Column {
    /// Its header's text, or else the member that it shows.
    pub name: String,
    /// Its position from the left.
    pub index: u32,
}

#[wire_struct]
#[derive(Copy)]
pub struct ScrollState {
    pub offset: Point,
    pub extent: Size,
    pub viewport: Size,
}

#[wire_enum]
pub enum State {
    /// The element or an ancestor is not visible.
    #[default]
    Hidden,
    /// It has no width or no height.
    Empty,
    /// Its own opacity is zero.
    Transparent,
    /// Its children cannot draw outside it.
    Clips,
    /// It or an ancestor is disabled.
    Disabled,
    /// It can take the keyboard focus.
    Focusable,
    /// It has the keyboard focus.
    Focused,
    /// It is an item that can be selected.
    Selectable,
    /// It is selected.
    Selected,
    /// It can be switched on and off.
    Checkable,
    /// It is on.
    Checked,
    /// It is neither on nor off.
    Mixed,
    /// It can open and close.
    Expandable,
    /// It is open.
    Expanded,
    /// Its text cannot be edited.
    ReadOnly,
    /// Its text or value is a secret, and has been left out.
    Secret,
    /// It has a tooltip.
    HasToolTip,
    /// It is a modal dialog.
    Modal,
    /// It is a window whose input a modal dialog takes.
    Blocked,
    /// It holds a native window whose content is neither elements nor in the picture.
    HostsWindow,
    /// The pointer is over it.
    Hovered,
    /// The system draws it outside the app's windows, as it does a tray icon or a native menu. It has no bounds.
    SystemDrawn,
    /// It is the header of a column by which the rows are sorted upwards.
    Ascending,
    /// It is the header of a column by which the rows are sorted downwards.
    Descending,
    /// It is a control that lets the pointer through, as one does that only shows a cell's value.
    IgnoresPointer,
    /// Its class is neither the framework's nor in the app's own assembly.
    FromLibrary,
    /// It has no text box, and takes a value through its automation peer.
    TakesValue,
    /// Its role follows from its properties or its peer, and not from a class of the framework.
    InferredRole,
}

impl State {
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl Node {
    pub fn is(&self, state: State) -> bool {
        self.states & state.bit() != 0
    }

    pub fn extras(&self) -> &NodeExtras {
        static NONE: std::sync::LazyLock<NodeExtras> =
            std::sync::LazyLock::new(NodeExtras::default);
        self.more.as_deref().unwrap_or_else(|| &NONE)
    }
}
