//! Requests, replies, and the calls that manage a connection.

use schemars::{JsonSchema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xamine_base::ErrorCode;
use xamine_protocol_macros::{wire_enum, wire_struct};

use crate::*;

/// A request, with the type of its reply.
pub trait Call: Into<Method> {
    type Reply: DeserializeOwned;
}

macro_rules! calls {
    ($($name:ident($call:ty) -> $reply:ty,)*) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        #[allow(clippy::large_enum_variant, reason = "one exists at a time")]
        pub enum Method {
            $($name($call),)*
        }

        /// The name of a request, as `xamine capabilities` lists it.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub enum MethodName {
            $($name,)*
            // A newer probe may name requests that this version lacks.
            #[serde(other)]
            #[schemars(skip)]
            Unknown,
        }

        impl Method {
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => stringify!($name),)*
                }
            }
        }

        $(
            impl Call for $call {
                type Reply = $reply;
            }

            impl From<$call> for Method {
                fn from(call: $call) -> Self {
                    Method::$name(call)
                }
            }
        )*

        /// Registers every type that the probe reads or writes.
        pub fn describe_wire(generator: &mut SchemaGenerator) {
            generator.subschema_for::<Request>();
            generator.subschema_for::<ReplyHeader>();
            generator.subschema_for::<ProbeConfig>();
            generator.subschema_for::<ProbeStatus>();
            generator.subschema_for::<LogRecord>();
            generator.subschema_for::<State>();
            generator.subschema_for::<Quality>();
            generator.subschema_for::<CompiledBuild>();
            generator.subschema_for::<CompilerConfig>();
            generator.subschema_for::<CompileRequest>();
            generator.subschema_for::<CompileReply>();
            $(generator.subschema_for::<$reply>();)*
        }
    };
}

// The names on the left are on the wire and in `xamine capabilities`, so they cannot change.
calls! {
    Hello(HelloCall) -> Welcome,
    Cancel(CancelCall) -> Done,
    Grant(GrantCall) -> Welcome,
    Detach(DetachCall) -> Done,
    Windows(WindowsCall) -> WindowList,
    Tree(TreeCall) -> TreeReply,
    Details(DetailsCall) -> DetailsReply,
    Origins(OriginsCall) -> OriginsReply,
    Inspect(InspectCall) -> InspectReply,
    Items(ItemsCall) -> ItemsReply,
    Capture(CaptureCall) -> CaptureReply,
    Problems(ProblemsCall) -> ProblemsReply,
    Locate(LocateCall) -> Placement,
    Lock(LockCall) -> Done,
    Input(InputCall) -> InputReply,
    Settle(SettleCall) -> SettleReply,
    Survey(ScanCall) -> ProblemsReply,
    Set(SetCall) -> ChangeFact,
    Reset(ResetCall) -> ChangeList,
    History(HistoryCall) -> ChangeList,
    Force(ForceCall) -> Done,
    Release(ReleaseCall) -> Done,
    Pointer(PointerCall) -> PointerReply,
    Tether(ReleaseOnDisconnectCall) -> Done,
    Actions(ActionsCall) -> ActionList,
    PreparePick(PreparePickCall) -> PickStatus,
    TakePick(TakePickCall) -> PickStatus,
    Picker(PickerCall) -> PickerReply,
    Scrub(ScrubCall) -> ScrubCall,
    Show(ShowCall) -> ShowReply,
    Observe(ObserveCall) -> TreeReply,
    Compare(CompareCall) -> TreeDelta,
    ComparePixels(ComparePixelsCall) -> PixelDelta,
    ReadBack(ReadBackCall) -> ReadBackReply,
    NameSecret(NameSecretCall) -> SecretName,
    WindowFrame(WindowFrameCall) -> WindowFrame,
    Clipboard(ClipboardCall) -> ClipboardReply,
    DataFolders(DataFoldersCall) -> DataFolders,
    CodeState(CodeStateCall) -> CodeState,
    ApplyDeltas(ApplyDeltasCall) -> ApplyDeltasReply,
    DescribeXaml(DescribeXamlCall) -> XamlFacts,
    PatchXaml(PatchXamlCall) -> PatchReply,
    StartTrace(StartTraceCall) -> StartTraceReply,
    StopTrace(StopTraceCall) -> RecordedTrace,
    FrameSources(FrameSourcesCall) -> FrameSources,
    LayoutTimes(LayoutTimesCall) -> LayoutTimes,
    Freeze(FreezeCall) -> Freeze,
    ViewModelTypes(ViewModelTypesCall) -> ViewModelTypes,
    HeapTypes(HeapTypesCall) -> HeapTypes,
    NamePath(NamePathCall) -> NamedPath,
    Watch(WatchCall) -> WatchReply,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub id: u32,
    pub timeout_ms: u32,
    pub method: Method,
}

