use serde::Serialize;
use xamine_protocol::{Access, ErrorCode, LockCall, ResetCall, Result};

use super::change::Change;
use crate::{
    Context, Group,
    command::{Command, Report},
};

/// Undo one change of `set`, or all, in any order.
///
/// What gave the value before gives it again: a binding follows its source, and a style its theme.
/// `close` undoes all changes too.
#[derive(Debug, Clone, clap::Args)]
pub(crate) struct Reset {
    /// Such as c1
    #[arg(required_unless_present = "all", value_parser = number)]
    change: Option<ChangeNumber>,
    /// Every change
    #[arg(long, conflicts_with = "change")]
    all: bool,
}

#[derive(Debug, Clone, Copy)]
struct ChangeNumber(u32);

fn number(text: &str) -> Result<ChangeNumber, &'static str> {
    text.strip_prefix('c')
        .and_then(|digits| digits.parse().ok())
        .map(ChangeNumber)
        .ok_or("expected a change such as c1")
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Undone {
    changes: Vec<Change>,
}

impl Command for Reset {
    const NAME: &'static str = "reset";
    const GROUP: Group = Group::Experiment;
    type Output = Undone;

    fn run(self, cx: &Context) -> Result<Undone> {
        cx.permit(Access::Mutate, &[])?;
        let mut app = cx.app()?;
        // A session that may only read is to be told of the access that this needs, and not of the lock's.
        if app.welcome().access == Access::Mutate {
            app.call(LockCall { held: true })?;
        }
        let undone = app.call(ResetCall { change: self.change.map(|number| number.0) }).map_err(
            |error| {
                if error.code == ErrorCode::InvalidArgument {
                    error.hint("xamine changes")
                } else {
                    error
                }
            },
        )?;
        app.settle_after_change()?;
        let locations = app.locations();
        Ok(Undone {
            changes: undone.changes.iter().map(|fact| Change::new(fact, &locations)).collect(),
        })
    }
}

impl Report for Undone {
    fn lines(&self) -> Vec<String> {
        let line = |change: &Change| {
            format!(
                "reset {} {} {}",
                change.id.as_deref().unwrap_or_default(),
                change.element(),
                change.what()
            )
        };
        if self.changes.is_empty() {
            vec!["nothing to reset".to_owned()]
        } else {
            self.changes.iter().map(line).collect()
        }
    }
}
