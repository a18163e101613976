//! Errors as Snoop words them: a code, a message and a suggestion.

use xamine_base::{Error, ErrorCode};

pub fn error_text(error: Error) -> String {
    use ErrorCode::*;
    let code = match error.code {
        StaleRef => NodeNotFound,
        AppExited => SessionNotFound,
        ActionRefused | InputDisabled => MutationDisabled,
        Unauthorized => ProtocolMismatch,
        code => code,
    };
    let suggestion = match code {
        NodeNotFound => {
            "The element has left the UI, or never was in it. Start again from wpf_get_windows."
        }
        DispatcherBusy => "The UI thread is at work on something else. Call again in a moment.",
        OperationTimedOut => {
            "Ask for a smaller part of the tree, or wait until the app is at rest."
        }
        PropertyReadOnly => "Choose one for which wpf_get_properties gives isReadOnly false.",
        TypeConversionFailed => {
            "Write the value as XAML would, in the format that the message gives."
        }
        UnsupportedPropertyType => {
            "Choose one for which wpf_get_properties gives hasTypeConverter true."
        }
        MutationDisabled => "A person can start the server or the command with --enable-mutation.",
        PropertyRedacted => "It holds a secret, which stays in the app.",
        SessionNotFound => "Start the app, and name it with --pid.",
        ProtocolMismatch => "Restart the app, so that it gets this version's probe.",
        ElementNotRenderable => {
            "It is hidden or has no size. Leave nodeId out to picture the window."
        }
        _ => error.details.next_action.as_deref().unwrap_or("Check the arguments."),
    };
    let evidence: String = error.details.lines.iter().map(|line| format!("\n{line}")).collect();
    format!("[{code}] {}{evidence}\n\nSuggestion: {suggestion}", error.message)
}
