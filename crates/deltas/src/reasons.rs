//! Puts into words why an edit needs a restart.

use xamine_base::prelude::*;
use xamine_protocol::{CodeObstacle, DeltaRefusal, ObstacleKind};

use crate::RestartReason;

pub(crate) const LOST_HISTORY: &str = "the earlier C# edits cannot be compiled again";

/// Roslyn has this in most of its messages.
const ROSLYN_VERDICT: &str = "requires restarting the application";

impl RestartReason {
    pub(crate) fn new(message: &str) -> Self {
        Self { file: None, line: None, message: message.to_owned() }
    }
}

/// After a failed update, the app's code is neither the old nor the new.
pub(crate) fn leaves_code_unknown(refusal: Option<DeltaRefusal>) -> bool {
    refusal == Some(DeltaRefusal::EarlierFailure)
}

pub(crate) fn of_refusal(refusal: DeltaRefusal, detail: &str) -> RestartReason {
    RestartReason::new(&match refusal {
        DeltaRefusal::OldRuntime => ".NET Framework cannot reload C#".to_owned(),
        DeltaRefusal::TurnedOff => "the app runs with hot reload turned off".to_owned(),
        DeltaRefusal::Debugger => "a debugger is attached".to_owned(),
        DeltaRefusal::EarlierFailure => "an earlier C# edit failed in the app".to_owned(),
        DeltaRefusal::OutOfOrder => LOST_HISTORY.to_owned(),
        DeltaRefusal::OtherBuild => format!("the app has loaded another build of {detail}"),
        DeltaRefusal::Failed => format!("the runtime refused the edit ({detail})"),
        DeltaRefusal::InitializerThrew => format!("a new static initialiser threw ({detail})"),
    })
}

pub(crate) fn of_obstacle(obstacle: &CodeObstacle) -> RestartReason {
    use ObstacleKind::*;
    let CodeObstacle { kind, file, line, detail } = obstacle;
    let message = match kind {
        RudeEdit => reworded(detail),
        Failure => format!("the C# compiler failed ({detail})"),
        UnknownSdk => format!("Xamine cannot reload C# with SDK {detail}"),
        OutOfOrder => LOST_HISTORY.to_owned(),
        NotCompiled => "no C# project of the build compiled it".to_owned(),
        NotInApp => format!("{detail} is not in the app's folder"),
        Optimized => format!("{detail} was built with optimisation, as in Release"),
        NoSymbols => format!("{detail} has no portable PDB with the real paths"),
        Woven => format!("Fody has rewritten {detail}"),
        UnknownBaseline => "the code that was built is not known".to_owned(),
        NewMemberNeedsValue => format!("the new {detail} is assigned by code that has already run"),
        InitializerAdded => format!("{detail} has a new initialiser, which would not run"),
        XamlConstructor => format!("the build put XAML into the constructor of {detail}"),
        RemovedDelegate => format!("{detail} has gone, and may still be a handler"),
        ChangedUnderXaml => format!("{detail} has another signature, and compiled XAML may use it"),
        RemovedLambda => {
            format!("a lambda of {detail} that may be in use has gone, or captures other variables")
        }
        RemovedAwait => {
            format!("a call of {detail} may be paused at an await or a yield that was removed")
        }
        StaleGeneratedCode => format!("the code that the build wrote no longer fits ({detail})"),
    };
    RestartReason { file: file.as_ref().map(PathBuf::from), line: *line, message }
}

/// Makes Roslyn's sentence into a clause that can follow "restarted, because".
fn reworded(message: &str) -> String {
    let first_line = message.lines().next().unwrap_or_default().trim_end_matches('.');
    let text = first_line.replace(ROSLYN_VERDICT, "cannot be reloaded");
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rude_edit_becomes_a_clause() {
        assert_eq!(
            reworded("Deleting field '_x' requires restarting the application."),
            "deleting field '_x' cannot be reloaded"
        );
        assert_eq!(reworded("Évent 'X' failed.\n   at Roslyn"), "évent 'X' failed");
        assert_eq!(reworded(""), "");
    }
}
