//! Puts into words why an edit needs a restart.

use xamine_base::prelude::*;
use xamine_protocol::{CodeDiagnostic, CodeObstacle, DeltaRefusal, ObstacleKind};

use crate::{CompileError, RestartReason};

pub(crate) const LOST_HISTORY: &str = "a C# edit after earlier ones that cannot be compiled again";

/// Roslyn ends most of its messages with one of these.
const ROSLYN_ENDINGS: [&str; 2] =
    [" requires restarting the application", " require restarting the application"];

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
        DeltaRefusal::OldRuntime => "a C# edit on .NET Framework".to_owned(),
        DeltaRefusal::TurnedOff => "a C# edit in an app that has hot reload turned off".to_owned(),
        DeltaRefusal::Debugger => "a C# edit while a debugger is attached".to_owned(),
        DeltaRefusal::EarlierFailure => "a C# edit after one that failed in the app".to_owned(),
        DeltaRefusal::OutOfOrder => LOST_HISTORY.to_owned(),
        DeltaRefusal::OtherBuild => {
            format!("an edit of {detail}, of which the app runs another build")
        }
        DeltaRefusal::Failed => format!("an edit that the runtime refused ({detail})"),
        DeltaRefusal::InitializerThrew => {
            format!("a new static member whose initialiser threw ({detail})")
        }
    })
}

pub(crate) fn of_obstacle(obstacle: &CodeObstacle) -> RestartReason {
    let CodeObstacle { kind, file, line, detail } = obstacle;
    let message = match kind {
        ObstacleKind::RudeEdit => shortened(detail),
        ObstacleKind::Failure => format!("an edit on which the C# compiler failed ({detail})"),
        ObstacleKind::UnknownSdk => {
            format!("a C# edit with SDK {detail}, whose compiler Xamine cannot use")
        }
        ObstacleKind::OutOfOrder => LOST_HISTORY.to_owned(),
        ObstacleKind::NotCompiled => "an edit of a file that no C# project compiled".to_owned(),
        ObstacleKind::NotInApp => format!("an edit of {detail}, which is not in the app's folder"),
        ObstacleKind::Optimized => {
            format!("an edit of {detail}, which was built with optimisation")
        }
        ObstacleKind::NoSymbols => {
            format!("an edit of {detail}, which has no portable PDB with the real paths")
        }
        ObstacleKind::Woven => format!("an edit of {detail}, which Fody has rewritten"),
        ObstacleKind::UnknownBaseline => "an edit of code whose built text is unknown".to_owned(),
        ObstacleKind::NewMemberNeedsValue => {
            format!("adding {detail}, whose value comes from code that has already run")
        }
        ObstacleKind::InitializerAdded => format!("adding an initialiser to {detail}"),
        ObstacleKind::RemovedDelegate => format!("removing {detail}, which may still be a handler"),
        ObstacleKind::RemovedFromXaml => format!("removing {detail}, which the built XAML may use"),
        ObstacleKind::RemovedLambda => {
            format!("removing a lambda of {detail} that may be in use, or changing what it captures")
        }
        ObstacleKind::RemovedAwait => {
            format!("removing an await or a yield of {detail}, at which a call may be waiting")
        }
        ObstacleKind::StaleGeneratedCode => {
            format!("an edit that the code which the build wrote does not fit ({detail})")
        }
        ObstacleKind::XamlConstructor => {
            format!("changing the constructor of {detail}, into which the build put its XAML")
        }
    };
    RestartReason { file: file.as_ref().map(PathBuf::from), line: *line, message }
}

pub(crate) fn compile_error(error: CodeDiagnostic) -> CompileError {
    let CodeDiagnostic { file, line, column, code, message } = error;
    CompileError { file: file.into(), line, column, code, message }
}

/// Makes "Adding a class requires restarting the application." into "adding a class".
fn shortened(message: &str) -> String {
    let first_line = message.lines().next().unwrap_or_default().trim_end_matches('.');
    let text = ROSLYN_ENDINGS.iter().fold(first_line.to_owned(), |text, end| text.replace(end, ""));
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rude_edit_is_named_without_its_consequence() {
        assert_eq!(
            shortened("Updating the base class of class requires restarting the application."),
            "updating the base class of class"
        );
        assert_eq!(shortened("Évent 'X' failed.\n   at Roslyn"), "évent 'X' failed");
        assert_eq!(shortened(""), "");
    }
}
