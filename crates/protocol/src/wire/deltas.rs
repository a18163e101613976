//! Changes to the code of a running app.

use xamine_protocol_macros::{wire_enum, wire_struct};

#[wire_struct]
pub struct CodeStateCall {}

#[wire_struct]
pub struct CodeState {
    pub refusal: Option<DeltaRefusal>,
    /// The kinds of change that the app's runtime takes, in its own words.
    pub capabilities: Vec<String>,
    /// How many updates this process has taken.
    pub updates: u32,
}

/// Applies one update, which has a delta for each assembly that it changes.
#[wire_struct]
pub struct ApplyDeltasCall {
    /// How many updates the process must have taken before this one.
    pub earlier_updates: u32,
    pub deltas: Vec<ModuleDelta>,
    /// The properties and converter classes whose bindings are read again.
    pub outdated_names: Vec<String>,
    pub moves: Vec<MovedLines>,
}

/// Lines of a source file whose code has moved, and has not changed.
#[wire_struct]
pub struct MovedLines {
    pub file: String,
    pub first: u32,
    pub last: u32,
    pub new_first: u32,
}

#[wire_struct]
pub struct ModuleDelta {
    pub assembly_name: String,
    pub module_id: String,
    /// The delta is in the files that add `.meta`, `.il` and `.pdb` to this path in the run's folder.
    pub files: String,
    /// The metadata tokens of the types that it changes.
    pub updated_types: Vec<u32>,
    /// The methods that give new static members their values, in the order in which they run.
    pub initializers: Vec<StaticInitializer>,
}

#[wire_struct]
pub struct StaticInitializer {
    pub type_name: String,
    pub method: String,
}

#[wire_struct]
pub struct ApplyDeltasReply {
    pub refusal: Option<DeltaRefusal>,
    /// The name of the assembly, or what was thrown.
    pub detail: String,
}

/// Why an app does not take an update.
#[wire_enum]
pub enum DeltaRefusal {
    /// The runtime has no way to change code, as in .NET Framework.
    #[default]
    OldRuntime,
    /// The app was started with changes to its code turned off.
    TurnedOff,
    /// A debugger is attached.
    Debugger,
    /// The runtime refused an earlier delta, and takes no more.
    EarlierFailure,
    /// The update was made for another state of the app.
    OutOfOrder,
    /// The app has loaded another build of the assembly.
    OtherBuild,
    /// The runtime refused a delta.
    Failed,
    /// The initialiser of a new static member threw.
    InitializerThrew,
}
