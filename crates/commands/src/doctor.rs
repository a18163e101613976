use serde::Serialize;
use xamine_protocol::{Error, ErrorCode, Result};

use crate::{
    Context, Group,
    command::{Command, Report},
};

/// Check that this machine has what Xamine needs, and say how to get the rest.
///
/// It exits 1 when something is missing. What only WPF apps need counts only with --wpf.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Doctor {
    /// Require what WPF apps need too
    #[arg(long)]
    wpf: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Checkup {
    checks: Vec<Check>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Check {
    name: &'static str,
    ok: bool,
    required: bool,
    detail: String,
    next_action: Option<String>,
}

impl Command for Doctor {
    const NAME: &'static str = "doctor";
    const GROUP: Group = Group::SetUp;
    const NEEDS_SESSION: bool = false;
    type Output = Checkup;

    fn run(self, _: &Context) -> Result<Checkup> {
        let checks = xamine_session::check_machine().into_iter().map(|check| {
            let ok = check.outcome.is_ok();
            let (detail, next_action) = check.outcome.map_or_else(
                |error| (error.message, error.details.next_action),
                |found| (found, None),
            );
            Check {
                name: check.name,
                ok,
                required: self.wpf || !check.is_only_for_wpf,
                detail,
                next_action,
            }
        });
        Ok(Checkup { checks: checks.collect() })
    }
}

impl Report for Checkup {
    fn lines(&self) -> Vec<String> {
        let lines =
            self.checks.iter().flat_map(|Check { name, ok, detail, next_action, .. }| {
                [
                    Some(format!("{:<8}{name}: {detail}", if *ok { "ok" } else { "missing" })),
                    next_action.as_ref().map(|hint| format!("        hint: {hint}")),
                ]
            });
        lines.flatten().collect()
    }

    fn failure(&self) -> Option<Error> {
        let missing: Vec<_> = self
            .checks
            .iter()
            .filter(|check| check.required && !check.ok)
            .map(|check| check.name)
            .collect();
        (!missing.is_empty()).then(|| {
            Error::new(
                ErrorCode::OutcomeNotReached,
                format!("this machine lacks: {}", missing.join(", ")),
            )
        })
    }
}