#[wire_struct]
pub struct ReplyHeader {
    pub id: u32,
    pub failure: Option<Failure>,
    pub body_bytes: u32,
    pub attachment_bytes: u32,
    /// How long the request held a UI thread. Pollers pace themselves by it.
    pub ui_micros: u32,
    /// The longest of its turns on a UI thread.
    pub longest_ui_micros: u32,
}

#[wire_struct]
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
}

#[wire_struct]
pub struct Done {}

/// What a session may do. Each level includes those before it.
#[wire_enum]
#[derive(PartialOrd, Ord)]
pub enum Access {
    #[default]
    Read,
    Input,
    Mutate,
}

/// The first request of every connection.
#[wire_struct]
pub struct HelloCall {
    pub token: String,
    pub protocol_version: u32,
    /// The most that this connection may do, whatever the session has been granted.
    pub ceiling: Access,
    /// Elements of these names or automation ids are secrets to this connection.
    pub conceal: Vec<String>,
}

#[wire_struct]
pub struct Welcome {
    pub pid: u32,
    pub framework: String,
    pub framework_version: String,
    pub runtime: String,
    pub access: Access,
    pub app_folder: String,
    /// The requests that this probe understands.
    pub methods: Vec<MethodName>,
}

impl Welcome {
    pub fn is_on(&self, framework: crate::Framework) -> bool {
        self.framework == framework.to_string()
    }

    /// Such as `Avalonia 12.1.6`.
    pub fn framework_label(&self) -> String {
        format!("{} {}", self.framework, self.framework_version)
    }

    /// The requests that both this version and the probe understand.
    pub fn common_methods(&self) -> Vec<MethodName> {
        if self.methods.is_empty() {
            return FIRST_RELEASE_METHODS.to_vec();
        }
        self.methods.iter().copied().filter(|name| *name != MethodName::Unknown).collect()
    }
}

/// The first release's probe understands these requests, and does not list them.
#[rustfmt::skip]
const FIRST_RELEASE_METHODS: &[MethodName] = {
    use MethodName::*;
    &[
        Hello, Cancel, Grant, Detach, Windows, Tree, Details, Origins, Inspect, Items, Capture,
        Problems, Locate, Lock, Input, Settle, Survey, Set, Reset, History, Force, Release, Pointer,
        Tether, Actions, PreparePick, TakePick, Picker, Scrub, Show,
    ]
};

#[wire_struct]
pub struct DataFoldersCall {}

/// What `Environment.GetFolderPath` gives in the app now. A folder that does not exist has an empty path.
#[wire_struct]
pub struct DataFolders {
    pub application_data: String,
    pub local_application_data: String,
    pub documents: String,
    pub user_profile: String,
}

/// Withdraws an earlier request of this connection. The cancelled request answers; this one does not.
#[wire_struct]
pub struct CancelCall {
    pub request: u32,
}

/// Raises the session's access, and exempts names from redaction.
#[wire_struct]
pub struct GrantCall {
    pub access: Access,
    pub reveal: Vec<String>,
}

/// Removes the secrets that were typed through the probe from each text.
#[wire_struct]
pub struct ScrubCall {
    pub texts: Vec<String>,
}

/// Ends the session: the probe stops listening and removes its hooks.
#[wire_struct]
pub struct DetachCall {}
