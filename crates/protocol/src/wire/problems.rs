use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{ElementId, SourcePosition};

#[wire_struct]
pub struct ProblemsCall {
    /// Examine every binding now. Without it, only what the framework has logged is known.
    pub sweep: bool,
    /// Leave out problems up to this sequence number.
    pub after: u32,
}

/// Looks for the faults that no framework logs.
#[wire_struct]
pub struct ScanCall {
    /// Scan only this element's subtree, and include failed bindings.
    pub root: Option<ElementId>,
    /// Scan only the root itself.
    pub shallow: bool,
}

#[wire_struct]
pub struct ProblemsReply {
    pub problems: Vec<ProblemFact>,
    pub latest: u32,
    pub dropped: u32,
}

/// Every failure of one kind, at one source position, with one path.
#[wire_struct]
pub struct ProblemFact {
    pub sequence: u32,
    pub kind: ProblemKind,
    pub count: u32,
    pub message: String,
    /// An element that has the problem now, if any is left.
    pub element: Option<ElementId>,
    pub element_type: Option<String>,
    pub element_name: Option<String>,
    pub source: Option<SourcePosition>,
    pub property: Option<String>,
    pub path: Option<String>,
    /// The step of the path that failed.
    pub member: Option<String>,
    /// The type in which that step was looked up, and the members that it does have.
    pub owner_type: Option<String>,
    pub owner_members: Vec<String>,
    /// The number of items of a list that does not virtualise.
    pub item_count: Option<u32>,
}

impl ProblemFact {
    pub fn item_count(&self) -> u32 {
        // The first release's probe sends the number as the message.
        self.item_count.or_else(|| self.message.parse().ok()).unwrap_or_default()
    }
}

#[wire_enum]
pub enum ProblemKind {
    /// A step of the path names no member.
    MissingMember,
    /// A step of the path is null, as is usual while nothing is selected.
    NullStep,
    /// Nothing above the element sets a data context.
    NoDataContext,
    /// The value does not convert to the property's type.
    Conversion,
    /// A binding failed in another way, such as a getter that throws.
    #[default]
    BindingFailed,
    /// An exception that no code near it caught.
    Exception,
    /// A field's value is refused.
    Validation,
    /// A `DynamicResource` names no resource. `path` is the key.
    MissingResource,
    /// A list's panel makes an element for each item.
    EagerList,
    /// A virtualising list has room for all its items, so it makes them all.
    UnboundedList,
    /// A bound member can change without saying so.
    SilentSource,
    /// The framework keeps the source alive in order to watch it.
    LeakingBinding,
    /// A colour is written on the element, and not taken from a resource. `message` is the colour.
    LocalBrush,
    /// A resource could be frozen, and is not. `path` is the key.
    Unfrozen,
    /// A binding is on an object that is in no tree. `ownerType` is that object's class.
    OutsideTree,
    /// A bound member has changed, and raised no notification. `message` is its value now.
    StaleSource,
    /// A command can execute and its control is disabled, because it raised no notification.
    StaleDisabled,
    /// A command cannot execute and its control is enabled, because it raised no notification.
    StaleEnabled,
    /// No theme or default style is found for a control. `member` is its nearest base class that has one.
    NoTheme,
    /// A control has its own theme or style, which sets no template. `member` is the class to base it on.
    ThemeWithoutTemplate,
    /// An element's style is not based on the implicit style that it replaces.
    BypassedStyle,
}
