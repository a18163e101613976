use std::{borrow::Cow, fmt, io, path::Path};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, why, and what to do next.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    pub details: Box<ErrorDetails>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ErrorDetails {
    pub next_action: Option<String>,
    /// A stable word for the cause, where one code has several.
    pub reason: Option<Cow<'static, str>>,
    /// Evidence, one line each: the candidates, the compiler's errors, the last output.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<String>,
    pub dispatched: Option<Dispatched>,
    /// The log of a failed build.
    pub log_path: Option<std::path::PathBuf>,
    /// The lines have the start of a blocked UI thread's stack.
    #[serde(skip)]
    pub stack_is_shown: bool,
}

/// Whether an action's input reached the app.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Dispatched {
    Yes,
    No,
    Unknown,
}

/// The stable name of a failure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    /// A fault in Xamine itself.
    #[default]
    InternalError,
    /// A command line or tool argument is wrong.
    InvalidArgument,
    /// A selector does not parse.
    InvalidSelector,
    /// No element matches the target.
    NodeNotFound,
    /// Several elements, items, windows, projects or processes match, and one is needed.
    AmbiguousTarget,
    /// The ref's element is gone, or now shows another item.
    StaleRef,
    /// The target is `hidden`, `covered`, `moving`, `outOfView`, `ignoresPointer` or `behindDialog`; see `details.reason`.
    NotActionable,
    /// The target is disabled.
    ElementDisabled,
    /// The target does not support the action.
    UnsupportedAction,
    /// A gate refused the action as `destructive`, or as `notAllowed` by the app or by a policy; see `details.reason`.
    ActionRefused,
    /// Evidence could not be kept as its policy demands, so it was not kept.
    EvidenceRefused,
    /// The list has no such item.
    ItemNotFound,
    /// The app did not reach the state asked for, or threw at a change.
    OutcomeNotReached,
    /// The state waited for did not come.
    WaitTimedOut,
    /// A check found what it was told to fail on.
    CheckFailed,
    /// A file that was given does not parse, or has a wrong key or value.
    InvalidFile,
    /// The element has no pixels to capture.
    ElementNotRenderable,
    /// The UI thread did not start the work in time. It will not run later.
    DispatcherBusy,
    /// The work started and did not finish in time.
    OperationTimedOut,
    /// Another client held the session's input for the whole timeout.
    SessionBusy,
    /// The caller cancelled.
    Cancelled,
    /// The session may only read.
    InputDisabled,
    /// The session may not change properties.
    MutationDisabled,
    /// The property or field cannot be written.
    PropertyReadOnly,
    /// The property holds a secret.
    PropertyRedacted,
    /// The text cannot be converted to the property's type.
    TypeConversionFailed,
    /// Values of the property's type cannot be made from text.
    UnsupportedPropertyType,
    /// There is no such session.
    SessionNotFound,
    /// Several sessions could be meant.
    AmbiguousSession,
    /// The app has exited or crashed.
    AppExited,
    /// The project does not build.
    BuildFailed,
    /// An edit cannot be applied to the running app, and it was not restarted.
    RestartNeeded,
    /// The app did not start, or stayed busy and showed no window.
    LaunchFailed,
    /// A view cannot be shown, for its `xaml`, its `settings`, an `exception`, a `hang`, a `crash` or the `host`; see `details.reason`.
    PreviewFailed,
    /// The process is `notFound`, `notDotnet`, `noUi`, `diagnosticsOff`, `hooksOff`, `otherUser`, `elevated`, `oldRuntime`, `otherArchitecture`, `wine`, `unsupportedFramework` or `unreachable`; see `details.reason`.
    AttachFailed,
    /// The probe refused the session's token.
    Unauthorized,
    /// The app holds the probe of another Xamine version.
    ProtocolMismatch,
    /// A documented limit was passed.
    LimitExceeded,
    /// A file or connection failed.
    IoError,
}

impl ErrorCode {
    /// Lists each code's name with its documentation.
    pub fn meanings() -> Vec<(String, String)> {
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Schema {
            one_of: Vec<Variant>,
        }
        #[derive(Deserialize)]
        struct Variant {
            r#const: String,
            description: String,
        }
        let schema =
            Schema::deserialize(schemars::schema_for!(Self).to_value()).unwrap_or_default();
        schema.one_of.into_iter().map(|variant| (variant.r#const, variant.description)).collect()
    }
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), details: Box::default() }
    }

    pub fn invalid_argument(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidArgument, message)
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(ErrorCode::InternalError, cause.to_string())
    }

    pub fn hint(mut self, next_action: impl Into<String>) -> Self {
        self.details.next_action = Some(next_action.into());
        self
    }

    pub fn reason(mut self, reason: &'static str) -> Self {
        self.details.reason = Some(reason.into());
        self
    }

    pub fn lines(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.details.lines.extend(lines);
        self
    }

    pub fn dispatched(mut self, dispatched: Dispatched) -> Self {
        self.details.dispatched = Some(dispatched);
        self
    }

    /// Says where the error happened, before its message.
    pub fn context(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub fn has_reason(&self, reason: &str) -> bool {
        self.details.reason.as_deref() == Some(reason)
    }

    pub fn is_clean_exit(&self) -> bool {
        self.code == ErrorCode::AppExited && self.has_reason("exited")
    }

    /// Whether the app went on in a new process during the call. The connection is now to that process.
    pub fn is_handover(&self) -> bool {
        self.code == ErrorCode::AppExited && self.has_reason("handedOver")
    }

    /// Whether the app did not answer in time, and may answer later.
    pub fn is_busy(&self) -> bool {
        matches!(self.code, ErrorCode::DispatcherBusy | ErrorCode::OperationTimedOut)
    }

    /// The process's exit status: 2 for wrong usage, 1 for an outcome that was not achieved.
    pub fn exit_status(&self) -> u8 {
        match self.code {
            ErrorCode::InvalidArgument | ErrorCode::InvalidSelector | ErrorCode::InvalidFile => 2,
            _ => 1,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error[{}]: {}", self.code, self.message)?;
        for line in &self.details.lines {
            write!(f, "\n  {line}")?;
        }
        match self.details.dispatched {
            Some(Dispatched::Yes) => f.write_str("\n  the input was delivered")?,
            Some(Dispatched::Unknown) => f.write_str("\n  the input may have been delivered")?,
            Some(Dispatched::No) | None => {}
        }
        if let Some(hint) = &self.details.next_action {
            write!(f, "\n  hint: {hint}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Names the file in an I/O error, which the standard library leaves out.
pub trait IoContext<T> {
    fn cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let hint = match cause.kind() {
                io::ErrorKind::StorageFull => "free some disk space",
                io::ErrorKind::NotFound => "check the path",
                _ if crate::files::may_be_held(&cause) => {
                    "close the program that has it open, or check its permissions"
                }
                _ => "check the path and its permissions",
            };
            crate::error!(IoError, "cannot {verb} {}: {cause}", path.display()).hint(hint)
        })
    }
}

#[test]
fn an_error_in_a_saved_result_reads_back() {
    let bare = Error::internal("it broke");
    let full = bare.clone().reason("xaml").lines(["a".to_owned()]).dispatched(Dispatched::Unknown);
    for error in [bare, full.hint("fix it")] {
        let json = serde_json::to_string(&error).unwrap();
        assert_eq!(serde_json::from_str::<Error>(&json).unwrap(), error);
    }
}
