//! What a preview host is asked to show.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xamine_protocol_macros::wire_struct;

use crate::{ElementId, Size, SourcePosition};

/// Replaces all that the host shows. It depends on no earlier call.
#[wire_struct]
pub struct ShowCall {
    /// The view, and the documents that it includes.
    pub view: XamlUnit,
    /// The documents that have changed since the build.
    pub edits: Vec<XamlUnit>,
    /// The documents that fill the elements whose own class throws.
    pub substitutes: Vec<Substitute>,
    /// The path of Avalonia's run-time compiler, as the host sees it.
    pub compiler: String,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub theme: Option<String>,
    /// The address of the theme's dictionary, for a framework that has no theme variants.
    pub theme_address: Option<String>,
    pub culture: Option<String>,
    pub data: DesignData,
    /// The time by which the animation clock is advanced.
    pub time_ms: u32,
    /// Keep the window off the screen, because the display is the user's desktop.
    pub off_screen: bool,
    /// Bindings to check against the types that they are declared for.
    pub paths: Vec<TypedPath>,
    /// The resource keys to look up, for a framework that ignores a missing resource.
    pub resource_keys: Vec<String>,
}

/// A document, and after it those that it includes and that must be compiled with it.
#[wire_struct]
pub struct XamlUnit {
    pub documents: Vec<XamlDocument>,
}

/// The document of a class, with a base class as its root.
#[wire_struct]
pub struct Substitute {
    pub class: String,
    pub unit: XamlUnit,
}

#[wire_struct]
pub struct XamlDocument {
    /// The path as the host sees it.
    pub file: String,
    /// A loose file has no assembly.
    pub assembly: Option<String>,
    /// The document's path in the assembly.
    pub resource: String,
    pub class: Option<String>,
    pub is_dictionary: bool,
    pub text: String,
}

#[wire_struct]
pub struct DesignData {
    pub type_name: Option<String>,
    /// An element whose `DataContext` is the view's design data.
    pub markup: Option<String>,
    /// The view's `x:DataType`.
    pub declared_type: Option<String>,
    pub state: Option<String>,
    pub json: Option<String>,
}

#[wire_struct]
pub struct TypedPath {
    pub type_name: String,
    pub path: String,
}

#[wire_struct]
pub struct ShowReply {
    pub failure: Option<ShowFailure>,
    pub window: ElementId,
    pub size: Size,
    /// The scaling of the display, to whose pixels the layout is rounded.
    pub scaling: f64,
    pub data_type: Option<String>,
    pub is_state_applied: bool,
    pub is_theme_applied: bool,
    pub culture: String,
    /// The types for which a constructor got an empty stand-in.
    pub stand_ins: Vec<String>,
    pub path_faults: Vec<PathFault>,
    pub missing_keys: Vec<String>,
    /// The font families that the text is really drawn in.
    pub fonts: Vec<String>,
    pub system: String,
}

#[wire_struct]
pub struct ShowFailure {
    pub stage: ShowStage,
    /// The message does not repeat the position.
    pub message: String,
    pub source: Option<SourcePosition>,
    /// The key of the static resource that was not found, if that is the cause.
    pub missing_resource: Option<String>,
    /// The full type name of the object that was used as a converter and is not one, if that is the cause.
    pub wrong_converter_type: Option<String>,
    /// The app's classes whose code was running, starting with the innermost.
    pub running: Vec<RunningClass>,
}

#[wire_struct]
pub struct RunningClass {
    /// The class, and after it the app's classes that derive from it.
    pub family: Vec<ClassFact>,
    /// The nearest base class that XAML can create. Only an element has one.
    pub base: Option<BaseClass>,
}

/// A class, and what it has that its `BaseClass` lacks.
#[wire_struct]
pub struct ClassFact {
    /// The full name, without type arguments.
    pub name: String,
    /// Its properties and events.
    pub members: Vec<String>,
    /// Its methods that can handle an event.
    pub handlers: Vec<String>,
}

#[wire_struct]
pub struct BaseClass {
    pub name: String,
    pub clr_namespace: String,
    pub assembly: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ShowStage {
    /// The markup is wrong.
    #[default]
    Compile,
    /// The theme, the culture or the design data is not available.
    Settings,
    /// The app's resources or the view threw while they were made.
    Load,
    /// The view threw once it was in a window, so the host may no longer be usable.
    Run,
}

/// A step of `ShowCall.paths[index]` that names no member.
#[wire_struct]
pub struct PathFault {
    pub index: u32,
    pub member: String,
    pub owner_type: String,
    pub owner_members: Vec<String>,
}
