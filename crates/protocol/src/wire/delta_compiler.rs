//! What Xamine and the delta compiler exchange. A request and its reply are one frame each.

use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::{ModuleDelta, MovedLines};

/// What the C# compiler was given in one build.
#[wire_struct]
pub struct CompiledBuild {
    pub sdk_folder: String,
    pub projects: Vec<CompiledProject>,
}

#[wire_struct]
pub struct CompiledProject {
    pub path: String,
    pub arguments: Vec<String>,
    /// The paths by which the arguments of other projects refer to this one.
    pub outputs: Vec<String>,
    /// The assembly's path within the app's folder, if it is there.
    pub assembly: Option<String>,
    /// The project compiles the C# files in its folder without naming them.
    pub has_default_items: bool,
    /// The inputs that a later build or an edit to XAML may change.
    pub kept_files: Vec<KeptFile>,
    /// A kept file was saved during the build, so the compiler may have read another text.
    pub was_edited_meanwhile: bool,
}

#[wire_struct]
pub struct KeptFile {
    pub path: String,
    pub text: String,
}

/// The delta compiler reads this when it starts.
#[wire_struct]
pub struct CompilerConfig {
    /// The path of a Unix socket, or the name of a Windows pipe.
    pub endpoint: String,
    pub sdk_folder: String,
    /// The file that holds the build's arguments.
    pub build_file: String,
    pub app_folder: String,
    pub app_pid: u32,
    pub idle_ms: u64,
    pub capabilities: Vec<String>,
    /// The sources whose text on disk is no longer the one that was built.
    pub changed: Vec<ChangedSource>,
}

/// Each text is in a file of the compiler's folder, which is named here.
#[wire_struct]
pub struct ChangedSource {
    pub path: String,
    /// A new source has none.
    pub built: Option<String>,
    /// A deleted source has none.
    pub current: Option<String>,
    /// The project that a new source belongs to.
    pub project: Option<String>,
}

#[wire_struct]
pub struct CompileRequest {
    /// How many updates the app has taken. This tells whether it took the one that was compiled last.
    pub applied_updates: u32,
    /// All sources that differ from the build.
    pub changed: Vec<ChangedSource>,
}

#[wire_struct]
pub struct CompileReply {
    pub errors: Vec<CodeDiagnostic>,
    pub obstacles: Vec<CodeObstacle>,
    pub deltas: Vec<ModuleDelta>,
    /// This is equal for two compilations that gave the same deltas.
    pub digest: String,
    pub moves: Vec<MovedLines>,
    pub added_names: Vec<String>,
    /// The names of the types and members that have gone.
    pub removed_names: Vec<String>,
    /// The properties and converter classes that may now give other values.
    pub outdated_names: Vec<String>,
    pub past_code: Vec<PastCode>,
}

#[wire_struct]
pub struct CodeDiagnostic {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub code: String,
    pub message: String,
}

/// Something that keeps an edit from being applied.
#[wire_struct]
pub struct CodeObstacle {
    pub kind: ObstacleKind,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The name of a member or a project, or a message.
    pub detail: String,
}

#[wire_enum]
pub enum ObstacleKind {
    /// The compiler threw, and the detail is the exception.
    #[default]
    Failure,
    /// The SDK has no service for deltas in a shape that is known.
    UnknownSdk,
    /// The compiler has not seen the updates that the app has taken.
    OutOfOrder,
    /// Roslyn refuses the edit, and the detail is its message.
    RudeEdit,
    /// No project of the build compiles the file.
    NotCompiled,
    /// The project's assembly is not in the app's folder.
    NotInApp,
    /// The project was built with optimisation.
    Optimized,
    /// The project's symbols are missing, or do not name its sources.
    NoSymbols,
    /// Fody has rewritten the project's assembly.
    Woven,
    /// The text that was built is not known.
    UnknownBaseline,
    /// The new member cannot be given its value in objects that exist.
    NewMemberNeedsValue,
    /// The member had no initialiser before.
    InitializerAdded,
    /// The edit would replace a constructor into which the XAML compiler has put code.
    XamlConstructor,
    /// The method has gone, and the app may hold a delegate of it.
    RemovedDelegate,
    /// The member has another signature, and compiled XAML may use the old one.
    ChangedUnderXaml,
    /// A lambda of this member has gone or captures other variables, and the app may hold it.
    RemovedLambda,
    /// A call of this method may be waiting at a place that has gone.
    RemovedAwait,
    /// A source that the build wrote no longer compiles, and the detail is the error.
    StaleGeneratedCode,
}

/// Edited code that the app may have run already.
#[wire_struct]
pub struct PastCode {
    pub kind: PastCodeKind,
    /// The class, or the class and the member.
    pub name: String,
}

#[wire_enum]
pub enum PastCodeKind {
    /// An instance constructor.
    #[default]
    Constructor,
    /// A static constructor.
    StaticConstructor,
    /// The initialiser of an instance member.
    Initializer,
    /// The initialiser of a static member.
    StaticInitializer,
    /// A method that runs when the app starts.
    StartUp,
    /// A method that runs when a view or an object is set up.
    SetUp,
    /// A method with a loop that may not have ended.
    Loop,
    /// The attributes of a class or a property.
    Attributes,
    /// Set-up code assigns this new member, by way of another method.
    Assignment,
    /// A `ToString`, whose results may be on the screen.
    Text,
}
