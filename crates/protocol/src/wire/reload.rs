//! The changes that bring the objects of a running app in line with edited XAML.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{SourcePosition, XamlDocument, XamlUnit};

/// A type as XAML names it.
#[wire_struct]
#[derive(Eq, Hash)]
pub struct XamlName {
    pub xml_namespace: String,
    pub name: String,
}

/// A property or an event. The owner is the element's own type, unless the markup names another.
#[wire_struct]
#[derive(Eq, Hash)]
pub struct MemberName {
    pub owner: XamlName,
    pub name: String,
}

/// Asks what the names in a document stand for.
#[wire_struct]
pub struct DescribeXamlCall {
    /// The assembly that a `clr-namespace` means if it names none.
    pub assembly: String,
    pub types: Vec<XamlName>,
    pub members: Vec<MemberName>,
}

/// The answers, in the order of the questions.
#[wire_struct]
pub struct XamlFacts {
    pub types: Vec<XamlTypeFact>,
    pub members: Vec<XamlMemberFact>,
}

#[wire_struct]
pub struct XamlTypeFact {
    pub kind: ObjectKind,
    /// The name that C# knows it by.
    pub full_name: Option<String>,
    /// The property that gets the children of its XML element.
    pub content: Option<String>,
    pub content_kind: MemberKind,
}

#[wire_enum]
pub enum ObjectKind {
    /// A value, such as a brush, a style or a template. A type that was not found counts as one.
    #[default]
    Value,
    /// A control, or another object that has a state of its own.
    Element,
    /// A resource dictionary.
    Dictionary,
    /// A collection of styles, definitions or the like.
    List,
}

#[wire_struct]
#[derive(Copy)]
pub struct XamlMemberFact {
    pub kind: MemberKind,
    pub is_attached: bool,
}

#[wire_enum]
pub enum MemberKind {
    /// An ordinary property, whose default is unknown. A member that was not found counts as one.
    #[default]
    Plain,
    /// A dependency property or an Avalonia property.
    Managed,
    /// A property that holds a list.
    List,
    /// A property that holds a dictionary.
    Dictionary,
    /// A routed event or an ordinary one.
    Event,
}

/// Applies all the patches, or none.
#[wire_struct]
pub struct PatchXamlCall {
    /// The path of Avalonia's run-time compiler, as the app sees it.
    pub compiler: String,
    /// The whole documents, which are checked and then fill each later instance.
    pub units: Vec<XamlUnit>,
    pub patches: Vec<XamlPatch>,
    pub moves: Vec<FileMoves>,
    /// The files of WPF's default styles that are to be read again. They have no text.
    pub default_styles: Vec<XamlDocument>,
    /// The units are only checked.
    pub is_trial: bool,
}

/// The steps for each live object that one document has filled.
#[wire_struct]
pub struct XamlPatch {
    /// The document that the fragments are cut from. It has no text.
    pub document: XamlDocument,
    /// The class of the objects that the steps start at. Without one, they are the document's dictionaries.
    pub root_class: Option<String>,
    /// The documents that the fragments may include.
    pub parts: Vec<XamlDocument>,
    /// Steps name objects by number. The root is 0.
    pub steps: Vec<PatchStep>,
    pub fragments: Vec<XamlFragment>,
    /// The names that come, go or pass to another object.
    pub names: Vec<String>,
}

/// A document whose root stands for a live object, and has only what is to be set on it.
#[wire_struct]
pub struct XamlFragment {
    pub root: XamlName,
    /// The line at which its first part is.
    pub line: u32,
    pub text: String,
    /// The same without compiled bindings, for when their types cannot be inferred from the fragment.
    pub untyped_text: Option<String>,
    /// The handlers that were taken out of the text, since Avalonia looks for them in the root.
    pub handlers: Vec<FragmentHandler>,
}

