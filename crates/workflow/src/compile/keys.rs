//! Refuses the keys that a step's action does not take.

use super::Compiler;
use crate::request::{Action, Step};

const KEYS_OF_ALL: [&str; 6] =
    ["id", "action", "topLevelId", "topLevelAlias", "timeoutMs", "optional"];
const KEYS_OF_INPUT: [&str; 6] = [
    "maxBlockedMs",
    "captureFrames",
    "verify",
    "idempotencyKey",
    "idempotencyTtlMs",
    "frameOffsetsMs",
];

impl Compiler<'_> {
    /// `name` is the step's action, or the command of its line.
    pub fn check_keys(&mut self, step: &Step, name: &str, changes_app: bool) {
        let mut own_keys = step.action.map_or(vec!["line"], keys_of);
        if let (Some(Action::ValidateAction), Some(validated)) = (step.action, step.input_action) {
            own_keys.extend(keys_of(validated));
        }
        if step.optional
            && matches!(step.action, Some(Action::If | Action::RetryUntil | Action::UseFragment))
        {
            let message = format!("{name} cannot be optional");
            self.hinted_mistake("optional", message, "put optional on the steps in it");
        }
        for written in step.place.keys() {
            let key = match written {
                "targetNodeId" => "selector",
                "inputKey" => "key",
                "keyModifiers" => "modifiers",
                _ => written,
            };
            if !(KEYS_OF_ALL.contains(&key)
                || own_keys.contains(&key)
                || (changes_app && KEYS_OF_INPUT.contains(&key)))
            {
                let hint = format!("it takes {}", own_keys.join(", "));
                self.minor_mistake(written, format!("{name} takes no {written}"), &hint);
            }
        }
    }
}

fn keys_of(action: Action) -> Vec<&'static str> {
    use Action::*;
    let with_condition = |own: &[&'static str]| {
        [&["selector", "waitCondition", "assertProperty", "expected", "pollIntervalMs"], own]
            .concat()
    };
    match action {
        Click | Hover | Move | PointerMove | PointerDown | PointerUp => {
            vec!["selector", "x", "y", "modifiers", "execution"]
        }
        Invoke | Toggle | Expand | Collapse | Focus | ClearText => vec!["selector", "execution"],
        Select | Fill | TypeText | KeyText => vec!["selector", "text", "execution"],
        Press | KeyDown | KeyUp => vec!["selector", "key", "modifiers", "execution"],
        Scroll => vec!["selector", "x", "y"],
        Drag | Swipe => vec![
            "selector",
            "direction",
            "distancePercentage",
            "destinationSelector",
            "durationMs",
            "modifiers",
            "execution",
        ],
        LongPress | PressAndHold => vec!["selector", "durationMs", "execution"],
        CustomAction => vec!["selector", "customActionName", "customActionParameters"],
        CustomActions | Inspect => vec!["selector"],
        PickerResult => vec!["text"],
        Screenshot => vec!["selector", "screenshotPath"],
        AssertHit => vec!["selector", "expectedLayerKind", "expectedNodeId"],
        Wait => vec!["waitMs", "durationMs", "frameOffsetsMs", "captureFrames"],
        AssertState | WaitForNode | WaitForState => with_condition(&[]),
        WaitForDialog => vec!["text", "waitCondition", "pollIntervalMs"],
        ValidateAction => vec!["inputAction"],
        ValidateMutation => vec!["selector", "mutation"],
        If => with_condition(&["then", "else"]),
        RetryUntil => with_condition(&["steps", "maxAttempts", "retryDelayMs"]),
        UseFragment => vec!["fragment", "arguments"],
    }
}