#[wire_struct]
pub struct FragmentHandler {
    /// The number that the text has in the handler's place.
    pub marker: u32,
    pub member: MemberName,
    pub method: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum PatchStep {
    Find(FindStep),
    Remove(RemoveStep),
    Insert(InsertStep),
    Assign(AssignStep),
    Wire(WireStep),
    Rename(RenameStep),
    Entries(EntriesStep),
}

/// Numbers the objects that the markup gave a member.
#[wire_struct]
pub struct FindStep {
    pub parent: u32,
    /// Without a member, the parent is itself the list.
    pub member: Option<MemberName>,
    pub children: Vec<ExpectedChild>,
}

#[wire_struct]
pub struct ExpectedChild {
    pub id: u32,
    /// This is absent if the object may be of any type, as that of an include is.
    pub type_name: Option<XamlName>,
    pub name: Option<String>,
    pub key: Option<String>,
    pub line: u32,
}

#[wire_struct]
pub struct RemoveStep {
    pub parent: u32,
    pub member: Option<MemberName>,
    pub child: u32,
    /// A later step inserts it again.
    pub is_moved: bool,
}

#[wire_struct]
pub struct InsertStep {
    pub parent: u32,
    pub member: Option<MemberName>,
    pub child: u32,
    /// The fragment that makes the child, if it is new.
    pub fragment: Option<u32>,
    pub after: Option<u32>,
    /// This counts only for the first child.
    pub before: Option<u32>,
}

/// Replaces the whole value of a member.
#[wire_struct]
pub struct AssignStep {
    pub target: u32,
    pub member: MemberName,
    pub old: MemberMarkup,
    pub new: MemberMarkup,
    /// Other markup or code can reach the target, and may have set the member since.
    pub is_reachable: bool,
    pub line: u32,
}

#[wire_struct]
pub struct MemberMarkup {
    pub form: MarkupForm,
    pub literal: Option<String>,
    pub fragment: Option<u32>,
}

#[wire_enum]
pub enum MarkupForm {
    /// The markup does not set the member.
    #[default]
    Absent,
    /// The text of an attribute.
    Literal,
    /// A binding or a dynamic resource.
    Expression,
    /// The items of a list.
    Items,
    /// Any other value.
    Object,
}

#[wire_struct]
pub struct WireStep {
    pub target: u32,
    pub member: MemberName,
    pub old_method: Option<String>,
    pub new_method: Option<String>,
}

#[wire_struct]
pub struct RenameStep {
    pub target: u32,
    pub name: Option<String>,
}

#[wire_struct]
pub struct EntriesStep {
    pub dictionary: u32,
    /// A fragment that has a placeholder under each key that is to be removed.
    pub keys: u32,
    /// The fragment that has the new entries.
    pub entries: Option<u32>,
}

/// Where the positions in a file's previous text are in its new text.
#[wire_struct]
pub struct FileMoves {
    pub file: String,
    /// They are sorted, and each holds until the next.
    pub shifts: Vec<PositionShift>,
}

#[wire_struct]
#[derive(Copy)]
pub struct PositionShift {
    pub line: u32,
    pub column: u32,
    pub new_line: u32,
    pub new_column: u32,
}

#[wire_struct]
pub struct PatchReply {
    pub failure: Option<PatchFailure>,
    /// For each patch, the number of objects that it has reached.
    pub instances: Vec<u32>,
    /// The members that were left alone, because code or the user has set them.
    pub kept: Vec<KeptMember>,
    /// The app's views that were made again, because they are in a template that was replaced.
    pub remade_views: Vec<String>,
    /// The untyped text of some fragment was loaded.
    pub has_untyped_bindings: bool,
}

#[wire_struct]
pub struct PatchFailure {
    pub cause: PatchFailureCause,
    /// The message does not repeat the position.
    pub message: String,
    pub source: Option<SourcePosition>,
    /// An undo step failed too, so the app may show a part of the edit.
    pub is_partly_applied: bool,
}

#[wire_enum]
pub enum PatchFailureCause {
    /// The markup is wrong, or throws.
    #[default]
    Markup,
    /// The app's code has moved or replaced an object that a step needs.
    ObjectNotFound,
    /// The markup is right, and this framework cannot take it in pieces.
    Unsupported,
}

#[wire_struct]
pub struct KeptMember {
    pub name: String,
    pub source: SourcePosition,
}
